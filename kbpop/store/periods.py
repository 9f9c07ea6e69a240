"""When a fact held, as its claims' qualifiers say."""

import json
from dataclasses import dataclass
from functools import lru_cache

from kbpop.plugin import Qualifiers


@dataclass(frozen=True, slots=True)
class Period(Qualifiers):
    """One stretch of time in which a fact held, or one occasion, with the role that went with it."""

    ended_by: str = ""
    """For one that has ended at no given date, the date of the earliest document that says so."""

    def __str__(self) -> str:
        dates = (("in", self.at), ("from", self.start), ("until", self.end))
        when = " ".join(f"{word} {date}" for word, date in dates if date)
        ended = "ended" * (self.ended and not self.end)
        return ", ".join(filter(None, (self.role and f"as {self.role}", when, ended)))


def written(periods: list[Period]) -> str:
    """As a column of the catalogue."""
    rows = [[getattr(period, name) for name in Period.__match_args__] for period in periods]
    return json.dumps(rows, ensure_ascii=False) if rows else ""


@lru_cache(10_000)
def read(column: str) -> tuple[Period, ...]:
    return tuple(Period(*row) for row in json.loads(column or "[]"))
