"""The forms of numbers. A quantity's value is in the unit that YAGO 3 has for its kind."""

import re
from decimal import Decimal

from kbpop.plugin import NUM, Mention, Value

from .forms import DASH, XSD, YAGO, Form, Found, Read, any_of, compiled

INTEGER, DECIMAL = XSD + "integer", XSD + "decimal"
METRES, SQUARE_KM, GRAMS, SECONDS = YAGO + "m", YAGO + "km2", YAGO + "g", YAGO + "s"
PERCENT, ISBN = YAGO + "percent", YAGO + "yagoISBN"
DOLLARS, EUROS, POUNDS, YEN, RUPEES = (YAGO + name for name in ("dollar", "euro", "pound", "yen", "rupee"))
PER_SQUARE_KM = "http://yago-knowledge.org/km2"  # YAGO writes </km2>, which resolves to this
KM_PER_HOUR, CUBIC_METRES, CELSIUS = YAGO + "kmph", YAGO + "m3", YAGO + "celsius"

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_UNITS = {word: n for n, word in enumerate(_SMALL.split(), 1)}
WORDS = _UNITS | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "b": 9, "bn": 9, "tn": 12}
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}

_PARTS = {
    "DIGITS": r"\d{1,3}(?:,\d\d){0,3}(?:,\d{3}){1,6}(?:\.\d{1,15})?|[1-9]\d{0,2}(?:\s\d{3}){1,6}(?!\d)"
    r"|\d{1,18}(?:\.\d{1,15}|,\d\d?(?!\d)|~[¼½¾])?|\.\d{1,15}",
    "WORD": rf"{any_of(WORDS)}\b(?:(?<=ty)[-\s]{any_of(list(_UNITS)[:9])}\b)?",
    "HUNDREDS": "WORD(?: hundred(?: (?:and )?WORD)?)?",
    "SCALE": any_of(_SCALES),
    "SPELLED": "HUNDREDS(?: SCALE(?: (?:and )?HUNDREDS)?){0,3}",
    "SUM": rf"(?P<sum>DIGITS(?:[-\s]*(?:SCALE|{any_of(_SHORT_SCALES)})\b)?)",
    "JOIN": rf"~{DASH}?",
    "METRE": "met(?:re|er)s?",
    "KILOMETRE": "kilo(?:METRE)|kms?",
    "SQUARE": r"square[-\s]+|sq\.?~",
    "PER": r"(?: (?:people|persons|inhabitants|residents))?(?: per |~/~)",
}
AMOUNT = compiled(r"[-−]?DIGITS(?:[-\s]+(?:SCALE|hundred)\b)?|SPELLED", _PARTS)
_PIECE = re.compile(r"[^\W\d_¼½¾]+|[\d.¼½¾][\d,.\s¼½¾]*")


def _amount(text: str) -> Decimal:
    """The number that digits, words or both spell."""
    total = group = Decimal(0)
    for piece in _PIECE.findall(text.casefold()):
        if piece in WORDS:
            group += WORDS[piece]
        elif piece == "hundred":
            group *= 100
        elif power := _SCALES.get(piece) or _SHORT_SCALES.get(piece):
            total, group = (
                (total + group.scaleb(power), Decimal(0)) if group else (total.scaleb(power), group)
            )
        elif piece != "and":
            digits = re.sub(r",(?=\d\d?$)", ".", "".join(piece.split())).replace(",", "")
            group = Decimal(digits[:-1] + _FRACTIONS.get(digits[-1], digits[-1]))
    return -(total + group) if text[0] in "-−" else total + group


def _number(found: Found, amount: Decimal, datatype: str) -> list[Mention]:
    return [Mention(*found.span(), NUM, value=Value(f"{amount.normalize():f}", datatype))]


def _plain(found: Found) -> list[Mention]:
    if found.amount.casefold() == "one":  # more often a pronoun
        return []
    amount = _amount(found.amount)
    has_point = "." in found.amount and found.amount[-1].isdigit()  # "28.000" may be anything but 28
    return _number(found, amount, DECIMAL if has_point or amount != amount.to_integral() else INTEGER)


def _unread(found: Found) -> list[Mention]:
    """A number that is left without a value, as where its unit is ambiguous or has no fixed size."""
    return [Mention(*found.span(), NUM)]


