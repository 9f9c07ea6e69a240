"""Keeping claims and facts in step with the documents, the verdicts and the KB.

The work for a change is in proportion to what it touches, not to the size of the store.
"""

import sqlite3
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import lru_cache

from kbpop.plugin import Knowledge, name_key

from .catalogue import Status, inserted
from .draft import Draft
from .facts import Fact, Judge, claim_status, weigh
from .findings import Findings, Reading, Thing
from .graphs import ROW, Row
from .identity import Identity
from .projection import Projection
from .rulings import Ruled
from .vocabulary import digest, is_literal, value_of

_FIND_FACT = "SELECT id, status FROM facts WHERE subject = ? AND predicate = ? AND object = ?"
_ADD_FACT = "INSERT INTO facts (subject, predicate, object, symmetric) VALUES (?, ?, ?, ?)"
_ADD_CLAIM = (
    f"INSERT INTO claims (document, fact, status, {', '.join(Row._fields)}) "
    f"VALUES (?, ?, ?{', ?' * len(Row._fields)})"
)
_words = lru_cache(256)(name_key)


def claim_key(reading: Reading, ruled: Ruled) -> str:
    subject, object_ = (ruled.extracted[end.thing].term for end in (reading.subject, reading.object))
    return digest(subject, reading.predicate, object_, reading.passage, size=7)


