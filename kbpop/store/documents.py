"""Documents with their local entities and claims, and the runs that stored them."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kbpop.plugin import Block, Document, KbpopError, Qualifiers, Span

from .catalogue import Catalogue, inserted
from .records import ClaimRecord, DocumentRecord, End, EntityRecord, MentionRecord, given, packed

_ADD_ENTITY = f"INSERT INTO entities VALUES (?, ?, ?{', ?' * len(EntityRecord._fields)})"
_ADD_CLAIM = f"INSERT INTO claims VALUES (NULL{', ?' * 20})"
_ENTRIES = (
    "SELECT documents.id, documents.key, name, record, title, date, author, digest, runs.key "
    "FROM files JOIN documents ON file = files.id JOIN runs ON runs.id = run"
)


class Run(NamedTuple):
    key: str
    started: str
    software: str
    model: str
    setup: str
    """The setup's fingerprint."""
    kb: str
    """The KB's version."""


class DocumentEntry(NamedTuple):
    number: int
    id: str
    name: str
    """The file's, as `export` shows it."""
    record: str
    title: str
    date: str
    author: str
    digest: str
    run: str


class Version(NamedTuple):
    """What a stored document was made from."""

    number: int
    key: str
    digest: str
    setup: str
    kb: str


def add_run(db: Catalogue, run: Run) -> int:
    return inserted(db, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)", run)


def runs(db: Catalogue) -> list[Run]:
    return [Run(*row) for row in db.execute(f"SELECT {', '.join(Run._fields)} FROM runs ORDER BY id")]


def counts_by_kb(db: Catalogue) -> dict[str, int]:
    """How many documents were read with each version of the KB."""
    query = "SELECT kb, sum(count) FROM tallies JOIN runs ON id = first WHERE rows = 'documents' GROUP BY kb"
    return dict(db.execute(query))


def put(db: Catalogue, file: int, run: int, record: DocumentRecord, number: int | None = None) -> int:
    """Store a document, under the number of one that has just been removed if it takes its place."""
    document = record.document
    about = (document.record, document.title, document.date, document.author)
    number = inserted(
        db,
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (number, record.key, file, *about, record.digest, run),
    )
    blocks = list(map(packed, document.blocks))
    layout = json.dumps([blocks, record.mentions], separators=(",", ":"))
    contents = (json.dumps(document.pages), document.text, zlib.compress(layout.encode(), 1))
    db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", (number, *contents))
    _add(db, number, False, 0, record.entities, record.claims)
    return number


def put_added(
    db: Catalogue, number: int, first: int, entities: Sequence[EntityRecord], claims: Sequence[ClaimRecord]
) -> None:
    """Replace what verdicts add to a document. `first` is the position of the first added entity."""
    for table in ("entities", "claims"):
        db.execute(f"DELETE FROM {table} WHERE document = ? AND added", (number,))
    _add(db, number, True, first, entities, claims)


def remove(db: Catalogue, number: int) -> None:
    db.execute("DELETE FROM documents WHERE id = ?", (number,))
    for table in ("contents", "entities", "claims"):
        db.execute(f"DELETE FROM {table} WHERE document = ?", (number,))


def load(db: Catalogue, number: int, added: bool = True) -> DocumentRecord:
    """A document, with or without what verdicts add to it."""
    key, digest, record, title, date, author, pages, text, layout = db.execute(
        "SELECT key, digest, record, title, date, author, pages, text, layout "
        "FROM documents JOIN contents ON document = id WHERE id = ?",
        (number,),
    ).fetchone()
    blocks, mentions = json.loads(zlib.decompress(layout))
    spans = tuple(Block(*block) if len(block) > 2 else Span(*block) for block in blocks)
    document = Document(text, spans, title, record, pages=tuple(json.loads(pages)), date=date, author=author)
    wanted = "WHERE document = ? AND added <= ?"
    entities = db.execute(f"SELECT * FROM entities {wanted} ORDER BY number", (number, added))
    claims = db.execute(f"SELECT * FROM claims {wanted} ORDER BY id", (number, added))
    return DocumentRecord(
        key,
        digest,
        document,
        [
            EntityRecord(term, label, kind, bool(minted), page)
            for *_, term, label, kind, minted, page in entities
        ],
        [MentionRecord(*mention) for mention in mentions],
        [_claim(*row[3:]) for row in claims],
    )


