"""The text of English Wikipedia's templates that stand inside sentences and cells. Any other has none."""

import re
from collections.abc import Callable
from typing import TypeVar

LINE_BREAK = "\x1f"
"""Stands for `<br>`: white space in prose, and the end of a value in a cell."""

_T = TypeVar("_T")
_MONTHS = "January February March April May June July August September October November December".split()
_NUMBER = re.compile(r"[-−+]?[\d.,]+(?:[+/]\d+)*")
_RANGES = {
    "-": "–",
    "–": "–",
    "to": " to ",
    "to(-)": " to ",
    "and": " and ",
    "or": " or ",
    "by": " by ",
    "x": " × ",
}
_UNITS = {
    "km2": "km²",
    "m2": "m²",
    "m3": "m³",
    "km3": "km³",
    "sqkm": "km²",
    "C": "°C",
    "F": "°F",
    "sqmi": "square miles",
    "sqft": "square feet",
    "acre": "acres",
    "cuft": "cubic feet",
}
_NAMED = re.compile(r"\s*([\w -]+)=")


def expand(template: str) -> str:
    """The text of a template, given what stands between its braces."""
    head, _, rest = template.partition("|")
    name = head.strip().lower().replace("_", " ")
    if name.startswith("formatnum:"):
        return head.partition(":")[2].strip()
    if name in _SIGNS:
        return _SIGNS[name]
    render = _TEMPLATES.get("nowrap" if name.startswith("lang-") else name)
    return render(*_arguments(name, rest)) if render else ""


def expand_in_cell(template: str) -> str:
    """The same in a table or an infobox, where templates also hold lists, teams and results."""
    head, _, rest = template.partition("|")
    name = head.strip().lower().replace("_", " ")
    if name in _CELL_TEMPLATES:
        return _CELL_TEMPLATES[name](*_arguments(name, rest)).replace("\n", LINE_BREAK)
    return _COUNTRIES.get(head.strip()) or expand(template)


def _arguments(name: str, rest: str) -> tuple[list[str], dict[str, str]]:
    """Those given by place, padded with empty ones, and those given by name. "" gives its own name."""
    arguments: list[str] = []
    named: dict[str, str] = {"": name}
    for argument in rest.split("|"):
        if key := _NAMED.match(argument):
            named[key[1].strip()] = argument[key.end() :].strip()
        else:
            arguments.append(argument.strip())
    arguments += [named[key] for key in ("1", "2", "3", "text", "quote") if key in named]
    return [*arguments, "", "", "", ""], named


def _date(arguments: list[str], named: dict[str, str]) -> str:
    year, month, day = (named.get(key) or arguments[n] for n, key in enumerate(("year", "month", "day")))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", year):
        year, month, day = year.split("-")
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        month = _MONTHS[int(month) - 1]
    elif not month.isalpha():
        return year
    day = day.lstrip("0") if len(day) <= 2 else ""
    if day and not named.get("df", "").startswith("y"):
        return f"{month} {day}, {year}"
    return f"{day} {month} {year}".lstrip()


def _as_of(arguments: list[str], named: dict[str, str]) -> str:
    return named.get("alt") or f"{'as' if named.get('lc') else 'As'} of {_date(arguments, named)}"


def _convert(arguments: list[str], named: dict[str, str]) -> str:
    """The quantity in the units that the author gave."""
    amount, at = arguments[0], 1
    while arguments[at] in _RANGES:
        amount += _RANGES[arguments[at]] + arguments[at + 1]
        at += 2
    unit, smaller, smaller_unit = [*arguments[at:], "", ""][:3]
    text = f"{amount} {_UNITS.get(unit, unit)}"
    # As in 5|ft|11|in. A number with no unit after it is a precision.
    compound = (
        unit in ("ft", "st", "lb") and smaller_unit in ("in", "lb", "oz") and _NUMBER.fullmatch(smaller)
    )
    return f"{text} {smaller} {smaller_unit}" if compound else text


def _height(arguments: list[str], named: dict[str, str]) -> str:
    return " ".join(f"{named[unit]} {unit}" for unit in ("m", "cm", "ft", "in") if named.get(unit))


def _value(arguments: list[str], named: dict[str, str]) -> str:
    power = f"×10^{named['e']}" if "e" in named else ""
    return f"{arguments[0]}{power} {named.get('u') or named.get('ul', '')}".strip()


def _fraction(arguments: list[str], named: dict[str, str]) -> str:
    a, b, c = arguments[:3]
    return f"{a} {b}/{c}" if c else f"{a}/{b}" if b else f"1/{a}"


