"""Many questions about one state of a store, as the page and the terminal ask them."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import BinaryIO

from kbpop.inference.wording import sentences_around
from kbpop.plugin import Ontology, Span
from kbpop.store import Snapshot, claims, documents, identities, search
from kbpop.views import browse, export
from kbpop.views.completion import completions
from kbpop.views.hints import unknown_terms
from kbpop.views.neighbours import Mentioning, Neighbours, mentioning
from kbpop.views.query import run_query
from kbpop.views.selection import Selection
from kbpop.views.timeline import Event, timeline

from . import review
from .arguments import as_date
from .conflicts import Conflict, conflict_of
from .history import HistoryEntry, history
from .lookup import checked, named_entities
from .passages import Piece, in_context
from .queue import Precision, check_unchanged, is_awaiting, precision, review_queue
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

    def find_claim(self, claim_id: str) -> StoredClaim | None:
        return claims.find(self._snapshot.db, claim_id)

    def in_context(self, claim: StoredClaim) -> list[Piece]:
        return in_context(self.document(claim.document_id), claim)

    def explain(self, claim: StoredClaim, limit: int) -> Explanation:
        return browse.explain(self._snapshot, claim, limit)

    def documents(self, containing: str = "", offset: int = 0, limit: int = 50) -> list[DocumentEntry]:
        return documents.matching(self._snapshot.db, containing, offset, limit)

    def document(self, document_id: str) -> browse.StoredDocument:
        return browse.get_document(self._snapshot, document_id)

    def entities(self, name: str, limit: int = 20) -> list[Node]:
        """Those that may be meant by a name that is still being typed."""
        return completions(self._snapshot, name, limit)

    def named(self, name: str) -> list[Node]:
        """The entity with this IRI, else those with just this name, else those whose names hold it."""
        return named_entities(self._snapshot, name)

    def entity(self, iri: str, limit: int = 200) -> browse.StoredEntity:
        return browse.get_entity(self._snapshot, iri, limit)

    def neighbours(self, iri: str) -> Neighbours:
        return Neighbours(self._snapshot, iri)

    def mentioning(self, iri: str, offset: int, limit: int) -> tuple[list[Mentioning], int]:
        """Some of the documents that have an entity, and how many there are."""
        found = mentioning(self._snapshot, iri, offset, limit)
        return found, identities.count_documents(self._snapshot.db, iri)

    def sentences(self, document: browse.StoredDocument, span: Span) -> Span:
        """The evidence that a claim added there would have."""
        return sentences_around(span, document.content)

    def timeline(self, iri: str) -> list[Event]:
        return timeline(self._snapshot, iri)

    def describe(self, iri: str) -> Node:
        return browse.describe(self._snapshot, iri)

    def queue(
        self, wanted: Filter, offset: int = 0, limit: int = 20, sampled: bool = False
    ) -> list[StoredClaim]:
        return review_queue(self._snapshot, wanted, offset, limit, sampled)

    def precision(self) -> list[Precision]:
        return precision(self._snapshot)

    def conflict(self, claim: StoredClaim) -> Conflict | None:
        return conflict_of(self._snapshot, claim)

    def is_awaiting(self, claim: StoredClaim) -> bool:
        return is_awaiting(self._snapshot, claim)

    def check_unchanged(self, claim_id: str, as_seen: str) -> None:
        """Refuse a claim that is no longer as `queue.seen` had it."""
        check_unchanged(self._snapshot, claim_id, as_seen)

    def history(self, text: str = "", in_words: bool = False) -> Iterator[HistoryEntry]:
        return history(self._snapshot, text, in_words=in_words)

    def told(self, verdict: int, in_words: bool = False) -> HistoryEntry:
        return next(history(self._snapshot, number=verdict, in_words=in_words))

    def hints(self, sparql: str) -> list[str]:
        """Why a query may have found nothing."""
        return unknown_terms(self._snapshot, sparql)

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
