"""The catalogue's tables, and the state that says which KB and RDF view belong with them."""

import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from .vocabulary import DEFAULT_BASE

Catalogue = sqlite3.Connection
"""Other packages pass it to this one's functions, and run no SQL of their own."""

Status = Literal["new", "known", "conflict", "weak", "rejected"]
STATUSES: tuple[Status, ...] = get_args(Status)
ASSERTED: tuple[Status, ...] = ("new", "known")


def _tally(table: str, first: str, second: str) -> list[str]:
    """Triggers that count a table's rows by two columns, so that counting never takes a scan."""
    add = (
        f"INSERT INTO tallies VALUES ('{table}', {{0}}.{first}, {{0}}.{second}, {{1}}) "
        "ON CONFLICT (rows, first, second) DO UPDATE SET count = count + {1};"
    )
    arrive, leave = add.format("new", 1), add.format("old", -1)
    return [
        f"DELETE FROM tallies WHERE rows = '{table}'",
        f"CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {arrive} END",
        f"CREATE TRIGGER {table}_deleted AFTER DELETE ON {table} BEGIN {leave} END",
        f"CREATE TRIGGER {table}_changed AFTER UPDATE OF {first}, {second} ON {table} "
        f"BEGIN {leave} {arrive} END",
    ]


# What was read. `added` marks the entities and claims that a verdict brings.
_RECORDS = (
    """
CREATE TABLE state (value TEXT);
CREATE TABLE tallies (rows, first, second, count, PRIMARY KEY (rows, first, second)) WITHOUT ROWID;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, key TEXT, started TEXT, software TEXT, model TEXT, setup TEXT, kb TEXT);
CREATE TABLE folders (path BLOB PRIMARY KEY, store BLOB);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, key TEXT, path BLOB UNIQUE, folder BLOB, within TEXT, name TEXT,
    stamp TEXT DEFAULT '', signature TEXT DEFAULT '', notes TEXT DEFAULT '[]', skips INTEGER DEFAULT 0);
CREATE INDEX files_by_key ON files (key);
CREATE INDEX files_by_within ON files (within);
CREATE INDEX files_by_name ON files (name);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, file INTEGER, record TEXT, title TEXT, date TEXT,
    author TEXT, digest TEXT, run INTEGER);
CREATE INDEX documents_by_file ON documents (file);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE TABLE contents (document INTEGER PRIMARY KEY, pages TEXT, text TEXT, layout BLOB);
CREATE TABLE entities (
    document INTEGER, number INTEGER, added INTEGER, term TEXT, label TEXT, type TEXT, minted INTEGER,
    page TEXT, PRIMARY KEY (document, number)) WITHOUT ROWID;
CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER, added INTEGER, key TEXT,
    subject INTEGER, subject_start INTEGER, subject_end INTEGER,
    subject_mention_start INTEGER, subject_mention_end INTEGER,
    relation TEXT,
    object INTEGER, object_start INTEGER, object_end INTEGER,
    object_mention_start INTEGER, object_mention_end INTEGER,
    qualifiers TEXT, start INTEGER, end INTEGER, passage INTEGER, confidence REAL, extractors TEXT);
CREATE INDEX claims_by_document ON claims (document);
CREATE INDEX claims_by_passage ON claims (passage);
CREATE TABLE aliases (iri TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE INDEX aliases_by_target ON aliases (target)
""".split(";")
    + _tally("documents", "run", "run")
)

# The resolver's map, from each local entity through its profile to an IRI.
_MAP = """
DROP TABLE IF EXISTS identities;
DROP TABLE IF EXISTS profiles;
DROP TABLE IF EXISTS blocks;
DROP TABLE IF EXISTS suggestions;
CREATE TABLE identities (
    document INTEGER, entity INTEGER, profile INTEGER, PRIMARY KEY (document, entity)) WITHOUT ROWID;
CREATE INDEX identities_by_profile ON identities (profile);
CREATE TABLE profiles (
    id INTEGER PRIMARY KEY, digest BLOB UNIQUE, data TEXT,
    iri TEXT, label TEXT, type TEXT, minted INTEGER, renamed INTEGER, overruled INTEGER, since INTEGER);
CREATE INDEX profiles_by_iri ON profiles (iri) WHERE iri IS NOT NULL;
CREATE TABLE blocks (key TEXT, profile INTEGER, PRIMARY KEY (key, profile)) WITHOUT ROWID;
CREATE TABLE suggestions (
    one INTEGER, other INTEGER, confidence REAL, reason TEXT, PRIMARY KEY (one, other)) WITHOUT ROWID
""".split(";")

