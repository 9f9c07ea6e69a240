"""Where sentences start. Punctuation decides where it can, and the parser decides the rest."""

from collections.abc import Sequence
from itertools import accumulate
from operator import xor

MAX_SENTENCE_TOKENS = 400
"""A longer run without a full stop is cut, at a comma or semicolon if there is one."""

STARTS, CONTINUES, OPEN = 1, -1, 0  # spaCy's values for SENT_START

_STOPS = frozenset({".", "!", "?", "...", "…"})
_CLOSERS = frozenset("\"')]")
_TITLES = frozenset(
    "Mr. Mrs. Ms. Dr. Prof. St. Mt. Ft. Gen. Gov. Sen. Rep. Rev. Lt. Col. Capt. Sgt. Maj. Adm. Hon. No. "
    "vs. v. e.g. i.e. c. ca. b. d.".split()
)
_OPENERS = frozenset(
    "A After An As At But By During For From He Her His However I In It Its On She Since That The Their "
    "There These They This We When While".split()
)


def sentence_starts(words: Sequence[str], spaced: Sequence[bool]) -> list[int]:
    """STARTS, CONTINUES or OPEN for each word of a block. `spaced` says whether a space follows it."""
    marks = [STARTS] + [CONTINUES] * (len(words) - 1)
    quoted = list(accumulate((word == '"' for word in words), xor))
    for stop in [i for i, word in enumerate(words[:-1]) if word[-1] in ".!?…"]:
        last = stop
        while last + 2 < len(words) and not spaced[last] and words[last + 1] in _CLOSERS:
            last += 1
        if last + 2 < len(words) and words[last + 1] == '"' and quoted[last] and spaced[last + 1]:
            last += 1  # a closing quote, set off by a space
        if spaced[last]:
            marks[last + 1] = _after(words[stop], words[last + 1], words[stop - 1] if stop else "")
    if len(words) > MAX_SENTENCE_TOKENS:
        _cut_long_runs(words, marks)
    return marks


def one_sentence(words: Sequence[str]) -> list[int]:
    """The same for a heading, item, row or field, which is cut only if it is too long."""
    marks = [STARTS] + [CONTINUES] * (len(words) - 1)
    _cut_long_runs(words, marks)
    return marks


def _after(stop: str, following: str, preceding: str) -> int:
    if (following[0].islower() and following.islower()) or following in (",", ";", ":", ")", "-", "–"):
        return CONTINUES
    if stop == ".":
        short = f"{preceding}." in _TITLES or (len(preceding) == 1 and preceding.isupper())
        return STARTS if not short or following in _OPENERS else CONTINUES
    if following in _OPENERS and stop not in _TITLES:
        return STARTS
    if stop in _STOPS:
        return OPEN if following == "(" or following[0].isdigit() else STARTS
    is_initial = len(stop) == 2 and stop[0].isupper()
    return CONTINUES if stop in _TITLES or is_initial or not following[0].isupper() else OPEN


def _cut_long_runs(words: Sequence[str], marks: list[int]) -> None:
    start = pause = 0
    for i in range(1, len(words)):
        if words[i - 1] in (",", ";"):
            pause = i
        if marks[i] == STARTS:
            start = i
        elif i - start >= MAX_SENTENCE_TOKENS:
            start = pause if pause > start else i
            marks[start] = STARTS