class Derivation:
    def __init__(
        self, db: sqlite3.Connection, draft: Draft, kb: Knowledge, identity: Identity, threshold: float
    ) -> None:
        self._db = db
        self._draft = draft
        self._kb = kb
        self._threshold = threshold
        self._projection = Projection(db, draft, kb, identity.rulings.base)
        self._unsettled: set[int] = set()
        self._words: list[tuple[str | None, int, str]] = []
        self.identity = identity
        self.stale: set[int] = set()
        """Documents whose claims must be derived again."""

    def add(self, document: int, key: str, text: str, findings: Findings) -> None:
        self._projection.documents.add(document)
        self._derive(document, key, text, findings)

    def remove(self, document: int, key: str) -> None:
        self._derive(document, key, "", Findings([], [], [], [], []))
        self.stale.discard(document)
        self._projection.drop(document, key)

    def refresh(self, document: int, whole: bool = False) -> None:
        key, text, findings = self._db.execute(
            "SELECT key, text, findings FROM documents JOIN contents ON document = id WHERE id = ?",
            (document,),
        ).fetchone()
        (self.add if whole else self._derive)(document, key, text, Findings.loads(findings))

    def reconsider(self, facts: Collection[int]) -> None:
        """Judge facts afresh, after a change to the KB or the threshold."""
        self._unsettled.update(facts)
        self.settle(thoroughly=True)

    def settle(self, thoroughly: bool = False) -> None:
        """Bring facts, statuses and the RDF up to date."""
        while self.stale:
            self.refresh(self.stale.pop())
        weighed = [(old, weigh(self._db, old.id, self._threshold)) for old in self._facts(self._unsettled)]
        changes = {
            old.id: (old, Fact(*old[:6], *(support or (0.0, 0.0))))
            for old, support in weighed
            if thoroughly or support != (old.confidence, old.weight)
        }
        self._db.executemany(
            "UPDATE facts SET confidence = ?, weight = ? WHERE id = ?",
            [(new.confidence, new.weight, new.id) for _, new in changes.values()],
        )
        judge = Judge(self._db, self._draft.rdf, self._kb)
        others = judge.affected(changes.values()) - changes.keys()
        changes |= {fact.id: (fact, fact) for fact in self._facts(others)}
        for old, new in changes.values():
            status = judge.status(new)
            if status != old.status:
                self._db.execute("UPDATE facts SET status = ? WHERE id = ?", (status, old.id))
            if status != old.status or thoroughly:
                self._restate_claims(old.id, status)
            self._projection.change(old, new._replace(status=status), thoroughly)
        self._db.executemany("INSERT OR IGNORE INTO nestings VALUES (?, ?)", judge.consulted)
        self._db.executemany(
            "DELETE FROM facts WHERE id = ?", [(f.id,) for f, support in weighed if not support]
        )
        self._db.executemany("INSERT INTO words (words, rowid, text) VALUES (?, ?, ?)", self._words)
        self._unsettled, self._words = set(), []
        self._projection.write()

    def _facts(self, numbers: Collection[int]) -> Iterator[Fact]:
        for number in sorted(numbers):
            yield from (Fact(*row) for row in self._db.execute("SELECT * FROM facts WHERE id = ?", (number,)))

    def _restate_claims(self, fact: int, standing: Status) -> None:
        rows = self._db.execute("SELECT id, status, decision, confidence FROM claims WHERE fact = ?", (fact,))
        for number, old, decision, confidence in rows.fetchall():
            if (status := claim_status(decision, confidence, self._threshold, standing)) != old:
                self._db.execute("UPDATE claims SET status = ? WHERE id = ?", (status, number))
                self._projection.claims.add(number)

    def _derive(self, document: int, key: str, text: str, findings: Findings) -> None:
        ruled = self.identity.rulings.apply(key, text, findings)
        births = self.identity.births(ruled)
        self.stale |= self.identity.record_births(document, births)
        things = self.identity.resolve(ruled, births)
        rows = _rows(text, findings.pages, ruled, things)
        stored = self._db.execute(f"SELECT id, fact, {ROW} FROM claims WHERE document = ?", (document,))
        old = {Row(*columns): (number, fact) for number, fact, *columns in stored}
        for row, (number, fact) in old.items():
            if rows.get(row.key) != row:
                self._db.execute("DELETE FROM claims WHERE id = ?", (number,))
                self._words.append(("delete", number, _searchable(row)))
                self._unsettled.add(fact)
            if row.key not in rows:
                self._projection.documents.add(document)
        for row in rows.values():
            if row not in old:
                self._insert(document, row)
        ends = {end.thing for reading, _ in ruled.readings for end in (reading.subject, reading.object)}
        self._name(document, [things[n] for n in sorted(ends) if not is_literal(things[n].term)])

    def _insert(self, document: int, row: Row) -> None:
        symmetric = row.predicate in self.identity.symmetric and not is_literal(row.object)
        subject, object_ = sorted((row.subject, row.object)) if symmetric else (row.subject, row.object)
        triple = (subject, row.predicate, object_)
        found = self._db.execute(_FIND_FACT, triple).fetchone()
        fact = found[0] if found else inserted(self._db, _ADD_FACT, (*triple, symmetric))
        # If this claim gives a weak fact its support, `settle` corrects the guess that it will be new.
        standing: Status = found[1] if found and found[1] != "weak" else "new"
        status = claim_status(row.decision, row.confidence, self._threshold, standing)
        number = inserted(self._db, _ADD_CLAIM, (document, fact, status, *row))
        self._words.append((None, number, _searchable(row)))
        self._unsettled.add(fact)
        if document not in self._projection.documents:
            self._projection.claims.add(number)

    def _name(self, document: int, things: list[Thing]) -> None:
        """Record what a document calls the entities of its claims."""
        new = {t.term: (document, t.term, _rank(t.label), t.label, t.type, t.minted) for t in things}
        old = set(self._db.execute("SELECT * FROM names WHERE document = ?", (document,)))
        if changed := old.symmetric_difference(new.values()):
            self._db.execute("DELETE FROM names WHERE document = ?", (document,))
            self._db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)", new.values())
            self._projection.entities.update(row[1] for row in changed if row[-1])


def _rows(text: str, pages: list[int], ruled: Ruled, things: list[Thing]) -> dict[str, Row]:
    rows = {}
    for reading, verdict in sorted(ruled.readings, key=lambda pair: pair[0].confidence):
        subject, object_ = (
            (things[end.thing].term, things[end.thing].label, text[end.start : end.end], end.start, end.end)
            for end in (reading.subject, reading.object)
        )
        key = claim_key(reading, ruled)
        judged = (verdict.decision, verdict.id) if verdict else ("", None)
        page = bisect_right(pages, reading.start) or None
        passage = (page, reading.start, reading.end, text[reading.start : reading.end])
        head = (key, reading.predicate, reading.confidence, *judged, reading.passage)
        rows[key] = Row._make((*head, *subject, *object_, reading.extractors, *passage))
    return rows


def _rank(label: str) -> int:
    """Of the spellings of one name, those in mixed case and with their accents come first."""
    return 2 * (label.isupper() or label.islower()) + label.isascii()


def _searchable(row: Row) -> str:
    value = value_of(row.object).lexical if is_literal(row.object) else row.object_label
    return " ".join(map(_words, (row.subject_label, value, row.quote)))