# Facts, each claim's standing, and the words by which claims are searched.
_FACTS = [
    *"""
DROP TABLE IF EXISTS facts;
DROP TABLE IF EXISTS nestings;
DROP TABLE IF EXISTS standings;
DROP TABLE IF EXISTS words;
CREATE TABLE facts (
    id INTEGER PRIMARY KEY, subject TEXT, predicate TEXT, object TEXT, symmetric INTEGER,
    status TEXT DEFAULT 'weak', confidence REAL DEFAULT 0, weight REAL DEFAULT 0, periods TEXT DEFAULT '',
    UNIQUE (subject, predicate, object));
CREATE INDEX facts_by_object ON facts (object, predicate) WHERE weight > 0;
CREATE TABLE nestings (place TEXT, fact INTEGER, PRIMARY KEY (place, fact)) WITHOUT ROWID;
CREATE TABLE standings (
    claim INTEGER PRIMARY KEY, fact INTEGER, reversed INTEGER, subject_label TEXT, object_label TEXT,
    decision TEXT, verdict INTEGER, changed INTEGER,
    status TEXT, document INTEGER, predicate TEXT, confidence REAL, passage INTEGER, qualifiers TEXT);
CREATE INDEX standings_by_fact ON standings (fact, decision, confidence DESC, passage, document);
CREATE INDEX standings_by_period ON standings (fact, qualifiers) WHERE qualifiers != '';
CREATE INDEX standings_by_status ON standings (status, predicate, confidence);
CREATE INDEX standings_by_verdict ON standings (verdict) WHERE verdict IS NOT NULL;
CREATE INDEX standings_by_change ON standings (changed) WHERE changed;
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'ascii', detail = none, columnsize = 0)
""".split(";"),
    *_tally("standings", "predicate", "status"),
    *_tally("facts", "predicate", "status"),
]


class State(NamedTuple):
    id: str = ""
    """Random, to tell this store from others."""
    inode: int = 0
    """That of the folder in which it was made. A move keeps it, and a copy has another."""
    view: int = 0
    """The number of the RDF view. 0 before the first commit."""
    kb: str = ""
    """The name of the KB's folder. Empty before the first load."""
    kb_version: str = ""
    threshold: float | None = None
    """None until the first ingest."""
    base: str = DEFAULT_BASE
    setup: Mapping[str, Any] = {}
    """The model, plugins and settings that `ingest` was given."""
    resolver: str = ""
    verdicts: int = 0
    """The last verdict that has been applied."""
    rules: str = ""
    """A digest of all else that the map and the facts depend on."""
    erasing: Sequence[int] | None = None
    """While `forget` is unfinished, the verdicts whose words must still be erased."""
    traces: bool = False
    """Whether free pages or older views may still hold forgotten words."""


def read_state(db: Catalogue) -> State:
    return State(**json.loads(db.execute("SELECT value FROM state").fetchone()[0]))


def write_state(db: Catalogue, state: State) -> None:
    db.execute("UPDATE state SET value = ?", (json.dumps(state._asdict()),))


def inserted(db: Catalogue, statement: str, values: Sequence[object]) -> int:
    """Run an INSERT, and return the new row's id."""
    return db.execute(statement, values).lastrowid or 0


def clear_map(db: Catalogue) -> None:
    for statement in _MAP:
        db.execute(statement)


def clear_facts(db: Catalogue) -> None:
    for statement in _FACTS:
        db.execute(statement)


def create(path: Path, inode: int) -> None:
    db = open_for_writing(path)
    try:
        for statement in (*_RECORDS, *_MAP, *_FACTS):
            db.execute(statement)
        db.execute("INSERT INTO state VALUES ('')")
        write_state(db, State(secrets.token_hex(8), inode))
        db.execute("COMMIT")
    finally:
        db.close()


def open_for_writing(path: Path) -> Catalogue:
    db = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None, timeout=30)
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -100000;"
        "PRAGMA journal_size_limit = 67108864;"
        "PRAGMA temp_store = MEMORY;"  # each statement that fires a trigger keeps a journal of its own
    )
    db.execute("BEGIN IMMEDIATE")
    return db


def open_for_reading(path: Path) -> Catalogue:
    """The catalogue as last committed. It stays so, whatever is written later."""
    try:
        return _begin(path, "mode=rw")
    except sqlite3.OperationalError:
        # A full or read-only disk has no room for the log's index. With no log, none is needed.
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:
            raise
        return _begin(path, "immutable=1")


def _begin(path: Path, options: str) -> Catalogue:
    db = sqlite3.connect(f"{path.as_uri()}?{options}", uri=True, timeout=30, check_same_thread=False)
    db.execute("BEGIN")
    db.execute("SELECT count(*) FROM sqlite_master").fetchall()
    return db
