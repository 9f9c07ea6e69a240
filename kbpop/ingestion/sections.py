"""Extracting from a long document a section at a time, which bounds a worker's memory."""

import re
from collections.abc import Iterable, Iterator

from kbpop.plugin import Document, Link, Span
from kbpop.store.findings import Argument, Findings

SECTION_CHARACTERS = 500_000
"""A novel's length. A pronoun or a surname is resolved within its section."""

_CUTS = (re.compile(r"(?s).*[a-z]{2}[.!?]\s"), re.compile(r"(?s).*\s"))


def is_long(document: Document) -> bool:
    return len(document.text) > SECTION_CHARACTERS


def sections(document: Document) -> Iterator[tuple[int, Document]]:
    """Each section with its offset. They part between blocks, or in a block that is too long by itself."""
    blocks: list[Span] = []
    for block in (piece for whole in document.prose for piece in _pieces(document.text, whole)):
        if blocks and block.end - blocks[0].start > SECTION_CHARACTERS:
            yield _section(document, blocks)
            blocks = []
        blocks.append(block)
    yield _section(document, blocks)


def joined(document: Document, parts: Iterable[tuple[int, Findings]]) -> Findings:
    """The findings of a document, from those of its sections with their offsets."""
    whole = Findings([], [], [], [(b.start, b.end) for b in document.blocks], list(document.pages))
    for at, part in parts:
        first = len(whole.things)
        whole.things.extend(part.things)
        whole.mentions.extend(
            (start + at, end + at, first + n, kind) for start, end, n, kind in part.mentions
        )
        for reading in part.readings:
            subject, object_ = (
                Argument(first + thing, *(at + offset for offset in offsets))
                for thing, *offsets in (reading.subject, reading.object)
            )
            start, end = reading.start + at, reading.end + at
            whole.readings.append(reading._replace(subject=subject, object=object_, start=start, end=end))
    return whole


def _pieces(text: str, block: Span) -> Iterator[Span]:
    """A block, cut after a sentence, or else after a word, into pieces that fit a section."""
    start = block.start
    while (limit := start + SECTION_CHARACTERS) < block.end:
        cuts = (cut.match(text, start + SECTION_CHARACTERS // 2, limit) for cut in _CUTS)
        end = next((found.end() for found in cuts if found), limit)
        yield Span(start, end)
        start = end
    yield Span(start, block.end)


def _section(document: Document, blocks: list[Span]) -> tuple[int, Document]:
    at, end = blocks[0].start, blocks[-1].end
    links = (link for link in document.links if at <= link.start and link.end <= end)
    return at, Document(
        document.text[at:end],
        tuple(Span(block.start - at, block.end - at) for block in blocks),
        document.title,
        document.record,
        tuple(Link(link.start - at, link.end - at, link.target) for link in links),
    )
