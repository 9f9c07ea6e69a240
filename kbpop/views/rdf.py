"""The RDF view: a hard-linked copy of the KB's database, with the facts and their provenance added.

The writer works on a private copy, and publishes that under a new number at each commit.
"""

import tempfile
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import pyoxigraph as ox

from kbpop.inference.changes import Changes
from kbpop.plugin import Knowledge
from kbpop.progress import Progress
from kbpop.store import claims, documents, identities
from kbpop.store.catalogue import ASSERTED, Catalogue, State
from kbpop.store.folder import Folder, sync
from kbpop.store.journal import Verdict, in_force
from kbpop.store.snapshot import open_view
from kbpop.store.vocabulary import ALIASES, EXTRACTED, KB, KBP, LABELS, RDF, VERDICTS, is_literal

from . import graphs, provenance
from .labels import labels

_BULK_BYTES = 200_000
"""A bulk load is three times as fast, but has a fixed cost."""
_HELD_BYTES = 30_000_000
_DESCRIBING = (
    (ox.NamedNode(provenance.LABEL), EXTRACTED),
    (ox.NamedNode(f"{RDF}type"), EXTRACTED),
    (ox.NamedNode(provenance.SAME_AS), ALIASES),
    (None, LABELS),
)


def working_copy(folder: Folder, original: ox.Store | None) -> ox.Store:
    """A scratch database to write to. The original's files are hard-linked, so size does not matter."""
    folder.work.mkdir(exist_ok=True)
    path = Path(tempfile.mkdtemp(dir=folder.work), "rdf")
    if original is not None:
        original.backup(path)
    return ox.Store(path)


def open_kb(folder: Folder, kb: str) -> ox.Store | None:
    """A KB's triples, read-only."""
    try:
        return ox.Store.read_only(str(folder.triples(kb))) if kb else None
    except (OSError, RuntimeError) as error:
        raise folder.damaged(f"its KB cannot be opened ({error})") from error