def _isbn(found: Found) -> list[Mention]:
    """The value is the ISBN-13. A wrong check digit gives none."""
    digits = [10 if c in "xX" else int(c) for c in found("isbn") if c.isalnum()]
    if len(digits) == 10 and sum(n * digit for n, digit in enumerate(digits, 1)) % 11 == 0:
        digits = [9, 7, 8, *digits[:9], 0]
        digits[-1] = -(sum(digits) + 2 * sum(digits[1::2])) % 10
    sound = len(digits) == 13 and 10 not in digits and (sum(digits) + 2 * sum(digits[1::2])) % 10 == 0
    value = Value("".join(map(str, digits)), ISBN) if sound else None
    return [Mention(*found.span(), NUM, value=value)]


def _clock(found: Found) -> list[Mention]:
    hour, half = int(found("hour")), found("half")
    if half:
        hour = hour % 12 + 12 * (half in "pP")
    return [Mention(*found.span(), NUM, value=Value(f"{hour:02}:{found('minute') or '00'}:00", XSD + "time"))]


def _form(example: str, pattern: str, read: Read) -> Form:
    return Form(example, pattern, _PARTS, read)


def _sum(example: str, pattern: str, datatype: str, size: str = "1", **sizes: str) -> Form:
    """A form whose value is the sum of its amount and its named groups, each of the given size."""

    def read(found: Found) -> list[Mention]:
        parts = [(found.amount, size), *((found(name), own) for name, own in sizes.items())]
        total = sum((_amount(text) * Decimal(own) for text, own in parts if text), Decimal(0))
        return _number(found, Decimal(f"{total:.9g}") if total % 1 else total, datatype)

    return _form(example, pattern, read)


def _unit(example: str, unit: str, datatype: str, size: str = "1") -> Form:
    return _sum(example, f"JOIN(?:{unit})", datatype, size)


UNIT_FORMS = (
    _form("1,037", "", _plain),
    _form("2 1/2", r"(?: \d\d?)?/\d\d?| and a half(?: SCALE)?", _unread),
    _form("21st", "st|nd|rd|th", _plain),
    _unit("5 million dollars", r"(?:us |u\.s\. )?dollars?|usd|\$", DOLLARS),
    _unit("300 euros", "euros?|eur|€", EUROS),
    _unit("80 pounds sterling", "pounds sterling|gbp", POUNDS),
    _unit("2 billion yen", "yen|jpy", YEN),
    _unit("12 crore Indian rupees", "indian rupees|inr", RUPEES),
    _form("5 million pounds", "(?<=llion) pounds| (?:rupees|francs|yuan|pesos|kronor|kroner)", _unread),
    _unit("12.5%", "%|per~cent|pct", PERCENT),
    _unit("1.85 m", "METRE|(?-i:m)", METRES),
    _unit("42 km", "KILOMETRE", METRES, "1000"),
    _unit("185 cm", "centi(?:METRE)|cm", METRES, "0.01"),
    _unit("35 mm", "milli(?:METRE)|mm", METRES, "0.001"),
    _unit("26 miles", "miles?|mi", METRES, "1609.344"),
    _unit("12 nautical miles", "nautical miles?|nmi", METRES, "1852"),
    _unit("100 yards", "yards?|yds?", METRES, "0.9144"),
    _unit("300 feet", "feet|foot|ft", METRES, "0.3048"),
    _unit("12 inches", "inch(?:es)?", METRES, "0.0254"),
    _sum("6 ft 1 in", r"JOIN(?:feet|foot|ft\.?),?(?:JOIN)(?P<inches>(?:1[01]|\d)(?:\.\d+|[¼½¾])?|WORD)"
         r"(?:(?:JOIN)(?:inch(?:es)?|in)|(?= tall))", METRES, "0.3048", inches="0.0254"),
    _unit("105 km²", "(?:SQUARE)KILOMETRE|km[2²]", SQUARE_KM),
    _unit("500 square metres", "SQUARE(?:METRE|m)|m[2²]", SQUARE_KM, "0.000001"),
    _unit("40 sq mi", "SQUARE(?:miles?|mi)|mi[2²]", SQUARE_KM, "2.589988110336"),
    _unit("9,000 square feet", "SQUARE(?:feet|foot|ft)|ft[2²]", SQUARE_KM, "0.00000009290304"),
    _unit("250 hectares", "hectares?|ha", SQUARE_KM, "0.01"),
    _unit("80 acres", "acres?", SQUARE_KM, "0.0040468564224"),
    _unit("72 kg", "kilo(?:gram(?:me)?)?s?|kgs?", GRAMS, "1000"),
    _unit("450 g", "gram(?:me)?s?|(?-i:g)", GRAMS),
    _unit("3 tonnes", "tonnes?|metric tons?", GRAMS, "1000000"),
    _unit("180 lb", "pounds?|lbs?", GRAMS, "453.59237"),
    _unit("8 oz", "ounces?|oz", GRAMS, "28.349523125"),
    _sum("7 lb 4 oz", r"~(?:pounds?|lbs?),? (?P<ounces>\d\d?|WORD)~(?:ounces?|oz)", GRAMS,
         "453.59237", ounces="28.349523125"),
    _sum("12 stone 4 lb", r" (?:stone|st) (?P<pounds>\d\d?)~(?:pounds?|lbs?)", GRAMS,
         "6350.29318", pounds="453.59237"),
    _unit("120 km/h", "KILOMETRE(?: (?:per|an) hour|/hr?)|kph|kmh", KM_PER_HOUR),
    _unit("70 mph", "miles (?:per|an) hour|mph", KM_PER_HOUR, "1.609344"),
    _unit("9 m/s", "METRE per second|m/s", KM_PER_HOUR, "3.6"),
    _unit("30 knots", "knots?", KM_PER_HOUR, "1.852"),
    _unit("45 seconds", "seconds|secs?|(?<=-)second", SECONDS),
    _unit("112 minutes", "minutes?|mins?", SECONDS, "60"),
    _unit("3 hours", "hours?|hrs?", SECONDS, "3600"),
    _unit("six days", "days?", SECONDS, "86400"),
    _unit("two weeks", "weeks?", SECONDS, "604800"),
    _sum("2 hours and 15 minutes",
         r"~(?:hours?|hrs?|h),?~(?:and )?(?P<minutes>\d\d?|WORD)~(?:minutes?|mins?|m)",
         SECONDS, "3600", minutes="60"),
    _sum("3 minutes 20 seconds",
         r"~(?:minutes?|mins?),? (?:and )?(?P<seconds>DIGITS|WORD)~(?:seconds?|secs?|s)",
         SECONDS, "60", seconds="1"),
    _form("five years", "JOIN(?:months?|years?(?:-old)?|decades?|centuries|tons?)", _unread),
    _sum("310 people per km²", "PER(?:(?:SQUARE)KILOMETRE|km[2²])", PER_SQUARE_KM),
    _sum("800 per square mile", "PER(?:SQUARE(?:mile|mi)|mi[2²])", PER_SQUARE_KM, "0.386102158542"),
    _unit("20 cubic metres", "cubic METRE|m[3³]", CUBIC_METRES),
    _unit("750 litres", "lit(?:re|er)s?", CUBIC_METRES, "0.001"),
    _unit("−4 °C", "°~c|degrees celsius", CELSIUS),
)  # fmt: skip
"""What may follow an amount, which is in digits, words or both."""

