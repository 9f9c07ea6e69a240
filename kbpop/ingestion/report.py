"""What an ingest did."""

from dataclasses import dataclass, field
from pathlib import Path

from kbpop.extraction.documents import outcome
from kbpop.plugin import KbpopError, Relation
from kbpop.progress import SILENT, Progress
from kbpop.store.claims import StoredClaim

KEPT_MESSAGES = 1000
"""Of each kind. Every message goes to the `Progress` as it arises."""


@dataclass
class Report:
    documents: int = 0
    """Extracted in this run."""
    unchanged: int = 0
    retracted: int = 0
    failed: int = 0
    """Inputs that are still due."""
    skipped: int = 0
    """Inputs with no English prose."""
    failures: list[str] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """About files that were read, such as that some passages are in another language."""
    vanished: list[Path] = field(default_factory=list)
    """Files that are gone, and whose claims are still in the store."""
    out_of_reach: list[Path] = field(default_factory=list)
    """Empty folders and dead links, as of a disk that is away, whose files' claims `prune` leaves alone."""
    facts: dict[str, int] = field(default_factory=dict)
    """The store's facts, by status."""
    facts_before: dict[str, int] = field(default_factory=dict)
    examples: list[StoredClaim] = field(default_factory=list)
    unreachable: list[Relation] = field(default_factory=list)
    """The relations of the user's own ontology that the model cannot extract."""
    unchecked: list[Relation] = field(default_factory=list)
    """The relations whose confidences were never compared with enough labelled claims."""

    def record(self, error: KbpopError, progress: Progress = SILENT) -> None:
        word = outcome(error)
        self.skipped += word == "skipped"
        self.failed += word == "failed"
        messages = {"note": self.notes, "skipped": self.skips, "failed": self.failures}[word]
        if len(messages) < KEPT_MESSAGES:
            messages.append(str(error))
        progress.note(f"{word}: {error}")
