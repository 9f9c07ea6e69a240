"""Finding claims: by their id, or by relation, document, entity, confidence, status and words."""

import heapq
import re
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from kbpop.plugin import KbpopError, name_key

from .catalogue import ASSERTED, Status
from .graphs import ROW, Row
from .snapshot import Snapshot
from .vocabulary import expand, is_literal, value_of

MOST_COUNTED = 10_000
"""A search that has to visit its matches counts and ranks no more than this many."""

_FROM = (
    "claims CROSS JOIN facts ON facts.id = claims.fact "
    "CROSS JOIN documents ON documents.id = claims.document "
    "CROSS JOIN files ON files.id = documents.file CROSS JOIN runs ON runs.id = documents.run"
)
_COLUMNS = f"documents.key, files.name, documents.record, runs.model, facts.confidence, claims.status, {ROW}"


@dataclass(frozen=True, slots=True)
class Argument:
    """A claim's subject or object. An entity has an IRI; a literal has a value and a datatype."""

    label: str
    text: str
    start: int
    end: int
    iri: str | None = None
    value: str | None = None
    datatype: str | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str
    start: int
    end: int
    page: int | None = None


@dataclass(frozen=True, slots=True)
class StoredClaim:
    id: str
    document_id: str
    document: str
    record: str
    subject: Argument
    predicate: str
    object: Argument
    evidence: Evidence
    confidence: float
    combined_confidence: float
    """That of its fact, from all the claims that support it."""
    status: Status
    verdict: int | None
    """The number of the verdict that accepted or rejected it."""
    extractor: str
    model: str

    @property
    def confirmed(self) -> bool:
        return self.verdict is not None and self.status != "rejected"

    def as_json(self) -> dict[str, Any]:
        """A line of `export --format jsonl`."""
        return {
            "document": self.document,
            "record": self.record,
            "predicate": self.predicate,
            "subject": _present(self.subject, "iri", "label", "text", "start", "end"),
            "object": _present(self.object, "iri", "label", "text", "start", "end")
            if self.object.iri
            else _present(self.object, "value", "datatype", "text", "start", "end"),
            "evidence": _present(self.evidence, "text", "start", "end", "page"),
            "confidence": self.confidence,
            "combined_confidence": self.combined_confidence,
            "status": self.status,
            "confirmed": self.confirmed,
            "extractor": self.extractor,
            "model": self.model,
            "id": self.id,
        }


@dataclass(frozen=True)
class Filter:
    """What is left out does not narrow the search."""

    statuses: Sequence[Status] = ASSERTED
    relation: str = ""
    """An IRI, a prefixed name or a bare name."""
    document: str = ""
    """A document's id, or a file's name as `export` shows it."""
    entity: str = ""
    """The IRI of the subject or the object."""
    text: str = ""
    """Words that all stand in the labels, the value or the evidence. A * makes the last one a prefix."""
    min_confidence: float = 0.0
    max_confidence: float = 1.0
    reviewed: bool | None = None


class Page(NamedTuple):
    claims: list[StoredClaim]
    total: int
    capped: bool
    """Whether there are more matches than `total`, which a narrower search would reach."""


def select(db: sqlite3.Connection, clause: str, parameters: Sequence[object] = ()) -> Iterator[StoredClaim]:
    return map(_stored, db.execute(f"SELECT {_COLUMNS} FROM {_FROM} {clause}", parameters))


def get_claim(snapshot: Snapshot, claim_id: str) -> StoredClaim:
    """The claim with an id, or with an IRI that a query gave."""
    document, _, key = claim_id.strip("<>").rpartition(":")[2].partition("-")
    clause = "WHERE claims.document = (SELECT id FROM documents WHERE key = ?) AND claims.key = ?"
    for claim in select(snapshot.db, clause, (document, key)):
        return claim
    raise KbpopError(f"no claim has the id '{claim_id}'. Its document may have changed since.")


