"""Which names of people are one person's."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kbpop.plugin import Tokens

from .lexicon import GENERATIONS, GIVEN_NAMES, HONOURS, KIN, NICKNAMES, PARTICLES, PER, PERSON_NOUNS, TITLES
from .referents import NEAREST, Name, Referent, Words, words_of

QUOTED = re.compile(r""" ["“‘'(]([^"”’')]+)["”’')](?= )""")
"""The nickname in 'Edwin "Buzz" Aldrin'."""


class PersonName(NamedTuple):
    parts: Words
    """Without titles, honours and generation."""
    generation: str
    gender: str

    @property
    def bare(self) -> bool:
        """Whether it is only a surname or a given name."""
        return not self.generation and PARTICLES.issuperset(self.parts[:-1])


def is_title(words: Words) -> bool:
    """Whether a name opens with a title or a calling: "Dr Voss", "Striker Tom Hale"."""
    return (len(words) > 1 and words[0] in TITLES) or (len(words) > 2 and PERSON_NOUNS.get(words[0]) == "")


@lru_cache(maxsize=50_000)
def person_name(words: Words) -> PersonName:
    gender = generation = ""
    while is_title(words):
        gender, words = gender or TITLES.get(words[0], ""), words[1:]
    while len(words) > 2 and words[-1] in HONOURS:
        words = words[:-1]
    if len(words) > 1 and words[-1] in GENERATIONS:
        generation, words = {"junior": "jr", "senior": "sr"}.get(words[-1], words[-1]), words[:-1]
    return PersonName(words, generation, gender or GIVEN_NAMES.get(words[0], ""))


def titled_gender(name: Name) -> str:
    """From a title in or before the name."""
    return TITLES.get(name.before.rstrip(".")) or (len(name.words) > 1 and TITLES.get(name.words[0])) or ""


def gender_of(name: Name) -> str:
    """A later name of one word may be a surname, whose spelling says nothing."""
    given = person_name(name.words).gender if len(name.words) > 1 or name is name.referent.names[0] else ""
    return titled_gender(name) or PERSON_NOUNS.get(name.role) or given


def is_relative(name: Name, tokens: Tokens) -> bool:
    """Whether the name is brought in as somebody's kin: "the son of X and Y", "his wife, X"."""
    token = name.head
    for _ in range(4):
        if tokens.deps[token] not in ("pobj", "prep", "conj", "appos", "dobj"):
            break
        token = tokens.heads[token]
        if tokens.words[token].lower() in KIN or tokens.words[token - 1 : token + 1] == ("born", "to"):
            return True
    return name.role in KIN


def join_full_names(referents: Sequence[Referent], tokens: Tokens, title: Words) -> None:
    """Join the longer and shorter spellings of a name, unless one is a relative's or fits two people."""
    people = [(person_name(r.names[0].words), r.names[0]) for r in referents if r.sort == PER]
    people.sort(key=lambda person: (-len(person[0].parts), -len("".join(person[0].parts + person[0][1:2]))))
    sharing: dict[str, list[Name]] = defaultdict(list)
    for person, name in people:
        if len(person.parts) < 2 or person.bare:
            continue
        fuller = [
            full
            for full in sharing[person.parts[-1]][:NEAREST]
            if _shortens(name, full) or (person.parts == title and full.tokens.start == 0)
        ]
        if len(fuller) == 1:
            later = max(name, fuller[0], key=lambda n: n.head)
            if not is_relative(later, tokens) and fuller[0].referent.join(name.referent):
                continue
        for word in set(person.parts[1:]):
            sharing[word].append(name)


def _shortens(short_name: Name, full_name: Name) -> bool:
    """Whether "Alf Smith" or "A. J. Smith" could stand for "Alfred John Smith"."""
    short, full = person_name(short_name.words), person_name(full_name.words)
    drops_junior = (short.generation, full.generation) == ("", "jr") and full_name.head < short_name.head
    if short.generation != full.generation and not drops_junior:
        return False
    if len({gender_of(short_name), gender_of(full_name)} - {""}) > 1:
        return False
    rest = iter(full.parts[1:])
    if not all(any(_is_initial(word, other) for other in rest) for word in short.parts[1:]):
        return False
    given, first = short.parts[0], full.parts[0]
    clipped = first.startswith(given) and len(first) > len(given) + 1
    return (
        _is_initial(given, first)
        or (clipped and full_name.head < short_name.head)  # else "Will", and later his daughter "Willow"
        or frozenset((given, first)) in NICKNAMES
        or any((given,) == words_of(nickname) for nickname in QUOTED.findall(full_name.text))
    )


def _is_initial(one: str, other: str) -> bool:
    """Whether the words are the same, or one is the other's initial."""
    return one == other or one == other[0] or other == one[0]
