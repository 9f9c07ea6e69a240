"""Looking at one document, one entity or one fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyoxigraph as ox

from kbpop.inference.blocks import Member
from kbpop.inference.statuses import Judge
from kbpop.plugin import Document, KbpopError, name_key
from kbpop.store import Snapshot, claims, documents, facts, identities
from kbpop.store.catalogue import STATUSES, Status
from kbpop.store.claims import StoredClaim
from kbpop.store.documents import DocumentEntry
from kbpop.store.facts import Fact, Triple
from kbpop.store.identities import Identity
from kbpop.store.periods import Period
from kbpop.store.records import EntityRecord
from kbpop.store.search import Filter, search
from kbpop.store.vocabulary import KB, expand, is_literal, shorten, term_of, value_of


class Node(NamedTuple):
    """An entity or a literal. A literal's label is its value."""

    label: str
    iri: str | None = None
    datatype: str | None = None
    type: str = ""
    minted: bool = False


class Marked(NamedTuple):
    start: int
    end: int
    kind: str
    node: Node


@dataclass(frozen=True)
class StoredDocument:
    entry: DocumentEntry
    content: Document
    mentions: list[Marked]
    claims: list[StoredClaim]
    """Of every status, in order of place."""


class Edge(NamedTuple):
    subject: Node
    predicate: str
    object: Node
    status: Status | None = None
    """None for a KB triple that no document states."""
    confidence: float | None = None
    claim: str | None = None
    """The id of its best claim, which `explain` takes."""
    periods: tuple[Period, ...] = ()
    overruled: bool = False
    """Whether the KB has it, and a person holds it to be wrong."""


@dataclass(frozen=True)
class StoredEntity:
    node: Node
    extracted: list[Edge]
    """New, known and conflicting facts, the most confident first."""
    loaded: list[Edge]
    """The KB's other triples about it."""
    more: bool
    """Whether the limit left some out."""


@dataclass(frozen=True)
class Explanation:
    fact: Edge
    claims: list[StoredClaim]
    """Of every status: asserted ones first, then by confidence."""
    total: int
    against: list[Edge]
    """For a conflict, the KB's triples and the facts that it clashes with."""


class SuggestedMerge(NamedTuple):
    """Two entities that the resolver thinks may be one."""

    one: Node
    other: Node
    confidence: float
    reason: str
    one_evidence: tuple[tuple[str, str], ...]
    other_evidence: tuple[tuple[str, str], ...]
    one_claims: list[StoredClaim]
    """The best claims of its surest facts, to show what the documents say of it."""
    other_claims: list[StoredClaim]


def get_document(snapshot: Snapshot, document_id: str) -> StoredDocument:
    entry = documents.find(snapshot.db, document_id)
    record = documents.load(snapshot.db, entry.number)
    known = identities.in_document(snapshot.db, entry.number)
    nodes = [_node_of(entity, known.get(n)) for n, entity in enumerate(record.entities)]
    mentions = [Marked(m.start, m.end, m.kind, nodes[m.entity]) for m in record.mentions]
    return StoredDocument(entry, record.document, mentions, claims.in_document(snapshot.db, entry.number))


def suggested_merges(snapshot: Snapshot) -> Iterator[SuggestedMerge]:
    """The most confident first, and each pair of entities once, if both stand in a fact."""
    shown = set()
    for found in identities.suggestions(snapshot.db):
        profiles = [identities.profile(snapshot.db, number) for number in (found.one, found.other)]
        one, other = (describe(snapshot, p.identity.iri) for p in profiles if p.identity)
        if (pair := frozenset((one.iri, other.iri))) not in shown:
            shown.add(pair)
            ours, theirs = (Member.loads(profile.data).profile.evidence for profile in profiles)
            if (said := _best_claims(snapshot, one)) and (other_said := _best_claims(snapshot, other)):
                yield SuggestedMerge(
                    one, other, found.confidence, found.reason, ours, theirs, said, other_said
                )


def find_entities(snapshot: Snapshot, name: str, limit: int = 20) -> list[Node]:
    """The entities with this name or IRI, then those of the claims whose labels have its words."""
    iris = [iri] if exists(snapshot, iri := current_iri(snapshot, name)) else []
    iris += [entity.iri for entity in snapshot.knowledge.named(name)]
    words = set(name_key(name).split())
    for claim in search(snapshot.db, Filter(STATUSES, text=name), limit=1000).claims if words else ():
        iris += [
            end.iri
            for end in (claim.subject, claim.object)
            if end.iri and words <= set(name_key(end.label).split())
        ]
    nodes = [describe(snapshot, iri) for iri in dict.fromkeys(iris)]
    return sorted(nodes, key=lambda node: name_key(node.label) != name_key(name))[:limit]


