"""CSV and TSV, as spreadsheets and programs write them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

SEPARATORS = ",;\t|"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 100_000
_LONGEST_CELL = 2**31 - 1
"""The most that the csv module takes on every platform. The limit on a file's size comes first."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    line: int
    """The line of the file on which it starts, from 1."""
    cells: list[str]
    misquoted: bool = False
    """Whether a quotation mark is left open or closes in mid-cell. The row is then only its first line."""


def csv_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text, newline="").readlines()
    # Many programs write tabs between cells and quote nothing.
    unquoted = separator == "\t" and '"' in text and any(row.misquoted for row in _rows(lines, separator))
    return (row for row in _rows(lines, separator, unquoted) if any(map(str.strip, row.cells)))


def csv_separator(text: str, fit: Callable[[list[Row]], Any]) -> str:
    """The separator with which the first rows have the greatest `fit`. A tie goes to the comma."""
    sample = text[:_SAMPLE_CHARACTERS]
    return max(SEPARATORS, key=lambda separator: fit(list(islice(csv_rows(sample, separator), _SAMPLE_ROWS))))


def _rows(lines: list[str], separator: str, unquoted: bool = False) -> Iterator[Row]:
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    dialect["quoting"] = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    padding = re.compile(rf'" +(?=[\r\n{re.escape(separator)}]|$)')

    def is_misquoted(written: str) -> bool:
        try:
            return '"' in written and not next(
                csv.reader([padding.sub('"', written)], strict=True, **dialect)
            )
        except csv.Error:
            return True

    number = start = 0
    while start < len(lines):
        first = start
        reader = csv.reader(map(lines.__getitem__, range(first, len(lines))), **dialect)
        for cells in reader:
            number, end = number + 1, first + reader.line_num
            if is_misquoted("".join(lines[start:end])):
                yield Row(number, start + 1, lines[start].rstrip("\r\n").split(separator), misquoted=True)
                start += 1
                break
            yield Row(number, start + 1, cells)
            start = end