def _marriage(arguments: list[str], named: dict[str, str]) -> str:
    spouse, start, end = arguments[:3]
    ending = "died" if named.get("end", named.get("reason", "")) in ("d", "d.", "died") else "until"
    return spouse + (f" (married {start}{f', {ending} {end}' if end else ''})" if start else "")


def _pattern(pattern: str) -> Callable[[list[str], dict[str, str]], str]:
    return lambda arguments, named: pattern.format(*arguments, name=named[""].upper())


def by_name(table: dict[str, _T]) -> dict[str, _T]:
    return {name: value for names, value in table.items() for name in names.split(", ")}


_SIGNS = by_name(
    {
        "ndash, en dash, --": "–",
        "mdash, mdashb, em dash": "—",
        "snd, snds, spnd, spaced ndash, spaced en dash, dash": " – ",
        "nbsp, space, spaces, thinsp": " ",
        "'": "&#39;",
        "'s": "&#39;s",
        "=": "&#61;",
        "!": "&#124;",
        "' \"": '&#39;"',
        '-"': '"',
    }
)
_TEMPLATES: dict[str, Callable[[list[str], dict[str, str]], str]] = by_name(
    {
        "birth date, birth date and age, bda, dob, birthdate, death date, death date and age, dda, "
        "start date, start date and age, end date, film date, dts": _date,
        "as of": _as_of,
        "convert, cvt": _convert,
        "height": _height,
        "val": _value,
        "frac, fraction, sfrac": _fraction,
        "nowrap, nobr, small, smaller, big, large, sc, smallcaps, em, strong, abbr, tooltip": _pattern("{0}"),
        "nihongo, unicode, ill, interlanguage link, sic, flag, flagcountry, math, mvar, var": _pattern("{0}"),
        "date, birth-date, death-date, birth year and age, death year and age, by, fy, nts": _pattern("{0}"),
        "lang, rtl-lang, langx, script, color, sort": _pattern("{1}"),
        "transl, transliteration": lambda arguments, named: arguments[2] or arguments[1],
        "chem": lambda arguments, named: "".join(arguments),
        "sortname, ship": _pattern("{0} {1}"),
        "oldstyledate": _pattern("{0} {1}"),
        "circa, c.": _pattern("c. {0}"),
        "fl., floruit": _pattern("fl. {0}"),
        "bc, bce, ce": _pattern("{0} {name}"),
        "hms, hmas, hmcs, hmnzs, uss, sms, ss, rms, mv, isbn": _pattern("{name} {0}"),
        "us$, usd": _pattern("US${0}"),
        "gbp": _pattern("£{0}"),
        "e": _pattern("×10^{0}"),
    }
)
_CELL_TEMPLATES: dict[str, Callable[[list[str], dict[str, str]], str]] = by_name(
    {
        "plainlist, plain list, flatlist, flat list, ubl, ubil, unbulleted list, hlist, bulleted list, "
        "collapsible list, br separated entries": lambda arguments, named: LINE_BREAK.join(arguments),
        "marriage": _marriage,
        "based on": _pattern("{0} by {1}"),
        "fb, fbw, fb-rt, ru, cr, bk, ih, flagu, flag country, center, nobold, noitalic": _pattern("{0}"),
        "birth year, death year, start year, end year": _pattern("{0}"),
        "won, win": _pattern("Won"),
        "nom, nominated": _pattern("Nominated"),
        "pending": _pattern("Pending"),
        "yes": lambda arguments, named: arguments[0] or "Yes",
        "no": lambda arguments, named: arguments[0] or "No",
        "·, •, dot, middot, -, break": _pattern(LINE_BREAK),
    }
)
_COUNTRIES = by_name(
    {
        "USA, US, FilmUS": "United States",
        "UK, GBR, FilmUK": "United Kingdom",
        "ARG": "Argentina",
        "AUS": "Australia",
        "BRA": "Brazil",
        "CAN": "Canada",
        "CHN": "China",
        "ENG": "England",
        "ESP": "Spain",
        "FRA": "France",
        "GER, DEU": "Germany",
        "IND": "India",
        "IRL": "Ireland",
        "ITA": "Italy",
        "JPN": "Japan",
        "MEX": "Mexico",
        "NED, NLD": "Netherlands",
        "NZL": "New Zealand",
        "RUS": "Russia",
        "SCO": "Scotland",
        "SWE": "Sweden",
    }
)
