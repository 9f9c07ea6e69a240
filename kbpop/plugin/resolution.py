"""The resolver role: deciding which entities of different documents are one thing.

A resolver works in two steps. `profiles` reduces each entity of a document to the evidence that it weighs.
Entities with equal profiles are one thing, so a name that a million documents use alike is resolved once.
`resolve` then gets a block: all the profiles that share a key, directly or through one another. Only the
blocks in which a profile came or went are resolved again.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from .analysis import Mention, Qualifiers, Value
from .knowledge import Knowledge
from .roles import Plugin
from .text import Document


class Statement(NamedTuple):
    """A claim, seen from one of its ends. Rejected claims are left out."""

    relation: str
    inverse: bool
    """Whether the entity is the claim's object."""
    other: int | Value
    """The other end: a position among the document's entities, or a literal."""
    qualifiers: Qualifiers
    confidence: float
    """1 if a person accepted it."""


class LocalEntity(NamedTuple):
    """An entity as one document has it."""

    label: str
    type: str
    iri: str
    """The KB entity that the linker chose, if it chose one."""
    page: str
    """The title of the wiki page that one of its names links to, if one does."""
    local: bool
    """Whether the label, such as a bare surname, identifies it in this document only."""
    mentions: Sequence[Mention]
    statements: Sequence[Statement]


class Profile(NamedTuple):
    """What a resolver keeps of a local entity."""

    label: str
    type: str
    iri: str = ""
    """A KB entity. Profiles with the same one share a block."""
    document: str = ""
    """The document's id, for an entity that is its document's own unless `resolve` joins it to others.
    Without one, profiles of the same type and label share a block."""
    keys: tuple[str, ...] = ()
    """Further blocking keys. Keep them sharp: blocks are joined through every key that they share."""
    evidence: tuple[tuple[str, str], ...] = ()
    """Pairs of a kind and a value, such as ("born", "1921"), in a fixed order. People may be shown them."""
    names: tuple[str, ...] = ()
    """Its other names in the document, which become the entity's alternative labels."""


class Constraints(NamedTuple):
    """What people have said about a block, by positions in it. The host enforces it afterwards too."""

    together: Sequence[frozenset[int]] = ()
    apart: Sequence[tuple[frozenset[int], frozenset[int]]] = ()


class Cluster(NamedTuple):
    members: Sequence[int]
    """Positions in the block. A new entity takes its label, type and IRI from the first."""
    iri: str = ""
    """The KB entity that they are. Without one, the store mints an IRI."""
    suffix: str = ""
    """What tells it from its namesakes in a minted IRI, such as "born-1921"."""


class Suggestion(NamedTuple):
    """Two profiles, by position, that may be one thing. A person should decide."""

    one: int
    other: int
    confidence: float
    reason: str = ""


class Resolution(NamedTuple):
    clusters: Sequence[Cluster]
    """Every profile of the block is in exactly one."""
    suggestions: Sequence[Suggestion] = ()


class Resolver(Plugin, ABC):
    """It runs where the store is written, on stored records, so changing it extracts nothing again."""

    priority: ClassVar[int] = 1
    """`ingest` uses the installed resolver with the highest. The host's own, `spelling`, has 0."""

    @abstractmethod
    def profiles(
        self, document: Document, document_id: str, entities: Sequence[LocalEntity], kb: Knowledge
    ) -> Sequence[Profile]:
        """A profile for each of a document's entities, in order."""

    @abstractmethod
    def resolve(self, block: Sequence[Profile], constraints: Constraints, kb: Knowledge) -> Resolution:
        """Cluster a block. It comes sorted and without repeats, whatever order the documents came in."""
