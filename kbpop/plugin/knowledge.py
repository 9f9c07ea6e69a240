"""The read-only view of the knowledge base that plugins get."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from .analysis import LITERAL_TYPES, UNTYPED
from .text import Span


@dataclass(frozen=True, slots=True)
class Relation:
    iri: str
    label: str
    domain: frozenset[str] = frozenset()
    """The types that a subject may have. Empty means any entity."""
    range: frozenset[str] = frozenset()
    """The same for an object. A relation to literals has TIME or NUM."""
    symmetric: bool = False
    single_valued: bool = False
    transitive: bool = False
    equivalents: frozenset[str] = frozenset()
    inverses: frozenset[str] = frozenset()
    subproperties: frozenset[str] = frozenset()
    """The narrower properties, whose facts are facts of this one too."""
    inverse_subproperties: frozenset[str] = frozenset()
    """Those whose facts are facts of this one when turned round."""
    domain_classes: frozenset[str] = frozenset()
    """The IRIs of the classes that the ontology declares, which may be narrower than `domain`'s types."""
    range_classes: frozenset[str] = frozenset()
    comment: str = ""
    """Its `skos:definition` or `rdfs:comment`."""
    sentence: str = ""
    """Its `kbp:sentence`, if it has one, such as "{subject} is the leader of {object}"."""

    @property
    def name(self) -> str:
        return self.iri.replace("#", "/").rpartition("/")[2]

    @property
    def stated_by(self) -> list[tuple[str, bool]]:
        """Each property whose facts are this relation's, itself included, and whether turned round."""
        forward = {self.iri} | self.equivalents | self.subproperties
        backward = self.inverses | self.inverse_subproperties | (forward if self.symmetric else set())
        return [(iri, False) for iri in sorted(forward)] + [(iri, True) for iri in sorted(backward)]


@dataclass(frozen=True, slots=True)
class OntologyClass:
    iri: str
    label: str
    comment: str = ""
    superclasses: tuple[str, ...] = ()
    """The IRIs of all the classes above it or equal to it, nearest first."""


@dataclass(frozen=True)
class Ontology:
    name: str
    relations: Mapping[str, Relation]
    """By IRI."""
    classes: Mapping[str, str]
    """The class IRI of each mention type."""
    disjoint: frozenset[frozenset[str]] = field(default=frozenset())
    """The pairs of types that no entity has both of."""
    taxonomy: Mapping[str, OntologyClass] = field(default_factory=dict)
    """By IRI: the classes of the types, domains and ranges, the others declared, and all above them."""

    def class_of(self, type: str) -> OntologyClass:
        """The class of a mention type."""
        iri = self.classes[type]
        return self.taxonomy.get(iri) or OntologyClass(iri, Relation(iri, "").name)

    def compatible(self, one: str, other: str) -> bool:
        """Whether something could have both types."""
        if one in LITERAL_TYPES or other in LITERAL_TYPES:
            return one == other
        return frozenset((one, other)) not in self.disjoint

    def allows(self, subject_type: str, relation: str, object_type: str) -> bool:
        """False only where a type is known to be disjoint from the relation's domain or range."""
        known = self.relations[relation]
        return self._fits(subject_type, known.domain) and self._fits(object_type, known.range)

    def _fits(self, found: str, allowed: frozenset[str]) -> bool:
        return found in allowed or any(self.compatible(found, wanted) for wanted in allowed or (UNTYPED,))


class KnownEntity(NamedTuple):
    iri: str
    label: str
    type: str
    """From the KB's classes, else from the relations that it stands in, else UNTYPED."""
    prominence: int
    """The number of KB facts that it stands in."""


class Knowledge(Protocol):
    """The ontology and the name index. It holds loaded entities only, never extracted ones."""

    @property
    def ontology(self) -> Ontology: ...

    def named(self, name: str) -> Sequence[KnownEntity]:
        """The entities with this `name_key`, most prominent first. "Paris, Texas" is named "Paris" too.

        If there is none, the terms that have it in their other number: "seizure" finds "Seizures".
        """

    def find(self, text: str) -> Sequence[tuple[Span, Sequence[KnownEntity]]]:
        """Every run of whole words that is a name, in any letter case, overlapping runs included."""

    def entity(self, iri: str) -> KnownEntity | None: ...

    def is_term(self, iri: str) -> bool:
        """Whether an entity's names may be common nouns, as a disease's are, whatever the KB's capitals."""

    def page(self, title: str) -> KnownEntity | None:
        """The entity that a Wikipedia page is about."""

    def neighbours(self, iri: str, among: Collection[str]) -> Collection[str]:
        """Those of `among` that share a fact with an entity."""

    def names(self, type: str | None = None) -> Iterable[tuple[str, str]]:
        """Every (name key, type), or those of one type."""

    @property
    def version(self) -> str:
        """Changes whenever the KB does, so it can key a cache."""
