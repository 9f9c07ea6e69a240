"""Extracting from a long document a section at a time, which bounds a worker's memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kbpop.plugin import Document, Link, Span
from kbpop.store.records import DocumentRecord, End, MentionRecord, distinct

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


def joined(key: str, document: Document, parts: Iterable[tuple[int, DocumentRecord]]) -> DocumentRecord:
    """The record of a document, from those of its sections with their offsets."""
    whole = DocumentRecord(key, "", document, [], [], [])
    for at, part in parts:
        first = len(whole.entities)
        whole.entities.extend(part.entities)
        whole.mentions.extend(
            MentionRecord(m.start + at, m.end + at, first + m.entity, m.kind) for m in part.mentions
        )
        for claim in part.claims:
            subject, object_ = (
                End(first + entity, *(at + offset for offset in offsets))
                for entity, *offsets in (claim.subject, claim.object)
            )
            start, end = claim.start + at, claim.end + at
            whole.claims.append(claim._replace(subject=subject, object=object_, start=start, end=end))
    return whole._replace(claims=distinct(whole.claims))


def _pieces(text: str, block: Span) -> Iterator[Span]:
    """A block, cut after a sentence, or else after a word, into pieces that fit a section."""
    start = block.start
    while (limit := start + SECTION_CHARACTERS) < block.end:
        cuts = (cut.match(text, start + SECTION_CHARACTERS // 2, limit) for cut in _CUTS)
        end = next((found.end() for found in cuts if found), limit)
        yield replace(block, start=start, end=end)
        start = end
    yield replace(block, start=start)


def _section(document: Document, blocks: list[Span]) -> tuple[int, Document]:
    at, end = blocks[0].start, blocks[-1].end
    links = (link for link in document.links if at <= link.start and link.end <= end)
    return at, replace(
        document,
        text=document.text[at:end],
        blocks=tuple(replace(block, start=block.start - at, end=block.end - at) for block in blocks),
        links=tuple(Link(link.start - at, link.end - at, link.target) for link in links),
        pages=(),
    )
