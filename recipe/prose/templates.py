"""Reading the templates and word lists.

A template is a line: its text, then `|` and the facts that the text states, if any.

    P, the <boss> of F, [lives/resides] in T. | P leads F, P lives T

- A key of `cast.KINDS`, with or without a digit, is a slot for a name or date. `P.he`, `P.son` and
  `N.adj` are other ways to word a slot; see `cast.Thing.forms`.
- `<boss>` is filled from words/, and `[a/b]` is a choice.
- A fact's verb is a relation or one of shorthands.txt. `P+Q` states it of both; `?verb` makes it optional.
- T, S and N with the same digit are a town, its region and its country. D is before D2, and so on.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

_HERE = Path(__file__).parent


class Statement(NamedTuple):
    subject: str
    relation: str
    object: str
    optional: bool


class Template(NamedTuple):
    text: str
    statements: tuple[Statement, ...]

    @property
    def relations(self) -> set[str]:
        return {statement.relation for statement in self.statements}


def _lines(pattern: str) -> Iterator[str]:
    for path in sorted(_HERE.glob(pattern)):
        lines = path.read_text(encoding="utf-8").splitlines()
        yield from (line for line in lines if line and not line.startswith("#"))


@cache
def lists(pattern: str) -> dict[str, list[str]]:
    """The entries of files whose lines are `name: entry, entry`."""
    found: dict[str, list[str]] = {}
    for line in _lines(pattern):
        name, entries = line.split(": ", 1)
        found.setdefault(name, []).extend(entries.split(", "))
    return found


def _statements(facts: str) -> Iterator[Statement]:
    for fact in re.findall(r"[^,\s][^,]*", facts):
        subjects, verb, objects = fact.split()
        meanings = lists("shorthands.txt").get(verb.lstrip("?"), [verb])
        for one, meaning, other in product(subjects.split("+"), meanings, objects.split("+")):
            subject, object_ = (other, one) if "~" in meaning else (one, other)
            yield Statement(subject, meaning.lstrip("?~"), object_, "?" in verb + meaning)


@cache
def templates(pattern: str = "templates/*.txt") -> tuple[Template, ...]:
    halves = (line.partition(" | ") for line in _lines(pattern))
    return tuple(Template(text, tuple(_statements(facts))) for text, _, facts in halves)
