"""Telling a year from a count, where nothing but the context shows which a number is."""

import re

from kbpop.plugin import Tokens

from .forms import words

_BEFORE_YEAR = words("in since until till during born died year circa c. ca. b. d. early late mid")
_BEFORE_COUNT = words("no. number # room page p. pp. suite flight route box model extension line rule code")
_DETERMINERS = words("the a an his her its their 's")
_HEDGES = words("about around approximately roughly some nearly almost over just only more less than")
_LINKS = words("of is was were are stood at to from reached :")
_AMOUNTS = words(
    "population capacity total enrollment enrolment attendance staff workforce membership crowd score "
    "rating elevation altitude height circulation average maximum minimum numbered employs employed seats"
)
_COUNTED = words("people staff personnel police cattle sheep men women children strong")
_STREETS = words("street st. avenue ave. road rd. boulevard blvd. drive lane way")
_LIFE_SPAN = re.compile(r"\(\s*(?:ca?\.\s*)?(\d{3})\s*[-–—]\s*(?:ca?\.\s*)?(\d{3,4})\s*\)")


def is_year(digits: str, tokens: Tokens, token: int, sentence: range) -> bool:
    """Whether the bare whole number in a token is a year."""
    before = [word.lower() for word in tokens.words[max(sentence.start, token - 5) : token]]
    previous = before[-1] if before else ""
    after = range(token + 1, min(sentence.stop, token + 4))
    if len(digits) == 3:
        ends_phrase = not after or tokens.tags[after[0]][:2] not in ("NN", "JJ", "CD", "HY")
        of_many = bool(after) and tokens.words[after[0]] in ("of", "out")
        return (previous in _BEFORE_YEAR and ends_phrase and not of_many) or _in_life_span(tokens, token)
    if not 1000 <= int(digits) <= 2099 or previous in _BEFORE_COUNT:
        return False
    if previous not in _BEFORE_YEAR and _is_address(tokens, after):
        return False
    noun = _counted_noun(tokens, after)
    if noun is None:
        return next((w for w in reversed(before) if w not in _HEDGES and w not in _LINKS), "") not in _AMOUNTS
    if previous in _BEFORE_YEAR:  # "in 1200 homes", but "in 1990 voters chose"
        return not (tokens.heads[token] == noun and tokens.deps[noun] == "pobj" and int(digits) % 50 == 0)
    if previous in _DETERMINERS or (
        len(before) > 1 and before[-2].isdigit()
    ):  # "the 1986 and 1990 elections"
        return tokens.words[noun] not in _COUNTED
    return tokens.heads[token] != noun and tokens.words[noun] not in _COUNTED


def is_year_before_unit(digits: str, tokens: Tokens, token: int, sentence: range) -> bool:
    """Whether a seeming unit is none, as in "a 1959 Miles Davis album" and "in 1987 days were hard"."""
    if not 1000 < int(digits) < 2100 or int(digits) % 50 == 0 or token + 1 == sentence.stop:
        return False
    previous = tokens.words[token - 1].lower() if token > sentence.start else ""
    return tokens.words[token + 1].isalpha() and (
        previous in _BEFORE_YEAR or tokens.words[token + 1].istitle()
    )


def _counted_noun(tokens: Tokens, after: range) -> int | None:
    """The plural noun that the number could be counting."""
    for token in after:
        word, tag = tokens.words[token], tokens.tags[token]
        if word in _COUNTED or (tag == "NNS" and word.islower()):
            return token
        if tag not in ("JJ", "NN", "VBN", "HYPH"):
            break
    return None


def _is_address(tokens: Tokens, after: range) -> bool:
    for token in after:
        if not tokens.words[token].istitle():
            break
        if token > after.start and tokens.words[token].lower() in _STREETS:
            return True
    return False


def _in_life_span(tokens: Tokens, token: int) -> bool:
    """Whether it is an end of a bracketed range that follows a name, as in "Charlemagne (742–814)"."""
    for bracket in range(max(token - 5, 1), token):
        if tokens.words[bracket] == "(" and tokens.words[bracket - 1][0].isupper():
            span = _LIFE_SPAN.match("".join(tokens.words[bracket : bracket + 7]))
            inside = ")" not in tokens.words[bracket:token]
            return inside and span is not None and 0 < int(span[2]) - int(span[1]) < 110
    return False
