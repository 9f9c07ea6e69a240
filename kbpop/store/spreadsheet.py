"""Keeping text from being taken for a formula, by putting an apostrophe before it."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

_NUMBER_OR_DATE = r"-\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|-\d{4,}-\d\d(?:-\d\d)?"
_FORMULA = re.compile(rf"(?!(?:{_NUMBER_OR_DATE})\Z)(?:\s*[=+\-@]|[\t\r])")
_TSV_FORMULA = re.compile(rf'(?<![^\t])"(?!(?:{_NUMBER_OR_DATE})")(?= *[=+\-@])')


def write_csv(rows: Iterable[Iterable[object]], out: BinaryIO) -> None:
    guarded = ([f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row] for row in rows)
    csv.writer(codecs.getwriter("utf-8")(out)).writerows(guarded)


def read_csv(lines: Iterable[str]) -> Iterator[list[str]]:
    csv.field_size_limit(sys.maxsize)
    return csv.reader(lines)


def guard_tsv(line: str) -> str:
    """A line of SPARQL's TSV, whose quotes a spreadsheet would take off."""
    return _TSV_FORMULA.sub("\"'", line)
