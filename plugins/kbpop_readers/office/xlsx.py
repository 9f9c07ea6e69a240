"""Excel workbooks."""

import datetime
import io
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO

from kbpop.files import Row
from kbpop.plugin import Document, KbpopError, Notice, name_key, tidy

from ..lines import STOP, typed_elements
from ..metadata import serial_date
from ..records import RecordReader
from ..structure import Cell, Element, Heading, Table
from ..structure.tables import check_size
from ..structure.wording import is_label, label_and_value
from .package import Package, attribute, opened

_MONTHS = "January February March April May June July August September October November December".split()
_DEFAULT_NAME = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|blad|data) ?\d*", re.IGNORECASE)
_DATE_HEADER = re.compile(r"(?i)^(?:born|died|founded|dob|(?:\w+ )?date(?: of \w+)?)$")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell ref=\"([A-Z]+\d+:[A-Z]+\d+)\"")
_UNCALCULATED = re.compile(rb"</f>\s*(?:<v ?/>|<v></v>)?\s*</c>")
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$")
_TEXT_COLUMNS = frozenset({"text", "full text", "content", "body"})
_EMPTY = Cell("")
_MOST_ROWS = 1_048_576

_Cells = dict[int, Cell]
"""The cells of a row that hold something, by column."""


@dataclass
class XlsxReader(RecordReader):
    """A workbook's visible sheets, as tables. A sheet with a text column gives a document for each row."""

    name = "xlsx"
    suffixes = (".xlsx", ".xlsm")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        with opened(stream, "Excel", ".xlsx") as package, warnings.catch_warnings(action="ignore"):
            sheets = list(_sheets(package))
            elements: list[Element] = []
            results: list[Document | KbpopError] = []
            for name, rows, uncalculated in sheets:
                if uncalculated:
                    results.append(Notice(f"sheet '{name}' has formulas with no value. Open it and save it."))
                if records := self._records(name, rows):
                    results += self._documents(iter(records))
                elif rows:
                    elements += [
                        Heading("" if _DEFAULT_NAME.fullmatch(name) else tidy(name), 1),
                        *_elements(rows),
                    ]
            results += [package.document(elements)] if elements else []
        yield from results

    def _records(self, sheet: str, rows: dict[int, _Cells]) -> list[tuple[str, dict[str, str]]]:
        wanted = {name_key(self.field)} if self.field else _TEXT_COLUMNS
        top = list(rows.values())[:30]
        if not any(name_key(cell.text[:50]) in wanted for row in top for cell in row.values()):
            return []
        columns = sorted({column for row in top for column in row})
        texts = [Row(n, n, [row[c].text if c in row else "" for c in columns]) for n, row in rows.items()]
        if not (header := self._header(texts)) or wanted.isdisjoint(map(name_key, header.cells)):
            return []
        below = (row for row in texts if row.number > header.number and row.cells != header.cells)
        return [
            (f"{sheet}, row {row.number}", dict(zip(header.cells, row.cells, strict=True))) for row in below
        ]


