"""The word lists beside this file. The linker's lists serve too."""

from pathlib import Path

from kbpop.plugin import name_key
from kbpop_linking.lexicon import CAPITALS, COUNTRIES, FULL_NAMES, NICKNAMES, read_lists

_LISTS = read_lists(Path(__file__).with_name("words.txt")) | read_lists(
    Path(__file__).with_name("places.txt")
)


def _classes(prefix: str) -> dict[str, str]:
    """Each word of the lists whose names start so, with the rest of its list's name."""
    lists = ((name.removeprefix(prefix), words) for name, words in _LISTS.items() if name.startswith(prefix))
    return {word: name for name, words in lists for word in words}


COMMON_SURNAMES = _LISTS["common-surnames"]
COMMON_WORDS = _LISTS["common-words"]
LOCAL_BODIES = _LISTS["local-bodies"]
OFFICES = _LISTS["offices"]
DROPPABLE = {
    "ORG": _LISTS["droppable-from-organisations"],
    "LOC": _LISTS["droppable-from-places"],
}
JURISDICTIONS = _classes("forms-")
SPELLINGS = dict(pair.split("=") for pair in _LISTS["spellings"])
ACRONYMS = dict(pair.replace("-", " ").split("=") for pair in _LISTS["acronyms"])
PLACE_NAMES = dict(pair.replace("-", " ").split("=") for pair in _LISTS["other-names"])
NICKNAME_PAIRS = NICKNAMES | {frozenset(pair.split("=")) for pair in _LISTS["more-nicknames"]}
FIELDS = _classes("calling-") | _classes("career-")
"""The field of each calling."""
SECOND_CAREERS = frozenset(_classes("career-").values())

INITIALS: dict[str, set[str]] = {}
"""The initials of a nickname and of the names that it stands for."""
for _pair in NICKNAME_PAIRS:
    INITIALS.setdefault(min(sorted(_pair), key=len), set()).update(name[0] for name in _pair)


def _places(prefix: str) -> dict[str, str]:
    return {place.replace("-", " "): land.replace("-", " ") for place, land in _classes(prefix).items()}


REGIONS = _places("regions-of-")
REGIONS |= {name_key(full.name): "united states" for full in FULL_NAMES.values() if full.kind == "state"}
TOWNS = _places("towns-of-") | {town: name_key(land.names[0]) for town, land in CAPITALS.items()}
"""Like the regions, each with the key of its country."""


def is_area(place: str) -> bool:
    return place in COUNTRIES or place in REGIONS


def country_of(place: str) -> str:
    """The key of the country that a place, given by key, is or is best known to lie in."""
    if place in REGIONS:
        return "" if place == "georgia" else REGIONS[place]
    if place in COUNTRIES:
        country = name_key(COUNTRIES[place].names[0])
    else:
        country = "england" if place.endswith("shire") else TOWNS.get(place, "")
    return REGIONS.get(country, country) if country != "georgia" else country
