"""Counts of what a store holds. They come from running tallies, so size does not slow them."""

from dataclasses import dataclass
from pathlib import Path

from kbpop.extraction.setup import own_relations
from kbpop.ingestion import memory
from kbpop.plugin import sentence_for
from kbpop.store import Snapshot, documents, facts


@dataclass(frozen=True)
class Overview:
    documents: int
    outdated: int
    """Documents that were read before the KB last changed."""
    claims: dict[str, int]
    facts: dict[str, int]
    """Both by status. A fact is weak if none of its claims counts, because they are weak or rejected."""
    relations: dict[str, dict[str, int]]
    """Facts by relation, then by status."""
    threshold: float | None
    base: str
    has_kb: bool
    verdicts: int
    pending_verdicts: int
    model: str
    """The name of the model that last stored a document."""
    model_folder: Path | None
    """None for the bundled model."""
    setup: str
    """The options that the store remembers."""
    version: int
    """Grows with every commit."""
    sentences: dict[str, str]
    """The sentence by which each of the user's own relations is understood."""


def overview(snapshot: Snapshot) -> Overview:
    db, state = snapshot.db, snapshot.state
    by_kb = documents.counts_by_kb(db)
    relations: dict[str, dict[str, int]] = {}
    for (relation, status), count in facts.tallies(db, "facts").items():
        relations.setdefault(relation, {})[status] = count
    own = own_relations(snapshot.knowledge.ontology) if state.kb else []
    return Overview(
        documents=sum(by_kb.values()),
        outdated=sum(count for kb, count in by_kb.items() if kb != state.kb_version),
        claims=facts.totals(db, "standings"),
        facts=facts.totals(db, "facts"),
        relations=relations,
        threshold=state.threshold,
        base=state.base,
        has_kb=bool(state.kb),
        verdicts=state.verdicts,
        pending_verdicts=len(snapshot.pending),
        model=next((run.model for run in reversed(documents.runs(db))), ""),
        model_folder=memory.as_setup(state.setup, snapshot.folder.path).model,
        setup=memory.described(state.setup),
        version=state.view,
        sentences={relation.iri: sentence_for(relation) for relation in own},
    )
