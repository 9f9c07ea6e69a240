"""How strongly two names alone say that their bearers are one, in natural log odds."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kbpop.plugin import UNTYPED
from kbpop_linking.lexicon import GIVEN_NAMES, LOC, MISC, ORG, PER

from .lexicon import COMMON_SURNAMES, COMMON_WORDS, DROPPABLE, LOCAL_BODIES, NICKNAME_PAIRS
from .names import Name, consonants, initials

_ADJECTIVE = re.compile("(?:ic|ian|ant|ist|ish|ate)$")


class Likeness(NamedTuple):
    weight: float
    reason: str


SAME = Likeness(3, "the same name")
SAME_COMMON = Likeness(2, "the same common name")
STATED = Likeness(2, "a document gives one name for the other")
MIDDLE_NAMES = Likeness(2, "the same name but for middle names")
OTHER_TYPE = Likeness(1.5, "the same name, taken for another type of thing")
NICKNAME = Likeness(1.25, "a nickname")
SHORTENED = Likeness(1.25, "a shorter form of the name")
TRANSLITERATION = Likeness(1, "another transliteration")
SINGLE_NAME = Likeness(0.25, "the same single name")
UNQUALIFIED = Likeness(0.25, "the same name but for its first word")
COMMON_VARIANT = Likeness(0, "another form of a common name")
INITIAL = Likeness(0, "an initial for the given name")
SPELLING = Likeness(-0.5, "nearly the same spelling")
CLIPPED = Likeness(-0.25, "one name starts the other")
ACRONYM = Likeness(-0.25, "the name's initials")
SURNAME = Likeness(-1, "the same surname")
FAR_TYPE = Likeness(-1.25, "the same name for different types of thing")


@lru_cache(200_000)
def likeness(one: Name, other: Name) -> Likeness | None:
    """None if the names cannot be one thing's."""
    if one.core == other.core:
        return _same_core(one, other)
    short, long = sorted((one, other), key=lambda name: (len(name.words), len(name.core), name))
    if PER in (one.sort, other.sort):
        return _people(short, long) if one.sort == other.sort else None
    if short.acronym and short.core == initials(long):
        return ACRONYM
    if one.sort != other.sort and {one.sort, other.sort} != {ORG, MISC}:
        return None
    if short.core == long.unqualified:
        return UNQUALIFIED if short.is_single else SHORTENED
    if one.sort == other.sort and long.words[: len(short.words)] == short.words:
        return _clipped(short, long)
    return None


def as_stated(name: Name, alias: Name, label: Name) -> Likeness | None:
    """The likeness of a name to an alias, which a document gives the entity with that label."""
    if name.core != alias.core:
        return None
    if alias.acronym:
        return STATED if name.acronym and name.sort != PER else None
    if name.sort != alias.sort:
        return None
    if name.sort == PER or not set(alias.words) < set(label.words):
        return CLIPPED if alias.common or label.core.startswith(alias.core) else STATED
    # What one document may shorten so, another may use for a parent or a namesake.
    plain = name.sort == ORG and len(label.words) == len(alias.words) + 1 and alias.words[0] == label.words[0]
    return (
        SHORTENED
        if plain and not (name.formal or alias.common or _ADJECTIVE.search(alias.words[-1]))
        else CLIPPED
    )


def _same_core(one: Name, other: Name) -> Likeness | None:
    sorts = {one.sort, other.sort} - {UNTYPED}
    if len(sorts) < 2:
        if PER in sorts and one.is_single and other.is_single:
            shared = one.core in GIVEN_NAMES or one.core in COMMON_SURNAMES
            return FAR_TYPE._replace(reason=SINGLE_NAME.reason) if shared else SINGLE_NAME
        return SAME_COMMON if one.common and other.common else SAME
    if not sorts <= {PER, ORG, LOC, MISC}:
        return None
    if PER in sorts:
        return None if one.is_single or MISC in sorts else FAR_TYPE
    if one.acronym and other.acronym:
        return OTHER_TYPE
    if one.is_single or other.is_single or one.is_known_place:  # a town and its club
        return OTHER_TYPE._replace(weight=1) if sorts == {ORG, MISC} and not one.common else None
    is_body = not COMMON_WORDS.isdisjoint(one.words[1:]) or one.words[0] in LOCAL_BODIES
    if sorts == {ORG, MISC} or (sorts == {ORG, LOC} and is_body):
        return OTHER_TYPE
    return FAR_TYPE


def _clipped(short: Name, long: Name) -> Likeness | None:
    dropped = long.words[len(short.words) :]
    if short.common and (short.is_single or short.sort != ORG):
        return None
    if DROPPABLE.get(short.sort, frozenset()).issuperset(dropped) and not short.formal:
        return None if short.sort == LOC and short.is_known_place else SHORTENED
    return CLIPPED if short.sort == ORG and len(dropped) < 3 and "of" not in dropped else None


def _people(short: Name, long: Name) -> Likeness | None:
    if short.generation != long.generation:
        return None
    if short.words[-1] != long.words[-1]:
        alike = short.words[:-1] == long.words[:-1] and _sound_alike(short.words[-1], long.words[-1])
        return SPELLING if alike else None
    if len(short.words) == 1:
        return None if short.generation or short.core in GIVEN_NAMES or "of" in long.words else SURNAME
    middles = list(zip(short.words[1:-1], long.words[1:-1], strict=False))
    if not all(a == b or _is_initial(a, b) for a, b in middles):
        return None
    given, other = short.words[0], long.words[0]
    if given == other and len(given) > 1:
        found = MIDDLE_NAMES
    elif given == other or _is_initial(given, other):
        return MIDDLE_NAMES._replace(weight=1.25, reason="the same initials") if middles else INITIAL
    elif frozenset((given, other)) in NICKNAME_PAIRS:
        found = NICKNAME
    else:
        unlisted = not (given in GIVEN_NAMES and other in GIVEN_NAMES) and given[-1] == other[-1]
        near = unlisted and min(len(given), len(other)) > 4 and Levenshtein.distance(given, other) == 1
        rare = short.words[-1] not in COMMON_SURNAMES
        return None if not near else TRANSLITERATION if rare and _sound_alike(given, other) else SPELLING
    return COMMON_VARIANT if short.common and not middles else found


def _sound_alike(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 5 and consonants(one) == consonants(other)


def _is_initial(one: str, other: str) -> bool:
    return one == other[0] or other == one[0]
