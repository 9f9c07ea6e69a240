"""What extraction finds in a document: mentions, entities and claims."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from .text import Document, Span, Tokens, tidy

TIME = "TIME"
NUM = "NUM"
LITERAL_TYPES = frozenset({TIME, NUM})
UNTYPED = ""
"""The type of a name whose kind is not known."""


class Value(NamedTuple):
    """A normalised RDF literal."""

    lexical: str
    datatype: str


@dataclass(frozen=True, slots=True)
class Mention(Span):
    """A stretch of text that stands for an entity or a value."""

    type: str = UNTYPED
    """A key of `Ontology.classes` (for YAGO: PER, ORG, LOC, MISC), TIME, NUM or UNTYPED."""
    kind: Literal["name", "pronoun", "description"] = "name"
    """A description is a phrase such as "the company". Literals are names."""
    value: Value | None = None
    iri: str | None = None
    """Set where the source itself identifies the entity, as a wiki link does."""

    def __hash__(self) -> int:
        return self.start  # mentions are looked up all the time, and those of a document do not overlap


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing in one document, in order. At least one of them is a name."""

    label: str
    type: str
    mentions: tuple[Mention, ...]
    iri: str | None = None
    """The KB's entity. None for a new one, whose IRI the store mints."""
    value: Value | None = None
    local: bool = False
    """Whether the label, such as a bare surname, identifies it in this document only."""


@dataclass(frozen=True, slots=True)
class Qualifiers:
    """When a claim holds, and in what role. Dates are XSD's, as precise as the text: "2016", "2019-05"."""

    start: str = ""
    end: str = ""
    at: str = ""
    """The date of what happens once, such as a prize."""
    ended: bool = False
    """Whether the text says that it no longer holds, with or without an `end`."""
    role: str = ""
    """The job title as written, without its article."""


@dataclass(frozen=True, slots=True)
class Claim:
    """A relation that the text states between two mentions, each belonging to an entity."""

    subject: Mention
    relation: str
    object: Mention
    confidence: float
    extractors: tuple[str, ...] = ()
    """Filled in by the host."""
    qualifiers: Qualifiers = Qualifiers()


@dataclass(frozen=True)
class Analysis:
    """A document with what is known of it so far. Each stage fills in one more field."""

    document: Document
    tokens: Tokens
    mentions: tuple[Mention, ...] = ()
    """Names and literals, in order and without overlap."""
    entities: tuple[Entity, ...] = ()
    """The mentions grouped, along with the pronouns and descriptions that stand for them."""
    claims: tuple[Claim, ...] = ()

    def text(self, span: Span) -> str:
        """A span's tidied text."""
        return tidy(self.document[span])

    @cached_property
    def entity_number(self) -> dict[Mention, int]:
        """The position in `entities` of each mention's entity."""
        return {mention: n for n, entity in enumerate(self.entities) for mention in entity.mentions}

    def entity(self, mention: Mention) -> Entity:
        return self.entities[self.entity_number[mention]]

    @cached_property
    def by_sentence(self) -> tuple[list[Mention], ...]:
        """The entities' mentions in each sentence, in order."""
        sentences: tuple[list[Mention], ...] = tuple([] for _ in self.tokens.sentences)
        for mention in sorted(self.entity_number, key=lambda m: m.start):
            sentences[self.tokens.sentence_at(mention.start)].append(mention)
        return sentences

    def name_for(self, mention: Mention) -> Mention:
        """The mention if it is a name, else the nearest name that it stands for, earlier ones first."""
        if mention.kind == "name":
            return mention
        names = (m for m in self.entity(mention).mentions if m.kind == "name")
        return min(names, key=lambda m: (m.start > mention.start, abs(m.start - mention.start)))

    def with_claims(self, claims: Iterable[Claim]) -> "Analysis":
        """A copy that keeps what has been worked out from the entities."""
        changed = copy(self)
        object.__setattr__(changed, "claims", tuple(claims))
        return changed

    def fact(self, claim: Claim) -> "Fact":
        return Fact(self.entity_number[claim.subject], claim.relation, self.entity_number[claim.object])

    def evidence(self, claim: Claim) -> Span:
        """The sentences from one of a claim's mentions to the other."""
        first, last = sorted(self.tokens.sentence_at(m.start) for m in (claim.subject, claim.object))
        return self.tokens.span(range(self.tokens.bounds[first], self.tokens.bounds[last + 1]))


class Fact(NamedTuple):
    """A relation between two of an analysis's entities, given by their positions."""

    subject: int
    relation: str
    object: int


class Judgement(NamedTuple):
    """What is known of one claim, for a verifier to learn from."""

    claim: Claim
    truth: float
    """The probability that its evidence states it."""
    qualifiers: tuple[tuple[str, Span], ...] = ()
    """Where its `start`, `end`, `at` and `role` stand. Whether it has `ended` is in the claim itself."""
    complete: bool = False
    """Whether it has no other qualifiers."""


@dataclass(frozen=True)
class Example:
    """An analysis to learn from. A symmetric fact is listed in both directions."""

    analysis: Analysis
    facts: frozenset[Fact] = frozenset()
    unsure: frozenset[Fact] = frozenset()
    """Neither positive nor negative: true, but not plainly stated."""
    scope: frozenset[str] = frozenset()
    """The relations that were looked for. A missing fact is a weak negative for these, and says
    nothing about others."""
    complete: frozenset[str] = frozenset()
    """The relations for which a missing fact is a true negative."""
    doubted: frozenset[Fact] = frozenset()
    """Missing facts that are firm negatives, because the KB has another value for the subject."""
    distant: bool = False
    """Whether the facts come from the KB, so that the text may not state them."""
    unmarked: tuple[Span, ...] = ()
    """Stretches whose mentions are not known. A recogniser must not learn them as "other"."""
    judgements: tuple[Judgement, ...] = ()
    """Claims between particular mentions, where the labels say which sentences state a fact."""
    counts_as: Mapping[Fact, Fact] = field(default_factory=dict)
    """In scoring, facts that are as good as a labelled one."""