def search(
    snapshot: Snapshot,
    wanted: Filter | None = None,
    offset: int = 0,
    limit: int = 50,
    ascending: bool = False,
) -> Page:
    """A page of the matching claims, the most confident first."""
    wanted, db = wanted or Filter(), snapshot.db
    offset, limit = max(offset, 0), max(limit, 0)
    groups = [
        (status, predicate, count)
        for predicate, status, count in db.execute(
            "SELECT first, second, count FROM tallies WHERE rows = 'claims'"
        )
        if count and status in wanted.statuses and names_relation(wanted.relation or predicate, predicate)
    ]
    where = "claims.confidence BETWEEN ? AND ?"
    if wanted.reviewed is not None:
        where += f" AND claims.verdict IS {'NOT ' * wanted.reviewed}NULL"
    bounds = (wanted.min_confidence, wanted.max_confidence)
    narrowing = _narrowing(wanted)
    ranked: Iterator[tuple[float, int]]
    if narrowing:
        # The first source of candidates drives the search; the others only check them.
        (driver, arguments), *checks = narrowing
        where += "".join(f" AND claims.id IN ({check})" for check, _ in checks)
        rows = db.execute(
            f"SELECT confidence, claims.id, status, predicate FROM ({driver}) AS found "
            f"CROSS JOIN claims ON claims.id = found.id WHERE {where}",
            (*arguments, *bounds, *(argument for _, own in checks for argument in own)),
        )
        allowed = {group[:2] for group in groups}
        found = list(islice((row[:2] for row in rows if row[2:] in allowed), MOST_COUNTED + 1))
        total, capped = min(len(found), MOST_COUNTED), len(found) > MOST_COUNTED
        ranked = iter(sorted(found[:MOST_COUNTED], reverse=not ascending))
    else:
        # Each status and relation has its claims in order in the index, so merging them needs no sort.
        query = f"FROM claims INDEXED BY claims_by_status WHERE status = ? AND predicate = ? AND {where}"
        order = "ORDER BY confidence, id" if ascending else "ORDER BY confidence DESC, id DESC"
        cursors = [db.execute(f"SELECT confidence, id {query} {order}", (*g[:2], *bounds)) for g in groups]
        ranked = heapq.merge(*cursors, reverse=not ascending)
        total, capped = _count(db, groups, bounds, wanted.reviewed), False
    numbers = [number for _, number in islice(ranked, offset, offset + limit)]
    return Page([c for n in numbers for c in select(db, "WHERE claims.id = ?", (n,))], total, capped)


def names_relation(name: str, iri: str) -> bool:
    return expand(name) == iri or name.casefold() == re.split("[/#]", iri)[-1].casefold()


def latest_claims(db: sqlite3.Connection, count: int) -> list[StoredClaim]:
    """Confident claims among the last stored, new ones first, each of a different relation."""
    recent = select(
        db, "WHERE claims.id > (SELECT max(id) FROM claims) - 500 AND +claims.status IN ('new', 'known')"
    )
    best = {
        claim.predicate: claim for claim in sorted(recent, key=lambda c: (c.status == "new", c.confidence))
    }
    return sorted(best.values(), key=lambda claim: (claim.status != "new", -claim.confidence))[:count]


def _narrowing(wanted: Filter) -> list[tuple[str, tuple[str, ...]]]:
    """Queries for the ids of candidates, the one likely to give fewest first."""
    found: list[tuple[str, tuple[str, ...]]] = []
    if wanted.document:
        documents = (
            "SELECT id FROM documents WHERE key = ? UNION ALL "
            "SELECT documents.id FROM files JOIN documents ON file = files.id WHERE name = ?"
        )
        found.append((f"SELECT id FROM claims WHERE document IN ({documents})", (wanted.document,) * 2))
    if wanted.entity:
        query = "SELECT id FROM names JOIN claims USING (document) WHERE entity = ?"
        found.append((f"{query} AND entity IN (subject, object)", (expand(wanted.entity),)))
    if wanted.text.strip():
        words = " ".join(f'"{word}"' for word in name_key(wanted.text).split()) or '""'
        words += "*" * wanted.text.rstrip().endswith("*")
        found.append(("SELECT rowid AS id FROM words WHERE words MATCH ?", (words,)))
    if wanted.reviewed:
        found.append(("SELECT id FROM claims WHERE verdict IS NOT NULL", ()))
    return found


def _count(
    db: sqlite3.Connection,
    groups: list[tuple[str, str, int]],
    bounds: tuple[float, float],
    reviewed: bool | None,
) -> int:
    total = sum(count for _, _, count in groups)
    if bounds != (0, 1):
        query = (
            "SELECT count(*) FROM claims WHERE status = ? AND predicate = ? AND confidence BETWEEN ? AND ?"
        )
        total = sum(db.execute(query, (*group[:2], *bounds)).fetchone()[0] for group in groups)
    if reviewed is False:
        rows = db.execute(
            "SELECT status, predicate FROM claims INDEXED BY claims_by_verdict "
            "WHERE verdict IS NOT NULL AND confidence BETWEEN ? AND ?",
            bounds,
        )
        allowed = {group[:2] for group in groups}
        total -= sum(row in allowed for row in rows)
    return total


def _stored(columns: tuple[Any, ...]) -> StoredClaim:
    key, name, record, model, combined, status = columns[:6]
    row = Row._make(columns[6:])
    return StoredClaim(
        id=f"{key}-{row.key}",
        document_id=key,
        document=name,
        record=record,
        subject=_argument(
            row.subject, row.subject_label, row.subject_text, row.subject_start, row.subject_end
        ),
        predicate=row.predicate,
        object=_argument(row.object, row.object_label, row.object_text, row.object_start, row.object_end),
        evidence=Evidence(row.quote, row.start, row.end, row.page),
        confidence=row.confidence,
        combined_confidence=combined,
        status=status,
        verdict=row.verdict,
        extractor=row.extractors,
        model=model,
    )


def _argument(term: str, label: str, text: str, start: int, end: int) -> Argument:
    if not is_literal(term):
        return Argument(label, text, start, end, iri=term)
    value, datatype = value_of(term)
    return Argument(value, text, start, end, value=value, datatype=datatype)


def _present(record: object, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name)) is not None}
