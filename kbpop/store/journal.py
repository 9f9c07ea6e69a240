"""The journal of verdicts. It only grows, and has a file of its own so that it never waits for the writer."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from .findings import Thing

Decision = Literal["accept", "reject", "link", "merge", "undo"]


class Quoted(NamedTuple):
    """A claim as it was extracted, described so that it can be found again after an edit."""

    document: str
    quote: str
    subject: Thing
    subject_text: str
    predicate: str
    object: Thing
    object_text: str
    confidence: float
    extractors: str


class Verdict(NamedTuple):
    decision: Decision
    claim: Quoted | None = None
    entity: Thing | None = None
    """The entity that a link corrects in the claim's document, or that a merge gives up."""
    target: Thing | None = None
    """The entity that takes its place."""
    undoes: int | None = None
    reviewer: str = ""
    note: str = ""
    time: str = ""
    id: int = 0


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def append(path: Path, verdicts: list[Verdict]) -> list[Verdict]:
    """Record all of the verdicts, durably, or none. They come back numbered and dated."""
    with closing(sqlite3.connect(path, timeout=30)) as db, db:
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("CREATE TABLE IF NOT EXISTS verdicts (id INTEGER PRIMARY KEY, entry TEXT)")
        recorded = []
        for verdict in verdicts:
            dated = verdict._replace(time=now())
            entry = {name: value for name, value in dated._asdict().items() if value}
            number = db.execute("INSERT INTO verdicts (entry) VALUES (?)", (json.dumps(entry),)).lastrowid
            recorded.append(dated._replace(id=number or 0))
    return recorded


def read(path: Path, after: int = 0) -> list[Verdict]:
    if not path.exists():
        return []
    with closing(sqlite3.connect(path, timeout=30)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return []
        rows = db.execute("SELECT id, entry FROM verdicts WHERE id > ? ORDER BY id", (after,))
        return [_verdict(number, entry) for number, entry in rows]


def in_force(verdicts: list[Verdict]) -> list[Verdict]:
    """The verdicts that have not been undone."""
    undone = {verdict.undoes for verdict in verdicts}
    return [verdict for verdict in verdicts if verdict.decision != "undo" and verdict.id not in undone]


def _verdict(number: int, entry: str) -> Verdict:
    fields = json.loads(entry)
    for name in fields.keys() & {"entity", "target"}:
        fields[name] = Thing(*fields[name])
    if "claim" in fields:
        claim = Quoted(*fields["claim"])
        fields["claim"] = claim._replace(subject=Thing(*claim.subject), object=Thing(*claim.object))
    return Verdict(**fields, id=number)
