"""The values of a KB's literals."""

import re
from decimal import Decimal
from itertools import takewhile

from pyoxigraph import Literal

from kbpop.plugin import Ontology, Relation, Value

from .terms import KBP, RDF, SCHEMAS, WDT, XSD
from .units import conversions

VAGUE_DATE = KBP + "vagueDate"
"""The datatype of a YAGO date such as 19##-##-##, which XSD cannot express."""

SCHEMA_DATES = tuple(schema + name for schema in SCHEMAS for name in ("Date", "DateTime"))
_DATE_TYPES = {XSD + name: parts for parts, name in enumerate(("gYear", "gYearMonth", "date"), 1)}
_DATE = re.compile(
    r"\+?(-?)(\d+)(?:-(0[1-9]|1[0-2]|00)(?:-(0[1-9]|[12]\d|3[01]|00))?)?(?:T.*|Z|[+-]\d\d:\d\d)?"
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")
_TEXT_TYPES = (XSD + "string", RDF + "langString")
_YAGO_DATE = re.compile(r"(-?)([\d#]+)-([\d#]{1,2})-([\d#]{1,2})")


def xsd_date(text: str) -> tuple[str, str]:
    """The lexical form and datatype of a YAGO date, in which # hides a digit and -63 is 63 BC."""
    if not (found := _YAGO_DATE.fullmatch(text)):
        return text, XSD + "date"
    sign, year, month, day = found.groups()
    if "#" in year:
        return text, VAGUE_DATE
    number = 1 - int(year) if sign else int(year)
    year = f"{number:05}" if number < 0 else f"{number:04}"
    if "#" in month:
        return year, XSD + "gYear"
    if "#" in day:
        return f"{year}-{month:0>2}", XSD + "gYearMonth"
    return f"{year}-{month:0>2}-{day:0>2}", XSD + "date"


def yago_date(date: Value) -> str:
    year, *rest = re.split(r"(?<=\d)-", date.lexical)
    number = int(year) if int(year) > 0 else int(year) - 1
    return "-".join([str(number), *rest, "##", "##"][:3])


def to_value(literal: Literal) -> Value | None:
    """A date at its own precision, or a number in its unit. Numbers with no unit are integers or decimals.

    Text counts only if it is plainly a date or a number, and gives None otherwise.
    """
    lexical, datatype = literal.value.strip(), literal.datatype.value
    if datatype == XSD + "date" and "#" in lexical:
        lexical, datatype = xsd_date(lexical)
    is_text = datatype in _TEXT_TYPES
    if (
        datatype in _DATE_TYPES
        or datatype.startswith((XSD + "dateTime", *SCHEMA_DATES))
        or (is_text and "-" in lexical[4:5])
    ):
        return _date(lexical, _DATE_TYPES.get(datatype, 3))
    if datatype.endswith("ISBN"):
        return Value(lexical, datatype)
    if not _NUMBER.fullmatch(lexical) or datatype == XSD + "boolean":
        return None
    plain = f"{Decimal(lexical).normalize():f}"
    if is_text or datatype.startswith(XSD):
        datatype = XSD + ("decimal" if "." in plain else "integer")
    return Value(plain, datatype)


def meanings(literal: Literal, relation: str, ontology: Ontology) -> list[Value]:
    """All that a literal in a fact of the KB may mean, its plain value first. None, if it is free text.

    Wikidata, and YAGO 4.5 after it, write a bare year as 1 January and a bare month as its first day.
    """
    if not (value := to_value(literal)):
        return []
    if value.datatype == XSD + "date" and (relation.startswith(WDT) or ontology.name == "yago4.5"):
        day = value.lexical
        month = [Value(day[:-3], XSD + "gYearMonth")] if day.endswith("-01") else []
        year = [Value(day[:-6], XSD + "gYear")] if day.endswith("-01-01") else []
        return [value, *month, *year]
    if is_date(value) or not _NUMBER.fullmatch(value.lexical):
        return [value]
    return [value, *conversions(value, ontology.relations.get(relation) or Relation(relation, ""))]


def is_date(value: Value) -> bool:
    return value.datatype in _DATE_TYPES


def _date(lexical: str, precision: int) -> Value | None:
    if not (found := _DATE.fullmatch(lexical)):
        return None
    sign, year, *rest = found.groups()
    parts = [sign + year.zfill(4), *takewhile(lambda part: part not in (None, "00"), rest)][:precision]
    return Value("-".join(parts), list(_DATE_TYPES)[len(parts) - 1])
