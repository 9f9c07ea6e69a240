"""The linker's working records: a name as it stands in the text, and the thing that names share."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from kbpop.plugin import UNTYPED, Analysis, Mention, name_key

from .lexicon import GIVEN_NAMES, NOUN_SORT, PER, SORTS, Country


@dataclass(eq=False, slots=True)
class Referent:
    """An entity in the making."""

    names: list["Name"] = field(default_factory=list)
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
    """What the text calls it: "company" for "Norvik is a company"."""
    local: bool = False

    def add(self, name: "Name") -> None:
        self.names.append(name)
        self.iri = self.iri or name.mention.iri
        name.referent = self

    def absorb(self, other: "Referent") -> bool:
        """Take over another's names, unless the two are known to differ."""
        if other is self or (self.iri and other.iri and self.iri != other.iri):
            return other is self
        for name in other.names:
            self.add(name)
        other.names = []
        self.country = self.country or other.country
        return True

    def settle_type(self) -> None:
        """The type that most names have. Longer names are easier to type, so they count for more."""
        if len(self.names) == 1:
            self.type = self.names[0].mention.type
        else:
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
    words: tuple[str, ...]
    """Of its name key, without a leading "the" or a closing "'s"."""
    tokens: range
    head: int
    referent: Referent = field(init=False)


def sort_of(type: str, words: tuple[str, ...]) -> str:
    """The broad kind of a name, from its type, or failing that from its first word."""
    if type in SORTS:
        return type
    if sort := NOUN_SORT.get(type.lower()):
        return sort
    return PER if len(words) > 1 and words[0] in GIVEN_NAMES and words[-1] not in NOUN_SORT else UNTYPED


@lru_cache(maxsize=50_000)
def _spelling(text: str) -> tuple[str, tuple[str, ...]]:
    text = text.removesuffix("'s").removesuffix("’s").removeprefix("the ").strip() or text
    words = tuple(name_key(text).split()) or (text,)
    return text, words[1:] if words[0] == "the" and len(words) > 1 else words


def read_name(analysis: Analysis, mention: Mention) -> Name | None:
    """None for a mention that covers no token."""
    tokens = analysis.tokens.covering(mention)
    if not tokens:
        return None
    head = tokens.start if len(tokens) == 1 else analysis.tokens.head(mention)
    return Name(mention, *_spelling(analysis.text(mention)), tokens, head)
