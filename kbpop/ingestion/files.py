"""Which of the store's files are due, which have moved along with the store, and which have vanished."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kbpop.extraction.documents import File
from kbpop.plugin import KbpopError
from kbpop.store import files
from kbpop.store.files import StoredFile

from .writer import Writer

_SETTLED_SECONDS = 2
"""File times are this coarse at worst, so a younger file could change again unnoticed."""


@dataclass(slots=True)
class DueFile:
    stored: StoredFile
    signature: str
    size: int
    outdated: bool
    """Whether it is new, or was read with another setup or KB. Otherwise it may only have been touched."""
    open: int = 1
    """What must end before it is done: reading it, and each of its documents that a worker has."""
    failed: bool = False
    notes: list[str] = field(default_factory=list)
    skips: int = 0


class Files:
    """`stamp` is a digest of how files are read. With `any_stamp`, only a change to a file makes it due."""

    def __init__(self, writer: Writer, stamp: str, any_stamp: bool) -> None:
        self._writer = writer
        self._db = writer.db
        self._stamp = stamp
        self.any_stamp = any_stamp
        self._present: set[int] = set()
        self._is_bare = cache(_is_bare)

    def check(self, file: File) -> DueFile | StoredFile | KbpopError:
        """The stored file itself if it is up to date."""
        path = os.fsencode(file.location)
        try:
            stat = os.stat(path)
        except OSError as error:
            return KbpopError(f"{file.path}: {error.strerror}.")
        young = 0 <= time.time() - stat.st_ctime < _SETTLED_SECONDS
        signature = "" if young else f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        stored = files.at(self._db, path)
        if not stored or stored.pruned:
            key = stored.key if stored else ""
            files.add(self._db, self._writer.folder.path, file.root, file.name, key)
            self._writer.rename([file.name])
            stored = files.at(self._db, path)
            assert stored
        self._present.add(stored.number)
        outdated = stored.stamp != self._stamp and not (self.any_stamp and stored.documents)
        if signature and stored.signature == signature and not outdated:
            return stored
        files.begin(
            self._db, stored.number, stored.stamp if self.any_stamp and stored.documents else self._stamp
        )
        return DueFile(stored, signature, stat.st_size, outdated)

    def finish(self, file: DueFile) -> None:
        files.finish(self._db, file.stored.number, file.signature, file.notes, file.skips)

    def missing(self, roots: Sequence[Path]) -> Iterator[StoredFile]:
        """The files under some paths that are not there now."""
        for file in dict.fromkeys(file for root in roots for file in files.under(self._db, root)):
            if file.number not in self._present and not file.pruned:
                try:
                    os.stat(file.location)
                except (FileNotFoundError, NotADirectoryError):
                    yield file
                except OSError:
                    continue

    def out_of_reach(self, path: Path) -> Path | None:
        """What suggests that a missing file's disk is away: a dead link, or a bare mount point."""
        nearest = next(place for place in (path, *path.parents) if os.path.lexists(place))
        return nearest if self._is_bare(nearest) else None


def _is_bare(place: Path) -> bool:
    for parent, folders, names in os.walk(place):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        if any(not name.startswith(".") for name in names + links):
            return False
    return not place.is_file()


def follow_moves(writer: Writer, named: Sequence[Path]) -> None:
    """If the store has moved, and a person names folders that have moved with it, note their new places."""
    store = writer.folder.path

    def is_named(folder: Path) -> bool:
        return folder.is_dir() and any(folder.is_relative_to(p) or p.is_relative_to(folder) for p in named)

    for folder, home in files.folders(writer.db).items():
        moved = Path(os.path.normpath(store / os.path.relpath(folder, home)))
        if home == store:
            continue
        if is_named(folder):
            files.move_folder(writer.db, folder, folder, store)
        elif is_named(moved) and any((moved / name).exists() for name in files.names_in(writer.db, folder)):
            files.move_folder(writer.db, folder, moved, store)
            writer.rename(files.names_in(writer.db, moved))


def forget(writer: Writer, paths: Sequence[str]) -> int:
    """Retract files and folders, and erase their words. Returns the number of documents."""
    follow_moves(writer, [Path(path).resolve() for path in paths])
    return writer.forget(list(dict.fromkeys(file for path in paths for file in _meant(writer, path))))


def _meant(writer: Writer, typed: str) -> list[StoredFile]:
    """The files that a person means by a path: a file, a folder, or a name that `export` shows."""
    db, path = writer.db, Path(typed)
    found = files.under(db, path.absolute().parent.resolve() / path.name) or files.under(db, path.resolve())
    if not found and not os.path.lexists(path):  # a name never starts with ./, so that is always a path
        found = files.named(db, typed)
        if len(found) > 1:
            choices = ", ".join(str(file.path) for file in found)
            raise KbpopError(f"{typed}: several documents have this name. Give one of: {choices}.")
    if not found:
        raise KbpopError(f"{typed}: the store holds no such file or folder. Nothing was forgotten.")
    return found
