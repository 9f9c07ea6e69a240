"""Going through a corpus for the passages worth learning from, so that only those are parsed and kept."""

import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kbpop.documents import read_file, walk
from kbpop.extraction.stages import touching
from kbpop.kb.literals import is_date
from kbpop.plugin import Analysis, Document, Example, KbpopError, Knowledge, Mention, Skipped, Span, Value
from kbpop.progress import Progress
from kbpop.registry import Registry, Settings

from .anchors import Anchored, anchor, possible_names
from .distant import Known, Supervisor
from .labelled import gaps
from .parallel import spread
from .parses import parse_cached

PER_RELATION = 5_000
"""A passage is kept for a relation only until that relation has this many."""
_SPARE_CHARACTERS = 600_000
"""This much text with names but no facts is kept too, so that a small corpus is used whole."""
_EXCERPT_CHARACTERS = 2_500
_SPOOL_CHARACTERS = 2_000_000
_SENTENCE = re.compile(r"(?:[^.]+|\.(?!\s+[A-Z])|(?<=\b[A-Z])\.)+\.?")
_NUMBER = re.compile(r"\d+")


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
    per_relation: int = PER_RELATION,
) -> Corpus:
    corpus = Corpus()

    def report(error: KbpopError) -> None:
        progress.note(f"{'skipped' if isinstance(error, Skipped) else 'failed'}: {error}")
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
        selection = _Selection(per_relation)
        for anchored in spread(partial(_anchor, kb, redirects), spools):
            known = supervisor.known({m.iri for a in anchored for m in a.mentions if m.iri})
            for one in anchored:
                selection.consider(one, known)
            corpus.documents += len(anchored)
            progress.advance()
    parsed = parse_cached([excerpt.document for excerpt in selection.excerpts], progress)
    corpus.examples = [
        _example(a, excerpt.mentions) for a, excerpt in zip(parsed, selection.excerpts, strict=True)
    ]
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


class _Selection:
    def __init__(self, per_relation: int) -> None:
        self.excerpts: list[Anchored] = []
        self._per_relation = per_relation
        self._kept: Counter[str] = Counter()
        self._spare = _SPARE_CHARACTERS

    def consider(self, anchored: Anchored, known: dict[str, Known]) -> None:
        """Keep the paragraphs that may state a fact of a relation that still needs examples."""
        blocks: list[Span] = []
        for block in anchored.document.prose:
            relations = set(_relations_in(anchored, block, known))
            if any(self._kept[relation] < self._per_relation for relation in relations):
                self._kept.update(relations)
            elif self._spare > 0 and len(touching(anchored.mentions, block.start, block.end)) > 1:
                self._spare -= block.end - block.start
            else:
                continue
            if sum(b.end - b.start for b in blocks) > _EXCERPT_CHARACTERS:
                self.excerpts.append(_excerpt(anchored, blocks))
                blocks = []
            blocks.append(block)
        if blocks:
            self.excerpts.append(_excerpt(anchored, blocks))


def _relations_in(anchored: Anchored, block: Span, known: dict[str, Known]) -> Iterator[str]:
    for sentence in _SENTENCE.finditer(anchored.document.text, block.start, block.end):
        present = {m.iri for m in touching(anchored.mentions, *sentence.span()) if m.iri}
        numbers = {digits.lstrip("0") for digits in _NUMBER.findall(sentence[0])}
        for subject in present | ({anchored.topic or ""} & known.keys()):
            for object_, relations in known[subject].items():
                if _may_be_written(object_, numbers) if isinstance(object_, Value) else object_ in present:
                    yield from relations


def _may_be_written(value: Value, numbers: set[str]) -> bool:
    """A date needs its year. A quantity may be in any unit, so any number will do."""
    if not is_date(value):
        return bool(numbers)
    return value.lexical.lstrip("-").partition("-")[0].lstrip("0") in numbers


def _excerpt(anchored: Anchored, blocks: Iterable[Span]) -> Anchored:
    text, spans, mentions = "", [], []
    for block in blocks:
        shift = len(text) - block.start
        inside = touching(anchored.mentions, block.start, block.end)
        mentions += [
            replace(m, start=m.start + shift, end=m.end + shift)
            for m in inside
            if block.start <= m.start and m.end <= block.end
        ]
        spans.append(Span(len(text), block.end + shift))
        text += anchored.document[block] + "\n"
    source = anchored.document
    return Anchored(Document(text, tuple(spans), source.title, source.record), mentions, anchored.topic)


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
