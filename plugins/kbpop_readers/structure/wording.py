"""What a few words are, judged without a parser: a label, a name, a fragment or a sentence."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

from .links import masked, unlinked

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_ABSTRACT = re.compile(
    r".{3,}(?:ograph(?:y|ies)|olog(?:y|ies)|[ts]ions?|ments?|ships?|it(?:y|ies)|ances?|ness)"
)
_SETTING = re.compile(r" (?:in|by|from|across|outside|during|since|per) .*", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)|\"[^\"]*\"|“[^“”]*”")
_RELATIVE = re.compile(r"\b(?:who|whom|whose|which|that|where|when)\b[^,]*")
_SENTENCE_END = re.compile(
    r"(?:(?<=[a-z\d)]{2}[a-z\d)][.!?])|(?<=[.!?][\"”]))(?<!Prof\.)(?<!Capt\.) (?=[A-Z])"
)
_LABELLED = re.compile(r"([^\W\d_][^:;,!?\n]{0,40}?) ?:\s+(?=\S)")
_YEARS = re.compile(r"\d{4}(?:[–-]\w*)?[:,]?")
_PRONOUNS = frozenset("I He She It We They You There This These".split())
_FINITE = frozenset(
    "am are became becomes began can come comes could did do does employs gave goes grew had has have holds "
    "include includes is knew lies lives makes may met might must operates owns remains rose runs said says "
    "sells serves shall should stands took was went were will won works would wrote "
    "chose drew ran sang spoke".split()
)
_PARTICIPLES = frozenset(
    "born bought brought built chosen drawn found given held kept known led left lost made paid run sent "
    "set shot sold spent spoken taught told written".split()
)
_OPEN_ENDED = frozenset(
    "about against among are as at between by comprise comprises for from in include included includes "
    "including into is of on to was were with".split()
)
_LONGEST_FRAGMENT = 30
"""In words."""


def is_label(text: str) -> bool:
    """Whether it is a few common words, such as "Place of birth"."""
    plain = _ASIDE.sub("", unlinked(text))
    return 0 < len(_WORD.findall(plain)) <= 6 and not _proper(plain) and not plain.strip()[0].isdigit()


@lru_cache(1024)
def holds_name(text: str) -> bool:
    """Whether it names what it is about, as "Board of Norvik Tools" does and "Offices in Europe" does not.

    One capital at the start shows nothing.
    """
    plain = _SETTING.sub("", unlinked(text))
    capitalised = [word for word in _WORD.findall(plain) if word[0].isupper()]
    proper = _proper(plain)
    return bool(proper) and (len(capitalised) > 1 or not plain.startswith(proper[0]) or "'" in proper[0])


def is_sentence(text: str) -> bool:
    """Whether it has a subject and a verb of its own, or is too long to be a fragment."""
    plain = unlinked(text)
    words = _RELATIVE.sub("it", _ASIDE.sub("", plain)).split()
    if plain.count(" ") >= _LONGEST_FRAGMENT or (len(words) > 1 and words[0] in _PRONOUNS):
        return True
    if not words or words[0].islower():
        return False
    if starts_with_verb(plain):  # as in "Born in Lyon, she studied law"
        return any(
            a[-1] == "," and (b == "the" or b.title() in _PRONOUNS) for a, b in pairwise(words)
        ) or any(word in _FINITE and before != "and" for before, word in pairwise(words))
    return any(
        (word in _FINITE and before != "and")
        or (_is_past(word) and before[-1].isalnum() and before != "and" and word != "born" and after != "by")
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )


def is_fragment(text: str) -> bool:
    """Whether it says something of a subject that it leaves out, as "Chair of Norvik since 2019" does."""
    words = text.split()
    opens = (
        starts_with_verb(text)
        or bool(_YEARS.fullmatch(words[0]))
        or (is_label(words[0]) and words[0] not in ("The", "Our", "In", "On", "By"))
    )
    return len(words) > 2 and opens and not is_sentence(text) and not is_label(text)


def starts_with_verb(text: str) -> bool:
    first, second, *_ = [*unlinked(text).split(None, 2), "", ""]
    word = first.lower()
    return (
        word in _PARTICIPLES
        or word in _FINITE - {"may", "will", "rose"}
        or (_is_past(word) and (word in _common_words() or not second[:1].isupper()))
    )


def is_open_ended(text: str) -> bool:
    """Whether its last word asks for more, as in "It was founded by"."""
    last = text.rpartition(" ")[2]
    return last in _OPEN_ENDED or last in _FINITE


def sentences(text: str) -> list[str]:
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked(text))), len(text) + 1]
    return [text[start : end - 1] for start, end in pairwise(cuts)]


def label_and_value(text: str) -> tuple[str, str] | None:
    """The two sides of "Born: 1950"."""
    found = _LABELLED.match(masked(text))
    if not found or found[1].count(" ") > 4:
        return None
    return text[: found.end(1)], text[found.end() :]


def _is_past(word: str) -> bool:
    return word in _PARTICIPLES or (len(word) > 4 and word.endswith("ed") and word.islower())


def _proper(text: str) -> list[str]:
    """The capitalised words that are no common words."""
    words = _WORD.findall(text.replace("’", "'"))
    return [word for word in words if not word.islower() and not _is_common(word.lower())]


def _is_common(word: str) -> bool:
    common = _common_words()
    return word in common or word.removesuffix("s") in common or bool(_ABSTRACT.fullmatch(word))


@cache
def _common_words() -> frozenset[str]:
    """The words that headings and labels are made of."""
    return frozenset(files(__package__).joinpath("common_words.txt").read_text("utf-8").split())
