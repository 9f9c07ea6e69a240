"""Going through a corpus for the passages worth learning from, so that only those are parsed and kept."""

import pickle
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kbpop.extraction.documents import outcome, read_file, walk
from kbpop.plugin import Analysis, Document, Example, KbpopError, Knowledge, Mention, Skipped, Span
from kbpop.progress import Progress
from kbpop.registry import Registry, Settings

from .anchors import Anchored, anchor, possible_names
from .distant import Supervisor
from .labelled import gaps
from .parallel import spread
from .parses import parse_cached
from .selection import PER_RELATION, Sample, Selection

_SPOOL_CHARACTERS = 2_000_000


@dataclass
class Corpus:
    examples: list[Example] = field(default_factory=list)
    """With the mentions that links and names identify. They have no entities or facts yet."""
    documents: int = 0
    failures: list[str] = field(default_factory=list)


def read_corpus(
    paths: Sequence[Path],
    kb: Knowledge,
    supervisor: Supervisor,
    settings: Settings,
    progress: Progress,
    selection: Selection | Sample | None = None,
) -> Corpus:
    corpus = Corpus()

    def report(error: KbpopError) -> None:
        progress.note(f"{outcome(error)}: {error}")
        corpus.failures += [] if isinstance(error, Skipped) else [str(error)]

    files = []
    for found in walk(paths, Registry()):
        report(found) if isinstance(found, KbpopError) else files.append(found.path)
    with tempfile.TemporaryDirectory(prefix="kbpop-corpus-") as folder:
        # A redirect may follow the page that needs it, so all is read, to disk, before links are resolved.
        groups = [files[n::64] for n in range(min(64, len(files)))]
        progress.stage("Reading", len(groups))
        spools: list[Path] = []
        redirects: dict[str, str] = {}
        for spooled in spread(partial(_spool, Path(folder), settings), groups):
            spools += spooled.files
            redirects |= spooled.redirects
            for error in spooled.errors:
                report(error)
            progress.advance()

        progress.stage("Looking for the KB's facts", len(spools))
        selection = selection or Selection(PER_RELATION)
        for anchored in spread(partial(_anchor, kb, redirects), spools):
            known = supervisor.known({m.iri for a in anchored for m in a.mentions if m.iri})
            for one in anchored:
                selection.consider(one, known)
            corpus.documents += len(anchored)
            progress.advance()
    excerpts = selection.excerpts()
    parsed = parse_cached([excerpt.document for excerpt in excerpts], progress)
    corpus.examples = [_example(a, excerpt.mentions) for a, excerpt in zip(parsed, excerpts, strict=True)]
    return corpus


@dataclass
class _Spooled:
    files: list[Path] = field(default_factory=list)
    redirects: dict[str, str] = field(default_factory=dict)
    errors: list[KbpopError] = field(default_factory=list)


def _spool(folder: Path, settings: Settings, paths: list[Path]) -> _Spooled:
    spooled, registry = _Spooled(), Registry()
    waiting: list[Document] = []
    size = 0

    def flush() -> None:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            pickle.dump(waiting, file)
        spooled.files.append(Path(file.name))
        waiting.clear()

    for item in (item for path in paths for item in read_file(path, registry, settings)):
        if isinstance(item, KbpopError):
            spooled.errors.append(item)
        elif item.redirect:
            spooled.redirects[item.title] = item.redirect
        else:
            waiting.append(item)
            if (size := size + len(item.text)) > _SPOOL_CHARACTERS:
                flush()
                size = 0
    flush()
    return spooled


def _anchor(kb: Knowledge, redirects: dict[str, str], spool: Path) -> list[Anchored]:
    return [anchor(document, kb, redirects) for document in pickle.loads(spool.read_bytes())]


def _example(parsed: Analysis, anchors: list[Mention]) -> Example:
    """Names that nothing identifies stay unmarked, and so are not learnt as ordinary words."""
    tokens = parsed.tokens
    mentions = [
        m
        for m in anchors
        if (own := tokens.covering(m))
        and tokens.span(own) == Span(m.start, m.end)
        and tokens.sentence_at(m.start) == tokens.sentence_at(m.end - 1)
    ]
    unmarked = []
    for gap in gaps(mentions, len(parsed.document.text)):
        for name in possible_names(parsed.document.text, gap):
            first, *rest = tokens.covering(name) or [None]
            if first is not None and (
                rest or first not in tokens.bounds or tokens.tags[first][:3] in ("NNP", "JJ")
            ):
                unmarked.append(name)  # not a word that is capitalised only because it opens a sentence
    return Example(replace(parsed, mentions=tuple(mentions)), distant=True, unmarked=tuple(unmarked))
