"""Which files the store holds, which of them are due, and which have vanished."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kbpop.documents import File
from kbpop.plugin import KbpopError
from kbpop.store import Store, Writer
from kbpop.store.catalogue import inserted

_SETTLED_SECONDS = 2
"""File times are this coarse at worst, so a younger file could change again unnoticed."""


@dataclass(slots=True)
class DueFile:
    path: Path
    number: int
    signature: str
    size: int
    outdated: bool
    """Whether it is new, or was read with another setup or KB. Otherwise it may only have been touched."""
    open: int = 1
    """What must end before it is done: reading it, and each of its documents that a worker has."""
    failed: bool = False
    notes: list[str] = field(default_factory=list)


class DoneFile(NamedTuple):
    documents: int
    notes: list[str]
    """What was skipped when it was read."""


class Files:
    """A file is known by its absolute path, so reaching it through another root makes no second copy."""

    def __init__(self, writer: Writer, stamp: str = "") -> None:
        self._writer = writer
        self._db = writer.db
        self._stamp = stamp
        self._present: set[int] = set()

    def check(self, file: File) -> DueFile | DoneFile | KbpopError:
        path = os.fsencode(file.location)
        try:
            stat = os.stat(path)
        except OSError as error:
            return KbpopError(f"{file.path}: {error.strerror}.")
        signature = self._stamp
        if not 0 <= time.time() - stat.st_ctime < _SETTLED_SECONDS:
            signature += f" {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        number, stored, notes, documents = self._db.execute(
            "SELECT id, signature, notes, (SELECT count(*) FROM documents WHERE file = files.id) "
            "FROM files WHERE path = ?",
            (path,),
        ).fetchone() or (0, "", "", 0)
        self._present.add(number)
        if stored == signature != self._stamp:
            return DoneFile(documents, json.loads(notes))
        if not number:
            number = inserted(self._db, "INSERT INTO files (path) VALUES (?)", (path,))
        # Until it is done, it is due even if the setup goes back to what it was.
        self._db.execute(
            "UPDATE files SET signature = ?, name = coalesce(name, ?) WHERE id = ?",
            (self._stamp, file.name, number),
        )
        return DueFile(file.path, number, signature, stat.st_size, not stored.startswith(self._stamp))

    def finish(self, file: DueFile) -> None:
        self._db.execute(
            "UPDATE files SET signature = ?, notes = ? WHERE id = ?",
            (file.signature, json.dumps(file.notes), file.number),
        )

    def under(self, root: Path) -> list[tuple[int, bytes]]:
        """The file with this path, or all those in this folder."""
        folder = bytes(root).rstrip(os.sep.encode())
        first, last = folder + os.sep.encode(), folder + bytes([ord(os.sep) + 1])
        query = "SELECT id, path FROM files WHERE path = ? OR path > ? AND path < ? ORDER BY path"
        return self._db.execute(query, (folder, first, last)).fetchall()

    def vanished(self, roots: Sequence[Path]) -> Iterator[tuple[int, Path]]:
        """The files with documents that are gone for certain, and not merely out of reach."""
        for number, path in dict(row for root in roots for row in self.under(root)).items():
            if number in self._present:
                continue
            try:
                os.stat(path)
            except (FileNotFoundError, NotADirectoryError):
                if self._db.execute("SELECT 1 FROM documents WHERE file = ?", (number,)).fetchone():
                    yield number, Path(os.fsdecode(path))
                else:
                    self.retract(number)
            except OSError:
                continue

    def retract(self, number: int) -> int:
        count = self._writer.retract(
            self._db.execute("SELECT id, key FROM documents WHERE file = ?", (number,))
        )
        self._db.execute("DELETE FROM files WHERE id = ?", (number,))
        return count

    def named(self, path: Path) -> list[int]:
        """The files that a person means by a path: a file, a folder, or a name that `export` shows."""
        found = self.under(path.absolute().parent.resolve() / path.name) or self.under(path.resolve())
        if not found:
            found = self._db.execute(
                "SELECT id, path FROM files WHERE name = ?", (path.as_posix(),)
            ).fetchall()
            if len(found) > 1:
                choices = ", ".join(os.fsdecode(full) for _, full in found)
                raise KbpopError(f"{path}: several documents have this name. Give one of: {choices}.")
        if not found:
            raise KbpopError(f"{path}: the store holds no such file or folder. Nothing was forgotten.")
        return [number for number, _ in found]


def forget(store: Store, paths: Sequence[Path]) -> int:
    """Retract files and folders, with their claims. Returns the number of documents."""
    with store.write() as writer:
        files = Files(writer)
        return sum(files.retract(number) for number in {n for path in paths for n in files.named(path)})
