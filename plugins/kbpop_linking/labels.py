"""The name that a referent goes by outside its document."""

from collections.abc import Sequence

from .lexicon import GIVEN_NAMES, HONOURS, LOC, NOUN_SORT, ORG, PER
from .people import QUOTED, is_title, person_name
from .referents import Name, Referent, words_of

_RANKS = frozenset(
    {"king", "queen", "prince", "princess", "duke", "earl", "count", "lady", "lord", "pope", "judge"}
)
"""Titles that can be part of a name."""


def label(referents: Sequence[Referent]) -> None:
    """Give each its fullest name. An alias serves only where the name itself is a single word."""
    starting = {name.tokens.start: name for referent in referents for name in referent.names}
    for referent in referents:
        if referent.country:
            referent.label = referent.country.names[0]
            continue
        name = _fullest(referent.names)
        referent.label = name.text
        if referent.sort == PER:
            referent.label = _without_honours(_without_titles(QUOTED.sub("", name.text)))
            referent.local = all(person_name(name.words).bare for name in referent.names)
            partner = starting.get(name.tokens.stop + 1)
            if referent.local and partner and partner.before == "and":
                _share_surname(referent, name, partner)
        else:  # "the University"
            referent.local = len(name.words) == 1 and name.words[0] in NOUN_SORT and name.before == "the"


def without_article(referent: Referent) -> str:
    """The label of a place or body has no "The", unless one word would be left, as of "The Hague"."""
    article, _, rest = referent.label.partition(" ")
    return (
        rest if article.lower() == "the" and " " in rest and referent.sort in (ORG, LOC) else referent.label
    )


def _fullest(names: Sequence[Name]) -> Name:
    spellings = {name.text: name for name in reversed(names)}
    if len(spellings) == 1:
        return names[0]
    aliases = {name.words for name in names if name.alias}
    firsts = (name for name in names if spellings[name.text] is name)
    return max(firsts, key=lambda name: _fullness(name, name.words in aliases))


def _fullness(name: Name, alias: bool) -> tuple[int, ...]:
    words = person_name(name.words).parts if name.referent.sort == PER else name.words
    return (
        len(words) > 1 or (not alias and name.referent.sort != PER and not name.text.isupper()),
        not alias,
        len(words),
        len("".join(words)),
        len(name.text),
    )


def _without_titles(text: str) -> str:
    first, _, rest = text.partition(" ")
    words = words_of(text)
    titled = rest and words_of(first) == words[:1] and is_title(words) and words[0] not in _RANKS
    return _without_titles(rest) if titled else text


def _without_honours(text: str) -> str:
    rest, _, last = text.rpartition(" ")
    honoured = " " in rest and not last.istitle() and "".join(words_of(last)) in HONOURS
    return _without_honours(rest.rstrip(",")) if honoured else text


def _share_surname(referent: Referent, name: Name, partner: Name) -> None:
    """Read "Pierre and Marie Curie" as a couple."""
    genders = {GIVEN_NAMES.get(name.words[0]), GIVEN_NAMES.get(partner.words[0])}
    if len(partner.words) == 2 and partner.referent.sort == PER and len(genders - {None}) == 2:
        referent.label, referent.local = f"{name.text} {partner.text.partition(' ')[2]}".strip(), False
