"""Fragments: stretches of one line with no wide gap, which are all that the layout is worked out from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..structure import Table


@dataclass(slots=True)
class Fragment:
    """Coordinates are in points, rightwards and downwards as the text is read."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    noted: bool = False
    """Whether it starts with a raised mark, as a footnote does."""
    table: Table | None = None
    """The table that it stands for, from `y` down to `bottom`, with its first row as `header`."""
    bottom: float = 0
    header: Sequence["Fragment"] = ()


class Page(NamedTuple):
    fragments: list[Fragment]
    top: float
    bottom: float
    unreadable: bool
    turned: Sequence[list[Fragment]] = ()
    """The text that runs in each other direction, such as a sideways table."""

    def depth(self, y: float) -> float:
        """How far down the page, from 0 to 1."""
        return (y - self.top) / ((self.bottom - self.top) or 1)


def rows_of(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.y):
        if rows and fragment.y - rows[-1][0].y < 0.4 * fragment.size:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]
