"""All that the store has about one entity, a page at a time: its facts by relation, and its documents."""

from collections import defaultdict
from functools import cached_property
from typing import Literal, NamedTuple

from kbpop.inference.wording import sentences_around
from kbpop.plugin import Span
from kbpop.store import Snapshot, documents, facts, identities
from kbpop.store.documents import DocumentEntry
from kbpop.store.facts import Triple
from kbpop.store.records import End, MentionRecord

from .browse import Edge, fact_edge, kb_triples, loaded_edge

Place = Literal["subject", "object"]
_W3C = "http://www.w3.org/"


class Group(NamedTuple):
    """The facts of one relation that have the entity in one place."""

    predicate: str
    place: Place
    extracted: int
    loaded: int
    """How many more the KB has."""
    edges: list[Edge]
    """Some of them, the extracted ones first."""


class Mentioning(NamedTuple):
    entry: DocumentEntry
    text: str
    """The sentence in which the document first names the entity."""
    name: Span
    """Within that text."""


class Neighbours:
    def __init__(self, snapshot: Snapshot, iri: str) -> None:
        self._snapshot = snapshot
        self._iri = iri
        places: tuple[Place, ...] = ("subject", "object")
        self._extracted = {
            (predicate, place): count
            for place in places
            for predicate, count in facts.counts_about(snapshot.db, iri, place).items()
        }

    def groups(self, limit: int) -> list[Group]:
        """Those with extracted facts come first, and types and labels last."""
        found = [self.group(*key, 0, limit) for key in self._extracted.keys() | self._loaded.keys()]
        return sorted(
            found,
            key=lambda g: (not g.extracted, g.predicate.startswith(_W3C), g.place == "object", g.predicate),
        )

    def group(self, predicate: str, place: Place, offset: int, limit: int) -> Group:
        snapshot, extracted = self._snapshot, self._extracted.get((predicate, place), 0)
        stated = facts.having(snapshot.db, self._iri, place, predicate, offset, limit)
        loaded = self._loaded.get((predicate, place), [])
        edges = [fact_edge(snapshot, fact) for fact in stated]
        shown = loaded[max(offset - extracted, 0) :][: limit - len(edges)]
        edges += [loaded_edge(snapshot, triple) for triple in shown]
        return Group(predicate, place, extracted, len(loaded), edges)

    @cached_property
    def _loaded(self) -> dict[tuple[str, Place], list[Triple]]:
        """The KB's triples that no document states. A symmetric one comes once."""
        db, relations = self._snapshot.db, self._snapshot.knowledge.ontology.relations
        claimed = {predicate for predicate, _ in self._extracted}
        triples = set(kb_triples(self._snapshot, self._iri))
        found: dict[tuple[str, Place], list[Triple]] = defaultdict(list)
        for triple in sorted(triples):
            subject, predicate, _ = triple
            symmetric = predicate in relations and relations[predicate].symmetric
            repeated = symmetric and subject != self._iri and triple[::-1] in triples
            if not repeated and not (
                predicate in claimed and (fact := facts.stating(db, triple)) and fact.weight
            ):
                found[predicate, "subject" if subject == self._iri else "object"].append(triple)
        return found


def mentioning(snapshot: Snapshot, iri: str, offset: int, limit: int) -> list[Mentioning]:
    found = []
    for number, position in identities.local_entities(snapshot.db, iri, offset, limit):
        record = documents.load(snapshot.db, number)
        places: list[MentionRecord | End] = [*record.mentions]
        places += (end for claim in record.claims for end in (claim.subject, claim.object))  # if it was added
        name = next((Span(at.start, at.end) for at in places if at.entity == position), Span(0, 0))
        sentence = sentences_around(name, record.document)
        within = Span(name.start - sentence.start, name.end - sentence.start)
        found.append(Mentioning(documents.entry(snapshot.db, number), record.document[sentence], within))
    return found
