"""Files of records: JSON Lines, JSON and CSV. A record's text is kept as it is, so offsets slice it."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO

from kbpop.files import MAX_TEXT_BYTES, Row, csv_rows, csv_separator, read_text, refuse_binary, too_large
from kbpop.plugin import Document, KbpopError, Reader, Skipped, name_key, tidy

from .lines import STOP
from .metadata import written_date
from .structure.wording import is_sentence
from .text import plain_document

TEXT_FIELDS = (
    *("text", "full text", "content", "contents", "body", "article", "document", "passage", "paragraph"),
    *("sentence", "biography", "bio", "abstract", "description", "summary", "notes"),
)
TITLE_FIELDS = ("title", "headline", "name")
ID_FIELDS = ("id", "doc id", "docid", "document id", "uuid", "uid", "key", "url", *TITLE_FIELDS)
DATE_FIELDS = (
    *(
        "date",
        "published",
        "date published",
        "published at",
        "published date",
        "published on",
        "publish date",
    ),
    *("publication date", "pub date", "filing date", "date filed", "sent", "posted", "created", "created at"),
    *("datetime", "timestamp"),
)
AUTHOR_FIELDS = ("author", "author name", "byline", "sender", "from", "speaker")
"""Each in order of preference. Case and punctuation do not count."""

_HEADER_ROWS = 30
"""How far down a file the names of its fields may first appear."""

_Row = tuple[str, Any]
"""Where a record stands, and the record or the error that it gave."""


@dataclass
class RecordReader(Reader):
    field: str = ""
    """The field or column that holds the text, if it has none of the usual names."""

    @property
    def _text_fields(self) -> Sequence[str]:
        return (_key(self.field),) if self.field else TEXT_FIELDS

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
        if not (keys := [key for key in self._text_fields if key in fields]):
            return KbpopError(f"{place}: {self._no_text(row)}")
        key = _text_key(fields, keys)
        text = "" if fields[key] is None else fields[key]
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if not isinstance(text, str):
            return KbpopError(f"{place}: '{key}' is not a string.")
        title = _first(fields, [*TITLE_FIELDS, *{"article"} - {key}])
        document = plain_document(text, title, _first(fields, ID_FIELDS) or place)
        dates = (written_date(_first(fields, [name])) for name in DATE_FIELDS if name in fields)
        author = re.sub(r"(?i)^by |\s*<[^<>]*>", "", _first(fields, AUTHOR_FIELDS))
        return replace(
            document, date=next(filter(None, dates), document.date), author=author or document.author
        )

    def _header(self, rows: Sequence[Row]) -> Row | None:
        """The row that names a column of text. Titles may stand above it, and data may look like it."""
        ranked = []
        for at, row in enumerate(rows[:_HEADER_ROWS]):
            columns = [n for n, cell in enumerate(row.cells) if _key(cell) in self._text_fields]
            if not columns or not _holds_only_names(row):
                continue
            below = rows[at + 1 : at + _HEADER_ROWS]
            lone = len(_filled(row)) == 1
            if below[1:] and self._is_header_below(below[0], lone):
                continue
            prose = any(
                _is_prose(cell) for other in below for n in columns for cell in other.cells[n : n + 1]
            )
            if prose or not any(_filled(above)[1:] for above in rows[:at]):
                choice = min(self._text_fields.index(_key(row.cells[n])) for n in columns)
                ranked.append((lone, row.cells[columns[0]].rstrip().endswith(":"), lone * choice, at))
        return rows[min(ranked)[-1]] if ranked else None

    def _is_header_below(self, row: Row, lone: bool) -> bool:
        """Whether the row under a likely header is the real one, so that the first is only a title."""
        names = [name for cell in _filled(row) for name in re.split(r"[,;\t|](?! )", cell)]
        return (
            len(names) > 1
            and not any(map(_is_prose, names))
            and (lone or any(_key(name) in self._text_fields for name in names))
            and not any(name.isdigit() for name in names)
        )


def _text_key(fields: Mapping[str, Any], keys: Sequence[str]) -> str:
    """Of the fields that may hold the text, the first that holds prose. `document` may be a file's name."""
    if len(keys) == 1 or keys[0] == "text":
        return keys[0]
    texts = {key: value if isinstance(value := fields[key], str) else "" for key in keys}
    prose = (key for key in keys if isinstance(fields[key], list) or _is_prose(texts[key]))
    return next(prose, max(keys, key=lambda key: texts[key].count(" ")))


