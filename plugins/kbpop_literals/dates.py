"""The forms of dates. Values keep their precision, and years follow XSD 1.1, where 1 BC is 0000."""

import re
from calendar import isleap
from typing import NamedTuple

from kbpop.plugin import TIME, Mention, Value

from .forms import DASH, XSD, Form, Found, Read, any_of

MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTHS = {
    spelling: number
    for number, name in enumerate(MONTH_NAMES, 1)
    for spelling in (name, name[:3], "sept" if number == 9 else name)
}
_DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_NTH_NAMES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
NTHS = {name: n for n, name in enumerate(_NTH_NAMES.split(), 1)} | {"thirtieth": 30, "thirty-first": 31}
NTHS |= {f"twenty-{name}": 20 + n for name, n in NTHS.items() if n < 10}

_PARTS = {
    "DASH": f"~{DASH}~",
    "UNTIL": "DASH| (?:to|and|until|through) |/",
    "NTH": rf"\d\d?(?:st|nd|rd|th)|{any_of(NTHS)}",
    "MONTH_NAME": any_of(MONTHS),
    "NO_VERB": r"(?!(?-i:may|march|mar)\b)",
    "ERA": r"b\.~c\.(?:~e\.)?|bce?|a\.~d\.|ad|c\.~e\.|ce",
    "NO_UNIT": r"(?! (?:people|men|k?m|feet|met(?:re|er)s)\b)",
    "LATE": r"1\d{3}|20\d\d",
    "GAP": r"~,~| ",
}
for _n in ("", "2"):  # the start of a range, and its end
    _PARTS |= {
        f"DAY{_n}": rf"(?P<day{_n}>\d\d?(?:st|nd|rd|th)?)",
        f"MONTH{_n}": rf"(?P<month{_n}>MONTH_NAME)\b(?:\.(?=~,?~\d))?",
        # Three digits before a noun are a count, and fewer need an era.
        f"YEAR{_n}": rf"(?:(?:a\.~d\.|ad) )?(?P<year{_n}>[12]\d{{3}}|\d{{1,4}}(?=~ERA(?!\w))|"
        rf"[1-9]\d\d(?! (?!(?:in|at|and|to|was)\b)(?-i:[a-z]))|(?<=ad\s)\d{{1,3}})"
        rf"(?:~(?P<era{_n}>ERA))?",
    }


class Date(NamedTuple):
    year: int | None
    month: int | None = None
    day: int | None = None

    @property
    def value(self) -> Value | None:
        """None without a year, or if the calendar has no such day."""
        year, month, day = self
        if year is None:
            return None
        lexical = f"{'-' * (year < 0)}{abs(year):04}"
        if month is None:
            return Value(lexical, XSD + "gYear")
        if not 1 <= month <= 12:
            return None
        if day is None:
            return Value(f"{lexical}-{month:02}", XSD + "gYearMonth")
        if not 1 <= day <= _DAYS[month - 1] + (month == 2 and isleap(year)):
            return None
        return Value(f"{lexical}-{month:02}-{day:02}", XSD + "date")


def _date(year: str, month: str, day: str, era: str) -> Date:
    number = int(year or 0) or None
    return Date(
        1 - number if number and era and era[0] in "Bb" else number,
        MONTHS.get(month.casefold()) or int(month) if month else None,
        NTHS.get(day.casefold()) or int(re.sub(r"\D", "", day)) if day else None,
    )


def _mention(span: tuple[int, int], date: Date) -> Mention:
    return Mention(*span, TIME, value=date.value)


def _single(found: Found) -> list[Mention]:
    return [_mention(found.span(), _date(found("year"), found("month"), found("day"), found("era")))]


def _either_order(found: Found) -> list[Mention]:
    """Where both orders of day and month give a date, only the year is certain."""
    year, one, other = int(found("year")), int(found("one")), int(found("other"))
    dates = {date for date in (Date(year, one, other), Date(year, other, one)) if date.value}
    return [_mention(found.span(), dates.pop() if len(dates) == 1 else Date(year if dates else None))]


def _range(found: Found) -> list[Mention]:
    """Each end takes the year, month and era that only the other one spells out."""
    last = _date(found("year2"), found("month2") or found("month"), found("day2"), found("era2"))
    year, month = found("year") or found("year2"), found("month") or found("month2")
    first = _date(year, month, found("day"), found("era") or found("era2"))
    if not found("year") and first.year is not None and (first.month or 0) > (last.month or 0):
        first = first._replace(year=first.year - 1)
    return [_mention(found.span("first"), first), _mention(found.span("last"), last)]


