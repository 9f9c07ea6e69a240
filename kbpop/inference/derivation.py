"""Keeping the map, the facts and each claim's standing in step with the documents and the verdicts.

The work for a change is in proportion to what it touches, not to the size of the store.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import pyoxigraph as ox

from kbpop.plugin import Knowledge, Resolver, name_key
from kbpop.progress import SILENT, Progress
from kbpop.store import catalogue, documents, facts, identities, search
from kbpop.store.catalogue import Catalogue, State, Status
from kbpop.store.facts import Standing, Triple
from kbpop.store.journal import Verdict
from kbpop.store.records import ClaimRecord, DocumentRecord, EntityRecord
from kbpop.store.vocabulary import value_of

from .changes import Changes
from .resolution import EntityMap
from .statuses import Judge, claim_status, weigh
from .verdicts import UNJUDGED, Reviewed, Verdicts

_CHUNK = 2000
"""Documents whose facts are settled at a time, which bounds memory."""
_HELD_CHARACTERS = 20_000_000
"""Documents that have just been stored are kept at hand up to this much. Others are read back."""

_words = lru_cache(256)(name_key)


def symmetric_relations(kb: Knowledge) -> set[str]:
    return {relation.iri for relation in kb.ontology.relations.values() if relation.symmetric}


class Derivation:
    """The default graph of `rdf` is the KB. `verdicts` are those that have been applied so far."""

    def __init__(
        self,
        db: Catalogue,
        state: State,
        kb: Knowledge,
        rdf: ox.Store,
        resolver: Resolver,
        verdicts: Sequence[Verdict],
    ) -> None:
        self._db = db
        self._kb = kb
        self._rdf = rdf
        self._threshold = state.threshold or 0
        self._symmetric = symmetric_relations(kb)
        self._journal = list(verdicts)
        self._verdicts = Verdicts(db, verdicts, self._symmetric)
        self._map = EntityMap(db, resolver, kb, state.base)
        self._map.obey(self._verdicts.standing)
        self._stale: set[int] = set()
        """Documents to which the verdicts must be applied again."""
        self._entered: dict[int, Reviewed | None] = {}
        """Documents that are in the map, and whose claims have yet to follow."""
        self._held = 0
        self._afresh = False
        self._unweighed: set[int] = set()
        self._contested: set[Triple] = set()
        """The KB's triples that have just been overruled, or restored."""
        self._changes = Changes()

    def add(self, document: int, record: DocumentRecord) -> None:
        """Take a document that has just been stored."""
        self._changes.documents.add(document)
        self._stale |= self._verdicts.heirs(record.key) - {document}
        self._enter(document, record, fresh=True)

    def remove(self, document: int) -> None:
        """Take out a document that is about to be removed or replaced."""
        record = documents.load(self._db, document)
        self._withdraw(document, record)
        self._map.leave(document, record)
        self._stale |= self._verdicts.heirs(record.key)
        self._stale.discard(document)
        self._entered.pop(document, None)
        self._changes.documents.discard(document)
        self._changes.dropped.add(record.key)

    def rename(self, renamed: Sequence[int]) -> None:
        """Note that these documents' files have another name."""
        self._changes.documents.update(renamed)

    def apply(self, fresh: Sequence[Verdict]) -> None:
        self._journal += fresh
        self._verdicts = Verdicts(self._db, self._journal, self._symmetric)
        self._map.obey(self._verdicts.standing)
        for verdict in fresh:
            verdict = self._journal[verdict.undoes - 1] if verdict.undoes else verdict
            self._stale |= self._verdicts.reach(verdict)
            self._map.touch(verdict)
            self._contested.update(filter(None, [verdict.triple]))
            self._changes.entities.update(end.term for end in (verdict.entity,) if end and not end.minted)

    def redo(self) -> None:
        """Derive everything again."""
        self._afresh = True
        self._stale.update(documents.numbers(self._db))
        self._map.touch_all()

    def settle(self, view: int, exported: int, progress: Progress = SILENT) -> Iterator[Changes]:
        """Bring all up to date, a chunk of documents at a time, and say what each chunk has changed."""
        if len(self._stale) > _CHUNK:
            progress.stage("Deriving facts again", 2 * len(self._stale))
        else:
            progress = SILENT
        for document in sorted(self._stale):
            self._enter(document, documents.load(self._db, document, added=False), fresh=False)
            progress.advance()
        self._stale = set()
        due = sorted(self._map.settle(view, exported, self._changes) | self._entered.keys())
        if self._afresh:
            catalogue.clear_facts(self._db)
            self._unweighed, self._afresh = set(), False
        for first in range(0, len(due) or 1, _CHUNK):
            for document in due[first : first + _CHUNK]:
                reviewed = self._entered.pop(document, None)
                self._support(
                    document, reviewed or self._verdicts.apply(documents.load(self._db, document, False))
                )
                progress.advance()
            self._judge_facts()
            changes, self._changes = self._changes, Changes()
            yield changes
        self._held = 0

    def _enter(self, document: int, record: DocumentRecord, fresh: bool) -> None:
        db, reviewed = self._db, self._verdicts.apply(record)
        if len(reviewed.claims) > len(record.claims) or (not fresh and documents.has_added(db, document)):
            stored = documents.load(db, document)
            if (stored.entities, stored.claims) != (reviewed.entities, reviewed.claims):
                self._withdraw(document, stored)
                entities, claims = len(record.entities), len(record.claims)
                documents.put_added(
                    db, document, entities, reviewed.entities[entities:], reviewed.claims[claims:]
                )
                self._changes.documents.add(document)
        self._map.enter(document, reviewed)
        self._held += len(record.document.text)
        self._entered[document] = reviewed if self._held < _HELD_CHARACTERS else None

    def _withdraw(self, document: int, record: DocumentRecord) -> None:
        """Take all of a document's claims from their facts."""
        standings = facts.standings_in(self._db, document)
        old = [(claim, standings[claim.key]) for claim in record.claims if claim.key in standings]
        self._remove_standings(old, record.entities, record.document.text)

    def _remove_standings(
        self, old: Sequence[tuple[ClaimRecord, Standing]], entities: Sequence[EntityRecord], text: str
    ) -> None:
        if old:
            facts.remove_standings(self._db, [standing.claim for _, standing in old])
            search.unindex(
                self._db, [_searchable(claim, standing, entities, text) for claim, standing in old]
            )
            self._unweighed.update(standing.fact for _, standing in old)

    def _support(self, document: int, reviewed: Reviewed) -> None:
        """Attach each of a document's claims to the fact that it states."""
        if not reviewed.claims:
            return
        db, entities, text = self._db, reviewed.entities, reviewed.record.document.text
        known = identities.in_document(db, document)
        numbers, stored = documents.claim_numbers(db, document), facts.standings_in(db, document)
        old: list[tuple[ClaimRecord, Standing]] = []
        new: list[tuple[ClaimRecord, Standing, Status]] = []
        for claim in reviewed.claims:
            ends = claim.subject.entity, claim.object.entity
            subject, object_ = (known[n].iri if n in known else entities[n].term for n in ends)
            labels = (known[n].label if n in known and known[n].renamed else "" for n in ends)
            symmetric = claim.relation in self._symmetric and claim.object.entity in known
            reverse = symmetric and subject > object_
            triple = (object_, claim.relation, subject) if reverse else (subject, claim.relation, object_)
            fact, status = facts.number_for(db, triple, symmetric)
            judgment = reviewed.judgments.get(claim.key, UNJUDGED)
            judgment = judgment if judgment.decision else self._verdicts.on_fact(triple) or judgment
            standing = Standing(numbers[claim.key], fact, reverse, next(labels), next(labels), *judgment)
            if standing != stored.get(claim.key):
                old += [(claim, stored[claim.key])] if claim.key in stored else []
                # If this claim gives a weak fact its support, judging corrects the guess that it is new.
                guess: Status = "new" if status == "weak" else status
                new.append(
                    (
                        claim,
                        standing,
                        claim_status(judgment.decision, claim.confidence, self._threshold, guess),
                    )
                )
        self._remove_standings(old, entities, text)
        facts.add_standings(db, [(standing, status) for _, standing, status in new])
        search.index(db, [_searchable(claim, standing, entities, text) for claim, standing, _ in new])
        self._unweighed.update(standing.fact for _, standing, _ in new)
        if document not in self._changes.documents:
            self._changes.claims.update(standing.claim for _, standing, _ in new)

    def _judge_facts(self) -> None:
        db = self._db
        weighed = {old: weigh(db, old, self._threshold) for old in facts.numbered(db, self._unweighed)}
        changed = {
            old: new or old._replace(confidence=0, weight=0, written_periods="")
            for old, new in weighed.items()
            if new != old
        }
        facts.set_weights(db, changed.values())
        judge = Judge(db, self._rdf, self._kb, self._verdicts.overruled)
        others = judge.affected(changed.items()) | judge.resting_on(self._contested)
        others -= {fact.id for fact in changed}
        for old, new in (changed | {fact: fact for fact in facts.numbered(db, others)}).items():
            new = new._replace(status=judge.status(new))
            if new.status != old.status:
                facts.set_status(db, new.id, new.status)
                if (old.status, new.status) != ("weak", "new"):
                    self._changes.claims.update(facts.pass_on_status(db, new.id, new.status, self._threshold))
            self._changes.add_fact(old, new)
        facts.add_nestings(db, judge.consulted)
        facts.remove(db, [old.id for old, new in weighed.items() if not new])
        self._unweighed, self._contested = set(), set()


def _searchable(
    claim: ClaimRecord, standing: Standing, entities: Sequence[EntityRecord], text: str
) -> tuple[int, str]:
    subject, object_ = entities[claim.subject.entity], entities[claim.object.entity]
    value = value_of(object_.term).lexical if object_.is_value else object_.label
    parts = (
        subject.label,
        value,
        standing.subject_label,
        standing.object_label,
        text[claim.start : claim.end],
    )
    return standing.claim, " ".join(map(_words, filter(None, parts)))