def _is_prose(text: str) -> bool:
    words = text[:1000].split()
    return len(words) > 2 and (bool(STOP.search(words[-1])) or is_sentence(" ".join(words)))


def _filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row.cells if cell.strip()]


def _holds_only_names(row: Row) -> bool:
    """Whether each cell could name a column."""
    return not any(cell.endswith(".") and _is_prose(cell) for cell in _filled(row))


@lru_cache(4096)
def _key(name: str) -> str:
    """A field's name as words: `datePublished` is "date published"."""
    return name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]))


def _keyed(row: Mapping[str, Any]) -> dict[str, Any]:
    return {_key(name): value for name, value in reversed(list(row.items()))}


def _first(fields: Mapping[str, Any], keys: Sequence[str]) -> str:
    values = (tidy(str(value)) for key in keys if isinstance(value := fields.get(key), str | int | float))
    return next(filter(None, values), "")


@dataclass
class JsonLinesReader(RecordReader):
    """JSON Lines, streamed: a document for each line."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        return self._documents(_json_lines(stream))


@dataclass
class JsonReader(RecordReader):
    """JSON: a record, a list of records, or an object that holds such lists."""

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
        if isinstance(value, dict) and self._text_fields[0] not in _keyed(value):
            lists = dict(_lists_of_records(value))
            texts = {
                name: rows for name, rows in lists.items() if any(map(self._has_text, rows[:_HEADER_ROWS]))
            }
            if len(texts) > 1:
                return ((f"{name}, item {n}", row) for name in texts for n, row in enumerate(texts[name], 1))
            if texts or not _keyed(value).keys() & {"content", "body"}:
                if not lists:
                    raise self._no_text(value)
                value = max((texts or lists).values(), key=len)
        rows = value if isinstance(value, list) else [value]
        rows = [record for row in rows for record in (row if _is_records(row) else [row])]
        if not any(isinstance(row, dict) for row in rows):
            raise Skipped('it holds no records, like {"text": "..."}.')
        return ((f"item {n}", row) for n, row in enumerate(rows, 1))

    def _has_text(self, record: Any) -> bool:
        return isinstance(record, dict) and bool(_keyed(record).keys() & self._text_fields)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _lists_of_records(holder: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    """Each with its path of keys, at any depth."""
    found = [("", holder)]
    for path, value in found:
        for key, inner in value.items():
            if _is_records(inner):
                yield path + key, inner
            elif isinstance(inner, dict):
                found.append((f"{path}{key}.", inner))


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
class CsvReader(RecordReader):
    """A table with a text column: a document for each row."""

    name = "csv"
    suffixes = (".csv", ".tsv")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        text = yield from read_text(stream)
        separator = csv_separator(text, self._fit)
        rows = csv_rows(text, separator)
        if not (head := list(islice(rows, 2 * _HEADER_ROWS))):
            return
        if not (header := self._header(head)):
            raise self._no_text(_filled(max(head[:_HEADER_ROWS], key=lambda row: len(_filled(row)))))
        # With one column, a separator is only punctuation.
        every = chain(head, rows) if header.cells[1:] else csv_rows(text, "\0")
        yield from self._documents(table_records(header, every, separator))

    def _fit(self, rows: list[Row]) -> tuple[bool, int]:
        header = self._header(rows)
        return header is not None, len(header.cells) if header else max(
            (len(r.cells) for r in rows[:1]), default=0
        )


def table_records(header: Row, rows: Iterable[Row], separator: str = ",") -> Iterator[_Row]:
    """The rows below a header, as records."""
    width = len(header.cells)
    for row in rows:
        if row.number <= header.number or row.cells == header.cells:
            continue
        if row.misquoted:
            raise KbpopError(
                f"row {row.number}: a quotation mark is left open or closes in mid-cell, so the rest is not "
                'read. Put the whole cell in quotes, and write "" for a mark inside it.'
            )
        if any(cell.strip() for cell in row.cells[width:]):
            cause = f"it has more cells than the header. Quote text that holds {separator!r}."
            yield f"row {row.number}", KbpopError(cause)
        else:
            cells = zip_longest(header.cells, row.cells[:width], fillvalue="")
            yield f"row {row.number}", dict(reversed(list(cells)))
