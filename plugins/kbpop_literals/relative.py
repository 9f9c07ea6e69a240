"""Dates that lean on the day of writing, such as "on Wednesday", and dates that are only bounds."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from kbpop.plugin import TIME, Analysis, Mention, Tokens

from .dates import MONTH_NAMES, MONTHS, Date
from .forms import words

PAST, PRESENT, FUTURE = -1, 0, 1
_WEEKDAYS = {
    day: n for n, day in enumerate("monday tuesday wednesday thursday friday saturday sunday".split())
}
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_TIMES_OF_DAY = words("morning afternoon evening night")
OPENING_WORDS = frozenset({*_WEEKDAYS, *_DAYS_AWAY, *_STEPS, *MONTH_NAMES})

_BEFORE_MONTH = words("in since until till during early late mid last this next")
_BEFORE_OTHER_TIME = words("the a an one any that each every following previous his her its their our my 's")
"""After these, "Monday" and "last year" are not counted from today."""
_AFTER_OTHER_TIME = re.compile(
    r"(?:, )?(?:of |in )?(?:that|each|every|the (?:same|following|next|previous)) "
)
_BOUND = re.compile(
    r"(?:\b(?:after|before|by|aft ?\.|bef ?\.|prior to|(?:earlier|later) than|at least|as (?:early|late) as)"
    r"(?: about| around| the end of| early| late| mid(?: -)?)?|\b(?:pre|post) -)$"
)
_LOOKING_AHEAD = words("due expected expects scheduled set slated plans planned planning going")
_ASIDES = ("relcl", "acl", "appos")
_SENTENCES_RECALLED = 3
"""How far a story's year reaches: after "In 1950 she left", "in May" is not last May."""


def is_bound(tokens: Tokens, token: int, sentence: range) -> bool:
    """Whether the date at a token is only a limit, as in "after 1944" and "by May"."""
    return bool(_BOUND.search(" ".join(tokens.words[max(sentence.start, token - 5) : token]).lower()))


