"""Plain text. It is kept as it is, so that offsets slice the file, and only its blocks are found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import BinaryIO

from kbpop.files import read_text
from kbpop.plugin import Block, BlockKind, Document, Notice, Reader, Span

from .lines import STOP, TypedBlock, typed_blocks
from .metadata import byline, dateline
from .structure.wording import (
    holds_name,
    is_label,
    is_open_ended,
    is_sentence,
    label_and_value,
    starts_with_verb,
)

_LONGEST_HEADING = 150
_NAME_LABELS = frozenset({"name", "full name", "company", "company name"})
_APART = frozenset(
    {"name", "full name", "company name", "from", "to", "date", "subject", "author", "contact"}
)
"""Labels that start another record, or that are about the document."""
_MOST_LINES = 20
"""That are read as one sentence with the line that introduces them."""


@dataclass
class TextReader(Reader):
    """Plain text, kept as it is, so that offsets slice the file."""

    name = "text"
    suffixes = (".txt", ".text")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        text = yield from read_text(stream)
        yield plain_document(text)


def plain_document(text: str, title: str = "", record: str = "") -> Document:
    typed = list(typed_blocks(text))
    lines = [line for block in typed for line in block.lines]
    opening = [block.text for block in typed]
    return Document(
        text,
        tuple(_blocks(typed)),
        title,
        record,
        date=dateline(opening) or dateline(lines),
        author=byline(opening),
    )


def _blocks(typed: Sequence[TypedBlock]) -> Iterator[Span]:
    """A line cannot be repeated here, so one that introduces fields or items makes one block with them."""
    at = 0
    while at < len(typed):
        first = typed[at]
        kinds = list(_dependants(first, typed[at + 1 : at + 1 + _MOST_LINES]))
        at += 1 + len(kinds)
        if kinds:
            yield Block(first.start, typed[at - 1].end, kinds[0])
        elif at < len(typed) and _is_heading(first, typed[at]):
            yield Block(first.start, first.end, "heading")
        else:
            yield Span(first.start, first.end)


def _is_heading(block: TypedBlock, following: TypedBlock) -> bool:
    if len(block.lines) > 1 or len(block.text) > _LONGEST_HEADING:
        return False
    unstopped = block.text[-1] not in ",;:" and not STOP.search(block.text) and ". " not in block.text
    return block.marker.startswith("#") or (
        not block.marker and unstopped and block.text[0].isupper() and bool(STOP.search(following.text))
    )


def _dependants(lead: TypedBlock, below: Sequence[TypedBlock]) -> Iterator[BlockKind]:
    """The kind of each block that says nothing without the line above them."""
    text = lead.text
    if len(lead.lines) > 1 or len(text) > _LONGEST_HEADING or STOP.search(text) or ". " in text[4:]:
        return
    pair = label_and_value(text)
    opens = text.endswith(":") or is_open_ended(text)
    names = (
        holds_name(pair[1]) and pair[0].lower() in _NAME_LABELS
        if pair
        else holds_name(text) and text.count(" ") < 8 and not is_sentence(text)
    )
    if not (opens or names) or (lead.marker and not lead.marker.startswith("#") and not opens):
        return
    for block, following in zip_longest(below, below[1:]):
        field = label_and_value(block.text)
        if (
            len(block.lines) > 1
            or block.marker.startswith("#")
            or is_sentence(field[1] if field else block.text)
        ):
            return
        if (
            field
            and is_label(field[0])
            and field[0].lower() not in _APART
            and not (pair and field[0] == pair[0])
        ):
            yield "field"
        elif block.marker or (names and not field and starts_with_verb(block.text)):
            yield "item"
        elif names and not field and is_label(block.text) and following and following.marker.strip("#"):
            yield "item"  # a subhead, such as "Awards", above its items
        else:
            return
