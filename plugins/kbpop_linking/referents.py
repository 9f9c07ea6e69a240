"""The linker's working records: a name as it stands in the text, and the thing that names share."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from kbpop.plugin import UNTYPED, Analysis, KnownEntity, Mention, name_key, tidy

from .lexicon import GIVEN_NAMES, NOUN_SORT, PER, SORTS, Country

NEAREST = 12
"""How many namesakes are compared, which keeps the work linear."""
_GENERATIONS = frozenset({"Jr.", "Sr.", "Jr", "Sr"})
Words = tuple[str, ...]
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}(?!\s*\w)|\b(?:[A-Z]\.)+[A-Z]$|\bS\.p\.A\b")


@dataclass(eq=False, slots=True)
class Referent:
    """An entity in the making."""

    names: list["Name"] = field(default_factory=list)
    """The earliest comes first."""
    references: list[Mention] = field(default_factory=list)
    """Its pronouns and descriptions."""
    type: str = UNTYPED
    sort: str = UNTYPED
    """PER, ORG, LOC or MISC, whatever the ontology calls its classes. UNTYPED if not known."""
    label: str = ""
    iri: str | None = None
    country: Country | None = None
    gender: str = ""
    nouns: set[str] = field(default_factory=set)
    """What the text calls it: "company" for "Norvik is a Swedish company"."""
    traits: set[str] = field(default_factory=set)
    """The words that go with those nouns: "swedish"."""
    local: bool = False
    brought_in: bool = False
    """Whether it has no name, and came in as "a doctor" or "a factory"."""

    def add(self, name: "Name") -> None:
        names = self.names
        names.append(name)
        if name.head < names[0].head:
            names[0], names[-1] = name, names[0]
        self.iri = self.iri or name.mention.iri
        name.referent = self

    def join(self, other: "Referent") -> bool:
        """Make the two one, unless they are known to differ. Only the larger is left with names."""
        if other is self or (self.iri and other.iri and self.iri != other.iri):
            return other is self
        larger, smaller = (self, other) if len(self.names) >= len(other.names) else (other, self)
        for name in smaller.names:
            larger.add(name)
        smaller.names = []
        larger.country, larger.sort = self.country or other.country, self.sort or other.sort
        return True

    def identify(self, known: KnownEntity) -> None:
        self.iri = known.iri
        if known.type and known.type != self.type:
            self.type, self.sort = known.type, sort_of(known.type, ()) or self.sort

    def settle_type(self) -> None:
        """The type that most names have. Longer names are easier to type, so they count for more."""
        self.type = self.names[0].mention.type
        if len(self.names) > 1 and any(name.mention.type != self.type for name in self.names):
            votes: Counter[str] = Counter()
            for name in self.names:
                if name.mention.type:
                    votes[name.mention.type] += 3 if len(name.words) > 1 else 2
            self.type = max(votes, key=votes.__getitem__, default=UNTYPED)
        self.sort = sort_of(self.type, self.names[0].words)


@dataclass(eq=False, slots=True)
class Name:
    mention: Mention
    text: str
    words: Words
    tokens: range
    head: int
    before: str
    """The word before it, in lower case."""
    role: str
    """The noun that brings it in: the "wife" of "his wife, Eva". Often it is only the word before."""
    alias: bool = False
    """Whether it is a second name, such as a nickname, that should not be the label."""
    referent: Referent = field(init=False)


def sort_of(type: str, words: Words) -> str:
    """The broad kind of a name, from its type, or failing that from its first word."""
    if type in SORTS:
        return type
    if sort := NOUN_SORT.get(type.lower()):
        return sort
    return PER if len(words) > 1 and words[0] in GIVEN_NAMES and words[-1] not in NOUN_SORT else UNTYPED


@lru_cache(maxsize=50_000)
def words_of(text: str) -> Words:
    """A name's key, without a leading "the", and with a closing "F.C." as one word."""
    key = name_key(_DOTTED.sub(lambda dotted: dotted[0].replace(".", ""), text)).removeprefix("the ")
    return tuple(key.split()) or (text,)


@lru_cache(maxsize=50_000)
def _tidied(text: str) -> str:
    return tidy(text).removeprefix("the ")


def read_name(analysis: Analysis, mention: Mention) -> Name | None:
    """None for a mention that covers no token."""
    tokens = analysis.tokens.covering(mention)
    if not tokens:
        return None
    head = tokens.start if len(tokens) == 1 else analysis.tokens.head(mention)
    text = _tidied(analysis.document[mention])
    if mention.type == PER and analysis.tokens.tags[tokens[-1]] == "POS" and len(text) > 2:
        text = re.sub(r"\s*['’]s?$", "", text)
    after = analysis.tokens.words[tokens.stop : tokens.stop + 2]
    if not _GENERATIONS.isdisjoint(after) and (generation := after[after[0] == ","]) in _GENERATIONS:
        text = f"{text} {generation}"
    before = analysis.tokens.words[tokens.start - 1].lower() if tokens.start else ""
    apposed = before == "," and analysis.tokens.deps[head] == "appos"
    role = analysis.tokens.words[tokens.start - 2].lower() if apposed else before
    return Name(mention, text, words_of(text), tokens, head, before, role)
