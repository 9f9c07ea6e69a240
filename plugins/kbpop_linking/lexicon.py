"""The word lists beside this file."""

import re
from pathlib import Path
from typing import NamedTuple

from kbpop.plugin import name_key

PER, ORG, LOC, MISC = SORTS = ("PER", "ORG", "LOC", "MISC")
MALE, FEMALE = "male", "female"


def _text(file: str | Path) -> str:
    return re.sub(r"(?m)^#.*\n", "", (Path(__file__).parent / file).read_text(encoding="utf-8"))


def _rows(file: str, columns: int) -> list[list[str]]:
    return [(line.split("\t") + [""] * columns)[:columns] for line in _text(file).splitlines()]


def _listed(cell: str) -> list[str]:
    return cell.split(", ") if cell else []


def read_lists(file: str | Path) -> dict[str, frozenset[str]]:
    return {
        name: frozenset(words.split()) for name, words in re.findall(r"(\S+):(.*(?:\n .*)*)", _text(file))
    }


_LISTS = read_lists("words.txt")


def _genders(kind: str) -> dict[str, str]:
    return {word: gender for gender in (MALE, FEMALE) for word in _LISTS[f"{gender}-{kind}"]}


GIVEN_NAMES = _genders("names")
NICKNAMES = frozenset(frozenset(pair.split("=")) for pair in _LISTS["nicknames"])
TITLES = dict.fromkeys(_LISTS["titles"], "") | _genders("titles")
PERSON_NOUNS = dict.fromkeys(_LISTS["person-nouns"], "") | _genders("nouns")
GENERATIONS = _LISTS["generations"]
HONOURS = _LISTS["honours"]
PARTICLES = _LISTS["particles"]
LEGAL_FORMS = _LISTS["legal-forms"]
CLUB_FORMS = _LISTS["club-forms"]
GENERIC_WORDS = _LISTS["generic-words"] | LEGAL_FORMS | CLUB_FORMS
"""What an organisation's name can lose and still be the same name."""
SMALL_WORDS = _LISTS["small-words"]
PLACING = _LISTS["placing"]
CONTRASTING = _LISTS["contrasting"]
"""With one of these, "the company" is another company."""
NAMED_AFTER_PLACES = _LISTS["named-after-places"]
BUSINESS_FRAMES = _LISTS["business-frames"]
KIN = _LISTS["kin"]
SPORT = _LISTS["sport"]
SPORTS = {word: sport.replace("-", " ") for word, sport in (pair.split("=") for pair in _LISTS["sports"])}
SIDE_FRAMES = _LISTS["side-frames"]
FIXTURE_WORDS = _LISTS["fixture-words"]
LANGUAGE_CUES = _LISTS["language-cues"]
COMMON_NAMES = _LISTS["common-names"]
DETERMINERS = _LISTS["determiners"]
FUNCTION_WORDS = _LISTS["function-words"]
GENERIC_NOUNS = _LISTS["generic-nouns"]
"""Never a name on their own, with or without an article."""
HEADLINE_VERBS = _LISTS["headline-verbs"]
HEADING_WORDS = _LISTS["heading-words"]
EVERYDAY_JOBS = _LISTS["everyday-jobs"]
"""Callings for which few people are in a KB."""
OFFICES = _LISTS["offices"]
CORPORATE_CUES = _LISTS["corporate-cues"]
"""After "we" or "our", these show that a firm is speaking."""
SAYINGS = _LISTS["sayings"]
DEATHS = _LISTS["deaths"]
FORMER_STATES = frozenset(map(name_key, _LISTS["former-states"]))
"""With the other names of states that `COUNTRIES` lacks."""
STATE_FORMS = _LISTS["state-forms"]
WIDE_REGIONS = _LISTS["wide-regions"]
"""Words in the names of what a country can lie in."""

NOUN_SORT = dict.fromkeys(PERSON_NOUNS, PER)
"""What a common noun describes."""
SYNONYMS: dict[str, set[str]] = {}
for _sort, _nouns in _rows("descriptions.tsv", 2):
    for _noun in _nouns.split():
        NOUN_SORT[_noun] = _sort
        SYNONYMS.setdefault(_noun, set()).update(_nouns.split())


ANTECEDENT_WEIGHTS = {
    kind: {row[0]: float(row[column]) for row in _rows("antecedents.tsv", 4)}
    for column, kind in enumerate(("person", "thing", "description"), 1)
}


class Country(NamedTuple):
    page: str
    """The title of its Wikipedia page."""
    names: tuple[str, ...]


DEMONYMS: dict[str, Country] = {}
COUNTRIES: dict[str, Country] = {}
CAPITALS: dict[str, Country] = {}
for _page, _demonyms, _others, _capitals in _rows("countries.tsv", 4):
    _country = Country(_page, (_page.partition(" (")[0], *_listed(_others)))
    DEMONYMS |= {name_key(word) + plural: _country for word in _listed(_demonyms) for plural in ("", "s")}
    CAPITALS |= dict.fromkeys(map(name_key, _listed(_capitals)), _country)
    if "(" not in _page:
        COUNTRIES |= {
            name_key(name.replace(".", "")).removeprefix("the "): _country for name in _country.names
        }


class FullName(NamedTuple):
    kind: str
    """A US state, continent, region or party."""
    name: str


FULL_NAMES: dict[str, FullName] = {}
"""By the key of the name itself, of its adjective or of its members."""
ABBREVIATIONS: dict[str, FullName] = {}
"""By their spelling, without full stops."""
for _kind, _name, _adjectives, _abbreviations in _rows("full_names.tsv", 4):
    _full = FULL_NAMES[name_key(_name)] = FullName(_kind, _name)
    FULL_NAMES |= {name_key(word) + plural: _full for word in _listed(_adjectives) for plural in ("", "s")}
    ABBREVIATIONS |= {short.replace(".", ""): _full for short in _listed(_abbreviations)}
