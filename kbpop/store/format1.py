"""Reading a store of format 1, for its migration. Nothing here changes it, but for `remove_remains`."""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from kbpop.plugin import Document, Span

from . import catalogue
from .documents import Run
from .folder import Folder
from .journal import QuotedClaim, QuotedEnd, Reference, Verdict
from .records import (
    UNQUALIFIED,
    ClaimRecord,
    DocumentRecord,
    End,
    EntityRecord,
    MentionRecord,
    distinct,
    keyed,
    passage_number,
)

_REMAINS = {"snapshots": r"\d+", "kb": r"[0-9a-f]{16}", "work": r"tmp\w{8}"}
"""Its folders, with the names that it gave to what it put in them."""


class OldFile(NamedTuple):
    number: int
    key: str
    folder: Path
    within: str
    signature: str
    notes: list[str]


class OldStore:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._db: sqlite3.Connection | None = None
        self.state: dict[str, Any] = {}
        """Empty if the store was never written to."""
        if folder.catalogue.exists() and folder.catalogue.stat().st_size:
            self._db = catalogue.open_for_reading(folder.catalogue)
            if self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                self.state = json.loads(self._db.execute("SELECT value FROM state").fetchone()[0])
        if not self.state and any((folder.path / "snapshots").glob("*")):
            raise folder.damaged(f"{folder.catalogue.name} is missing or empty")
        self.verdicts = self._verdicts()
        if len(self.verdicts) < self.state.get("verdicts", 0):
            raise folder.damaged(f"{folder.journal.name} is missing, or has lost verdicts")
        self.index = folder.path / "kb" / self.state.get("kb", "")
        self.rdf = folder.path / "snapshots" / str(self.state.get("snapshot")) / "rdf"
        """Its default graph is the KB."""
        for part in (self.index, self.rdf) if self.state.get("kb") else ():
            if not part.is_dir():
                raise folder.damaged(f"{part.relative_to(folder.path)} is missing")

    def close(self) -> None:
        if self._db:
            self._db.close()

    def runs(self) -> dict[int, Run]:
        rows = self._rows(f"SELECT id, {', '.join(Run._fields)} FROM runs ORDER BY id")
        return {number: Run(*rest) for number, *rest in rows}

    def model(self) -> str:
        """The folder of the model that was last used, unless it was the bundled one."""
        return next(
            (os.fsdecode(f or "") for (f,) in self._rows("SELECT model_folder FROM runs ORDER BY id DESC")),
            "",
        )

    def files(self) -> Iterator[OldFile]:
        for number, path, name, signature, notes in self._rows("SELECT * FROM files ORDER BY id"):
            folder = Path(os.fsdecode(path)).parents[name.count("/")]
            yield OldFile(number, path.hex(), folder, name, signature.partition(" ")[2], json.loads(notes))

    def count_documents(self) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM documents"))

    def documents(self, file: int) -> Iterator[tuple[int, DocumentRecord]]:
        """Each with its run."""
        query = "SELECT run, key, digest, record, title, text, findings FROM documents, contents"
        for run, key, digest, record, title, text, findings in self._rows(
            f"{query} WHERE document = id AND file = ? ORDER BY id", file
        ):
            things, mentions, readings, blocks, pages = json.loads(findings)
            document = Document(
                text, tuple(Span(*block) for block in blocks), title, record, pages=tuple(pages)
            )
            entities = [EntityRecord(*thing) for thing in things]
            claims = [
                keyed(
                    ClaimRecord("", End(*subject), relation, End(*object_), UNQUALIFIED, *evidence), entities
                )
                for subject, relation, object_, *evidence in readings
            ]
            marked = [MentionRecord(*mention) for mention in mentions]
            yield run, DocumentRecord(key, digest, document, entities, marked, distinct(claims))

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        return self._db.execute(query, values) if self._db and self.state else iter(())

    def _verdicts(self) -> list[Verdict]:
        if not self._folder.journal.exists():
            return []
        with closing(sqlite3.connect(self._folder.journal, timeout=30)) as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                return []
            return [_verdict(*row) for row in db.execute("SELECT id, entry FROM verdicts ORDER BY id")]


def remove_remains(folder: Folder) -> None:
    """Delete the folders of format 1, but for anything that a person has put in them."""
    for name, pattern in _REMAINS.items():
        for entry in (folder.path / name).glob("*"):
            if re.fullmatch(pattern, entry.name) and (name == "work" or _is_ours(entry)):
                shutil.rmtree(entry, ignore_errors=True)
        with suppress(OSError):
            (folder.path / name).rmdir()


def _is_ours(entry: Path) -> bool:
    return entry.is_dir() and (
        len(entry.name) == 16 or {e.name for e in entry.iterdir()} <= {"kb", "rdf", "readers.lock"}
    )


def _verdict(number: int, entry: str) -> Verdict:
    fields = json.loads(entry)
    for name in fields.keys() & {"entity", "target"}:
        fields[name] = Reference(*fields[name])
    if "claim" in fields:
        document, quote, subject, subject_name, relation, object_, object_name, *scored = fields["claim"]
        one, other = (
            QuotedEnd(Reference(*subject), subject_name, ""),
            QuotedEnd(Reference(*object_), object_name, ""),
        )
        fields["claim"] = QuotedClaim(
            document, "", "", quote, passage_number(quote), one, relation, other, *scored
        )
    return Verdict(**fields, id=number)
