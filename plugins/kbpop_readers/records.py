"""Files of records: JSON Lines, JSON and CSV. A record's text is kept as it is, so offsets slice it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO

from kbpop.plugin import Document, KbpopError, Reader, Skipped, name_key, tidy

from .blocks import plain_document
from .streams import MAX_TEXT_BYTES, read_text, refuse_binary, too_large

TEXT_FIELDS = (
    *("text", "full text", "content", "contents", "body", "article", "document", "passage", "paragraph"),
    *("sentence", "biography", "bio", "abstract", "description", "summary", "notes"),
)
TITLE_FIELDS = ("title", "headline", "name")
ID_FIELDS = ("id", "doc id", "docid", "document id", "uuid", "uid", "key", "url", *TITLE_FIELDS)
"""Each in order of preference. Case and punctuation do not count."""

_SEPARATORS = ",;\t|"
_HEADER_ROWS = 30
"""How far down a file the names of its fields may first appear."""

_Row = tuple[str, Any]
"""Where a record stands, and the record or the error that it gave."""


@dataclass
class _RecordReader(Reader):
    field: str = ""
    """The field or column that holds the text, if it has none of the usual names."""

    @property
    def _text_fields(self) -> Sequence[str]:
        return (name_key(self.field),) if self.field else TEXT_FIELDS

    def _no_text(self, names: Iterable[str]) -> Skipped:
        found = ", ".join(repr(name[:40]) for name in islice(names, 12)) or "none"
        return Skipped(
            f"no field is named '{self.field or 'text'}' (it has: {found}). "
            f"Rename the one with the text, or give it as the setting {self.name}.field."
        )

    def _documents(self, rows: Iterator[_Row]) -> Iterator[Document | KbpopError]:
        head: list[_Row] = []  # held back until a record shows that this is a file of documents
        for row in islice(rows, _HEADER_ROWS):
            head.append(row)
            if isinstance(row[1], dict) and _keyed(row[1]).keys() & self._text_fields:
                break
        else:
            if records := [record for _, record in head if isinstance(record, dict)]:
                raise self._no_text(records[0])
        for place, record in chain(head, rows):
            if isinstance(record, dict):
                yield self._document(place, record)
            elif isinstance(record, KbpopError):
                yield KbpopError(f"{place}: {record}")
            else:
                yield KbpopError(f'{place}: expected an object, like {{"text": "..."}}.')

    def _document(self, place: str, row: dict[str, Any]) -> Document | KbpopError:
        fields = _keyed(row)
        if (key := next((key for key in self._text_fields if key in fields), None)) is None:
            return KbpopError(f"{place}: {self._no_text(row)}")
        text = "" if fields[key] is None else fields[key]
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if not isinstance(text, str):
            return KbpopError(f"{place}: '{key}' is not a string.")
        return plain_document(text, _first(fields, TITLE_FIELDS), _first(fields, ID_FIELDS) or place)


def _keyed(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name_key(name): value for name, value in reversed(list(row.items()))}


def _first(fields: Mapping[str, Any], keys: Sequence[str]) -> str:
    values = (tidy(str(value)) for key in keys if isinstance(value := fields.get(key), str | int | float))
    return next(filter(None, values), "")


@dataclass
class JsonLinesReader(_RecordReader):
    """JSON Lines, streamed: a document for each line."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        return self._documents(_json_lines(stream))


@dataclass
class JsonReader(_RecordReader):
    """JSON: a record, a list of records, or an object that holds such a list."""

    name = "json"
    suffixes = (".json",)

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        text = yield from read_text(stream)
        yield from self._documents(self._rows(text))

    def _rows(self, text: str) -> Iterator[_Row]:
        value = _loaded(text)
        if isinstance(value, KbpopError):
            if text.strip() and not isinstance(_loaded(text.lstrip().partition("\n")[0]), dict):
                raise value
            return _json_lines(io.BytesIO(text.encode()))
        # A lone object is most often a program's settings, whose "description" is no document.
        if isinstance(value, dict) and (name_key(self.field) or "text") not in _keyed(value):
            lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
            if not lists and not _keyed(value).keys() & {"content", "body"}:
                raise self._no_text(value)
            value = max(lists, key=len, default=value)
        rows = value if isinstance(value, list) else [value]
        if not any(isinstance(row, dict) for row in rows):
            raise Skipped('it holds no records, like {"text": "..."}.')
        return ((f"item {n}", row) for n, row in enumerate(rows, 1))


