"""Comparing literals by what they mean."""

import re
from decimal import Decimal, InvalidOperation

from .vocabulary import XSD, is_literal, value_of

_DATE = re.compile(r"(-?\d{4,})(?:-(\d\d)(?:-(\d\d))?)?(?![\d:])")
_DATE_TYPES = {f"{XSD}{name}" for name in ("gYear", "gYearMonth", "date", "dateTime")}


def date_parts(term: str) -> tuple[int, ...]:
    """Year, month and day, as far as they are given. Nothing if the term is no date."""
    if is_literal(term):
        lexical, datatype = value_of(term)
        if datatype in _DATE_TYPES and (found := _DATE.match(lexical)):
            return (int(found[1]), *(int(part) for part in found.groups()[1:] if part and int(part)))
    return ()


def implies(precise: str, rough: str) -> bool:
    """Whether one literal says all that another does: 1921-04-09 implies 1921, and 2.0 implies 2."""
    if parts := date_parts(rough):
        return date_parts(precise)[: len(parts)] == parts
    return is_literal(precise) and _amount(precise) == _amount(rough)


def _amount(term: str) -> tuple[Decimal | str, str]:
    lexical, datatype = value_of(term)
    unit = "" if datatype.startswith(XSD) else datatype
    try:
        number = Decimal(lexical)
    except InvalidOperation:
        return lexical, unit
    return number if number.is_finite() else lexical, unit
