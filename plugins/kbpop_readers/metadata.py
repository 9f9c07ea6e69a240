"""A document's date, author and title: from the fields of its metadata, or from its opening lines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from kbpop.plugin import Document, tidy

from .structure import Element
from .structure.layout import text_of
from .structure.wording import is_label

OPENING_LINES = 12
"""How far down a dateline or a byline may stand."""

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d{1,2}(?!\d)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? (?:the )?)?"
_ZONE = r"(?: ?(?:Z|[+-]\d\d:?\d\d|\(?[A-Z]{1,3}[TC]\)?)){0,2}"
_TIME = rf"(?:(?:T|,? (?:at |[-|] )?)\d\d?[:.]\d\d[\d:.]*(?i: ?[ap]\.?m\.?)?{_ZONE})?"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",
        r"(?:D:)?(?P<year>[12]\d{3})(?P<month>[01]\d)(?P<day>[0-3]\d)(?:T?\d{6}|\b)",
        rf"(?P<day>{_DAY})[ /-]?(?:of )?(?P<month>{_MONTH}),?[ /-]?(?P<year>\d{{4}})",
        rf"(?P<month>{_MONTH}) ?(?P<day>{_DAY})?,? ?(?:\d\d:[\d:]+{_ZONE} )?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}}),?[ -](?P<month>{_MONTH})(?:[ -](?P<day>{_DAY}))?",
        r"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
        r"(?P<year>[12]\d{3})$",
    )
]
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")

_DATE = (
    rf"(?P<date>(?i:{_WEEKDAY}(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|"
    rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]\d{{4}}|{_MONTH} (?:{_DAY})?,? ?\d{{4}}))){_TIME}"
)
_PLACE = r"[A-Z][\w.'’ -]{1,30}?(?:, [A-Z][\w. ]{1,20}?)?"
_AGENCY = r"(?: ?\([\w ]{2,20}\)| /[\w -]{2,30}/)?"
_ISSUED = (
    r"(?i:(?:published|posted|issued|dated|sent|written|publication date|release date|immediate release)"
    r"(?: on)?:?)"
)
_LONE_DATE = re.compile(rf"{_DATE}\.?")
_DATELINES = [
    re.compile(rf"(?:.{{0,60}}[ |·•])?{_ISSUED} {_DATE}\.?(?: ?[|·•,].{{0,60}}| by .{{0,60}}| Contact.*)?$"),
    re.compile(rf"(?:[Bb]y .{{3,60}}?(?:,| on| [|·•–—-])|{_PLACE},) {_DATE}\.?$"),
    re.compile(rf"{_DATE}(?:,? [Bb]y | [|·•] | Contact:)"),
    re.compile(
        rf"{_PLACE}{_AGENCY}(?:, | \(| ?[–—-]+ ?){_DATE}\)?{_AGENCY} ?(?:[–—]|--?|:) ?"
        rf"(?!(?i:{_MONTH}) \d)[\"“A-Z]"
    ),
]
_DATE_FIELD = re.compile(rf"(?i:date): {_DATE}\.?")
_HEADER_FIELD = re.compile(r"(?i)(?:from|to|subject|re|author|by):")
_EVENT = re.compile(r"(?i)\b(?:born|died|founded|married|ended|ending|as of|as at|effective|since|until)\b")
_BYLINE = re.compile(
    r"(?i:(?:(?:written|posted) )?by:?|author:|from:) (.{3,60}?)(?:, .*| on .*| [|·•–—<(\[-].*)?"
)
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]*)*")
_PARTICLES = frozenset("al bin da de del della der di dos du el la le ten ter van von".split())
_NO_PERSON = re.compile(r"(?i)\b(?:user|admin\w*|microsoft|adobe|unknown|anonymous|reporters?|press|and)\b")
_NO_TITLE = re.compile(
    r"(?i)^(?:about:|data:|www\.|microsoft \w+ - |\W*$)|://|\\|^/|^\S*_\S*$|\w\.(?:docx?|pdf|html?|indd|"
    r"rtf|txt|tex|dvi|xlsx?|pptx?|odt|md)$|^\(?(?:untitled|unknown|anonymous|unspecified|title|"
    r"(?:new |word )?document|book|slide|layout|(?:powerpoint )?presentation)[ -]?\d*\)?$"
)


def serial_date(text: str) -> date | None:
    """A date that has lost its format in a spreadsheet, and shows as a number of days."""
    is_serial = re.fullmatch(r"[1-6]\d{4}(?:\.\d+)?", text)
    return date(1899, 12, 30) + timedelta(int(text[:5])) if is_serial else None


def written_date(text: str) -> str:
    """The date that a field starts with, as XSD writes it, or "".

    If day and month could stand in either order, it is only the year.
    """
    text = " ".join(text[:100].split())
    if serial := serial_date(text):
        return serial.isoformat()
    if seconds := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
    parts = next((found.groupdict() for spelling in _SPELLINGS if (found := spelling.match(text))), None)
    if parts is None:
        return ""
    month, day = parts.get("month") or "", re.sub(r"\D", "", parts.get("day") or "")
    if "either" in parts:
        low, high = sorted((int(parts["either"]), int(parts["other"])))
        month, day = (str(low), str(high)) if high > 12 or low == high else ("", "")
    number = _MONTHS.index(month[:3].lower()) + 1 if month[:1].isalpha() else int(month or 1)
    try:
        whole = date(int(parts["year"]), number, int(day or 1))
    except ValueError:
        return ""
    # Programs write the year 1 or 1601 for a date that was never set.
    return whole.isoformat()[: 10 if day else 7 if month else 4] if whole.year not in (1, 1601) else ""


def person_name(text: str) -> str:
    """The text as a person's name, or "" if it is none, as "Microsoft Office User" and "admin" are not."""
    surname, comma, given = text.partition(", ")
    words = (f"{given} {surname}" if comma and " " not in surname else text).split()
    named = all(_NAME_WORD.fullmatch(word) and (word[0].isupper() or word in _PARTICLES) for word in words)
    name = " ".join(words)
    return (
        name if 2 <= len(words) <= 5 and named and not is_label(name) and not _NO_PERSON.search(name) else ""
    )