class RdfView:
    """Starts from the last view or, if it is to be built `afresh`, from the KB alone."""

    def __init__(self, folder: Folder, db: Catalogue, state: State, kb: Knowledge, afresh: bool) -> None:
        self._folder = folder
        self._db = db
        self._kb = kb
        self._base = state.base
        self._held = bytearray()
        self.rdf = working_copy(
            folder, open_kb(folder, state.kb) if afresh else open_view(folder, state.view)
        )
        # A KB may hold an export that was loaded back, whose triples must not be stored a second time.
        self._kb_has_claims = any(
            self.rdf.quads_for_pattern(None, ox.NamedNode(f"{KBP}confidence"), None, KB)
        )

    def build(self, verdicts: Sequence[Verdict], progress: Progress) -> None:
        """Write everything, into a view that was started afresh."""
        numbers = documents.numbers(self._db)
        if numbers:
            progress.stage("Writing RDF", len(numbers))
        for number in numbers:
            self._add_document(number)
            progress.advance()
        self.add(map(provenance.run_quads, documents.runs(self._db)))
        self.add_verdicts(verdicts)
        self.add(graphs.support(self._db))
        self.add(self._unless_loaded(quads) for quads in graphs.extracted(self._db, self._kb.ontology))
        self.add(self._unless_loaded(quads) for quads in graphs.aliases(self._db))
        self.add(labels(self._db, self._kb, self.rdf, iri) for iri in identities.iris(self._db))

    def update(self, changes: Changes) -> None:
        """Additions are gathered and written last. Each subject is written once, so no removal undoes one."""
        self._flush()
        rewritten = {documents.entry(self._db, number).id for number in changes.documents}
        for key in changes.dropped | rewritten:
            if self.rdf.contains_named_graph(graph := ox.NamedNode(provenance.document_iri(key))):
                self.rdf.remove_graph(graph)
        for number in sorted(changes.documents):
            self._add_document(number)
        found = claims.numbered(self._db, sorted(changes.claims))
        for key, some in groupby(found, lambda claim: claim.document_id):
            if key not in rewritten:
                self._rewrite_claims(key, list(some))
        entities = set(changes.entities)
        for old, new in changes.facts.values():
            for quads in (provenance.fact_quads, provenance.support_quads):
                if (before := quads(old)) != (after := quads(new)):
                    self._remove(_parsed(before) if before else ())
                    self.add([after])
            if old.status != new.status and (old.status in ASSERTED or new.status in ASSERTED):
                entities.update(end for end in (new.subject, new.object) if not is_literal(end))
        for iri in entities:
            self._describe(iri)
        self._flush()

    def add(self, quads: Iterable[str]) -> None:
        for some in quads:
            self._held += some.encode()
            if len(self._held) > _HELD_BYTES:
                self._flush()

    def add_verdicts(self, verdicts: Sequence[Verdict]) -> None:
        self.add(provenance.verdict_quads(verdict, self._base) for verdict in verdicts)
        self.add(map(provenance.overruled_quads, in_force(verdicts)))
        for number in filter(None, (verdict.undoes for verdict in verdicts)):
            restored = ox.NamedNode(provenance.overruled_iri(number))
            self._remove(list(self.rdf.quads_for_pattern(restored, None, None, VERDICTS)))

    def publish(self, number: int, kb: str) -> None:
        self._flush()
        self.rdf.flush()
        place = self._folder.new_view(number, kb)
        self.rdf.backup(place)
        sync(place.parent, self._folder.data)

    def close(self) -> None:
        del self.rdf  # pyoxigraph closes a database when its last reference goes

    def _add_document(self, number: int) -> None:
        document = documents.entry(self._db, number)
        self.add([provenance.document_quads(document)])
        self.add(provenance.evidence_quads(document, claims.in_document(self._db, number)))

    def _rewrite_claims(self, key: str, changed: list[claims.StoredClaim]) -> None:
        graph = ox.NamedNode(provenance.document_iri(key))
        for claim in changed:
            self._remove(
                list(self.rdf.quads_for_pattern(ox.NamedNode(provenance.claim_iri(claim)), None, None, graph))
            )
        self.add(provenance.evidence_quads(documents.find(self._db, key), changed))

    def _describe(self, iri: str) -> None:
        quads = graphs.entity(self._db, self._kb.ontology, iri)
        if target := identities.alias_target(self._db, iri):
            quads += provenance.alias_quads(iri, target)
        quads = self._unless_loaded(quads) + labels(self._db, self._kb, self.rdf, iri)
        subject = ox.NamedNode(iri)
        present = {
            quad
            for predicate, graph in _DESCRIBING
            for quad in self.rdf.quads_for_pattern(subject, predicate, None, graph)
        }
        if not present:
            self.add([quads])
        elif present != (wanted := set(_parsed(quads))):
            self._remove(present - wanted)
            self.add(f"{quad} .\n" for quad in wanted - present)

    def _unless_loaded(self, quads: str) -> str:
        """Of quads about one subject, those that the KB lacks. It has some if an export was loaded back."""
        subject = quads[1 : quads.find(">")]
        if not (quads and self._kb.entity(subject)):
            return quads
        return "".join(f"{quad} .\n" for quad in self._outside_kb(quads))

    def _outside_kb(self, quads: str | bytes) -> list[ox.Quad]:
        return [q for q in _parsed(quads) if ox.Quad(q.subject, q.predicate, q.object, KB) not in self.rdf]

    def _remove(self, quads: Iterable[ox.Quad]) -> None:
        for quad in quads:
            self.rdf.remove(quad)

    def _flush(self) -> None:
        quads, self._held = bytes(self._held), bytearray()
        if quads and self._kb_has_claims:
            self.rdf.bulk_extend(self._outside_kb(quads))
        elif quads:
            load = self.rdf.bulk_load if len(quads) > _BULK_BYTES else self.rdf.load
            load(quads, ox.RdfFormat.N_QUADS, lenient=True)  # every IRI has been checked already


def _parsed(quads: str | bytes) -> Iterable[ox.Quad]:
    return ox.parse(quads, ox.RdfFormat.N_QUADS)
