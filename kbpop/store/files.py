"""The files that were read, and the folders that they were found in.

A file is known by its absolute path, so reaching it through another folder makes no second copy. Its key,
from which its documents' ids come, holds no more of that path than the folder's name, so it outlasts a move.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .catalogue import Catalogue

_SELECT = (
    "SELECT id, key, path, stamp, signature, notes, skips, "
    "(SELECT count(*) FROM documents WHERE file = files.id), within FROM files"
)


class StoredFile(NamedTuple):
    number: int
    key: str
    location: bytes
    stamp: str
    """A digest of the setup, the readers and the KB with which it was read."""
    signature: str
    """Its size and times when it was last read to its end. Empty while it is due."""
    notes_json: str
    skips: int
    """How many of its parts were skipped then."""
    documents: int
    within: str | None
    """Its path within its folder. None once it has been pruned."""

    @property
    def pruned(self) -> bool:
        return self.within is None

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.location))

    @property
    def notes(self) -> list[str]:
        """What was skipped."""
        return list(json.loads(self.notes_json))


def at(db: Catalogue, path: bytes) -> StoredFile | None:
    return next(map(StoredFile._make, db.execute(f"{_SELECT} WHERE path = ?", (path,))), None)


def under(db: Catalogue, path: Path) -> list[StoredFile]:
    """The file with this path, or all those in this folder."""
    folder = bytes(path).rstrip(os.sep.encode())
    first, last = folder + os.sep.encode(), folder + bytes([ord(os.sep) + 1])
    rows = db.execute(
        f"{_SELECT} WHERE path = ? OR path > ? AND path < ? ORDER BY path", (folder, first, last)
    )
    return [StoredFile(*row) for row in rows]


def named(db: Catalogue, name: str) -> list[StoredFile]:
    """Those with this name in exports, or with this path within their folders."""
    return [StoredFile(*row) for row in db.execute(f"{_SELECT} WHERE name = ?1 OR within = ?1", (name,))]


def key_of(db: Catalogue, document: int) -> str:
    query = "SELECT files.key FROM documents JOIN files ON files.id = file WHERE documents.id = ?"
    return str(db.execute(query, (document,)).fetchone()[0])


def add(db: Catalogue, store: Path, folder: Path, within: str, key: str = "") -> None:
    """Add a file, or bring back one that was pruned."""
    path = os.fsencode(os.path.join(folder, within))
    key = key or (within if store.is_relative_to(folder) else f"{folder.name}/{within}")
    free, count = key, 1
    while db.execute("SELECT 1 FROM files WHERE key = ? AND within IS NOT NULL", (free,)).fetchone():
        count += 1
        free = f"{key}\0{count}"
    db.execute("INSERT OR IGNORE INTO folders VALUES (?, ?)", (bytes(folder), bytes(store)))
    db.execute(
        "REPLACE INTO files (key, path, folder, within, name) VALUES (?1, ?2, ?3, ?4, ?4)",
        (free, path, bytes(folder), within),
    )


def drop(db: Catalogue, file: int, keep_path: bool) -> None:
    """Take out a file that has no documents.

    With `keep_path`, `forget` can still be asked to erase what the file has left behind.
    """
    (folder,) = db.execute("SELECT folder FROM files WHERE id = ?", (file,)).fetchone()
    if keep_path:
        db.execute("UPDATE files SET within = NULL, name = NULL, signature = '' WHERE id = ?", (file,))
    else:
        db.execute("DELETE FROM files WHERE id = ?", (file,))
        if not db.execute("SELECT 1 FROM files WHERE path > ?1 AND folder = ?1", (folder,)).fetchone():
            db.execute("DELETE FROM folders WHERE path = ?", (folder,))


def begin(db: Catalogue, file: int, stamp: str) -> None:
    """Until it is finished, a file is due even if the setup goes back to what it was."""
    db.execute("UPDATE files SET stamp = ?, signature = '' WHERE id = ?", (stamp, file))


def finish(db: Catalogue, file: int, signature: str, notes: Sequence[str], skips: int) -> None:
    db.execute(
        "UPDATE files SET signature = ?, notes = ?, skips = ? WHERE id = ?",
        (signature, json.dumps(notes), skips, file),
    )


def folders(db: Catalogue) -> dict[Path, Path]:
    """Each folder, with the place where the store lay when that folder was last seen."""
    rows = db.execute("SELECT path, store FROM folders ORDER BY path")
    return {Path(os.fsdecode(path)): Path(os.fsdecode(store)) for path, store in rows}


def names_in(db: Catalogue, folder: Path) -> list[str]:
    query = "SELECT within FROM files WHERE folder = ? AND within IS NOT NULL"
    return [within for (within,) in db.execute(query, (bytes(folder),))]


def move_folder(db: Catalogue, old: Path, new: Path, store: Path) -> None:
    """Note where a folder and the store now lie."""
    db.execute("DELETE FROM folders WHERE path = ?", (bytes(old),))
    db.execute("REPLACE INTO folders VALUES (?, ?)", (bytes(new), bytes(store)))
    query = "SELECT id, path FROM files WHERE folder = ?"
    for file, path in db.execute(query, (bytes(old),)).fetchall() if old != new else ():
        moved = bytes(new / Path(os.fsdecode(path)).relative_to(old))
        db.execute("UPDATE OR IGNORE files SET path = ?, folder = ? WHERE id = ?", (moved, bytes(new), file))


def tell_apart(db: Catalogue, within: str) -> list[int]:
    """Files with the same path within their folders are named with as much more as tells them apart.

    Returns the documents whose files got another name.
    """
    rows = db.execute("SELECT id, path, name FROM files WHERE within = ?", (within,)).fetchall()
    if len(rows) == 1 and rows[0][-1] == within:
        return []
    paths = [PurePosixPath(path.decode(errors="replace")).parts[1:] for _, path, _ in rows]
    depth = len(PurePosixPath(within).parts)
    while len({parts[-depth:] for parts in paths}) < len(paths) and depth < max(map(len, paths)):
        depth += 1
    renamed = []
    for (file, _, name), parts in zip(rows, paths, strict=True):
        if name != (wanted := "/".join(parts[-depth:])):
            db.execute("UPDATE files SET name = ? WHERE id = ?", (wanted, file))
            renamed += [
                number for (number,) in db.execute("SELECT id FROM documents WHERE file = ?", (file,))
            ]
    return renamed