def _short_range(found: Found) -> list[Mention]:
    """1921–90. With a hyphen, 2001-05 is a month as much as a range, and 2010-05 is a month."""
    year, ending = int(found("first")), found("last")
    last = year + (int(ending) - year) % 10 ** len(ending)
    if found("dash") == "-" and len(ending) == 2 and 1 <= int(ending) <= 12 and last != year + 1:
        is_month = not year < last <= year + 20
        return [_mention(found.span(), Date(year, int(ending) if is_month else None))]
    if last == year:
        return []
    return [_mention(found.span("first"), Date(year)), _mention(found.span("last"), Date(last))]


def _form(example: str, pattern: str, read: Read = _single) -> Form:
    return Form(example, pattern, _PARTS, read)


def _between(example: str, first: str, link: str, last: str) -> Form:
    return _form(example, f"(?P<first>{first}){link}(?P<last>{last})", _range)


_WITHOUT_YEAR = _form("9 April", "DAY (?:of )?NO_VERB(?:MONTH)"), _form("April 9", "NO_VERB(?:MONTH) DAY")
DATE_FORMS = (
    _form("9 April 1921", "DAY MONTH(?:GAP)YEAR"),
    _form("9th of April, 1921", r"(?P<day>NTH|\d\d?) (?:day )?of MONTH(?:GAP| in (?:the year )?)YEAR"),
    _form("April 9, 1921", "MONTH (?:the )?DAY(?:GAP)YEAR"),
    _form("April ninth, 1921", "MONTH (?:the )?(?P<day>NTH)GAP(?P<year>LATE)"),
    _form("9-Apr-1921", r"DAY[-/.]?(?P<month>MONTH_NAME)[-/.]?(?P<year>\d{4})"),
    _form("Apr-09-1921", r"MONTH[-/]DAY[-/](?P<year>\d{4})"),
    _form("1921 April 9", r"(?P<year>LATE)[-\s]MONTH[-\s]DAY(?!GAP\d{4})"),
    _form("1921-04-09", r"(?P<year>[12]\d{3})(?P<by>[-/.])(?P<month>\d\d?)(?P=by)(?P<day>\d\d?)"),
    _form("1921-04-09T10:30:00Z",
          r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)t[\d:.]{5,15}(?:z|[-+][\d:]{4,5})?"),
    _form("19/04/1921",
          r"(?P<one>\d\d?)(?P<by>[-/.])(?P<other>\d\d?)(?P=by)(?P<year>[12]\d{3})", _either_order),
    _form("19/04/21", r"\d\d?/\d\d?/\d\d"),
    _form("April 1921", "NO_VERB(?:MONTH)(?:GAP| of |-)(?P<year>LATE)"),
    _form("March 44 BC", r"MONTH(?:GAP| of )(?P<year>\d{1,4})~(?P<era>ERA)"),
    _form("04/1921", r"(?P<month>0[1-9]|1[0-2])/(?P<year>LATE)"),
    *_WITHOUT_YEAR,
    _form("63 BC", r"(?P<year>\d{1,4})~(?P<era>ERA)"),
    _form("AD 79", r"(?-i:A\.~D\.|AD) (?P<year>\d{1,4})"),
    _form("10,000 BC", r"\d{1,3},?\d{3}~ERA"),
    _form("1920s", r"(?:1\d|20)\d0['’]?s"),
    _form("19th century", r"NTH[-\s]+(?:century|centuries|millennium)(?: ERA)?"),
    _between("3–5 May 1920", "DAY", "UNTIL", "DAY2 MONTH2(?:GAP)YEAR2"),
    _between("May 3–5, 1920", "MONTH DAY", "UNTIL", "DAY2(?:GAP)YEAR2"),
    _between("3 May – 5 June 1920", "DAY MONTH", "UNTIL", "DAY2 MONTH2(?:GAP)YEAR2"),
    _between("May 3 to June 5, 1920", "MONTH DAY", "UNTIL", "MONTH2 DAY2(?:GAP)YEAR2"),
    _between("May–June 1920", "NO_VERB(?:MONTH)", "UNTIL", "MONTH2 YEAR2"),
    _between("1921–1990", "(?P<year>LATE)", "(?:DASH|/)", "(?P<year2>LATE)NO_UNIT"),
    _between("384–322 BC", r"(?P<year>\d{1,4})", "UNTIL", r"(?:ca?\.~)?(?P<year2>\d{1,4})~(?P<era2>ERA)"),
    _form("1921–90",
          rf"(?P<first>LATE)(?P<dash>{DASH}|/|~–~)(?P<last>\d\d?)(?![-/]\d|\.? MONTH_NAME\b)", _short_range),
)  # fmt: skip
"""A bare year is not among them, since only its context tells it from a count."""


def without_year(text: str) -> Date | None:
    """The month and day of a date such as "9 April"."""
    found = next(filter(None, (form.regex.fullmatch(text) for form in _WITHOUT_YEAR)), None)
    return _date("", found["month"], found["day"], "") if found else None


def bare_year(digits: re.Match[str]) -> Mention:
    return _mention(digits.span(), Date(int(digits[0])))