def real_title(text: str) -> str:
    """A title from a file's metadata, unless a program made it up: an address, a file's name, "Untitled"."""
    return "" if _NO_TITLE.search(title := tidy(text)) else title


def dated(document: Document, elements: Sequence[Element]) -> Document:
    """The document with the date and the author that its opening lines give."""
    lines = [line for element in elements if (line := text_of([element]))]
    return replace(document, date=dateline(lines), author=byline(lines))


def dateline(lines: Sequence[str]) -> str:
    """The date that a document gives at its top, given all its tidy lines or blocks."""
    opening = _opening(lines)
    is_memo = any(map(_HEADER_FIELD.match, opening))
    for at, line in enumerate(opening):
        found = next(filter(None, (form.match(line[:200]) for form in _DATELINES)), None)
        if is_memo or at < 2:
            found = found or _DATE_FIELD.fullmatch(line)
        if not found and (found := _LONE_DATE.fullmatch(line)):
            above = opening[at - 1] if at else ""
            # A diary or a timeline heads each part with a date.
            others = {
                written_date(other) for other in lines if len(other) < 60 and _LONE_DATE.fullmatch(other)
            }
            if len(others) > 1 or _EVENT.search(" ".join(above.split()[-2:])):
                continue
        if found and not _EVENT.search(line[: found.start("date")]):
            return written_date(found["date"])
    return ""


def byline(lines: Sequence[str]) -> str:
    """The one person whom a document names as its author at its top."""
    found = next(filter(None, (_BYLINE.fullmatch(line) for line in _opening(lines) if len(line) < 150)), None)
    return person_name(found[1]) if found else ""


def _opening(lines: Sequence[str]) -> Sequence[str]:
    """The lines up to the second of running prose. The first may be a summary under the headline."""
    long = [at for at, line in enumerate(lines[:OPENING_LINES]) if len(line) > 80 and line[-1] in '.!?"”']
    return lines[: long[1] + 1 if long[1:] else OPENING_LINES]
