"""A spreadsheet of triples, saved as CSV or TSV. Cells hold IRIs, prefixed names, plain names or values."""

import re
from itertools import chain, islice
from typing import IO

from kbpop.files import Row, csv_rows, csv_separator, read_text
from kbpop.plugin import KbpopError, name_key, tidy

from .batches import Batch, Rejected, Statements
from .cells import Cells

LARGEST = 512_000_000
_ROLES = (
    ("subject", "s", "subj", "head", "entity 1", "entity1", "source", "from", "entity"),
    ("predicate", "p", "pred", "relation", "relationship", "property", "attribute", "rel"),
    ("object", "o", "obj", "tail", "entity 2", "entity2", "target", "to", "value"),
)
_TITLE_ROWS = 10
_SAMPLE = 50


def read_table(stream: IO[bytes], cells: Cells) -> Statements:
    text = yield from read_text(stream, LARGEST)
    separator = csv_separator(text, _fit)
    cells.decimal_comma = separator == ";"
    rows = csv_rows(text, separator)
    sample = list(islice(rows, _SAMPLE))
    start, columns, width = _layout(sample)
    above = [row.cells for row in sample[:start]]
    rows = chain(sample[start:], rows)
    while some := list(islice(rows, 20_000)):
        triples = []
        for row in some:
            if row.cells in above or (row.cells[0].startswith("#") and not any(row.cells[1:])):
                continue
            try:
                triples.append(cells.triple(*_pick(row, columns, width)))
            except ValueError as error:
                yield Rejected(row.line, str(error))
        yield Batch.of(triples)
        yield Batch.of(cells.take_labels(), implied=True)


def _fit(rows: list[Row]) -> tuple[bool, int]:
    return any(_columns(row.cells) for row in rows), sum(len(row.cells) >= 3 for row in rows)


def _columns(row: list[str]) -> list[int]:
    """Where a header has the subject, the predicate and the object. Empty for any other row."""
    keys = [re.sub(" (id|iri|uri|name|label)$", "", name_key(cell[:30])) for cell in row]
    columns = [next((keys.index(name) for name in names if name in keys), -1) for names in _ROLES]
    if len(keys) == 3 and keys[1] in ("predicate", "relation") and columns[::2] == [-1, -1]:
        return [0, 1, 2]
    return [] if -1 in columns else columns


def _layout(rows: list[Row]) -> tuple[int, list[int], int]:
    """The first row of triples, their columns and the table's width. Rows above the table are its title."""
    for number, row in enumerate(rows[:_TITLE_ROWS]):
        if columns := _columns(row.cells):
            return number + 1, columns, len(row.cells)
    if not rows:
        return 0, [], 0
    filled = [[n for n, cell in enumerate(row.cells) if cell.strip()] for row in rows]
    usual = max(filled, key=lambda cells: (filled.count(cells), len(cells)))
    middles = [
        row.cells[usual[1]] for row, cells in zip(rows, filled, strict=True) if cells == usual and usual[1:]
    ]
    if len(usual) != 3 or 2 * sum(bool(re.search(r"[^\W\d]", cell)) for cell in middles) <= len(middles):
        raise KbpopError("it is not a table of triples. Head three columns subject, predicate and object.")
    first = filled.index(usual)
    stands_apart = rows[first].line > rows[first - 1].line + 1
    return (
        first if stands_apart else next(n for n, cells in enumerate(filled) if cells[1:]),
        usual,
        usual[-1] + 1,
    )


def _pick(row: Row, columns: list[int], width: int) -> list[str]:
    if row.misquoted:
        raise ValueError(
            'a quotation mark is left open or closes in mid-cell. Write "" for one inside a cell'
        )
    if any(cell.strip() for cell in row.cells[width:]):
        raise ValueError(
            f"it has {len(row.cells)} cells, not {width}. Put quotes round a cell that holds the separator"
        )
    picked = [row.cells[column] if column < len(row.cells) else "" for column in columns]
    for role, cell in zip(("subject", "predicate", "object"), picked, strict=True):
        if not tidy(cell):
            raise ValueError(f"it has no {role}")
        if cell.count("\n") > 1:
            raise ValueError(
                f"its {role} runs over {cell.count(chr(10)) + 1} lines. A quotation mark may be left open"
            )
    return [tidy(cell) for cell in picked]
