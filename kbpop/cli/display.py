"""Claims, counts and tables, as a terminal shows them."""

import os
import re
import shlex
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kbpop.plugin import tidy

from .console import printable
from .options import DEFAULT_STORE

if TYPE_CHECKING:
    from kbpop.api.records import StoredClaim

_WIDEST_PADDING = 60


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def relation_name(iri: str) -> str:
    return re.split("[/#]", iri)[-1]


def next_command(command: str, store: Path) -> str:
    implied = Path(os.environ.get("KBPOP_STORE") or DEFAULT_STORE)
    return (
        f"`kbpop {command}`" if store == implied else f"`kbpop {command} --store {shlex.quote(str(store))}`"
    )


def headline(claim: "StoredClaim") -> str:
    """A claim on one line, and its evidence on the next."""
    triple = f"{claim.subject.label}  {relation_name(claim.predicate)}  {claim.object.label}"
    quote = textwrap.shorten(tidy(claim.evidence.text), 200, placeholder=" …")
    return f'  {triple}  ({claim.confidence:.2f})\n    {tidy(claim.document)}: "{quote}"'


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns on standard output. Nothing is cut short."""
    lines = [[printable(re.sub(r"\s+", " ", cell)) for cell in row] for row in (columns, *rows)]
    widths = [
        min(max(_width(cell) for cell in column), _WIDEST_PADDING) for column in zip(*lines, strict=True)
    ]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print(
            "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)
            ).rstrip()
        )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
