"""Choosing the passages of a corpus that are likeliest to state the KB's facts. Nothing is parsed."""

import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from kbpop.extraction.stages import touching
from kbpop.ontology.literals import is_date
from kbpop.plugin import Document, Mention, Span, Value

from .anchors import Anchored
from .distant import Known
from .parallel import batches

PER_RELATION = 1_000
"""How many passages are kept for each relation."""
_REPEATS = 3
"""How many passages one fact earns, outside the documents about its own entities."""
_SPARE_CHARACTERS = 300_000
"""This much text with names but no facts is kept too, so that a small corpus is used whole."""
_PASSAGE_CHARACTERS = 200
"""A passage is a run of a paragraph's sentences that ends once it has this many."""
_EXCERPT_CHARACTERS = 2_500
_SAMPLE_CHARACTERS = 700_000
_SENTENCE = re.compile(r"(?:[^.]+|\.(?!\s+[A-Z])|(?:(?<=\b[A-Z])|(?<=\b[A-Z][a-z]))\.)+\.?")
_NUMBER = re.compile(r"\d+")

_Triple = tuple[str, str, str | Value]


class _Passage(NamedTuple):
    document: int
    start: int
    title: str
    text: str
    mentions: tuple[Mention, ...]


class _Choice(NamedTuple):
    """Greater is better."""

    topical: bool
    earliness: int
    lot: int
    passages: tuple[_Passage, ...]


class Selection:
    """Keeps the best passages so far, so its memory does not grow with the corpus.

    A fact about a document's own topic is far likelier to be stated than one whose entities merely meet,
    and the more so near the document's start.
    """

    def __init__(self, per_relation: int) -> None:
        self._per_relation = per_relation
        self._best: defaultdict[str, list[_Choice]] = defaultdict(list)
        self._repeats: Counter[_Triple] = Counter()
        self._spare: list[_Passage] = []
        self._room = _SPARE_CHARACTERS
        self._documents = 0

    def consider(self, anchored: Anchored, known: dict[str, Known]) -> None:
        self._documents += 1
        opening: tuple[_Passage, ...] = ()  # it says what "he" and "the company" stand for
        for place, sentences in enumerate(_runs(anchored.document)):
            facts = {fact for sentence in sentences for fact in _facts_in(anchored, sentence, known)}
            if place and not facts and self._room <= 0:
                continue
            passage = self._passage(anchored, Span(sentences[0].start, sentences[-1].end))
            opening = opening or (passage,)
            topical = {r for s, r, o in facts if anchored.topic in (s, o)}
            fresh = [fact for fact in facts if self._repeats[fact] < _REPEATS]
            lot = zlib.crc32(passage.text.encode(errors="replace"))
            kept = {
                r
                for r in topical | {relation for _, relation, _ in fresh}
                if self._offer(r, _Choice(r in topical, -place, lot, (passage, *opening * (r in topical))))
            }
            self._repeats.update(fact for fact in fresh if fact[1] in kept)
            if not kept and self._room > 0 and len(passage.mentions) > 1:
                self._room -= len(passage.text)
                self._spare.append(passage)

    def excerpts(self) -> list[Anchored]:
        """The chosen passages, those of one document joined up to a size."""
        chosen = {p for best in self._best.values() for choice in best for p in choice.passages}
        return [
            _joined(run)
            for _, own in groupby(sorted(chosen.union(self._spare)), lambda passage: passage.document)
            for run in batches(own, lambda passage: len(passage.text), _EXCERPT_CHARACTERS)
        ]

    def _offer(self, relation: str, choice: _Choice) -> bool:
        best = self._best[relation]
        if len(best) < self._per_relation:
            heapq.heappush(best, choice)
            return True
        return heapq.heappushpop(best, choice) is not choice

    def _passage(self, anchored: Anchored, span: Span) -> _Passage:
        near = touching(anchored.mentions, span.start, span.end)
        inside = _shifted((m for m in near if span.start <= m.start and m.end <= span.end), -span.start)
        return _Passage(self._documents, span.start, anchored.document.title, anchored.document[span], inside)


class Sample:
    """Keeps documents, in parts if they are long: first those that may state a fact of the KB."""

    def __init__(self) -> None:
        self._kept: list[tuple[bool, int, Document]] = []
        self._lots: set[int] = set()
        self._size = 0

    def consider(self, anchored: Anchored, known: dict[str, Known]) -> None:
        document = anchored.document
        runs = batches(_runs(document), lambda run: run[-1].end - run[0].start, _EXCERPT_CHARACTERS)
        for sentences in ([sentence for run in part for sentence in run] for part in runs):
            start, end = sentences[0].start, sentences[-1].end
            blocks = tuple(
                replace(block, start=max(block.start, start) - start, end=min(block.end, end) - start)
                for block in document.prose
                if block.start < end and start < block.end
            )
            part = Document(document.text[start:end], blocks, document.title, date=document.date)
            lot = zlib.crc32(part.text.encode(errors="replace"))
            if lot not in self._lots:
                has_fact = any(any(_facts_in(anchored, sentence, known)) for sentence in sentences)
                heapq.heappush(self._kept, (has_fact, lot, part))
                self._lots.add(lot)
                self._size += len(part.text)
            while self._size > _SAMPLE_CHARACTERS:
                _, lot, dropped = heapq.heappop(self._kept)
                self._lots.remove(lot)
                self._size -= len(dropped.text)

    def excerpts(self) -> list[Anchored]:
        return [Anchored(document, [], None) for _, _, document in sorted(self._kept, reverse=True)]


def _runs(document: Document) -> Iterator[list[Span]]:
    """Each passage's sentences."""
    for block in document.prose:
        sentences = (
            Span(*found.span()) for found in _SENTENCE.finditer(document.text, block.start, block.end)
        )
        yield from batches(sentences, lambda span: span.end - span.start, _PASSAGE_CHARACTERS)


def _facts_in(anchored: Anchored, sentence: Span, known: dict[str, Known]) -> Iterator[_Triple]:
    """The facts whose two sides may stand in a sentence. The topic may stand there as a pronoun."""
    present = {m.iri for m in touching(anchored.mentions, sentence.start, sentence.end) if m.iri}
    numbers = {digits.lstrip("0") for digits in _NUMBER.findall(anchored.document[sentence])}
    for subject in present | ({anchored.topic or ""} & known.keys()):
        own = known[subject]
        objects: list[str | Value] = [o for o in present if o in own and o != subject]
        if numbers:
            objects += [o for o in own if isinstance(o, Value) and _may_be_written(o, numbers)]
        yield from ((subject, relation, o) for o in objects for relation in own[o])


def _may_be_written(value: Value, numbers: set[str]) -> bool:
    """A date needs its year. A quantity may be in any unit, so any number will do."""
    return not is_date(value) or value.lexical.lstrip("-").partition("-")[0].lstrip("0") in numbers


def _shifted(mentions: Iterable[Mention], shift: int) -> tuple[Mention, ...]:
    return tuple(replace(m, start=m.start + shift, end=m.end + shift) for m in mentions)


def _joined(passages: Sequence[_Passage]) -> Anchored:
    """Passages that adjoin in their document stay one block."""
    text, source_end = "", -1
    blocks: list[Span] = []
    mentions: list[Mention] = []
    for passage in passages:
        if passage.start == source_end:
            start = blocks.pop().start
        else:
            text += "\n" * bool(text)
            start = len(text)
        mentions += _shifted(passage.mentions, len(text))
        text += passage.text
        blocks.append(Span(start, len(text)))
        source_end = passage.start + len(passage.text)
    return Anchored(Document(text, tuple(blocks), passages[0].title), mentions, None)
