"""A name reduced to what its spellings share, and the keys under which its variants meet."""

import re
from functools import lru_cache
from typing import NamedTuple

from kbpop.plugin import name_key
from kbpop_linking.lexicon import (
    CLUB_FORMS,
    COUNTRIES,
    DEMONYMS,
    FULL_NAMES,
    GIVEN_NAMES,
    LEGAL_FORMS,
    LOC,
    MISC,
    ORG,
    PARTICLES,
    PER,
    SMALL_WORDS,
)
from kbpop_linking.people import QUOTED, person_name
from kbpop_linking.referents import Words, words_of

from .lexicon import (
    ACRONYMS,
    COMMON_SURNAMES,
    COMMON_WORDS,
    DROPPABLE,
    INITIALS,
    JURISDICTIONS,
    LOCAL_BODIES,
    PLACE_NAMES,
    REGIONS,
    SPELLINGS,
    TOWNS,
    country_of,
)

_SIGNS = str.maketrans({"+": " plus ", "#": " sharp ", "&": " and "})
_CLUB = re.compile(r" (?:association )?football (?:and athletic )?club$")
_SETTLEMENT = re.compile(r"^(?:city|town|village) of (?!london)")
_SPONSOR = re.compile(r"\b[A-Z]{2,5} (?=[A-Z][a-z]+ [A-Z])")
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}")
_OFFICE_OF = re.compile(r"\b(department|ministry) of (?:the )?(\w+)$")
_RANKS = frozenset({"lady", "lord", "pope"})


class Name(NamedTuple):
    sort: str
    """PER, ORG, LOC, MISC, or another ontology's type."""
    words: Words
    """Without an article, titles or a legal form."""
    core: str
    """Equal for the spellings of one name."""
    common: bool = False
    """Whether unrelated things are likely to share it."""
    generation: str = ""
    """Such as "jr" or "iii"."""
    jurisdiction: str = ""
    """That of its legal form."""
    formal: bool = False
    """Whether it has a legal form, and so is no other name's short form."""
    acronym: bool = False
    country: str = ""
    """That of the adjective that opens it, as in "British Labour Party"."""
    unqualified: str = ""
    """Its core without that adjective, or without a body's acronym, as in "UEFA Champions League"."""

    @property
    def is_single(self) -> bool:
        return len(self.words) == 1 and not self.generation

    @property
    def key(self) -> str:
        return " ".join(self.words)

    @property
    def is_known_place(self) -> bool:
        key = self.key
        return key in COUNTRIES or key in REGIONS or key in TOWNS or (key in FULL_NAMES and self.sort == LOC)


def sort_of(type: str) -> str:
    kind = name_key(type.replace("#", "/").rpartition("/")[2])
    return {"person": PER, "organization": ORG, "organisation": ORG, "company": ORG, "place": LOC}.get(
        kind, type
    )


@lru_cache(200_000)
def read_name(text: str, type: str) -> Name:
    sort, text = sort_of(type), text.strip() or "?"
    if sort == PER:
        return _person(text)
    letters = text.removeprefix("The ").replace(".", "")
    if letters.isupper() and letters.lower() in ACRONYMS:
        text = letters = ACRONYMS[letters.lower()]
    phrase = " ".join(SPELLINGS.get(word, word) for word in words_of(_plain(text)))
    phrase = PLACE_NAMES.get(phrase, phrase) if sort == LOC else _OFFICE_OF.sub(r"\2 \1", phrase)
    words = tuple((_SETTLEMENT if sort == LOC else _CLUB).sub("", phrase).split()) or (phrase,)
    jurisdiction, written = "", phrase.count(" ") + 1
    if sort == LOC and words[0] == "river":
        words = (*words[1:], words[0])
    while sort == ORG and len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] in CLUB_FORMS):
        jurisdiction = jurisdiction or JURISDICTIONS.get(words[-1], "")
        words = words[: -2 if len(words) > 2 and words[-2] == "and" else -1]
    if sort == ORG and len(words) > 1 and words[0] in CLUB_FORMS:
        words = words[1:]
    country, unqualified = _qualifier(text, words) if sort in (ORG, MISC) else ("", "")
    return Name(
        sort,
        words,
        _core(words),
        common=all(map(_is_common, words)) or (sort == ORG and words[-1] in LOCAL_BODIES),
        jurisdiction=jurisdiction,
        formal=sort == ORG and len(words) < written,
        acronym=letters.isalpha()
        and 1 < len(letters) < 8
        and 2 * sum(map(str.isupper, letters)) > len(letters),
        country=country,
        unqualified=unqualified,
    )


