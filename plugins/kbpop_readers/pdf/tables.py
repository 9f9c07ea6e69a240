"""Tables: those in ruled cells, and those that are only words in line under a header."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from statistics import median

from ..lines import runs_on
from ..structure import Cell, Table
from ..structure.outline import CAPTION
from ..structure.wording import is_label, is_sentence
from .fragments import Fragment, rows_of
from .rulings import Box

_WIDEST_STEP = 3.3
"""Between the baselines of two rows, in ems."""
_LEADING = 1.35
"""The most between the lines of one cell."""

_Rows = list[list[list[Fragment]]]
"""Rows of cells of lines."""


def ruled_table(cells: Mapping[Box, list[Fragment]], direction: complex) -> Fragment | None:
    """The table that the cells make, unless they are a frame, a chart, or have no lines between rows."""
    boxes = {_turned(box, direction): lines for box, lines in cells.items()}
    lefts, tops = (
        sorted({round(edge) for edge in edges}) for edges in zip(*(box[:2] for box in boxes), strict=True)
    )
    filled = [lines for lines in boxes.values() if lines]
    if min(len(lefts), len(tops)) < 2 or 3 * len(filled) < len(boxes) or len(filled) < 3:
        return None
    last = [len(rows_of(lines)) for box, lines in boxes.items() if lines and round(box.low) == tops[-1]]
    if len(tops) == 2 and len(last) > 1 and min(last) == max(last) > 1:
        return None
    rows: list[list[Cell]] = [[] for _ in tops]
    for box in sorted(boxes):
        column, row = bisect_left(lefts, round(box.left)), bisect_left(tops, round(box.low))
        spans = bisect_left(lefts, box.right - 1) - column, bisect_left(tops, box.high - 1) - row
        rows[row].append(_cell(boxes[box], box.right - box.left)._replace(columns=spans[0], rows=spans[1]))
    return _placeholder(Table(rows), [line for lines in filled for line in lines])


def with_tables(fragments: list[Fragment], above: Sequence[Fragment] = ()) -> list[Fragment]:
    """The fragments, with one in place of each table. `above` is the header of a table on the page before."""
    rows = rows_of(fragments)
    taken: set[int] = set()
    tables: list[Fragment] = []
    for at, row in enumerate(rows):
        free = [fragment for fragment in row if id(fragment) not in taken]
        continued = at < 3 and not tables and len(free) == len(above) > 1 and all(map(_overlap, free, above))
        header, left, right = (free, -inf, inf) if continued else _header(free)
        if len(header) < 2:
            continue
        below = ([f for f in other if left < f.right and f.left < right] for other in rows[at + 1 :])
        cells = _aligned(header, [other for other in below if other])
        if continued or _is_table(cells):
            lines = [line for own in cells for cell in own for line in cell]
            taken.update(map(id, lines))
            widths = [
                max((f.right - f.left for cell in column for f in cell), default=0)
                for column in zip(*cells, strict=True)
            ]
            table = Table([list(map(_cell, own, widths)) for own in cells])
            tables.append(replace(_placeholder(table, lines), header=header))
    return _captioned([*(fragment for fragment in fragments if id(fragment) not in taken), *tables])


def _turned(box: Box, direction: complex) -> Box:
    """With `low` as its top and `high` as its bottom, as the text is read."""
    a, b = complex(box.left, box.low) / direction, complex(box.right, box.high) / direction
    return Box(min(a.real, b.real), min(-a.imag, -b.imag), max(a.real, b.real), max(-a.imag, -b.imag))


def _cell(fragments: list[Fragment], width: float) -> Cell:
    """A line end parts two values only if the next word would have fitted before it."""
    text = ""
    rows = rows_of(fragments)
    for above, row in zip([None, *rows], rows, strict=False):
        line = " ".join(fragment.text for fragment in row)
        if above and not (text[-1] == "-" and text[-2:-1].isalnum()):
            word = (row[-1].right - row[0].left) * (line + " ").index(" ") / len(line)
            fits = above[-1].right - above[0].left + word + 2 * row[0].size < width
            text += "\n" if fits and not runs_on(text, line) else " "
        text += line
    return Cell(text, header=bool(fragments) and all(fragment.bold for fragment in fragments))


def _placeholder(table: Table, lines: Sequence[Fragment]) -> Fragment:
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    top, bottom = min(line.y for line in lines), max(line.y for line in lines)
    return Fragment("\ufffc", left, right, top, lines[0].size, False, table=table, bottom=bottom)


def _overlap(one: Fragment, other: Fragment) -> bool:
    return one.left < other.right and other.left < one.right


def _header(row: list[Fragment]) -> tuple[list[Fragment], float, float]:
    """The cells that may start a table, and the room that it has between any columns of prose."""
    short = [
        not f.table and f.text.count(" ") < 5 and any(map(str.isalnum, f.text[1:] or f.text)) for f in row
    ]
    if True not in short:
        return [], 0, 0
    first = short.index(True)
    end = [*short, False].index(False, first)
    cells = row[first:end]
    if len(row) == 2 and short[0] and row[0].text.endswith(":") and not row[1].table:
        return row, -inf, inf  # a label and its value
    labels = sum(cell.bold or (is_label(cell.text) and not cell.text.islower()) for cell in cells)
    labelled = 2 * labels >= len(cells) or is_label(cells[0].text)
    years = all(cell.text.isdigit() and len(cell.text) == 4 for cell in cells)
    left, right = row[first - 1].right if first else -inf, row[end].left if row[end:] else inf
    return cells if labelled or years else [], left, right


def _aligned(header: list[Fragment], below: list[list[Fragment]]) -> _Rows:
    """The rows down to the first line that crosses columns or stands apart."""
    columns = [replace(cell) for cell in header]  # each grows to the width of its cells
    rows: _Rows = [[[cell] for cell in header]]
    y, step = header[0].y, 0.0
    for at, line in enumerate(below):
        gap = (line[0].y - y) / line[0].size
        if gap > (min(_WIDEST_STEP, 1.7 * step) if len(rows) > 2 else _WIDEST_STEP) or any(
            f.table for f in line
        ):
            break
        if len(rows) == 1 and line[1:] and line[0].right < columns[0].left - 4 * line[0].size:
            columns.insert(0, replace(line[0]))  # the rows' own headers, with nothing above them
            rows[0].insert(0, [])
        places = [_column_of(fragment, columns) for fragment in line]
        if -1 in places:
            break
        # Rows that are set wider apart than lines tell a cell's second line from a row.
        wraps = gap < _LEADING and (
            0 not in places or gap < 0.85 * step or (len(line) < len(columns) and _wider(below, at))
        )
        if (
            not wraps
            and len(line) == 1
            and not (gap < 1.3 * (step or gap) and below[at + 1 :] and _is_row(below[at + 1], columns))
        ):
            break
        if not wraps:
            rows.append([[] for _ in columns])
            step = gap
        for fragment, place in zip(line, places, strict=True):
            rows[-1][place].append(fragment)
            column = columns[place]
            column.left, column.right = min(column.left, fragment.left), max(column.right, fragment.right)
        y = line[0].y
    return rows


def _wider(below: list[list[Fragment]], at: int) -> bool:
    """Whether a line stands further from the next than lines of one cell do."""
    return not below[at + 1 :] or below[at + 1][0].y - below[at][0].y > _LEADING * below[at][0].size


def _is_row(line: list[Fragment], columns: list[Fragment]) -> bool:
    return len(line) > 1 and -1 not in (_column_of(fragment, columns) for fragment in line)


def _column_of(fragment: Fragment, columns: list[Fragment]) -> int:
    """The one column that it overlaps, or else the nearest. -1 if it crosses columns."""
    under = [at for at, column in enumerate(columns) if _overlap(fragment, column)]
    if under:
        return -1 if under[1:] else under[0]
    return min(
        range(len(columns)),
        key=lambda at: max(columns[at].left - fragment.right, fragment.left - columns[at].right),
    )


def _is_table(rows: _Rows) -> bool:
    """Whether some column holds short entries, unlike columns of prose under their headings."""
    columns = (
        [" ".join(f.text for f in cell) for cell in column if cell] for column in zip(*rows[1:], strict=True)
    )
    return any(sum(map(bool, row)) > 1 for row in rows[1:]) and any(
        texts
        and median(text.count(" ") for text in texts) < 4
        and 3 * sum(t[0].islower() for t in texts) <= len(texts)
        for texts in columns
    )


def _captioned(fragments: list[Fragment]) -> list[Fragment]:
    """With each caption such as "Table 2: …" moved into the table that it stands above or below."""
    captions = [f for f in fragments if CAPTION.match(f.text) and not is_sentence(f.text)]
    for fragment in fragments:
        if fragment.table and captions:
            distance, at = min(
                (abs(c.y - min(max(c.y, fragment.y), fragment.bottom)) / c.size, at)
                for at, c in enumerate(captions)
            )
            if distance < _WIDEST_STEP and not fragment.table.caption:
                caption = captions.pop(at)
                fragment.table = fragment.table._replace(caption=caption.text)
                fragments = [other for other in fragments if other is not caption]
    return fragments