NUMBER_FORMS = (
    _sum("US$3.2bn", r"(?:(?:us|u\.s\.)?\$|usd\$?)~SUM", DOLLARS, sum="1"),
    _sum("€40m", "(?:€|eur)~SUM", EUROS, sum="1"),
    _sum("£250,000", "(?:£|gbp)~SUM", POUNDS, sum="1"),
    _sum("JPY 800", "jpy~SUM", YEN, sum="1"),
    _sum("₹12 crore", "(?:₹|inr)~SUM", RUPEES, sum="1"),
    _form("A$5 million", r"(?:(?-i:[A-Z]{1,3})\$|¥)~SUM", _unread),
    _sum("6'1\"", r"(?P<feet>\d)['’′]~(?P<inches>1[01]|\d)(?:[\"”″]|'')?",
         METRES, feet="0.3048", inches="0.0254"),
    _form("9:30 pm",
          r"(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))?~(?P<half>[ap])(?:m|\.m\.?)", _clock),
    _form("21:30 UTC",
          r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d) (?:utc|gmt|cet|est|local time)", _clock),
    _form("3:45", r"\d{1,3}(?::\d\d){1,2}(?:\.\d+)?", _unread),
    _form("ISBN 0-306-40615-2",
          rf"isbn(?:-1[03])?(?: number)?:?~(?:is |of )?(?P<isbn>(?:97[89](?:{DASH}|\s)?)?"
          rf"(?:\d(?:{DASH}|\s)?){{9}}[\dx])", _isbn),
    _form("978-0-306-40615-7", rf"(?P<isbn>97[89](?:{DASH}?\d){{10}})", _isbn),
    _form("0-306-40615-2", r"(?=[\d-]{12}[\dx]\b)(?P<isbn>\d+-\d+-\d+-[\dx])", _isbn),
)  # fmt: skip
"""The forms that do not start with an amount."""
