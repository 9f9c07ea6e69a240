"""What a reader finds in a document, in reading order."""

from collections.abc import Sequence
from typing import NamedTuple


class Paragraph(NamedTuple):
    text: str
    verbatim: bool = False
    """Whether it is known to be running prose, and so is never taken for a field or a fragment."""


class Heading(NamedTuple):
    text: str
    level: int
    """From 1 for the highest."""


class Item(NamedTuple):
    """An item of a list."""

    text: str
    depth: int = 1


class Field(NamedTuple):
    """A label and its value. Several values stand one to a line."""

    label: str
    value: str
    subject: str = ""
    """What it is about, if the headings do not tell."""


class Cell(NamedTuple):
    text: str
    """Several values stand one to a line."""
    header: bool = False
    columns: int = 1
    rows: int = 1


class Table(NamedTuple):
    rows: Sequence[Sequence[Cell]]
    """As in HTML, a cell that spans rows stands only in the first of them."""
    caption: str = ""
    continued: bool = False
    """Whether it goes on from the table before, as on a new page."""


Element = Paragraph | Heading | Item | Field | Table
