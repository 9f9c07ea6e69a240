"""The wordings that tell which relation a quantity stands in."""

from dataclasses import dataclass

from . import numbers
from .forms import YAGO, words

MONEY = frozenset({numbers.DOLLARS, numbers.EUROS, numbers.POUNDS, numbers.YEN, numbers.RUPEES})


@dataclass(frozen=True)
class Measure:
    relation: str
    datatypes: frozenset[str]
    nouns: frozenset[str]
    """As in "a height of 3 m" and "its height is 3 m"."""
    trailers: frozenset[str]
    """As in "3 m tall", "3 m in height" and "300 pages"."""
    verbs: frozenset[str]
    """As in "weighs 3 kg"."""
    verb_subject: str
    """The only type that the verbs measure, if not any: a person who "runs 10 km" is not that long."""


def _measure(
    name: str, unit: str | frozenset[str], nouns: str, trailers: str = "", verbs: str = "", subject: str = ""
) -> Measure:
    datatypes = frozenset([unit] if isinstance(unit, str) else unit)
    return Measure(YAGO + name, datatypes, words(nouns), words(trailers), words(verbs), subject)


MEASURES = (
    _measure("hasPages", numbers.INTEGER, "", "pages page pp pp."),
    _measure("hasHeight", numbers.METRES, "height", "tall high height"),
    _measure("hasLength", numbers.METRES, "length", "long length", "runs stretches extends flows", "LOC"),
    _measure("hasWeight", numbers.GRAMS, "weight mass", "weight", "weighs weighed weighing weigh"),
    _measure(
        "hasArea", numbers.SQUARE_KM, "area size", "area size",
        "covers covering covered occupies occupying spans spanning encompasses encompassing",
    ),
    _measure(
        "hasDuration", numbers.SECONDS, "duration runtime length running-time playing-time run-time",
        "long length duration", "runs lasts lasted lasting", "MISC",
    ),
    _measure(
        "hasNumberOfPeople", numbers.INTEGER, "population workforce staff headcount",
        "inhabitants residents employees people staff associates", "employs employ employed employing", "ORG",
    ),
    _measure("hasPopulationDensity", numbers.PER_SQUARE_KM, "density population-density"),
    _measure("hasRevenue", MONEY, "revenue revenues turnover sales", "revenue revenues turnover sales"),
    _measure("hasBudget", MONEY, "budget", "budget"),
    _measure("hasExpenses", MONEY, "expenses expenditure", "expenses"),
    _measure("hasGDP", MONEY, "gdp domestic-product"),
    _measure("hasExport", MONEY, "exports"),
    _measure("hasImport", MONEY, "imports"),
    _measure("hasUnemployment", numbers.PERCENT, "unemployment unemployment-rate jobless-rate"),
    _measure("hasInflation", numbers.PERCENT, "inflation inflation-rate"),
    _measure("hasPoverty", numbers.PERCENT, "poverty-rate"),
    _measure("hasEconomicGrowth", numbers.PERCENT, "economic-growth gdp-growth"),
)  # fmt: skip
"""A hyphen joins the words of a compound noun."""
