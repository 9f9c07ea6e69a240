"""Tables in wiki markup."""

import re
from collections.abc import Iterator

from ..structure import Cell, Table
from .markup import finished_lines, rendered
from .templates import expand_in_cell

TABLE_NUMBER = re.compile("\x04(\\d+)\x04")

_EDGE = re.compile(r"^[: \t]*(\{\|)|^[ \t]*\|\}(?!\})|^=", re.MULTILINE)
_SPAN = re.compile(r"(col|row)span\s*=\s*[\"']?(\d{1,4})", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\s*(?:[\w-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s|]*)[\s;]*)+")
_SORT_KEY = re.compile(r"<span[^<>]{0,80}display: ?none[^<>]*>[^<>]*</span>")
_NAVIGATION = re.compile(r"navbox|toccolours|succession|infobox|sidebar")


def numbered_tables(source: str) -> tuple[str, list[str]]:
    """The source with a number on each table's first line, and the tables. One around others is layout."""
    parts: list[str] = []
    tables: list[str] = []
    copied, opened = 0, None
    for edge in _EDGE.finditer(f"{source}\n="):
        if opened is not None and not edge[1]:
            parts += [source[copied:opened], f"\x04{len(tables)}\x04"]
            tables.append(source[opened : edge.start()])
            copied = opened
        opened = edge.end() if edge[1] else None
    return "".join([*parts, source[copied:]]), tables


def table(source: str) -> Iterator[Table]:
    """The table whose markup follows `{|`, unless it only lays out the page."""
    attributes, *lines = rendered(_SORT_KEY.sub("", source), expand_in_cell).split("\n")
    caption = ""
    rows: list[list[tuple[bool, list[str]]]] = [[]]
    for line in map(str.strip, lines):
        if line.startswith("|+"):
            caption = _cell(False, line[2:]).text.replace("\n", " ")
        elif line.startswith("|-"):
            rows.append([])
        elif line.startswith(("|", "!")):
            header = line[0] == "!"
            rows[-1] += [(header, [text]) for text in re.split(r"\|\||!!" if header else r"\|\|", line[1:])]
        elif rows[-1]:
            rows[-1][-1][1].append(line)
    cells = [[_cell(header, "\n".join(parts)) for header, parts in row] for row in rows if row]
    if len(cells) > 1 and any(row[1:] for row in cells) and not _NAVIGATION.search(attributes):
        yield Table(cells, caption)


def _cell(header: bool, source: str) -> Cell:
    attributes, bar, text = source.partition("|")
    if not bar:  # a template may have held the bar
        found = _ATTRIBUTES.match(source)
        attributes, text = (found[0], source[found.end() :]) if found else ("", source)
    spans = {kind.lower(): int(count) for kind, count in _SPAN.findall(attributes)}
    return Cell(finished_lines(text.rpartition("|")[2]), header, spans.get("col", 1), spans.get("row", 1))
