"""A form is one way to write a literal: a pattern, and a function that reads what it matched."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kbpop.plugin import Mention

XSD = "http://www.w3.org/2001/XMLSchema#"
YAGO = "http://yago-knowledge.org/resource/"
DASH = "[-‐‑‒–—−]"

_PART = re.compile(r"(?<!\\)[A-Z][A-Z_]{2,}2?")
_END = r"(?![^\W_]|[.,:]\d)"


class Found(NamedTuple):
    """A form's match, with the amount that stands before it if the form is a unit."""

    match: re.Match[str]
    amount: str = ""

    def __call__(self, group: str) -> str:
        """A group's text. Empty if the form has no such group, or it took no part."""
        return self.match.groupdict().get(group) or ""

    def span(self, group: str = "") -> tuple[int, int]:
        return self.match.span(group) if group else (self.match.start() - len(self.amount), self.match.end())


Read = Callable[[Found], list[Mention]]


@dataclass(frozen=True)
class Form:
    example: str
    pattern: str
    parts: Mapping[str, str]
    read: Read
    """Gives no mention where the match is not of this form after all."""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return compiled(f"(?:{self.pattern}){_END}", self.parts)


def compiled(pattern: str, parts: Mapping[str, str]) -> re.Pattern[str]:
    """A regular expression that ignores case. A space stands for any white space, `~` for optional white
    space, and a word in capitals for one of `parts`."""
    found = 1
    while found:
        pattern, found = _PART.subn(lambda part: f"(?:{parts[part[0]]})", pattern)
    return re.compile(pattern.replace(" ", r"\s++").replace("~", r"\s*+"), re.IGNORECASE)


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first. Only ASCII letters match in either case."""
    return f"(?a:{'|'.join(sorted(spellings, key=len, reverse=True))})"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
