"""The recogniser of dates and numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress, count

from kbpop.plugin import NUM, TIME, Analysis, Knowledge, Mention, Recogniser

from .dates import DATE_FORMS, MONTHS, NTHS, bare_year, without_year
from .forms import Found, any_of
from .numbers import AMOUNT, NUMBER_FORMS, UNIT_FORMS, WORDS
from .relative import OPENING_WORDS, Calendar, is_bound
from .scales import scaled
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
        return [_literals(analysis) for analysis in batch]


@lru_cache(maxsize=1 << 16)
def _may_open(word: str) -> bool:
    prefix = word in ("US", "U.S.", "A", "C", "HK", "NZ")
    return prefix or word.lower() in OPENING_WORDS or bool(_OPENING.search(word))


def _literals(analysis: Analysis) -> list[Mention]:
    text, tokens, done = analysis.document.text, analysis.tokens, 0
    calendar = Calendar(analysis)
    mentions: list[Mention] = []
    for token in compress(count(), map(_may_open, tokens.words)):
        start, end = tokens.starts[token], tokens.ends[token]
        if end <= done:
            continue
        sentence = tokens.sentences[tokens.sentence_at(end - 1)]
        own = _spelt_out(analysis, token, sentence, max(done, start))
        if len(own) == 1 and own[0].type == TIME and not own[0].value:
            if partial := without_year(text[own[0].start : own[0].end]):
                own = [calendar.with_year(own[0], partial, mentions)]
        elif not own and done <= start and tokens.words[token].lower() in OPENING_WORDS:
            own = list(filter(None, [calendar.read(token, sentence, mentions)]))
        if own:
            if own[0].type == TIME and is_bound(tokens, token, sentence):
                own[0] = replace(own[0], value=None)
            mentions += own
            done = own[-1].end
    return scaled(analysis, mentions)


def _spelt_out(analysis: Analysis, token: int, sentence: range, at: int) -> list[Mention]:
    """The literals that start in a token, from the offset `at` on."""
    text, tokens = analysis.document.text, analysis.tokens
    end, stop = tokens.ends[token], tokens.ends[sentence.stop - 1]
    mentions: list[Mention] = []
    while (opening := _OPENING.search(text, at, min(stop, end + 2))) and opening.start() < end:
        found = _longest(text, opening.start(), min(stop, end + _REACH))
        digits = _YEAR_DIGITS.match(text, opening.start())
        if digits and found and found[0].type == NUM:
            test = is_year if digits.end() == found[0].end else is_year_before_unit
            found = [bare_year(digits)] if test(digits[0], tokens, token, sentence) else found
        at = found[-1].end if found else opening.end()
        mentions += found
    return mentions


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