def _json_lines(stream: BinaryIO) -> Iterator[_Row]:
    buffered = io.BufferedReader(stream) if not isinstance(stream, io.BufferedReader) else stream  # type: ignore[type-var]
    lines = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "surrogateescape")
    for number, line in enumerate(iter(lambda: lines.readline(MAX_TEXT_BYTES), ""), 1):
        if len(line) == MAX_TEXT_BYTES:
            raise KbpopError(f"line {number}: {too_large(MAX_TEXT_BYTES)}")
        if number == 1:
            refuse_binary(line)
            if line.strip() in ("[", "{"):
                raise KbpopError("it is JSON that spans lines, not JSON Lines. Rename it to end in .json.")
        if line := line.strip().lstrip("\ufeff"):
            undecoded = not line.isascii() and re.search("[\udc80-\udcff]", line)
            yield f"line {number}", KbpopError("not UTF-8. Save it so.") if undecoded else _loaded(line)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        return KbpopError(f"not valid JSON: {error.msg} ({line}column {error.colno}).")
    except (RecursionError, ValueError):
        return KbpopError("the JSON is nested too deeply, or holds too long a number.")


@dataclass
class CsvReader(_RecordReader):
    """A table with a text column: a document for each row."""

    name = "csv"
    suffixes = (".csv", ".tsv")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        text = yield from read_text(stream)
        if text.strip():
            csv.field_size_limit(MAX_TEXT_BYTES)
            yield from self._documents(_table_rows(text, *self._header(text[:100_000])))

    def _header(self, head: str) -> tuple[str, int]:
        """The separator, and the header's row: the first to name a text column, a lone title aside."""
        tables = {s: list(islice(_csv(head, s), _HEADER_ROWS)) for s in _SEPARATORS}
        found = [
            (sum(bool(cell.strip()) for cell in row) == 1, number, -len(row), separator)
            for separator, rows in tables.items()
            for number, row in enumerate(rows)
            if any(name_key(cell) in self._text_fields for cell in row)
        ]
        if not found:
            widest = max((row for rows in tables.values() for row in rows[:1]), key=len, default=[])
            raise self._no_text(widest)
        _, number, _, separator = min(found, key=lambda choice: choice[:3])
        return separator, number


def _table_rows(text: str, separator: str, header_row: int) -> Iterator[_Row]:
    misquoted = _first_misquoted(text, separator)
    quoting: int = csv.QUOTE_MINIMAL
    if misquoted and separator == "\t":  # many programs write tabs between cells and quote nothing
        quoting, misquoted = csv.QUOTE_NONE, 0
    rows = _csv(text, separator, quoting=quoting)
    header = next(islice(rows, header_row, None))
    lone = _csv(text, "\0", quoting=quoting)  # with one column, a separator is only punctuation
    for number, row in enumerate(rows if header[1:] else islice(lone, header_row + 1, None), header_row + 2):
        if number >= misquoted > 0:
            raise KbpopError(
                f"row {misquoted}: a quotation mark is left open or closes in mid-cell, so the rest is not "
                'read. Put the whole cell in quotes, and write "" for a mark inside it.'
            )
        if any(cell.strip() for cell in row[len(header) :]):
            cause = f"it has more cells than the header. Quote text that holds {separator!r}."
            yield f"row {number}", KbpopError(cause)
        elif any(cell.strip() for cell in row) and row != header:
            yield f"row {number}", dict(reversed(list(zip_longest(header, row[: len(header)], fillvalue=""))))


def _first_misquoted(text: str, separator: str) -> int:
    """The row whose quotes would run into other cells, or 0."""
    good = 0
    try:
        for _ in _csv(re.sub(rf'" +(?=[\r\n{separator}]|$)', '"', text), separator, strict=True):
            good += 1
    except csv.Error:
        return good + 1
    return 0


def _csv(text: str, separator: str, **options: Any) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, **options)
