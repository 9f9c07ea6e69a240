"""A spreadsheet of triples, saved as CSV or TSV. Cells hold IRIs, prefixed names, plain names or values."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import IO

from charset_normalizer import from_bytes

from kbpop.plugin import KbpopError, Notice, name_key, tidy

from .batches import Batch, Reading, Rejected
from .cells import Cells

LARGEST = 512 << 20
_ROLES = (
    ("subject", "s", "subj", "head", "entity 1", "entity1", "source", "from", "entity"),
    ("predicate", "p", "pred", "relation", "relationship", "property", "attribute", "rel"),
    ("object", "o", "obj", "tail", "entity 2", "entity2", "target", "to", "value"),
)
_TITLE_ROWS = 10
_SAMPLE = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_table(stream: IO[bytes], cells: Cells) -> Reading:
    data = stream.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise KbpopError(f"a table may have {LARGEST >> 20} MB. Split it, or convert it to N-Triples.")
    # A sample of one byte turns off guessing, which misreads short files: the first that fits is taken.
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=100).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise KbpopError("it is not text. Save it as CSV in UTF-8.")
    if decoded.encoding == "cp1252":
        yield Notice(
            "it is not UTF-8, so it was read as Windows-1252. If names are garbled, save it as UTF-8."
        )
    delimiter = max(",;\t|", key=lambda delimiter: _fit(text, delimiter))
    cells.decimal_comma = delimiter == ";"
    sample = list(islice(_rows(text, delimiter), _SAMPLE))
    start, columns, width = _layout(sample)
    above = [row for _, row in sample[:start]]
    rows = islice(_rows(text, delimiter), start, None)
    while some := list(islice(rows, 20_000)):
        triples = []
        for line, row in some:
            if row in above or (row[0].startswith("#") and not any(row[1:])):
                continue
            try:
                triples.append(cells.triple(*_pick(row, columns, width)))
            except ValueError as error:
                yield Rejected(line, str(error))
        yield Batch.of(triples)
        yield Batch.of(cells.take_labels(), implied=True)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with its first line."""
    reader = csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise KbpopError(f"line {line}: {error}. A quotation mark may be left open.") from None


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    rows = [row for _, row in islice(_rows(text[:100_000], delimiter), _SAMPLE)]
    return any(map(_columns, rows)), sum(len(row) >= 3 for row in rows)


def _columns(row: list[str]) -> list[int]:
    """Where a header has the subject, the predicate and the object. Empty for any other row."""
    keys = [re.sub(" (id|iri|uri|name|label)$", "", name_key(cell[:30])) for cell in row]
    columns = [next((keys.index(name) for name in names if name in keys), -1) for names in _ROLES]
    if len(keys) == 3 and keys[1] in ("predicate", "relation") and columns[::2] == [-1, -1]:
        return [0, 1, 2]
    return [] if -1 in columns else columns


def _layout(rows: list[tuple[int, list[str]]]) -> tuple[int, list[int], int]:
    """The first row of triples, their columns and the table's width. Rows above the table are its title."""
    for number, (_, row) in enumerate(rows[:_TITLE_ROWS]):
        if columns := _columns(row):
            return number + 1, columns, len(row)
    if not rows:
        return 0, [], 0
    filled = [[n for n, cell in enumerate(row) if cell.strip()] for _, row in rows]
    usual = max(filled, key=lambda cells: (filled.count(cells), len(cells)))
    middles = [
        row[usual[1]] for (_, row), cells in zip(rows, filled, strict=True) if cells == usual and usual[1:]
    ]
    if len(usual) != 3 or 2 * sum(bool(re.search(r"[^\W\d]", cell)) for cell in middles) <= len(middles):
        raise KbpopError("it is not a table of triples. Head three columns subject, predicate and object.")
    first = filled.index(usual)
    stands_apart = rows[first][0] > rows[first - 1][0] + 1
    return (
        first if stands_apart else next(n for n, cells in enumerate(filled) if cells[1:]),
        usual,
        usual[-1] + 1,
    )


def _pick(row: list[str], columns: list[int], width: int) -> list[str]:
    if any(cell.strip() for cell in row[width:]):
        raise ValueError(
            f"it has {len(row)} cells, not {width}. Put quotes round a cell that holds the separator"
        )
    picked = [row[column] if column < len(row) else "" for column in columns]
    for role, cell in zip(("subject", "predicate", "object"), picked, strict=True):
        if not tidy(cell):
            raise ValueError(f"it has no {role}")
        if cell.count("\n") > 1:
            raise ValueError(
                f"its {role} runs over {cell.count(chr(10)) + 1} lines. A quotation mark may be left open"
            )
    return [tidy(cell) for cell in picked]