class Calendar:
    """Reads a document's relative dates. They have no value unless the document says when it was written."""

    def __init__(self, analysis: Analysis) -> None:
        self._tokens = analysis.tokens
        written = re.fullmatch(r"([12]\d{3})(?:-(\d\d))?(?:-(\d\d))?", analysis.document.date)
        now = Date(*(int(part) for part in written.groups() if part)) if written else Date(None)
        self._now = now if now.value else Date(None)

    def read(self, token: int, sentence: range, earlier: Sequence[Mention]) -> Mention | None:
        """The date that starts at one of `OPENING_WORDS`, if one does."""
        tokens = self._tokens
        word, before = tokens.words[token].lower(), self._word(token - 1, sentence)
        after = self._word(token + 1, sentence)
        if before in _BEFORE_OTHER_TIME:
            return None
        if word in _STEPS:
            if after not in ("year", "month", *_TIMES_OF_DAY) or self._word(token + 2, sentence) == "of":
                return None
            return self._mention(token, token + 1, self._stepped(_STEPS[word], after))
        if self._in_name(token, sentence):
            return None
        if word in _DAYS_AWAY:
            nowadays = word == "today" and (after == "'s" or tense(token, tokens) == PRESENT)
            return self._mention(token, token, Date(None) if nowadays else self._day(_DAYS_AWAY[word]))
        if word in _WEEKDAYS:
            following = self._word(token + 2, sentence) if after in (",", "(") else after
            if following.rstrip(".") in MONTHS or (following[:1].isdigit() and after != "("):
                return None  # the date itself follows
            return self._mention(token, token, self._weekday(_WEEKDAYS[word], token, before))
        if self._word(token - 1 - (before == "-"), sentence) not in _BEFORE_MONTH or after == "'s":
            return None
        return self.with_year(self._mention(token, token, Date(None)), Date(None, MONTHS[word]), earlier)

    def with_year(self, mention: Mention, partial: Date, earlier: Sequence[Mention]) -> Mention:
        """A month or a day of a month, in the year that the words around it or the tense give."""
        tokens, now = self._tokens, self._now
        covered = tokens.covering(mention)
        first, last = covered[0], covered[-1]
        sentence = tokens.sentences[tokens.sentence_at(mention.start)]
        after = " ".join(self._word(token, sentence) for token in range(last + 1, last + 6))
        before = self._word(first - 1, sentence)
        if named := re.match(r"(of )?(last|this|next) year\b", after):
            year = now.year and now.year + _STEPS[named[2]]
            return self._mention(first, last + 2 + bool(named[1]), partial._replace(year=year))
        if not (now.year and now.month and partial.month):
            return mention
        if before in _BEFORE_OTHER_TIME or _AFTER_OTHER_TIME.match(after):
            return mention
        if before not in _STEPS and any(year < now.year - 1 for year in self._story_years(first, earlier)):
            return mention
        ahead = (partial.month - now.month) or ((partial.day - now.day) if partial.day and now.day else 0)
        direction = _STEPS.get(before) or tense(first, tokens)
        if direction == PRESENT and ahead and before != "this":
            return mention
        other_year = ahead * direction < 0 or (not ahead and before in ("last", "next"))
        if other_year and before not in _STEPS and abs(partial.month - now.month) <= 1:
            return mention  # "was suspended until 14 April" is more likely next month than eleven months ago
        value = partial._replace(year=now.year + direction * other_year).value
        return Mention(mention.start, mention.end, TIME, value=value)

    def _story_years(self, token: int, earlier: Sequence[Mention]) -> Iterator[int]:
        """The last year that the story has reached, leaving out asides such as "who retired in 1990"."""
        tokens = self._tokens
        since = tokens.sentence_at(tokens.starts[token]) - _SENTENCES_RECALLED
        line = tokens.ancestors(token)
        for mention in reversed(earlier[-20:]):
            if mention.type == TIME and mention.value and tokens.sentence_at(mention.start) >= since:
                above = tokens.ancestors(tokens.covering(mention)[0])[1:]
                if not any(tokens.deps[t] in _ASIDES and t not in line for t in above):
                    yield int(mention.value.lexical[0] + mention.value.lexical[1:].partition("-")[0])
                    return

    def _stepped(self, step: int, unit: str) -> Date:
        year, month, _ = self._now
        if unit == "year":
            return Date(year and year + step)
        if unit == "month":
            years, months = divmod((month or 0) - 1 + step, 12)
            return Date(year + years, months + 1) if year and month else Date(None)
        return self._day(step) if (step, unit == "night") in ((0, False), (-1, True)) else Date(None)

    def _weekday(self, weekday: int, token: int, before: str) -> Date:
        today = self._today
        if not today or before == "next":  # people differ on which day "next Friday" is
            return Date(None)
        ahead = (weekday - today.weekday()) % 7
        if before == "last":
            return self._day(ahead - 7)
        direction = tense(token, self._tokens)
        if ahead and direction == PRESENT:
            return Date(None)
        return self._day(ahead - 7 if ahead and direction == PAST else ahead)

    @property
    def _today(self) -> date | None:
        year, month, day = self._now
        return date(year, month, day) if year and month and day else None

    def _day(self, days_away: int) -> Date:
        day = self._today and self._today + timedelta(days_away)
        return Date(day.year, day.month, day.day) if day else Date(None)

    def _in_name(self, token: int, sentence: range) -> bool:
        """As in "Good Friday", "the Sunday Times", "USA Today" and "in June Carter's house"."""
        spelt, tags = self._tokens.words, self._tokens.tags
        if spelt[token].islower():
            return False
        after = token + 1 < sentence.stop and spelt[token + 1].istitle() and tags[token + 1][:3] == "NNP"
        joined = token > sentence.start and self._tokens.heads[token - 1] == token
        named = joined and tags[token - 1] in ("NNP", "JJ") and spelt[token - 1][0].isupper()
        opens = self._word(token - 2, sentence) == "" and self._word(token - 1, sentence) in ("on", "in")
        return (after and not opens) or (named and self._word(token - 1, sentence) not in _BEFORE_MONTH)

    def _word(self, token: int, sentence: range) -> str:
        return self._tokens.words[token].lower() if token in sentence else ""

    def _mention(self, first: int, last: int, when: Date) -> Mention:
        return Mention(self._tokens.starts[first], self._tokens.ends[last], TIME, value=when.value)


def tense(token: int, tokens: Tokens) -> int:
    """PAST, PRESENT or FUTURE, by the nearest verb above a token that shows one."""
    spelt, tags = tokens.words, tokens.tags
    for verb in tokens.ancestors(token)[1:]:
        helpers = {spelt[t].lower() for t in tokens.children[verb] if tokens.deps[t] in ("aux", "auxpass")}
        if spelt[verb] in _LOOKING_AHEAD or not helpers.isdisjoint(("will", "'ll", "shall", "would")):
            return PRESENT if not helpers.isdisjoint(("was", "were", "had")) else FUTURE
        if "to" in helpers and tokens.deps[verb] != "advcl":
            if spelt[tokens.heads[verb]] not in _LOOKING_AHEAD:
                return FUTURE if spelt[tokens.heads[verb]] in ("is", "are") else PRESENT
        elif tags[verb] == "VBD" or not helpers.isdisjoint(("was", "were", "did", "has", "have", "had")):
            return PAST
        elif tags[verb] in ("VBZ", "VBP") or helpers - {"to"}:
            return PRESENT
        elif tags[verb] == "VBN":
            return PAST
    return PRESENT
