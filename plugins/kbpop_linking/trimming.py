"""Common sense about names, whichever recogniser found them: what is trimmed off, and what is no name."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from kbpop.plugin import Analysis, Mention, Tokens, name_key

from .lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    GENERIC_NOUNS,
    HEADING_WORDS,
    HEADLINE_VERBS,
    LOC,
    MISC,
    NOUN_SORT,
    OFFICES,
    ORG,
    PER,
    SORTS,
)
from .referents import Referent

_WORD = re.compile(r"\S+")
_LETTER = re.compile(r"[^\W\d_]")
_LINKS = "(?:and|or|of|in|at|for|with|from|to|by|&)"
_EDGES = re.compile(
    rf"""(?:[\s,;:/|•·*®™>\-–—]|\.(?!\w)|{_LINKS}\s)*+
    (?P<name>.*?)
    (?:[\s,;:/|•·®™–—]|(?<=\s)(?:[-.&]|(?:{_LINKS}|the|a|an)\b)|-$)*+""",
    re.VERBOSE | re.DOTALL,
)
_THE_COMPANY = re.compile(r"(?:(?:the|our)\s+)?(?:company|registrant)(?:['’]s)?")
"""A reference, even to a firm that has the word in its name."""
_OPENING = {")": "(", "]": "[", "}": "{", "”": "“", '"': '"'}
_LONGEST = 300
"""No name has more characters."""


def trimmed(analysis: Analysis, mention: Mention) -> Mention | None:
    """The part of a mention that is a name, if any is. What the source itself identifies is left alone."""
    if mention.iri:
        return mention
    text = analysis.document[mention]
    if len(text) > _LONGEST:
        return None
    start, end = _name_within(text, mention.type)
    if start == end:
        return None
    if end - start < len(text):
        mention = replace(mention, start=mention.start + start, end=mention.start + end)
    word = text[start:end].lower()
    if word in FUNCTION_WORDS and not _is_name_after_all(text[start:end], mention, analysis.tokens):
        return None
    return mention


def is_generic(referent: Referent) -> bool:
    """Whether it goes only by a common noun, as "the Board" and "our Bank" do."""
    names = referent.names
    if len(names[0].words) > 1 or referent.iri or referent.type not in (*SORTS, ""):
        return False
    noun = names[0].words[0]
    if any(name.words != (noun,) for name in names):
        return False
    if names[0].text.isupper() and names[0].before == "the":  # an acronym
        return False
    if noun in GENERIC_NOUNS:
        return True
    office = referent.type == MISC and NOUN_SORT.get(noun) == PER
    common = noun in NOUN_SORT and noun != "house" and not office
    return common and all(name.before in DETERMINERS or name.text.islower() for name in names)


@lru_cache(maxsize=50_000)
def _name_within(text: str, type: str) -> tuple[int, int]:
    start, end = _balanced(text)
    if type in (PER, ORG, LOC):
        start, end = _without_verb_or_office(text, start, end, type)
    edges = _EDGES.fullmatch(text, start, end)
    start, end = edges.span("name") if edges else (start, end)
    if end - start > 2 and _OPENING.get(text[end - 1]) == text[start]:
        inside = text[start + 1 : end - 1]
        if _balanced(inside) == (0, len(inside)):
            first, last = _name_within(inside, type)
            return start + 1 + first, start + 1 + last
    name = text[start:end]
    is_verb = type in SORTS and name.lower() in HEADLINE_VERBS
    if is_verb or _THE_COMPANY.fullmatch(name.lower()) or (type in (PER, ORG, LOC) and _is_heading(name)):
        return 0, 0
    numbered = type not in (PER, ORG, LOC) and any(map(str.isdigit, name))  # the novel "1984"
    lettered = _LETTER.search(name) and name.lower() not in ("'s", "’s")
    return (start, end) if lettered or numbered else (0, 0)


def _is_heading(name: str) -> bool:
    """As "ITEM 1", "Company Overview" and the "B" of a list are. "D" and "R" may be parties."""
    words = name_key(name).split()
    letter = len(name) == 1 and name in "ABCEFGH"
    return letter or all(word in HEADING_WORDS or word.isdigit() for word in words)


def _balanced(text: str) -> tuple[int, int]:
    """The first stretch with a letter that no unmatched bracket or quotation mark interrupts."""
    opened: list[int] = []
    unmatched = []
    for at, character in enumerate(text):
        if opened and _OPENING.get(character) == text[opened[-1]]:
            opened.pop()
        elif character in _OPENING.values():
            opened.append(at)
        elif character in _OPENING:
            unmatched += [*opened, at]
            opened = []
    cuts = [-1, *sorted(unmatched + opened), len(text)]
    pieces = ((before + 1, after) for before, after in pairwise(cuts))
    return next((piece for piece in pieces if _LETTER.search(text, *piece) or len(cuts) == 2), (0, 0))


def _without_verb_or_office(text: str, start: int, end: int, type: str) -> tuple[int, int]:
    """The "Norvik" of the headline "Norvik Buys Halden", and "Eva Lind" of "Foreign Minister Eva Lind"."""
    words = list(_WORD.finditer(text, start, end))
    for n, word in enumerate(words):
        key = word[0].lower().rstrip(".")
        if key in HEADLINE_VERBS and word.start() > start:
            return _rebalanced(text, start, word.start())
        titled = type == PER and key in OFFICES and 0 < n < len(words) - 1 and words[n + 1][0][0].isupper()
        if titled or key in HEADLINE_VERBS:
            start = words[n + 1].start() if n + 1 < len(words) else end
    return _rebalanced(text, start, end)


def _rebalanced(text: str, start: int, end: int) -> tuple[int, int]:
    first, last = _balanced(text[start:end])
    return start + first, start + last


def _is_name_after_all(word: str, mention: Mention, tokens: Tokens) -> bool:
    """As the "US", the "WHO", the novel "It" and Mr "He" are: capitals that nothing else explains."""
    token = tokens.covering(mention).start
    sentence = tokens.sentences[tokens.sentence_at(mention.start)]
    if len(word) == 1 or word.islower():
        return False
    if word.isupper():
        shouted = all(tokens.words[t] == tokens.words[t].upper() for t in sentence)
        return word == "US" or not shouted
    before = tokens.words[token - 1] if token > sentence.start else ""
    named = before.isalpha() and before.islower() and (mention.type == MISC or tokens.tags[token] == "NNP")
    return named or before.rstrip(".") in ("Mr", "Ms", "Mrs", "Dr")
