"""The journal of verdicts. It has a file of its own, so that a verdict never waits for the writer.

An entry is JSON that leaves out empty fields, so a new kind of verdict needs no migration.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from kbpop.plugin import Qualifiers

from .facts import Triple
from .records import UNQUALIFIED, given

Decision = Literal["accept", "reject", "add", "overrule", "link", "merge", "split", "undo"]
Choice = Literal["", "correct", "reject fact", "settle", "separate"]


class Reference(NamedTuple):
    """An entity or a value, as the person saw it."""

    term: str
    """A KB entity's IRI, a literal, or if `minted`, what follows the store's base in its IRI."""
    label: str
    type: str
    minted: bool
    anchors: tuple[tuple[str, str], ...] = ()
    """For a minted entity, some of its local entities, each as a document's id and a label. They say which
    entity is meant after its IRI has changed."""


class QuotedEnd(NamedTuple):
    entity: Reference
    """As it was extracted."""
    name: str
    mention: str
    """What stands for it in the passage: that name, a pronoun or a description."""


class QuotedClaim(NamedTuple):
    """The claim that a person judged, described so that it can be found again after an edit."""

    document: str
    file: str
    """A digest of the file's key."""
    digest: str
    """The document's, at the time."""
    quote: str
    passage: int
    subject: QuotedEnd
    relation: str
    object: QuotedEnd
    confidence: float
    extractors: str
    qualifiers: Qualifiers = UNQUALIFIED
    others: tuple[str, ...] = ()
    """The `wording` of the document's other claims of this triple, which the person did not judge."""
    key: str = ""

    @property
    def id(self) -> str:
        return f"{self.document}-{self.key}"


class Verdict(NamedTuple):
    decision: Decision
    claim: QuotedClaim | None = None
    entity: Reference | None = None
    """The entity that a link corrects in the claim's document, or the first of a merge or a split."""
    target: Reference | None = None
    """The entity that takes its place, or in a split the one that it is not."""
    undoes: int | None = None
    reviewer: str = ""
    note: str = ""
    erased: bool = False
    """Whether `forget` has taken its words. Digests stand in their place, so it still knows its claim."""
    time: str = ""
    id: int = 0
    choice: Choice = ""
    """What the person chose, where that takes several verdicts. They are given and undone together."""
    position: int = 0
    """Among the verdicts of its choice."""
    corrects: str = ""
    """For an added claim, the id of the one whose place it takes."""
    fact: str = ""
    """The id of a fact whose other claims, later ones included, are rejected with this one."""
    triple: Triple | None = None
    """The KB's triple that is overruled."""
    sampled: bool = False
    """Whether its claim was drawn at random, so that it tells of the store's precision."""

    @property
    def first(self) -> int:
        """The number of the first verdict of its choice, by which all of them are known."""
        return self.id - self.position


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def create(path: Path) -> None:
    with _opened(path) as db:
        db.execute("CREATE TABLE verdicts (id INTEGER PRIMARY KEY, entry TEXT)")


def append(path: Path, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Record all of the verdicts, durably, or none. They come back numbered and dated."""
    with _opened(path) as db:
        recorded = []
        for verdict in verdicts:
            dated = verdict._replace(time=verdict.time or now())
            number = db.execute("INSERT INTO verdicts (entry) VALUES (?)", (_entry(dated),)).lastrowid
            recorded.append(dated._replace(id=number or 0))
    return recorded


def overwrite(path: Path, verdicts: Sequence[Verdict]) -> None:
    """Replace the entries with these verdicts' numbers, leaving no trace of what they said."""
    with _opened(path) as db:
        db.executemany("UPDATE verdicts SET entry = ? WHERE id = ?", [(_entry(v), v.id) for v in verdicts])
        db.commit()
        db.execute("VACUUM")


def read(path: Path, after: int = 0) -> list[Verdict]:
    with _opened(path) as db:
        rows = db.execute("SELECT id, entry FROM verdicts WHERE id > ? ORDER BY id", (after,))
        return [_verdict(number, entry) for number, entry in rows]


def length(path: Path) -> int:
    with _opened(path) as db:
        return int(db.execute("SELECT coalesce(max(id), 0) FROM verdicts").fetchone()[0])


def in_force(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts that have not been undone."""
    undone = {verdict.undoes for verdict in verdicts}
    return [verdict for verdict in verdicts if verdict.decision != "undo" and verdict.id not in undone]


def overruled(verdicts: Sequence[Verdict]) -> dict[Triple, Verdict]:
    """The KB's triples that the verdicts in force overrule."""
    return {verdict.triple: verdict for verdict in in_force(verdicts) if verdict.triple}


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as db, db:
        db.execute("PRAGMA synchronous = EXTRA")
        yield db


def _entry(verdict: Verdict) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Qualifiers):
            return given(value)
        if not hasattr(value, "_asdict"):
            return value
        empty = value._field_defaults
        return {k: plain(v) for k, v in value._asdict().items() if k not in empty or v != empty[k]}

    return json.dumps(plain(verdict._replace(id=0)), ensure_ascii=False)


def _verdict(number: int, entry: str) -> Verdict:
    def reference(fields: dict[str, Any]) -> Reference:
        fields["anchors"] = tuple(map(tuple, fields.get("anchors", ())))
        return Reference(**fields)

    def claim(fields: dict[str, Any]) -> QuotedClaim:
        for end in ("subject", "object"):
            fields[end] = QuotedEnd(**fields[end] | {"entity": reference(fields[end]["entity"])})
        fields["qualifiers"] = Qualifiers(**fields.get("qualifiers", {}))
        fields["others"] = tuple(fields.get("others", ()))
        return QuotedClaim(**fields)

    fields = json.loads(entry)
    parse: Callable[[Any], object]
    for name, parse in (("entity", reference), ("target", reference), ("claim", claim), ("triple", tuple)):
        if name in fields:
            fields[name] = parse(fields[name])
    return Verdict(**fields, id=number)