def blocking_keys(name: Name) -> set[str]:
    """Names that may be one thing's share a key. A common word alone is no key, or blocks would be huge."""
    if name.sort == PER:
        given, surname = name.words[0], name.words[-1]
        spelt = consonants(surname) if min(len(surname), len(given) + 3) > 5 else surname
        short = (f"{initial} {surname}" for initial in INITIALS.get(given, given[0]))
        return set() if name.is_single else {name.core, f"{given} {spelt}", *short}
    keys = {name.core}
    if name.unqualified:
        keys.add(name.unqualified)
    if name.sort == ORG:
        telling = next((n for n, word in enumerate(name.words) if not _is_common(word)), len(name.words))
        keys.add(_core(name.words[: telling + 1]))
    if len(name.words) > 1 and name.words[-1] in DROPPABLE.get(name.sort, ()):
        keys.add(_core(name.words[:-1]))
    return keys


def initials(name: Name) -> str:
    """What the name's acronym would be."""
    letters = "".join(word[0] for word in name.words if word not in SMALL_WORDS)
    return letters if len(letters) > 1 and name.sort != PER else ""


def consonants(word: str) -> str:
    """What transliterations of a name share, such as "Gaddafi" and "Gadhafi"."""
    return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiouyh]", "", word[1:]))


def _plain(text: str) -> str:
    text = _DOTTED.sub(lambda found: found[0].replace(".", ""), text.translate(_SIGNS))
    return re.sub("^(?:The )?United States (?=[A-Z])", "US ", text).replace(
        "International Airport", "Airport"
    )


def _person(text: str) -> Name:
    written = words_of(QUOTED.sub("", text))
    person = person_name(written)
    words = tuple(word for word in person.parts[:-1] if word not in PARTICLES or word == written[0])
    words += person.parts[-1:]
    if len(written) == 2 and written[0] in _RANKS and written[1] not in COMMON_SURNAMES:
        words = written  # "Lord Byron", "Pope Francis"
    common = (
        words[-1] in COMMON_SURNAMES and (len(words[0]) == 1 or words[0] in GIVEN_NAMES) and len(words) < 3
    )
    return Name(PER, words, "".join(words) + person.generation, common, person.generation)


def _core(words: Words) -> str:
    """A longer name is the same without its spaces, its "and" or a plural's ending."""
    core = "".join(word for word in words if word != "and") or words[0]
    return core.removesuffix("s") if len(core) > 10 else core


def _is_common(word: str) -> bool:
    return word in COMMON_WORDS or word in SMALL_WORDS or word in DEMONYMS


def _qualifier(text: str, words: Words) -> tuple[str, str]:
    for size in (2, 1):
        first = " ".join(words[:size])
        country = DEMONYMS.get(first) or (first in ("us", "uk") and COUNTRIES.get(first))
        if (
            country
            and len(words) > size
            and words[size] not in SMALL_WORDS
            and (words[size + 1 :] or not _is_common(words[size]))
        ):
            return country_of(name_key(country.names[0])), _core(words[size:])
    if sponsor := _SPONSOR.search(text):
        others = tuple(word for word in words if word != sponsor[0].strip().lower())
        return "", _core(others) if others else ""
    return "", ""