def _sheets(package: Package) -> Iterator[tuple[str, dict[int, _Cells], bool]]:
    """Each visible sheet's name, its rows by number, and whether some formula has no value."""
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    parts = package.related(package.main, "worksheet")
    listed = package.xml(package.main).iterfind("{*}sheets/{*}sheet")
    sources = {sheet.get("name"): parts.get(attribute(sheet, "id"), "") for sheet in listed}
    workbook = load_workbook(io.BytesIO(package.data), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state a wrong size
        rows: dict[int, _Cells] = {}
        dated: set[int] = set()
        for number, row in enumerate(sheet.rows, 1):
            if number > _MOST_ROWS:
                raise ValueError(f"a sheet has over {_MOST_ROWS:,} rows")
            filled = [cell for cell in row if cell.value is not None]
            if cells := {c.column: Cell(text) for c in filled if (text := _shown(c, c.column in dated))}:
                rows[number] = cells
                if _is_header(cells):
                    dated = {column for column, cell in cells.items() if _DATE_HEADER.search(cell.text)}
        source = package.read(sources[sheet.title])
        for reference in _MERGED.findall(source):  # the library lists them only when it loads every cell
            left, top, right, bottom = range_boundaries(reference.decode())
            if left in rows.get(top, ()):
                rows[top][left] = rows[top][left]._replace(columns=right - left + 1, rows=bottom - top + 1)
        yield sheet.title, rows, bool(_UNCALCULATED.search(source))


def _shown(cell: Any, under_date: bool) -> str:
    """A cell's value as its format shows it, but with a date in words and a number in full."""
    value, form = cell.value, cell.number_format or ""
    if cell.data_type == "e" or cell.font.strike:
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if under_date and form == "General" and (day := serial_date(str(value))):
        value, form = day, "d m y"
    if isinstance(value, datetime.date):
        shown = _LITERAL.sub("", form).lower()
        parts = (
            str(value.day) * ("d" in shown),
            _MONTHS[value.month - 1] * bool({*"dm"} & {*shown}),
            str(value.year),
        )
        return " ".join(filter(None, parts))
    if isinstance(value, int | float):
        if "%" in _LITERAL.sub("", form):
            return f"{value * 100:.10g}%"
        currency = _CURRENCY.search(form)
        unit = re.search(r'[0#]\\? ?"\s?([^\W\d][^"]*)"', form)
        number = format(value, ",.15g" if "#,#" in form else ".15g")
        return (currency[0] if currency else "") + number + (f" {unit[1].strip()}" if unit else "")
    return "\n".join(map(tidy, str(value).replace("_x000D_", "").splitlines())).strip()


def _is_note(text: str) -> bool:
    return text.endswith(":") or label_and_value(text) is not None


def _is_header(row: _Cells) -> bool:
    labels = sum(is_label(cell.text) for cell in row.values())
    return len(row) > 1 and 3 * labels > 2 * len(row) and not any(c.text[0].isdigit() for c in row.values())


def _elements(rows: dict[int, _Cells]) -> Iterator[Element]:
    """A sheet's titles, notes and tables. An empty row ends a table only before a title, header or note."""
    numbers = list(rows)
    table: list[int] = []
    titled = False
    for at, number in enumerate(numbers):
        row, below = rows[number], [rows[n] for n in numbers[at + 1 : at + 6]]
        text = ": ".join(cell.text.rstrip(": ") if len(row) > 1 else cell.text for cell in row.values())
        text = text.lstrip("# ") or text
        is_title = len(row) == 1 and (not below or _is_header(below[0]) or bool(STOP.search(text)))
        if table and number - table[-1] > 1 and (is_title or _is_header(row)) and row != rows[table[0]]:
            yield from _tables(rows, table)
            table, titled = [], False
        above_header = (
            len(row) == 2 and not _is_header(row) and any(len(b) > 2 and _is_header(b) for b in below)
        )
        if table or not (len(row) == 1 or above_header):
            table.append(number)
        elif (
            not titled
            and len(row) == 1
            and len(text) < 150
            and text[-1] != "."
            and not _is_note(text)
            and below
        ):
            titled = True
            yield Heading(tidy(text), 2)
        else:
            yield from typed_elements(text)
    yield from _tables(rows, table)


def _tables(rows: dict[int, _Cells], numbers: list[int]) -> Iterator[Table]:
    """The rows' table, or several if they stand side by side, each with the same first header."""
    columns = sorted({column for number in numbers for column in rows[number]})
    header = rows[numbers[0]] if numbers else {}
    starts = [
        at
        for at, column in enumerate(columns)
        if not at
        or (column - columns[at - 1] > 1 and column in header and header[column] == header.get(columns[0]))
    ]
    check_size(len(numbers) * len(columns))
    for start, end in pairwise([*starts, len(columns)]):
        yield Table(list(_spanned(rows, numbers, columns[start:end])))


def _spanned(rows: dict[int, _Cells], numbers: list[int], columns: list[int]) -> Iterator[list[Cell]]:
    """The rows as HTML would give them, with spans that count only the rows and columns in use."""
    covered: dict[int, int] = {}  # by column, the first row below the merged cell that covers it
    for top, number in enumerate(numbers):
        cells = []
        for left, column in enumerate(columns):
            if covered.get(column, 0) > number:
                continue
            cell = rows[number].get(column, _EMPTY)
            if cell.columns > 1 or cell.rows > 1:
                right, bottom = (
                    bisect_left(columns, column + cell.columns),
                    bisect_left(numbers, number + cell.rows),
                )
                covered.update(dict.fromkeys(columns[left:right], number + cell.rows))
                cell = cell._replace(columns=right - left, rows=bottom - top)
            cells.append(cell)
        yield cells
