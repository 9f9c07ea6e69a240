"""Looking at one document, one entity or one fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pyoxigraph as ox

from kbpop.plugin import KbpopError, Span, name_key

from .catalogue import STATUSES, Status
from .claims import Filter, StoredClaim, search, select
from .facts import Fact, Judge
from .findings import Findings, Thing
from .identity import Identity
from .projection import description
from .rulings import Ruled
from .snapshot import Snapshot
from .vocabulary import KB, expand, is_literal, shorten, term_of, value_of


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


class DocumentEntry(NamedTuple):
    id: str
    name: str
    record: str
    title: str


@dataclass(frozen=True)
class StoredDocument:
    entry: DocumentEntry
    text: str
    blocks: list[Span]
    pages: list[int]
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


class Opened(NamedTuple):
    """A document as the writer sees it."""

    text: str
    findings: Findings
    ruled: Ruled
    things: list[Thing]


def identity_of(snapshot: Snapshot) -> Identity:
    return Identity(snapshot.db, snapshot.knowledge.ontology, snapshot.state.base, snapshot.verdicts)


def open_document(snapshot: Snapshot, key: str, identity: Identity) -> Opened:
    query = "SELECT text, findings FROM documents JOIN contents ON document = id WHERE key = ?"
    for text, packed in snapshot.db.execute(query, (key,)):
        findings = Findings.loads(packed)
        ruled = identity.rulings.apply(key, text, findings)
        return Opened(text, findings, ruled, identity.resolve(ruled, identity.births(ruled)))
    raise KbpopError(f"no document has the id '{key}'.")


def list_documents(
    snapshot: Snapshot, containing: str = "", offset: int = 0, limit: int = 50
) -> list[DocumentEntry]:
    """By name. `containing` is looked for in names, records and titles."""
    clause = (
        "WHERE instr(lower(name || ' ' || record || ' ' || title), lower(?)) "
        "ORDER BY name, files.id, documents.id LIMIT ? OFFSET ?"
    )
    return list(_entries(snapshot, clause, containing, max(limit, 0), offset))


def get_document(snapshot: Snapshot, document_id: str) -> StoredDocument:
    text, findings, _, things = open_document(snapshot, document_id, identity_of(snapshot))
    nodes = [_node_of(thing) for thing in things]
    clause = (
        "WHERE claims.document = (SELECT id FROM documents WHERE key = ?) ORDER BY claims.start, claims.key"
    )
    return StoredDocument(
        next(_entries(snapshot, "WHERE key = ?", document_id)),
        text,
        [Span(*block) for block in findings.blocks],
        findings.pages,
        [Marked(start, end, kind, nodes[thing]) for start, end, thing, kind in findings.mentions],
        list(select(snapshot.db, clause, (document_id,))),
    )


def find_entities(snapshot: Snapshot, name: str, limit: int = 20) -> list[Node]:
    """The entities with this name or IRI, then those of the claims whose labels have its words."""
    iris = [expand(name)] if _exists(snapshot, expand(name)) else []
    iris += [entity.iri for entity in snapshot.knowledge.named(name)]
    words = set(name_key(name).split())
    for claim in search(snapshot, Filter(STATUSES, text=name), limit=1000).claims if words else ():
        iris += [
            end.iri
            for end in (claim.subject, claim.object)
            if end.iri and words <= set(name_key(end.label).split())
        ]
    nodes = [describe(snapshot, iri) for iri in dict.fromkeys(iris)]
    return sorted(nodes, key=lambda node: name_key(node.label) != name_key(name))[:limit]


def get_entity(snapshot: Snapshot, iri: str, limit: int = 200) -> StoredEntity:
    iri = expand(iri)
    if not _exists(snapshot, iri):
        raise KbpopError(f"the store has no entity {iri}.")
    rows = snapshot.db.execute(
        "SELECT * FROM facts WHERE subject = ?1 AND weight > 0 UNION "
        "SELECT * FROM facts WHERE object = ?1 AND weight > 0 ORDER BY confidence DESC, id LIMIT ?2",
        (iri, limit + 1),
    )
    facts = [Fact(*row) for row in rows]
    stated = {(subject, fact.predicate, object_) for fact in facts for subject, object_ in fact.directions}
    loaded = list(islice((t for t in _kb_triples(snapshot, iri) if t not in stated), limit + 1))
    return StoredEntity(
        describe(snapshot, iri),
        [_edge(snapshot, fact) for fact in facts[:limit]],
        [Edge(describe(snapshot, s), p, describe(snapshot, o)) for s, p, o in loaded[:limit]],
        max(len(facts), len(loaded)) > limit,
    )


def explain(snapshot: Snapshot, claim: StoredClaim, limit: int = 100) -> Explanation:
    """All the evidence for the fact that a claim states, and what stands against it."""
    db = snapshot.db
    fact = Fact(
        *db.execute(
            "SELECT facts.* FROM documents JOIN claims ON document = documents.id "
            "JOIN facts ON facts.id = fact WHERE documents.key = ? AND claims.key = ?",
            claim.id.split("-"),
        ).fetchone()
    )
    against = list(_against(snapshot, fact, limit)) if fact.status == "conflict" else []
    (total,) = db.execute("SELECT count(*) FROM claims WHERE fact = ?", (fact.id,)).fetchone()
    return Explanation(_edge(snapshot, fact), _claims_of(snapshot, fact, limit), total, against)


def describe(snapshot: Snapshot, term: str) -> Node:
    if is_literal(term):
        return _node_of(Thing(term, "", "", False))
    if known := snapshot.knowledge.entity(term):
        return Node(known.label, term, None, known.type)
    label, type_, minted = description(snapshot.db, term) or (shorten(term), "", False)
    return Node(label, term, None, type_, bool(minted))


def _against(snapshot: Snapshot, fact: Fact, limit: int) -> Iterator[Edge]:
    """A KB triple that a document states too comes once, as that fact."""
    clashes = list(islice(Judge(snapshot.db, snapshot.rdf, snapshot.knowledge).clashes(fact), limit))
    stated = {ends for _, clash in clashes if isinstance(clash, Fact) for ends in clash.directions}
    for subject, clash in clashes:
        if isinstance(clash, Fact):
            yield _edge(snapshot, clash)
        elif (subject, clash) not in stated:
            yield Edge(describe(snapshot, subject), fact.predicate, describe(snapshot, clash))


def _node_of(thing: Thing) -> Node:
    if is_literal(thing.term):
        lexical, datatype = value_of(thing.term)
        return Node(lexical, None, datatype, thing.type)
    return Node(thing.label, thing.term, None, thing.type, thing.minted)


def _exists(snapshot: Snapshot, iri: str) -> bool:
    try:
        return bool(description(snapshot.db, iri) or next(_kb_triples(snapshot, iri), None))
    except ValueError:  # it is no IRI
        return False


def _kb_triples(snapshot: Snapshot, iri: str) -> Iterator[tuple[str, str, str]]:
    entity = ox.NamedNode(iri)
    for subject, object_ in ((entity, None), (None, entity)):
        for quad in snapshot.rdf.quads_for_pattern(subject, None, object_, KB):
            if all(isinstance(end, ox.NamedNode | ox.Literal) for end in (quad.subject, quad.object)):
                yield term_of(quad.subject), quad.predicate.value, term_of(quad.object)


def _claims_of(snapshot: Snapshot, fact: Fact, limit: int) -> list[StoredClaim]:
    found: list[StoredClaim] = []
    for decision in ("accept", "", "reject"):
        clause = "WHERE claims.fact = ? AND decision = ? ORDER BY claims.confidence DESC LIMIT ?"
        found += select(snapshot.db, clause, (fact.id, decision, limit - len(found)))
    return found


def _edge(snapshot: Snapshot, fact: Fact) -> Edge:
    subject, object_ = describe(snapshot, fact.subject), describe(snapshot, fact.object)
    return Edge(
        subject, fact.predicate, object_, fact.status, fact.confidence, _claims_of(snapshot, fact, 1)[0].id
    )


def _entries(snapshot: Snapshot, clause: str, *parameters: object) -> Iterator[DocumentEntry]:
    query = f"SELECT key, name, record, title FROM files JOIN documents ON file = files.id {clause}"
    return (DocumentEntry(*row) for row in snapshot.db.execute(query, parameters))
