"""The units in which KBs give quantities, and their sizes in those that claims have, which are YAGO 3's."""

import re
from decimal import Decimal

from kbpop.plugin import Relation, Value

from .terms import WDT, XSD, YAGO

_SIZES = {
    "m": {
        "Metre": "1", "Meter": "1", "Centimetre": "0.01", "Millimetre": "0.001", "Kilometre": "1000",
        "Inch": "0.0254", "Foot": "0.3048", "Mile": "1609.344",
    },
    "km2": {
        "Square_kilometre": "1", "Square_metre": "0.000001", "Hectare": "0.01",
        "Square_mile": "2.589988110336", "Acre": "0.0040468564224",
    },
    "g": {"Gram": "1", "Kilogram": "1000", "Tonne": "1000000", "Pound": "453.59237"},
    "s": {"Second": "1", "Minute": "60", "Hour": "3600", "Day": "86400"},
    "percent": {"Percentage": "1"},
    "dollar": {"United_States_dollar": "1"},
    "euro": {"Euro": "1"},
    "pound": {"Pound_sterling": "1"},
    "yen": {"Japanese_yen": "1"},
    "rupee": {"Indian_rupee": "1"},
}  # fmt: skip
"""For each of YAGO 3's units, those of YAGO 4.6, which are named after their Wikipedia pages."""
_MONEY = ("dollar", "euro", "pound", "yen", "rupee")
_MEASURED_IN = {
    **dict.fromkeys(("P2048", "P2043"), ("m",)),
    "P2046": ("km2",),
    "P2067": ("g",),
    "P2047": ("s",),
    **dict.fromkeys(("P1198", "P1279"), ("percent",)),
    **dict.fromkeys(("P2769", "P2139", "P2402"), _MONEY),
}
"""By Wikidata's property, which the bundled ontologies give as an equivalent."""
_NAMED = {YAGO + name: (unit, size) for unit, sizes in _SIZES.items() for name, size in sizes.items()}
_QUALIFIER = re.compile("_+[uU]0028_.*")
"""As in the name for "Foot (unit)"."""


def conversions(number: Value, relation: Relation) -> list[Value]:
    """The number in YAGO 3's unit. Wikidata and YAGO 4.5 leave the unit out, so each usual one is tried."""
    if named := _NAMED.get(_QUALIFIER.sub("", number.datatype)):
        return [_converted(number, *named)]
    if not number.datatype.startswith(XSD):
        return []
    names = {relation.iri, *relation.equivalents}
    units = (unit for name, units in _MEASURED_IN.items() if WDT + name in names for unit in units)
    return [_converted(number, unit, size) for unit in units for size in _SIZES[unit].values()]


def _converted(number: Value, unit: str, size: str) -> Value:
    """To nine significant digits, as the quantities of a text are."""
    total = Decimal(number.lexical) * Decimal(size)
    if total != total.to_integral_value():
        total = Decimal(f"{total:.9g}")
    return Value(f"{total.normalize():f}", YAGO + unit)
