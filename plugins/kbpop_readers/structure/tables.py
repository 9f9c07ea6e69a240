"""What a table says: its rows under their column headers, or its label-value pairs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kbpop.plugin import KbpopError

from .elements import Cell, Field, Table
from .links import unlinked
from .wording import holds_name, is_label, sentences, starts_with_verb

MAX_CELLS = 5_000_000
"""In one table, counting a cell once for each place that it spans."""

_MOST_SPANNED = 1000
_CELLS_A_BLOCK = 8
"""A wider row goes in parts, each with the row's key, so that related cells stay near each other."""
_LONGEST_CELL = 200
_MOST_HEADER_ROWS = 3
_EMPTY = Cell("")
_BLANK = re.compile(r"[\W_]*|n/?a|none|unknown|tb[acd]", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_YEAR = re.compile(r"(?:FY ?)?\d{4}")
_KEY_HEADER = re.compile(r"\b(?:name|title|company|person)\b", re.IGNORECASE)
_RUNS_ON = re.compile(r"\(|(?:and|as|at|for|in|of|with|&) ")

_Grid = list[list[Cell]]


class Row(NamedTuple):
    group: tuple[str, ...]
    """The titles that stand across the table above the row, and the row's own header."""
    text: str


def table_contents(table: Table) -> Iterator[Row | Field | str]:
    """Its rows or its pairs, and its titles and notes as they are."""
    grid = _grid(table.rows)
    title: tuple[str, ...] = ()
    while len(grid) > 1 and len(grid[0]) > 1 and _is_banner(grid[0]) and not _spans_down(grid):
        title = (_line(_filled(grid.pop(0))[0].text),)
        yield title[0]
    if not grid:
        return
    if _holds_pairs(grid):
        yield from _pairs(grid, title[0] if title and holds_name(title[0]) else "")
        return
    if _is_sideways(grid):
        grid = [
            [cell._replace(header=not at, columns=1, rows=1) for cell in column]
            for at, column in enumerate(zip(*grid, strict=True))
        ]
        grid[0][0] = Cell("", header=True)
    yield from _rows(grid, title)


def values(text: str) -> list[str]:
    """The values in a cell or a field: its lines, but for those that only go on from the line before."""
    found: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        if found and (found[-1][-1] in ",:" or _RUNS_ON.match(unlinked(line))):
            found[-1] += f" {line}"
        else:
            found.append(line)
    return [value for value in found if not _BLANK.fullmatch(unlinked(value))]


def _line(text: str) -> str:
    return " ".join(text.split()).rstrip(": ")


def _grid(rows: Sequence[Sequence[Cell]]) -> _Grid:
    """A cell in each place that it spans, without empty rows and columns."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    count = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in places[top]:
                left += 1
            columns = range(left, left + min(max(cell.columns, 1), _MOST_SPANNED))
            for spanned in places[top : top + max(cell.rows, 1)]:
                spanned.update(dict.fromkeys(columns, cell))
                count += len(columns)
            check_size(count)
            left = columns.stop
    places = [row for row in places if any(cell.text for cell in row.values())]
    used = sorted(
        {at for row in places for at, cell in row.items() if cell.text and row.get(at - 1) is not cell}
    )
    check_size(len(used) * len(places))
    return [[row.get(at, _EMPTY) for at in used] for row in places]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise KbpopError(f"a table is over the limit of {MAX_CELLS:,} cells. Split it.")


def _filled(row: Sequence[Cell]) -> list[Cell]:
    """The cells that hold text, each once."""
    return list({id(cell): cell for cell in row if cell.text}.values())


def _is_banner(row: Sequence[Cell]) -> bool:
    """Whether the row is one text across the table."""
    return len(_filled(row)) == 1 and (bool(row[0].text) or _filled(row)[0].columns >= len(row) > 2)


def _spans_down(grid: _Grid) -> bool:
    return grid[0][0] is grid[1][0] is not _EMPTY


def _mostly(truths: Sequence[bool]) -> bool:
    return 2 * sum(truths) >= len(truths) > 0


def _holds_pairs(grid: _Grid) -> bool:
    rows = [row for row in grid[:50] if not _is_banner(row)]
    if len(grid[0]) != 2 or not rows:
        return False
    if all(label.text.endswith(":") or (label.header and not value.header) for label, value in rows):
        return True
    # A year heads a column of figures, unless it is itself the value, as in "Founded | 1950".
    is_series = (
        _YEAR.fullmatch(rows[0][1].text)
        and not starts_with_verb(rows[0][0].text)
        and not any(unlinked(value.text)[:1].isalpha() for _, value in rows)
    )
    return _mostly([is_label(label.text) for label, _ in rows[1:] or rows]) and not is_series


def _pairs(grid: _Grid, subject: str) -> Iterator[Field | str]:
    first, second = grid[0]
    # A first row such as "Field | Value" only names the two sides.
    if not first.text and holds_name(second.text):
        subject, grid = _line(second.text), grid[1:]
    elif grid[1:] and is_label(second.text) and second.text[0].isupper() and first.header == second.header:
        has_header = first.header or not any(is_label(value.text) for _, value in grid[1:])
        grid = grid[1:] if has_header else grid
    for label, value in grid:
        if label is value or not (label.text and value.text):
            yield _line(label.text or value.text)
        else:
            yield Field(_line(label.text), value.text, subject)


def _is_sideways(grid: _Grid) -> bool:
    """Whether each column is about one thing, and the labels stand down the side."""
    top = [cell.text for cell in grid[0][1:]]
    return (
        len(grid) > 1
        and not any(cell.columns > 1 for row in grid for cell in row)
        and all(holds_name(text) for text in top)
        and (not grid[0][0].text or is_label(grid[0][0].text))
        and _mostly([is_label(row[0].text) for row in grid[1:]])
    )


def _is_marked_header(row: Sequence[Cell]) -> bool:
    cells = _filled(row)
    return (len(cells) > 1 and all(cell.header for cell in cells[1:])) or all(c.header for c in row)


def _header_depth(grid: _Grid) -> int:
    first = grid[0]
    texts = [cell.text for cell in _filled(first)]
    worded = [text for text in texts if not _YEAR.fullmatch(text)]
    reads_as_header = (
        all(_LETTER.search(text) and len(text) < 80 for text in worded)
        and not _YEAR.fullmatch(first[0].text)
        and (
            _mostly([is_label(t) for t in texts]) or not any(holds_name(t) or t[-1].isdigit() for t in worded)
        )
    )
    if len(grid) == 1 or not (_is_marked_header(first) or reads_as_header):
        return 0
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(grid) - 1) and not _is_banner(grid[depth]):
        joined = any(a is b is not _EMPTY for a, b in zip(grid[depth - 1], grid[depth], strict=True))
        grouped = len(_filled(grid[depth - 1][1:])) < len(first) - 1 or grid[depth - 1][0].columns > 1
        labels = grouped and all(is_label(cell.text) for cell in grid[depth])
        if not (joined or labels or _is_marked_header(grid[depth])):
            break
        depth += 1
    return depth


def _headers(rows: _Grid, width: int) -> list[str]:
    stacks = ([_line(row[at].text) for row in rows] for at in range(width))
    return [" ".join(text for text, _ in groupby(stack) if text) for stack in stacks]


def _key_column(headers: Sequence[str], rows: _Grid) -> int:
    """The column that tells what each row is about."""
    named = (at for at, header in enumerate(headers) if _KEY_HEADER.search(header))
    worded = (
        at
        for at in range(len(headers))
        if _mostly([row[at].text[:1].isalpha() or row[at].text[:1] == "\x01" for row in rows[:20]])
    )
    return next(named, next(worded, 0))


def _rows(grid: _Grid, title: tuple[str, ...]) -> Iterator[Row | str]:
    depth = _header_depth(grid)
    headers = _headers(grid[:depth], len(grid[0]))
    key = _key_column(headers, grid[depth:])
    group = title
    for row in grid[depth:]:
        if (
            len(row) > 1
            and _is_banner(row)
            and (row[0].columns > 1 or row[0].header or is_label(row[0].text))
        ):
            banner = _line(_filled(row)[0].text)
            group = (*title, banner) if len(unlinked(banner)) < 80 else group
            yield banner
        elif depth and _headers([row], len(row)) == headers:
            continue  # repeated, as at the top of a page
        elif depth and len(row) > 1 and all(cell.header and is_label(cell.text) for cell in row):
            headers = _headers([row], len(row))
        else:
            yield from _row(row, headers, key, group)


def _row(row: Sequence[Cell], headers: Sequence[str], key: int, group: tuple[str, ...]) -> Iterator[Row]:
    def labelled(at: int, text: str) -> str:
        return f"{headers[at]}: {text}" if _LETTER.search(headers[at]) or headers[at].isdigit() else text

    texts = {
        at: text
        for at, cell in enumerate(row)
        if not (at and cell is row[at - 1]) and (text := ", ".join(v.rstrip(",;") for v in values(cell.text)))
    }
    if 0 in texts and len(texts) > 1 and not headers[0] and any(headers):
        group = (*group, texts.pop(0))
    long = {at: texts.pop(at) for at in list(texts) if len(unlinked(texts[at])) > _LONGEST_CELL}
    about = [labelled(key, texts[key])] if key in texts else []
    columns = list(texts)
    for first in range(0, len(columns), _CELLS_A_BLOCK):
        part = columns[first : first + _CELLS_A_BLOCK]
        yield Row(group, "; ".join(([] if key in part else about) + [labelled(at, texts[at]) for at in part]))
    for at, text in long.items():
        for sentence in sentences(text):
            yield Row(group, "; ".join([*about, labelled(at, sentence)]))