def has_added(db: Catalogue, number: int) -> bool:
    return bool(db.execute("SELECT 1 FROM claims WHERE document = ? AND added", (number,)).fetchone())


def claim_numbers(db: Catalogue, number: int) -> dict[str, int]:
    """The row of each of a document's claims, by its key."""
    return dict(db.execute("SELECT key, id FROM claims WHERE document = ?", (number,)))


def number_of(db: Catalogue, key: str) -> int | None:
    return next((number for (number,) in db.execute("SELECT id FROM documents WHERE key = ?", (key,))), None)


def named(db: Catalogue, name: str) -> list[int]:
    """The document with this id, or those of the files with this name."""
    query = (
        "SELECT id FROM documents WHERE key = ?1 UNION ALL "
        "SELECT documents.id FROM files JOIN documents ON file = files.id WHERE name = ?1"
    )
    return [number for (number,) in db.execute(query, (name,))]


def entry(db: Catalogue, number: int) -> DocumentEntry:
    return DocumentEntry(*db.execute(f"{_ENTRIES} WHERE documents.id = ?", (number,)).fetchone())


def find(db: Catalogue, key: str) -> DocumentEntry:
    if (number := number_of(db, key)) is None:
        raise KbpopError(f"no document has the id '{key}'.")
    return entry(db, number)


def entries(db: Catalogue) -> Iterator[DocumentEntry]:
    """In order of name and record, whatever order they were ingested in."""
    return map(DocumentEntry._make, db.execute(f"{_ENTRIES} ORDER BY name, path, length(record), record"))


def matching(db: Catalogue, containing: str = "", offset: int = 0, limit: int = 50) -> list[DocumentEntry]:
    """By name. `containing` is looked for in names, records and titles."""
    clause = (
        "WHERE instr(lower(name || ' ' || record || ' ' || title), lower(?)) "
        "ORDER BY name, files.id, documents.id LIMIT ? OFFSET ?"
    )
    rows = db.execute(f"{_ENTRIES} {clause}", (containing, max(limit, 0), offset))
    return [DocumentEntry(*row) for row in rows]


def numbers(db: Catalogue) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM documents ORDER BY id")]


def in_file(db: Catalogue, file: int) -> dict[str, Version]:
    """A file's documents, by record."""
    query = "SELECT record, documents.id, documents.key, digest, setup, kb FROM documents, runs"
    return {
        record: Version(*rest)
        for record, *rest in db.execute(f"{query} WHERE runs.id = run AND file = ?", (file,))
    }


def with_digest(db: Catalogue, digest: str) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM documents WHERE digest = ?", (digest,))]


def with_passage(db: Catalogue, passage: int) -> list[int]:
    query = "SELECT DISTINCT document FROM claims WHERE passage = ?"
    return [number for (number,) in db.execute(query, (passage,))]


@lru_cache(10_000)
def read_qualifiers(written: str) -> Qualifiers:
    return Qualifiers(**json.loads(written or "{}"))


def _add(
    db: Catalogue,
    number: int,
    added: bool,
    first: int,
    entities: Sequence[EntityRecord],
    claims: Sequence[ClaimRecord],
) -> None:
    db.executemany(_ADD_ENTITY, [(number, n, added, *entity) for n, entity in enumerate(entities, first)])
    db.executemany(_ADD_CLAIM, [(number, added, *_columns(claim)) for claim in claims])


def _columns(claim: ClaimRecord) -> tuple[object, ...]:
    qualifiers = json.dumps(found, ensure_ascii=False) if (found := given(claim.qualifiers)) else ""
    evidence = (claim.start, claim.end, claim.passage, claim.confidence, claim.extractors)
    return (claim.key, *claim.subject, claim.relation, *claim.object, qualifiers, *evidence)


def _claim(key: str, *columns: Any) -> ClaimRecord:
    size = len(End._fields)
    subject, (relation, *rest) = End(*columns[:size]), columns[size:]
    object_, (qualifiers, *evidence) = End(*rest[:size]), rest[size:]
    return ClaimRecord(key, subject, relation, object_, read_qualifiers(qualifiers), *evidence)
