"""Keeping text from being taken for a formula, by putting an apostrophe before it."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

_NUMBER_OR_DATE = r"-\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|-\d{4,}-\d\d(?:-\d\d)?"
_CELL_END = r"(?:[;\t\r\n]|\Z)"
_FORMULA = re.compile(
    rf'(?:\A|(?<=[;\t\r\n]))(?!(?:{_NUMBER_OR_DATE}){_CELL_END})(?=[ "]*[=+\-@])|\A(?=[\t\r])'
)
"""Where a formula could start. In many countries a spreadsheet cuts a CSV file at its semicolons, so it sees
neither the quotes around a cell nor the line breaks as being within them."""
_TSV_FORMULA = re.compile(rf'(?:(?<![^\t])"|;)(?!(?:{_NUMBER_OR_DATE})[";])(?= *[=+\-@])')


def write_csv(rows: Iterable[Iterable[object]], out: BinaryIO) -> None:
    guarded = ([_FORMULA.sub("'", c) if isinstance(c, str) else c for c in row] for row in rows)
    csv.writer(codecs.getwriter("utf-8")(out)).writerows(guarded)


def read_csv(lines: Iterable[str]) -> Iterator[list[str]]:
    csv.field_size_limit(sys.maxsize)
    return csv.reader(lines)


def guard_tsv(line: str) -> str:
    """A line of SPARQL's TSV, whose quotes a spreadsheet would take off."""
    return _TSV_FORMULA.sub(r"\g<0>'", line)
