"""Which names of people are one person's."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kbpop.plugin import Tokens

from .lexicon import GENERATIONS, GIVEN_NAMES, HONOURS, KIN, NICKNAMES, PARTICLES, PER, TITLES
from .referents import Name, Referent

NEAREST = 12
"""How many namesakes are compared, which keeps the work linear."""


class PersonName(NamedTuple):
    parts: tuple[str, ...]
    """Without titles, honours and generation."""
    generation: str
    gender: str

    @property
    def bare(self) -> bool:
        """Whether it is only a surname or a given name."""
        return not self.generation and all(word in PARTICLES for word in self.parts[:-1])


@lru_cache(maxsize=50_000)
def person_name(words: tuple[str, ...]) -> PersonName:
    gender = generation = ""
    while len(words) > 1 and words[0] in TITLES:
        gender, words = gender or TITLES[words[0]], words[1:]
    while len(words) > 2 and words[-1] in HONOURS:
        words = words[:-1]
    if len(words) > 1 and words[-1] in GENERATIONS:
        generation, words = {"junior": "jr", "senior": "sr"}.get(words[-1], words[-1]), words[:-1]
    if not gender and (len(words) > 1 or generation):
        gender = GIVEN_NAMES.get(words[0], "")
    return PersonName(words, generation, gender)


def gender_of(name: Name, tokens: Tokens) -> str:
    """From a title in or before the name, else from its given name."""
    before = tokens.words[name.tokens.start - 1] if name.tokens.start else ""
    return TITLES.get(before.lower().rstrip(".")) or person_name(name.words).gender


def is_relative(name: Name, tokens: Tokens) -> bool:
    """Whether the name is brought in as somebody's kin: "the son of X and Y", "his wife, X"."""
    token = name.head
    for _ in range(4):
        if tokens.deps[token] not in ("pobj", "prep", "conj", "appos", "dobj"):
            break
        token = tokens.heads[token]
        if tokens.words[token].lower() in KIN or (tokens.words[token - 1], tokens.words[token]) == (
            "born",
            "to",
        ):
            return True
    return name.tokens.start > 0 and tokens.words[name.tokens.start - 1] in KIN


def _same_given(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or frozenset((one, other)) in NICKNAMES


def _shortens(short: PersonName, full: PersonName) -> bool:
    """Whether "Alf Smith" or "A. J. Smith" could stand for "Alfred John Smith"."""
    if short.generation != full.generation or (short.gender and full.gender and short.gender != full.gender):
        return False
    rest = iter(full.parts[1:])
    return _same_given(short.parts[0], full.parts[0]) and all(
        any(word == other or (min(len(word), len(other)) == 1 and word[0] == other[0]) for other in rest)
        for word in short.parts[1:]
    )


def join_full_names(referents: Sequence[Referent], tokens: Tokens, title: tuple[str, ...]) -> None:
    """Join the longer and shorter spellings of a name, unless one is a relative's or fits two people."""
    people = [(person_name(r.names[0].words), r) for r in referents if r.names and r.sort == PER]
    people = [(name, r) for name, r in people if len(name.parts) > 1 and not name.bare]
    people.sort(key=lambda person: (-len(person[0].parts), -sum(map(len, person[0].parts))))
    sharing: dict[str, list[tuple[PersonName, Referent]]] = defaultdict(list)
    for name, referent in people:
        fuller = [
            other
            for full, other in sharing[name.parts[-1]][:NEAREST]
            if _shortens(name, full)
            or _is_quoted(name, other)
            or (name.parts == title and _opens(other, tokens))
        ]
        if len(fuller) == 1:
            later = max(referent.names[0], fuller[0].names[0], key=lambda n: n.head)
            if not is_relative(later, tokens) and fuller[0].absorb(referent):
                continue
        for word in {name.parts[-1], *name.parts[2:], *name.parts[1:2]}:
            sharing[word].append((name, referent))


def _is_quoted(name: PersonName, other: Referent) -> bool:
    """Whether the given name is the nickname in another's: 'Edwin "Buzz" Aldrin'."""
    text = other.names[0].text.lower().replace("“", '"').replace("”", '"')
    return '"' in text and name.parts[0] in (piece.strip() for piece in text.split('"')[1::2])


def _opens(referent: Referent, tokens: Tokens) -> bool:
    return referent.names[0].tokens.start <= min(2, len(tokens))
