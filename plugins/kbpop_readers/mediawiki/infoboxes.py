"""Infoboxes, as label-value pairs. A parameter's name is turned into the words that a reader would see."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..structure import Field
from ..structure.links import unlinked
from ..structure.tables import values
from .markup import MAX_NESTING, finished_lines, rendered
from .templates import by_name, expand_in_cell

_INFOBOX = re.compile(r"\{\{\s*(?:infobox|[^{}|\n]{1,40}[ _]infobox\s*\|)", re.IGNORECASE)
_SIGN = re.compile(r"\{\{|\}\}|\[\[|\]\]|\|")
_NUMBERED = re.compile(r"(\D*)(\d*)(\D*)")
_NAME = re.compile(r"(?:(?:show|official|player|company|film|book|episode|common) ?)?name|title|conflict")
_PRESENTATION = re.compile(
    r"image|img|caption|capt\b|logo|map|size|width|colou?r|signature|\balt\b|flag|\bcoat|seal|shield|symbol|photo|"
    r"picture|\bcover|coord|^lat(?:[dms]|ns|itude|\b)|^long(?:[dms]|ew|itude|\b)|url|web|homepage|\bid\b|"
    r"isbn|oclc|issn|footnote|\bnotes?\b|\brefs?\b|update|style|background|landscape|align|border|module|embed|"
    r"misc|utc|dst|rank$(?<!^rank)|magnitude|chronology|^(?:this|last|next|prev)\b|honorific|\blink|display|"
    r"caps|goals|^stat\b|label position|blank emblem|^order$|^.{1,2}$|native ?name|pronunc|motto|quote|code"
)
_NO_VALUE = re.compile(
    r"(?i)yes|no|y|n|on|off|true|false|auto|.*\.(?:jpe?g|png|svg|gif|ogg)|\d+ ?px|https?:.*"
)
_UNITS = {"km2": "km²", "sq mi": "square miles", "m": "m", "cm": "cm", "ft": "ft", "kg": "kg", "lb": "lb"}
_UNIT = re.compile(rf" ({'|'.join(_UNITS)})$")

_LABELS = by_name(
    {
        "birthdate, birth date, dateofbirth, date of birth, datebirth": "born",
        "deathdate, death date, dateofdeath, date of death, datedeath": "died",
        "birthplace, birth place, placeofbirth, cityofbirth, placebirth": "place of birth",
        "deathplace, death place, placeofdeath, cityofdeath, placedeath": "place of death",
        "countryofbirth": "country of birth",
        "countryofdeath": "country of death",
        "restingplace, placeofburial": "resting place",
        "birthname": "birth name",
        "fullname": "full name",
        "currentclub": "current club",
        "clubs": "club",
        "youthclubs": "youth club",
        "nationalteam": "national team",
        "managerclubs": "club managed",
        "yearsactive": "years active",
        "serviceyears": "years of service",
        "notableworks": "notable works",
        "primeminister": "prime minister",
        "vicepresident": "vice president",
        "almamater": "alma mater",
        "partof": "part of",
        "airdate": "air date",
        "pub date": "publication date",
        "num employees, num staff": "employees",
        "num episodes": "episodes",
        "population total, population estimate, population census": "population",
        "area total": "area",
        "foundation, formation": "founded",
        "hq location, hq location city, location city": "headquarters",
        "issue": "children",
    }
)
_LABELLED_BY = {
    "leader name": "leader title",
    "subdivision name": "subdivision type",
    "established date": "established title",
    "blank info": "blank name",
    "population blank": "population blank title",
    "data": "label",
    "free": "free label",
    "head": "head label",
    "seat": "seat type",
}
"""Parameters whose label is the value of another."""
_QUALIFIED_BY = {
    "office": {"term start": "From", "term end": "To", "termstart": "From", "termend": "To", "term": "Term"},
    "order": {"term start": "From", "term end": "To"},
    "succession": {"reign": "Reign"},
    "clubs": {"years": "Years"},
    "youthclubs": {"youthyears": "Years"},
    "nationalteam": {"nationalyears": "Years"},
    "managerclubs": {"manageryears": "Years"},
    "established event": {"established date": "Date"},
}
"""Parameters that belong with another of the same number, and their labels."""

_Parameters = dict[tuple[str, str], str]
"""By name and number."""


def infobox_fields(source: str, subject: str) -> Iterator[Field]:
    """The fields of a page's infoboxes. The lead's first is about `subject`, and any other names its own."""
    lead = source.find("\n==") % (len(source) + 1)
    at = 0
    while found := _INFOBOX.search(source, at):
        arguments, end = _arguments(source, found.start() + 2)
        parameters = _parameters(arguments)
        names = (value for (name, _), value in parameters.items() if _NAME.fullmatch(name))
        name = next(names, "").partition("\n")[0]
        in_lead = found.start() < lead
        if about := subject if in_lead and not (at and name) else name:
            yield from _fields(parameters, about)
        at = end


def _arguments(source: str, start: int) -> tuple[list[str], int]:
    """The arguments of the template whose name is at `start`, and its end. One left open has none."""
    arguments = []
    templates = links = 0
    for sign in _SIGN.finditer(source, start):
        if not templates and (sign[0] == "}}" or (sign[0] == "|" and not links)):
            arguments.append(source[start : sign.start()])
            start = sign.end()
            if sign[0] == "}}":
                return arguments[1:], start
        templates += (sign[0] == "{{") - (sign[0] == "}}")
        links = max(0, links + (sign[0] == "[[") - (sign[0] == "]]"))
        if templates > MAX_NESTING:
            break
    return [], len(source)


def _parameters(arguments: list[str]) -> _Parameters:
    parameters = {}
    for argument in arguments:
        key, _, source = argument.partition("=")
        if not source.strip() or len(key := key.strip()) > 40 or not (name := _name(key)):
            continue
        value = finished_lines(rendered(source, expand_in_cell))
        if value and not _NO_VALUE.fullmatch(unlinked(value)):
            parameters[name] = value
    return parameters


@lru_cache(4096)
def _name(key: str) -> tuple[str, str] | None:
    """A parameter's name in words, and its number. None if it only sets how the box looks."""
    words = " ".join(re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", key).lower().split())
    parts = None if words.endswith("km2") else _NUMBERED.fullmatch(words)
    name, number = (" ".join(f"{parts[1]} {parts[3]}".split()), parts[2]) if parts else (words, "")
    return None if not name or (name != "order" and _PRESENTATION.search(name)) else (name, number)


def _fields(parameters: _Parameters, subject: str) -> Iterator[Field]:
    # An officeholder's "order" is either "5th" or the office itself.
    parameters = {
        k: v for k, v in parameters.items() if k[0] != "order" or ("office", k[1]) not in parameters
    }
    used = {(_LABELLED_BY[name], n) for name, n in parameters if name in _LABELLED_BY}
    used |= {(other, n) for name, n in parameters for other in _QUALIFIED_BY.get(name, ())}
    for (name, number), value in parameters.items():
        if (name, number) in used or (_NAME.fullmatch(name) and unlinked(value) in unlinked(subject)):
            continue
        if name in _LABELLED_BY.values() and name != "label":
            continue
        lines = values(value)
        for other, label in _QUALIFIED_BY.get(name, {}).items():
            if len(details := values(parameters.get((other, number), ""))) == len(lines):
                lines = [f"{line}; {label}: {detail}" for line, detail in zip(lines, details, strict=True)]
        if unit := _UNIT.search(name):
            lines = [f"{line} {_UNITS[unit[1]]}" if line[-1].isdigit() else line for line in lines]
        given = parameters.get((_LABELLED_BY.get(name, ""), number), "")
        words = "office" if name in ("order", "succession") else name[: unit.start()] if unit else name
        label = " ".join(unlinked(given).split()).rstrip(":") or _LABELS.get(words, words).capitalize()
        yield Field(label, "\n".join(lines), subject)
