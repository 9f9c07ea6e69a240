"""Reasoning about periods. Dates are XSD's, and are compared only as far as both are given."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date as calendar_date
from functools import lru_cache
from itertools import product

from kbpop.plugin import Qualifiers, Relation, name_key
from kbpop.store.periods import Period

_ONCE = re.compile(r"born|birth|\bdied|death|found(ed|ing)|origin", re.IGNORECASE)
_DATES = ("start", "end", "at")
_MOST_PERIODS = 200


@lru_cache(10_000)
def parts(date: str) -> tuple[int, ...]:
    """Year, month and day, as far as they are given."""
    return tuple(int(part) for part in re.findall(r"^-\d+|\d+", date))


def before(one: str, other: str) -> bool:
    """Whether both dates are given, and all of the first lies before all of the second."""
    shared = min(len(parts(one)), len(parts(other)))
    return parts(one)[:shared] < parts(other)[:shared]


def period_of(qualifiers: Qualifiers, written_on: str = "") -> Period:
    """What one claim says, given the date of its document."""
    ended = qualifiers.ended or bool(qualifiers.end)
    by = written_on if ended and not qualifiers.end else ""
    return Period(qualifiers.start, qualifiers.end, qualifiers.at, ended, qualifiers.role, by)


def gather(claimed: Iterable[Period]) -> list[Period]:
    """A fact's periods, in order of time, from those of its claims.

    "Since 2010" and "until 2015" make one period. A claim that could belong to several adds to none.
    """
    gathered: list[Period] = []
    for period in sorted(set(claimed), key=_fullest_first)[:_MOST_PERIODS]:
        fitting = [n for n, other in enumerate(gathered) if _could_be_one(period, other)]
        if len(fitting) == 1:
            gathered[fitting[0]] = _joined(gathered[fitting[0]], period)
        elif not any(_joined(gathered[n], period) == gathered[n] for n in fitting):
            gathered.append(period)
    return sorted(gathered, key=lambda period: (parts(first_date(period)), str(period)))


def first_date(period: Period) -> str:
    return period.start or period.at or period.end


def may_hold(periods: Sequence[Period], date: str) -> bool:
    """False only if a fact is known to lie outside a date. What happened once holds from then on."""
    return not periods or not all(_excludes(period, date) for period in periods)


def can_change(relation: Relation) -> bool:
    """Whether a subject's value may be replaced in time, as a leader may be and a birthplace may not."""
    return not _ONCE.search(" ".join((relation.label, relation.name, *relation.equivalents)))


def at_different_times(one: Sequence[Period], other: Sequence[Period]) -> bool:
    """Whether two facts are said to follow one another. One without dates is taken to hold now."""
    dated = ([p for p in periods if p.ended or first_date(p)] or [Period()] for periods in (one, other))
    return all(_precedes(a, b) or _precedes(b, a) for a, b in product(*dated))


def _precedes(one: Period, other: Period) -> bool:
    began, successor_began = one.start or one.at, other.start or other.at
    if began and successor_began and not before(began, successor_began):
        return bool(one.end) and not before(successor_began, one.end) and _joined(one, other) != other
    if not one.ended:
        return before(began, successor_began)
    if successor_began:  # a handover may fall within one year, or on one day
        return not before(successor_began, one.end)
    return not (one.end and other.end) or before(one.end, other.end)


def _excludes(period: Period, date: str) -> bool:
    if before(date, period.start or period.at) or before(period.end, date):
        return True
    if not period.ended or period.end:
        return False
    over_by = period.ended_by or calendar_date.today().isoformat()
    return before(over_by, date) or (over_by == date and len(parts(date)) == 3)


def _fullest_first(period: Period) -> tuple[object, ...]:
    dates = [getattr(period, name) for name in _DATES]
    return -sum(map(bool, dates)), -len("".join(dates)), -len(period.role), str(period), period.ended_by


def _could_be_one(one: Period, other: Period) -> bool:
    pairs = ((one.start or one.at, other.start or other.at), (one.end, other.end))
    clash = any(before(a, b) or before(b, a) for a, b in pairs)
    reversed_ = any(before(a.end or a.ended_by, b.start or b.at) for a, b in ((one, other), (other, one)))
    within = any(_lies_within(a.at, b) and not a.start for a, b in ((one, other), (other, one)))
    return (within or not clash) and not reversed_ and _same_role(one.role, other.role)


def _lies_within(date: str, period: Period) -> bool:
    return bool(date and period.start) and not before(date, period.start) and not before(period.end, date)


def _same_role(one: str, other: str) -> bool:
    """Whether one is missing, or shortens the other, as "CEO" does "chief executive"."""
    short, long = sorted((name_key(one), name_key(other)), key=len)
    initials = "".join(word[0] for word in long.split())
    return long.startswith(short) or (len(initials) > 1 and short in (initials, f"{initials}o"))


def _joined(one: Period, other: Period) -> Period:
    start, end, at = (max(getattr(one, name), getattr(other, name), key=len) for name in _DATES)
    by = min(filter(None, (one.ended_by, other.ended_by)), key=parts, default="")
    joined = Period(start, end, at, one.ended or other.ended, one.role or other.role, "" if end else by)
    return replace(joined, at="") if start else joined
