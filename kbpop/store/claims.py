"""Claims as people and programs see them: with IRIs, labels, quoted text and a status."""

import json
from bisect import bisect_right
from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from kbpop.plugin import KbpopError, Qualifiers

from .catalogue import STATUSES, Catalogue, Status
from .documents import read_qualifiers
from .records import given
from .vocabulary import digest, is_literal, value_of

_COLUMNS = {
    "number": "claims.document",
    "document_id": "documents.key",
    "document": "files.name",
    "record": "documents.record",
    "model": "runs.model",
    "fact_subject": "facts.subject",
    "fact_object": "facts.object",
    "combined": "facts.confidence",
    "subject_label": "coalesce(nullif(subject_label, ''), one.label)",
    "object_label": "coalesce(nullif(object_label, ''), other.label)",
    **{name: f"standings.{name}" for name in "reversed status verdict changed".split()},
    **{name: f"claims.{name}" for name in "key relation qualifiers start end confidence extractors".split()},
    **{name: f"claims.{name}" for name in "subject_start subject_end object_start object_end".split()},
}
_Row = namedtuple("_Row", _COLUMNS)  # type: ignore[misc]
_JOINED = (
    "CROSS JOIN facts ON facts.id = fact CROSS JOIN documents ON documents.id = claims.document "
    "CROSS JOIN files ON files.id = file CROSS JOIN runs ON runs.id = run "
    "CROSS JOIN entities AS one ON one.document = claims.document AND one.number = claims.subject "
    "CROSS JOIN entities AS other ON other.document = claims.document AND other.number = claims.object"
)
_SELECT = (
    f"SELECT {', '.join(_COLUMNS.values())} FROM claims CROSS JOIN standings ON claim = claims.id {_JOINED}"
)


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
class TextClaim:
    """A claim found in a text. Offsets slice that text."""

    subject: Argument
    predicate: str
    object: Argument
    evidence: Evidence
    confidence: float
    extractor: str
    qualifiers: Qualifiers


@dataclass(frozen=True, slots=True)
class StoredClaim(TextClaim):
    id: str
    document_id: str
    document: str
    record: str
    fact: str
    """The id of the triple, which all its claims share."""
    combined_confidence: float
    """That of its fact, from all the claims that support it."""
    status: Status
    verdict: int | None
    """The number of the verdict that accepted or rejected it."""
    changed: bool
    """Whether its wording has changed since a person judged it, so that it wants judging again."""
    model: str

    @property
    def confirmed(self) -> bool:
        return self.verdict is not None and self.status != "rejected"

    def as_json(self) -> dict[str, Any]:
        """A line of `export --format jsonl`."""
        seldom = {"qualifiers": given(self.qualifiers), "changed": self.changed}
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
        } | {name: value for name, value in seldom.items() if value}


def argument(term: str, label: str, text: str, start: int, end: int) -> Argument:
    """An IRI or a literal, with the name that stands at a place in a document's text."""
    if not is_literal(term):
        return Argument(label, text[start:end], start, end, iri=term)
    value, datatype = value_of(term)
    return Argument(value, text[start:end], start, end, value=value, datatype=datatype)


def find(db: Catalogue, claim_id: str) -> StoredClaim | None:
    """The claim with an id, or with an IRI that a query gave."""
    document, _, key = claim_id.strip("<>").rpartition(":")[2].partition("-")
    clause = "WHERE claims.document = (SELECT id FROM documents WHERE key = ?) AND claims.key = ?"
    return next(_read(db, db.execute(f"{_SELECT} {clause}", (document, key))), None)


def get(db: Catalogue, claim_id: str) -> StoredClaim:
    if claim := find(db, claim_id):
        return claim
    raise KbpopError(f"no claim has the id '{claim_id}'. Its document may have changed since.")


def numbered(db: Catalogue, numbers: Iterable[int]) -> Iterator[StoredClaim]:
    query = f"{_SELECT} WHERE claims.id = ?"
    return _read(db, (row for number in numbers for row in db.execute(query, (number,))))


def in_document(db: Catalogue, document: int, statuses: Sequence[Status] = STATUSES) -> list[StoredClaim]:
    """In order of place."""
    wanted = ", ".join(repr(status) for status in STATUSES if status in statuses)
    clause = (
        f"WHERE claims.document = ? AND +standings.status IN ({wanted}) "
        "ORDER BY claims.start, subject_start, object_start, relation, claims.qualifiers, claims.key"
    )
    return list(_read(db, db.execute(f"{_SELECT} {clause}", (document,))))


def of_fact(db: Catalogue, fact: int, limit: int) -> list[StoredClaim]:
    """Accepted ones first and rejected ones last, each by confidence."""
    numbers: list[int] = []
    query = "SELECT claim FROM standings WHERE fact = ? AND decision = ? ORDER BY confidence DESC LIMIT ?"
    for decision in ("accept", "", "reject"):
        numbers += [number for (number,) in db.execute(query, (fact, decision, limit - len(numbers)))]
    return list(numbered(db, numbers))


def latest(db: Catalogue, count: int) -> list[StoredClaim]:
    """Confident claims among the last stored, new ones first, each of a different relation."""
    recent = db.execute(
        "SELECT status = 'new', confidence, claim, predicate FROM standings "
        "WHERE claim > (SELECT max(claim) FROM standings) - 500 AND +status IN ('new', 'known')"
    )
    best = {relation: (new, confidence, claim) for new, confidence, claim, relation in sorted(recent)}
    return list(numbered(db, [claim for *_, claim in sorted(best.values(), reverse=True)[:count]]))


def _read(db: Catalogue, rows: Iterable[Sequence[Any]]) -> Iterator[StoredClaim]:
    """Quotes are cut from the document's text, which is the only copy of them."""

    @lru_cache(4)
    def contents(number: int) -> tuple[str, list[int]]:
        text, pages = db.execute("SELECT text, pages FROM contents WHERE document = ?", (number,)).fetchone()
        return text, json.loads(pages)

    for columns in rows:
        row: Any = _Row._make(columns)
        text, pages = contents(row.number)
        subject, object_ = (row.fact_subject, row.fact_object)[:: -1 if row.reversed else 1]
        yield StoredClaim(
            subject=argument(subject, row.subject_label, text, row.subject_start, row.subject_end),
            predicate=row.relation,
            object=argument(object_, row.object_label, text, row.object_start, row.object_end),
            evidence=Evidence(
                text[row.start : row.end], row.start, row.end, bisect_right(pages, row.start) or None
            ),
            confidence=row.confidence,
            extractor=row.extractors,
            qualifiers=read_qualifiers(row.qualifiers),
            id=f"{row.document_id}-{row.key}",
            document_id=row.document_id,
            document=row.document,
            record=row.record,
            fact=digest(row.fact_subject, row.relation, row.fact_object),
            combined_confidence=row.combined,
            status=row.status,
            verdict=row.verdict,
            changed=bool(row.changed),
            model=row.model,
        )


def _present(record: object, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name)) is not None}
