"""What a format shows only by its looks: a table that just lays out the page, or a heading in bold type."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .elements import Cell, Element, Field, Heading, Item, Paragraph, Table
from .wording import is_sentence, label_and_value

_BELOW_ALL = 10
"""The level of a heading that is only a bold line."""
_LONGEST_CELL = 1000


class Box(NamedTuple):
    """A table's cell, before it is known whether the table holds data."""

    content: Sequence[Element]
    header: bool = False
    columns: int = 1
    rows: int = 1


def table_or_layout(
    rows: Sequence[Sequence[Box]], caption: str = "", for_layout: bool = False
) -> list[Element]:
    """The table, or its cells' own elements if it only lays them out."""
    boxes = [box for row in rows for box in row if box.content]
    wide = [row for row in rows if sum(bool(box.content) for box in row) > 1]
    if not wide and len(boxes) > 1 and boxes[0].header and not for_layout:  # one column is a list
        heading = [Paragraph(f"{text_of(boxes[0].content).rstrip(':')}:")]
        return [*heading, *(Item(text_of(box.content).replace("\n", ", ")) for box in boxes[1:])]
    if for_layout or not wide or any(_holds_sections(box.content) for box in boxes):
        return [Paragraph(caption)] * bool(caption) + [element for box in boxes for element in box.content]
    cells = [[Cell(text_of(b.content), b.header, b.columns, b.rows) for b in row] for row in rows]
    return [Table(cells, caption)]


def bold_heading(elements: list[Element]) -> list[Element]:
    """What a paragraph wholly in bold type is."""
    match elements:
        case [Paragraph(text)] if len(text) < 100 and text[-1] not in ".:!" and not label_and_value(text):
            return elements if is_sentence(text) else [Heading(text, _BELOW_ALL)]
    return elements


def text_of(elements: Iterable[Element]) -> str:
    """A line for each element, but for tables."""
    return "\n".join(
        f"{e.label}: {e.value}" if isinstance(e, Field) else e.text
        for e in elements
        if not isinstance(e, Table)
    )


def _holds_sections(content: Sequence[Element]) -> bool:
    return any(isinstance(element, Table) for element in content) or (
        len(content) > 1
        and (
            any(isinstance(element, Heading) and element.level < _BELOW_ALL for element in content)
            or len(text_of(e for e in content if isinstance(e, Paragraph))) > _LONGEST_CELL
        )
    )
