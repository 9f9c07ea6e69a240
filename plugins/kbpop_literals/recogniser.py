"""The recogniser of dates and numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count

from kbpop.plugin import NUM, Analysis, Knowledge, Mention, Recogniser

from .dates import DATE_FORMS, MONTHS, NTHS, bare_year
from .forms import Found, any_of
from .numbers import AMOUNT, NUMBER_FORMS, UNIT_FORMS, WORDS
from .years import is_year, is_year_before_unit

_FORMS = (*DATE_FORMS, *NUMBER_FORMS)

_OPENING_WORDS = any_of([*MONTHS, *NTHS, *WORDS, "isbn", "ad", "usd", "eur", "gbp", "jpy", "inr"])
_OPENING = re.compile(
    rf"""(?<![^\W_])(?:
        (?<!\d[.,:])(?<![A-Z]-)(?<![$€£¥₹])\d  # not the rest of a number, nor of a code such as F-16
        | (?<![^\s(])[-−.]\d | (?:[A-Z]{{0,3}}|U\.S\.)\$ | [€£¥₹] | A\.\s?D\.
        | (?i:{_OPENING_WORDS})(?![^\W\d_])
    )""",
    re.VERBOSE,
)
_YEAR_DIGITS = re.compile(r"[1-9][0-9]{2,3}(?![^\W_]|[.,:][0-9])")
_REACH = 300
"""No literal is longer, in characters. It keeps the work for each one constant."""


@dataclass(frozen=True)
class Literals(Recogniser):
    """Dates and numbers, with their normalised values."""

    name = "literals"
    automatic = True

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        return [list(_literals(analysis)) for analysis in batch]


@lru_cache(maxsize=1 << 16)
def _may_open(word: str) -> bool:
    return word in ("US", "U.S.", "A", "C", "HK", "NZ") or bool(_OPENING.search(word))


def _literals(analysis: Analysis) -> Iterator[Mention]:
    text, tokens, done = analysis.document.text, analysis.tokens, 0
    for token in compress(count(), map(_may_open, tokens.words)):
        end = tokens.ends[token]
        if end <= done:
            continue
        sentence = tokens.sentences[tokens.sentence_at(end - 1)]
        stop = tokens.ends[sentence.stop - 1]
        at = max(done, tokens.starts[token])
        while (opening := _OPENING.search(text, at, min(stop, end + 2))) and opening.start() < end:
            found = _longest(text, opening.start(), min(stop, end + _REACH))
            digits = _YEAR_DIGITS.match(text, opening.start())
            if digits and found and found[0].type == NUM:
                test = is_year if digits.end() == found[0].end else is_year_before_unit
                found = [bare_year(digits)] if test(digits[0], tokens, token, sentence) else found
            done = at = found[-1].end if found else opening.end()
            yield from found


def _longest(text: str, start: int, stop: int) -> list[Mention]:
    """What the longest match reads. Of equally long ones, the first in the tables wins."""
    matches = [(Found(m), form) for form in _FORMS if (m := form.regex.match(text, start, stop))]
    if amount := AMOUNT.match(text, start, stop):
        at = amount.end()
        matches += [
            (Found(m, amount[0]), form) for form in UNIT_FORMS if (m := form.regex.match(text, at, stop))
        ]
    matches.sort(key=lambda pair: -pair[0].match.end())
    return next((mentions for found, form in matches if (mentions := form.read(found))), [])
