"""Many questions about one state of a store, as the page and the terminal ask them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import BinaryIO

from kbpop.plugin import Ontology
from kbpop.store import Snapshot, claims, documents, search
from kbpop.views import browse, export
from kbpop.views.query import run_query
from kbpop.views.selection import Selection
from kbpop.views.timeline import Event, timeline

from . import review
from .arguments import as_date
from .lookup import checked, named_entities
from .passages import Piece, in_context
from .records import (
    DEFAULT_SECONDS,
    Answer,
    DocumentEntry,
    Explanation,
    Filter,
    Node,
    Status,
    StoredClaim,
    Verdict,
)
from .status import Overview, overview


class Browser:
    """`KnowledgeBase.browse()` gives one. Use it in the thread that opened it, as Oxigraph demands."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @property
    def ontology(self) -> Ontology:
        return self._snapshot.knowledge.ontology

    def status(self) -> Overview:
        return overview(self._snapshot)

    def checked(self, wanted: Filter) -> Filter:
        """The filter, unless it has a misspelt name."""
        return checked(self._snapshot, wanted)

    def search(self, wanted: Filter, offset: int = 0, limit: int = 50) -> search.Page:
        return search.search(self._snapshot.db, wanted, offset, limit)

    def claim(self, claim_id: str) -> StoredClaim:
        return claims.get(self._snapshot.db, claim_id)

    def in_context(self, claim: StoredClaim) -> list[Piece]:
        return in_context(self.document(claim.document_id), claim)

    def explain(self, claim: StoredClaim, limit: int) -> Explanation:
        return browse.explain(self._snapshot, claim, limit)

    def documents(self, containing: str = "", offset: int = 0, limit: int = 50) -> list[DocumentEntry]:
        return documents.matching(self._snapshot.db, containing, offset, limit)

    def document(self, document_id: str) -> browse.StoredDocument:
        return browse.get_document(self._snapshot, document_id)

    def entities(self, name: str, limit: int = 20) -> list[Node]:
        return browse.find_entities(self._snapshot, name, limit)

    def named(self, name: str) -> list[Node]:
        """The entity with this IRI, else those with just this name, else those whose names hold it."""
        return named_entities(self._snapshot, name)

    def entity(self, iri: str) -> browse.StoredEntity:
        return browse.get_entity(self._snapshot, iri)

    def timeline(self, iri: str) -> list[Event]:
        return timeline(self._snapshot, iri)

    def describe(self, iri: str) -> Node:
        return browse.describe(self._snapshot, iri)

    def queue(self, wanted: Filter, offset: int = 0, limit: int = 20) -> list[StoredClaim]:
        return review.review_queue(self._snapshot, wanted, offset, limit)

    def suggestions(self, limit: int = 20) -> list[browse.SuggestedMerge]:
        return list(islice(browse.suggested_merges(self._snapshot), limit))

    def verdicts(self) -> list[Verdict]:
        """Those in force, the latest first."""
        return review.standing(self._snapshot)

    def answer(
        self,
        sparql: str,
        accept: Sequence[str],
        *,
        seconds: float = DEFAULT_SECONDS,
        allow_network: bool = False,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> AbstractContextManager[Answer]:
        """A query's result, in the first of the accepted media types that suits its form."""
        self._snapshot.note_export()
        return run_query(
            self._snapshot,
            sparql,
            accept,
            seconds=seconds,
            allow_network=allow_network,
            default_graphs=default_graphs,
            named_graphs=named_graphs,
        )

    def export(
        self,
        out: BinaryIO,
        format: export.Format,
        statuses: Sequence[Status],
        facts: bool,
        notes: bool,
        *,
        entities: bool = False,
        as_of: str = "",
        relation: str = "",
    ) -> None:
        selection = Selection(as_date(as_of), self.checked(Filter(relation=relation)).relation)
        self._snapshot.note_export()
        if entities:
            export.export_entities(self._snapshot, out, format, selection)
        elif facts or format in export.OF_FACTS:
            export.export_facts(self._snapshot, out, format, selection)
        else:
            export.export_claims(self._snapshot, out, format, statuses, notes, selection)
