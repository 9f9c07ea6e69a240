"""Text cut into labelled pieces. Offsets count code points, as browsers do not, so none reaches the page."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from kbpop.plugin import Span
from kbpop.store.claims import StoredClaim
from kbpop.views.browse import StoredDocument

PART_CHARACTERS = 40_000
"""A long document is shown this much at a time."""
_CONTEXT = 280
_AFTER_SENTENCE, _AFTER_WORD = re.compile(r"[.!?]\s+"), re.compile(r"\s+")

Mark = tuple[int, int, str]


class Piece(NamedTuple):
    text: str
    labels: list[str]


def cut(text: str, stretches: Sequence[Span], marks: Iterable[Mark]) -> list[list[Piece]]:
    """Each of some ordered stretches, cut wherever a mark starts or ends. Marks may overlap."""
    changes: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
    for start, end, label in marks:
        changes[start].append((label, 1))
        changes[end].append((label, -1))
    starts = [stretch.start for stretch in stretches]
    pieces: list[list[Piece]] = [[] for _ in stretches]
    depths: dict[str, int] = {}
    for start, end in pairwise(sorted({*changes, *starts, *(stretch.end for stretch in stretches)})):
        for label, step in changes[start]:
            depths[label] = depths.get(label, 0) + step
        depths = {label: depth for label, depth in depths.items() if depth}
        number = bisect_right(starts, start) - 1
        if number >= 0 and end <= stretches[number].end:
            pieces[number].append(Piece(text[start:end], sorted(depths)))
    return pieces


def quotation(claim: StoredClaim) -> list[Piece]:
    """A claim's evidence, with those of its names that stand in it."""
    text, origin = claim.evidence.text, claim.evidence.start
    marks = [(start - origin, end - origin, label) for start, end, label in _marks(claim)]
    return _elided(cut(text, [Span(0, len(text))], marks)[0], 240)


def in_context(document: StoredDocument, claim: StoredClaim) -> list[Piece]:
    """A claim's evidence amid its paragraph, with the pronouns that stand for its names marked too."""
    text, blocks = document.content.text, document.content.blocks
    start, end = claim.evidence.start, claim.evidence.end
    first = max((block.start for block in blocks if block.start <= start), default=0)
    last = min((block.end for block in blocks if block.end >= end), default=len(text))
    roles = {claim.subject.iri: "subject", claim.object.iri: "object"}
    marks = _marks(claim) + [
        (mention.start, mention.end, roles[iri])
        for mention in document.mentions
        if start <= mention.start < end and (iri := mention.node.iri) and iri in roles
    ]
    before, after = [], []
    if start - first > _CONTEXT:
        first, before = text.find(" ", start - _CONTEXT, start) + 1 or start, [Piece("… ", [])]
    if last - end > _CONTEXT:
        last, after = max(text.rfind(" ", end, end + _CONTEXT), end), [Piece(" …", [])]
    return [*before, *_elided(cut(text, [Span(first, last)], marks)[0], 1000), *after]


def around_name(text: str, name: Span) -> list[Piece]:
    return _elided(cut(text, [Span(0, len(text))], [(name.start, name.end, "subject")])[0], 240)


def parts(document: StoredDocument) -> list[list[Span]]:
    """A document's blocks in groups that a browser lays out at once.

    Only an overlong block is divided: after a sentence, and outside names and evidence, where it can be.
    """
    groups: list[list[Span]] = []
    for block in document.content.prose:
        start = block.start
        while start < block.end:
            end = block.end if block.end - start <= PART_CHARACTERS else _break(document, start)
            if not groups or end - groups[-1][0].start > PART_CHARACTERS:
                groups.append([])
            groups[-1].append(replace(block, start=start, end=end))
            start = end
    return groups or [[Span(0, 0)]]


def _break(document: StoredDocument, start: int) -> int:
    text, last = document.content.text, start + PART_CHARACTERS
    names = [Span(m.start, m.end) for m in document.mentions if start <= m.start < last]
    evidence = [
        Span(c.evidence.start, c.evidence.end) for c in document.claims if start <= c.evidence.start < last
    ]
    for gap, whole in ((_AFTER_SENTENCE, names + evidence), (_AFTER_WORD, names)):
        for end in reversed([found.end() for found in gap.finditer(text, start, last)]):
            if not any(span.start < end < span.end for span in whole):
                return end
    return last


def _marks(claim: StoredClaim) -> list[Mark]:
    return [
        (claim.evidence.start, claim.evidence.end, "evidence"),
        (claim.subject.start, claim.subject.end, "subject"),
        (claim.object.start, claim.object.end, "object"),
    ]


def _elided(pieces: Iterable[Piece], longest: int) -> list[Piece]:
    """With the middle left out of any long stretch between names."""

    def shortened(text: str) -> str:
        head, tail = text[: longest // 2].rpartition(" ")[0], text[-longest // 2 :].partition(" ")[2]
        return f"{head} […] {tail}"

    return [Piece(shortened(text) if len(text) > longest else text, labels) for text, labels in pieces]
