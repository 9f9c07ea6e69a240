"""The catalogue's tables, and the state that says which snapshot and KB belong with them."""

import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from .vocabulary import DEFAULT_BASE

Status = Literal["new", "known", "conflict", "weak", "rejected"]
STATUSES: tuple[Status, ...] = get_args(Status)
ASSERTED: tuple[Status, ...] = ("new", "known")


def _tally(table: str, *columns: str) -> str:
    """Triggers that count a table's rows by two columns, so that counting never takes a scan."""
    add = (
        f"INSERT INTO tallies VALUES ('{table}', {{0}}.{columns[0]}, {{0}}.{columns[1]}, {{1}}) "
        "ON CONFLICT (rows, first, second) DO UPDATE SET count = count + {1};"
    )
    arrive, leave = add.format("new", 1), add.format("old", -1)
    return f"""
    CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {arrive} END;
    CREATE TRIGGER {table}_deleted AFTER DELETE ON {table} BEGIN {leave} END;
    CREATE TRIGGER {table}_changed AFTER UPDATE OF {", ".join(columns)} ON {table} BEGIN {leave} {arrive} END;
    """


_SCHEMA = f"""
BEGIN;
CREATE TABLE state (value TEXT);
INSERT INTO state VALUES ('{{"id": "' || lower(hex(randomblob(8))) || '"}}');
CREATE TABLE tallies (rows, first, second, count, PRIMARY KEY (rows, first, second)) WITHOUT ROWID;

-- What was read. Everything further down is derived from this, the KB and the verdicts.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, key TEXT, started TEXT, software TEXT, model TEXT, model_folder TEXT,
    setup TEXT, kb TEXT);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, name TEXT, signature TEXT, notes TEXT DEFAULT '[]');
CREATE INDEX files_by_name ON files (name);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, file INTEGER, record TEXT, title TEXT,
    digest TEXT, run INTEGER);
CREATE INDEX documents_by_file ON documents (file);
CREATE TABLE contents (document INTEGER PRIMARY KEY, text TEXT, findings TEXT);

CREATE TABLE births (
    name TEXT, date TEXT, document INTEGER, PRIMARY KEY (name, date, document)) WITHOUT ROWID;
CREATE INDEX births_by_document ON births (document);
CREATE TABLE names (
    document INTEGER, entity TEXT, rank INTEGER, label TEXT, type TEXT, minted INTEGER,
    PRIMARY KEY (document, entity)) WITHOUT ROWID;
CREATE INDEX names_by_entity ON names (entity, minted DESC, rank, label, type);

CREATE TABLE facts (
    id INTEGER PRIMARY KEY, subject TEXT, predicate TEXT, object TEXT, symmetric INTEGER,
    status TEXT DEFAULT 'weak', confidence REAL DEFAULT 0, weight REAL DEFAULT 0,
    UNIQUE (subject, predicate, object));
CREATE INDEX facts_by_object ON facts (object, predicate) WHERE weight > 0;
CREATE TABLE nestings (place TEXT, fact INTEGER, PRIMARY KEY (place, fact)) WITHOUT ROWID;

CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER, fact INTEGER, status TEXT,
    key TEXT, predicate TEXT, confidence REAL, decision TEXT, verdict INTEGER, passage INTEGER,
    subject TEXT, subject_label TEXT, subject_text TEXT, subject_start INTEGER, subject_end INTEGER,
    object TEXT, object_label TEXT, object_text TEXT, object_start INTEGER, object_end INTEGER,
    extractors TEXT, page INTEGER, start INTEGER, end INTEGER, quote TEXT);
CREATE INDEX claims_by_document ON claims (document);
CREATE INDEX claims_by_fact ON claims (fact, decision, confidence DESC, passage, document);
CREATE INDEX claims_by_passage ON claims (passage);
CREATE INDEX claims_by_status ON claims (status, predicate, confidence);
CREATE INDEX claims_by_verdict ON claims (verdict) WHERE verdict IS NOT NULL;
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'ascii', detail = none, columnsize = 0);

{_tally("claims", "predicate", "status")}
{_tally("facts", "predicate", "status")}
{_tally("documents", "run", "run")}
COMMIT;
"""


class State(NamedTuple):
    id: str = ""
    """Random, to tell this store from others."""
    snapshot: int = 0
    """The number of the published RDF snapshot. 0 before the first commit."""
    kb: str = ""
    """The name of the KB's folder. Empty before the first load."""
    kb_version: str = ""
    threshold: float | None = None
    """None until the first ingest."""
    base: str = DEFAULT_BASE
    verdicts: int = 0
    """The last verdict that has been applied."""
    rules: str = ""
    """A digest of all that the identity of entities and facts depends on."""


def read_state(db: sqlite3.Connection) -> State:
    return State(**json.loads(db.execute("SELECT value FROM state").fetchone()[0]))


def write_state(db: sqlite3.Connection, state: State) -> None:
    db.execute("UPDATE state SET value = ?", (json.dumps(state._asdict()),))


def inserted(db: sqlite3.Connection, statement: str, values: Sequence[object]) -> int:
    """Run an INSERT, and return the new row's id."""
    return db.execute(statement, values).lastrowid or 0


def open_for_writing(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, timeout=30)
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -100000;"
        "PRAGMA journal_size_limit = 67108864;"
        "PRAGMA temp_store = MEMORY;"  # each statement that fires a trigger keeps a journal of its own
    )
    if not _has_tables(db):
        db.executescript(_SCHEMA)
    db.execute("BEGIN IMMEDIATE")
    return db


def open_for_reading(path: Path) -> sqlite3.Connection:
    """The catalogue as last committed. It stays so, whatever is written later."""
    if path.exists():
        try:
            db, ready = _begin(path, "mode=rw")
        except sqlite3.OperationalError:
            # A full or read-only disk has no room for the log's index. With no log, none is needed.
            log = Path(f"{path}-wal")
            if log.exists() and log.stat().st_size:
                raise
            db, ready = _begin(path, "immutable=1")
        if ready:
            return db
        db.close()
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(_SCHEMA)
    return db


def _begin(path: Path, options: str) -> tuple[sqlite3.Connection, bool]:
    db = sqlite3.connect(f"{path.as_uri()}?{options}", uri=True, timeout=30, check_same_thread=False)
    db.execute("BEGIN")
    return db, _has_tables(db)


def _has_tables(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])