def current_iri(snapshot: Snapshot, name: str) -> str:
    """The IRI that a person means, or the one that it has become."""
    return identities.alias_target(snapshot.db, expand(name)) or expand(name)


def get_entity(snapshot: Snapshot, iri: str, limit: int = 200) -> StoredEntity:
    iri = current_iri(snapshot, iri)
    if not exists(snapshot, iri):
        raise KbpopError(f"the store has no entity {iri}.")
    found = facts.about(snapshot.db, iri, limit + 1)
    stated = {(subject, fact.predicate, object_) for fact in found for subject, object_ in fact.directions}
    loaded = list(islice((t for t in kb_triples(snapshot, iri) if t not in stated), limit + 1))
    return StoredEntity(
        describe(snapshot, iri),
        [fact_edge(snapshot, fact) for fact in found[:limit]],
        [loaded_edge(snapshot, triple) for triple in loaded[:limit]],
        max(len(found), len(loaded)) > limit,
    )


def explain(snapshot: Snapshot, claim: StoredClaim, limit: int = 100) -> Explanation:
    """All the evidence for the fact that a claim states, and what stands against it."""
    db = snapshot.db
    fact = facts.of_claim(db, *claim.id.split("-"))
    against = list(_against(snapshot, fact, limit)) if fact.status == "conflict" else []
    found = claims.of_fact(db, fact.id, limit)
    return Explanation(fact_edge(snapshot, fact), found, facts.count_claims(db, fact.id), against)


def judge_of(snapshot: Snapshot) -> Judge:
    return Judge(snapshot.db, snapshot.rdf, snapshot.knowledge, snapshot.overruled)


def describe(snapshot: Snapshot, term: str) -> Node:
    if is_literal(term):
        return _node_of(EntityRecord(term, "", "", False), None)
    if known := snapshot.knowledge.entity(term):
        return Node(known.label, term, None, known.type)
    found = identities.description(snapshot.db, term)
    return (
        Node(found.label, term, None, found.type, bool(found.minted)) if found else Node(shorten(term), term)
    )


def _best_claims(snapshot: Snapshot, entity: Node) -> list[StoredClaim]:
    db = snapshot.db
    best = (
        claim for fact in facts.about(db, entity.iri or "", 3) for claim in claims.of_fact(db, fact.id, 1)
    )
    return list({claim.evidence: claim for claim in best}.values())


def _against(snapshot: Snapshot, fact: Fact, limit: int) -> Iterator[Edge]:
    """A KB triple that a document states too comes once, as that fact."""
    clashes = list(islice(judge_of(snapshot).clashes(fact), limit))
    stated = {ends for _, clash in clashes if isinstance(clash, Fact) for ends in clash.directions}
    for subject, clash in clashes:
        if isinstance(clash, Fact):
            yield fact_edge(snapshot, clash)
        elif (subject, clash) not in stated:
            yield Edge(describe(snapshot, subject), fact.predicate, describe(snapshot, clash))


def _node_of(entity: EntityRecord, identity: Identity | None) -> Node:
    if not identity:
        lexical, datatype = value_of(entity.term)
        return Node(lexical, None, datatype, entity.type)
    named = identity if identity.renamed else entity
    return Node(named.label, identity.iri, None, named.type, bool(identity.minted))


def exists(snapshot: Snapshot, iri: str) -> bool:
    try:
        return bool(identities.description(snapshot.db, iri) or next(kb_triples(snapshot, iri), None))
    except ValueError:  # it is no IRI
        return False


def kb_triples(snapshot: Snapshot, iri: str) -> Iterator[Triple]:
    entity = ox.NamedNode(iri)
    for subject, object_ in ((entity, None), (None, entity)):
        for quad in snapshot.rdf.quads_for_pattern(subject, None, object_, KB):
            if all(isinstance(end, ox.NamedNode | ox.Literal) for end in (quad.subject, quad.object)):
                yield term_of(quad.subject), quad.predicate.value, term_of(quad.object)


def fact_edge(snapshot: Snapshot, fact: Fact) -> Edge:
    subject, object_ = describe(snapshot, fact.subject), describe(snapshot, fact.object)
    [best] = claims.of_fact(snapshot.db, fact.id, 1)
    overruled = bool(snapshot.overruled) and judge_of(snapshot).is_overruled(fact.triple)
    return Edge(
        subject, fact.predicate, object_, fact.status, fact.confidence, best.id, fact.periods, overruled
    )


def loaded_edge(snapshot: Snapshot, triple: Triple) -> Edge:
    subject, predicate, object_ = triple
    overruled = triple in snapshot.overruled
    return Edge(describe(snapshot, subject), predicate, describe(snapshot, object_), overruled=overruled)
