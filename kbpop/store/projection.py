"""Copying the catalogue's changes into the RDF database."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from kbpop.plugin import Knowledge

from . import graphs
from .catalogue import ASSERTED
from .draft import Draft
from .facts import Fact
from .graphs import ROW, SOURCE, SOURCES, Row, Source
from .vocabulary import EXTRACTED, RDF, RDFS

CLAIMS = (
    f"SELECT claims.status, facts.subject, facts.predicate, facts.object, {ROW} "
    "FROM claims JOIN facts ON facts.id = claims.fact"
)
_DESCRIBING = (ox.NamedNode(f"{RDFS}label"), ox.NamedNode(f"{RDF}type"))


def source_of(db: sqlite3.Connection, document: int) -> Source:
    return Source(
        *db.execute(f"SELECT {SOURCE} FROM {SOURCES} WHERE documents.id = ?", (document,)).fetchone()
    )


def provenance(source: Source, claims: Iterable[sqlite3.Row]) -> Iterator[str]:
    """The quads of some of a document's claims, as `CLAIMS` selects them, and of their passages."""
    passages = set()
    for claim in claims:
        row = Row._make(claim[4:])
        yield graphs.claim_quads(source, row, claim[0], (claim[1], claim[2], claim[3]))
        if (row.start, row.end) not in passages:
            passages.add((row.start, row.end))
            yield graphs.passage_quads(source, row)


def description(db: sqlite3.Connection, entity: str) -> tuple[str, str, bool] | None:
    """The label and type by which documents know an entity, and whether it was minted."""
    found: tuple[str, str, bool] | None = db.execute(
        "SELECT label, type, minted FROM names WHERE entity = ? "
        "ORDER BY minted DESC, rank, label, type LIMIT 1",
        (entity,),
    ).fetchone()
    return found


class Projection:
    def __init__(self, db: sqlite3.Connection, draft: Draft, kb: Knowledge, base: str) -> None:
        self._db = db
        self._draft = draft
        self._kb = kb
        self._base = base
        self._facts: list[str] = []
        self.documents: set[int] = set()
        """To be written whole."""
        self.claims: set[int] = set()
        self.entities: set[str] = set()

    def drop(self, document: int, key: str) -> None:
        self.documents.discard(document)
        self._draft.rdf.remove_graph(ox.NamedNode(graphs.document_iri(key)))

    def change(self, old: Fact, new: Fact, thoroughly: bool) -> None:
        moved = (old.status == "new") != (new.status == "new")
        if moved and new.status == "new":
            self._facts.append(graphs.fact_quads(*new.triple, new.symmetric))
        elif moved:
            self._draft.remove(graphs.fact_quads(*old.triple, old.symmetric))
        if moved or (thoroughly and new.status == "new"):
            self.entities.update(end for end in (new.subject, new.object) if end.startswith(self._base))
        before, after = (
            graphs.support_quads(f.triple, f.confidence) if f.status in ASSERTED else "" for f in (old, new)
        )
        if before != after:
            if before:
                self._draft.remove(before)
            self._facts.append(after)

    def write(self) -> None:
        """Each subject is written once, so no removal here can undo an addition."""
        rdf, partly = self._draft.rdf, defaultdict[int, list[sqlite3.Row]](list)
        for number in self.claims:
            for (document,) in self._db.execute("SELECT document FROM claims WHERE id = ?", (number,)):
                if document not in self.documents:
                    partly[document] += self._db.execute(f"{CLAIMS} WHERE claims.id = ?", (number,))
        for document, claims in partly.items():
            source = source_of(self._db, document)
            graph = ox.NamedNode(graphs.document_iri(source.key))
            for claim in claims:
                self._draft.remove_about(graphs.claim_iri(source.key, Row._make(claim[4:]).key), graph)
            self._draft.add("".join(provenance(source, claims)))
        for document in self.documents:
            source = source_of(self._db, document)
            if rdf.contains_named_graph(graph := ox.NamedNode(graphs.document_iri(source.key))):
                rdf.clear_graph(graph)
            self._draft.add(graphs.document_quads(source))
            for quads in provenance(source, self._db.execute(f"{CLAIMS} WHERE document = ?", (document,))):
                self._draft.add(quads)
        for entity in self.entities:
            self._describe(entity)
        self._draft.add("".join(self._facts))
        self._draft.flush()
        self.documents, self.claims, self.entities, self._facts = set(), set(), set(), []

    def _describe(self, entity: str) -> None:
        """A minted entity has a label and a type for as long as it stands in a new fact."""
        wanted: set[ox.Quad] = set()
        label, type_, minted = description(self._db, entity) or ("", "", False)
        if minted and any(
            self._db.execute(
                f"SELECT 1 FROM facts WHERE {end} = ? AND weight > 0 AND status = 'new'", (entity,)
            ).fetchone()
            for end in ("subject", "object")
        ):
            quads = graphs.entity_quads(entity, label, self._kb.ontology.classes.get(type_))
            loaded = self._kb.entity(entity)  # as after an export was loaded back
            wanted.update(self._draft.outside_kb(quads) if loaded else ox.parse(quads, ox.RdfFormat.N_QUADS))
        subject, rdf = ox.NamedNode(entity), self._draft.rdf
        present = {quad for p in _DESCRIBING for quad in rdf.quads_for_pattern(subject, p, None, EXTRACTED)}
        for quad in present - wanted:
            rdf.remove(quad)
        self._draft.add("".join(f"{quad} .\n" for quad in wanted - present))
