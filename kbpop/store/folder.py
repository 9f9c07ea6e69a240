"""A store's folder: its layout, format version and locks.

Locks are SQLite's, on empty files: they are shared or exclusive, portable, and end with the process.
"""

import json
import os
import secrets
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from kbpop.files import STORE_MARKER as MARKER
from kbpop.plugin import KbpopError

from . import catalogue, journal

FORMAT = 2
_PIN = "readers.lock"


class Busy(KbpopError):
    """Another command is writing to the store."""


class Marker(NamedTuple):
    format: int = FORMAT
    unfinished: Literal["", "creation", "migration"] = ""


class Folder:
    """kbpop deletes nothing in it but what lies in `data`, so it may hold a person's own files too."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = path.resolve()
        self.catalogue = self.path / "catalogue.sqlite"
        self.journal = self.path / "verdicts.sqlite"
        self.data = self.path / "kbpop-data"
        self.work = self.data / "work"

    def marker(self) -> Marker:
        """Refuse anything but a store of a format that this release reads."""
        missing = KbpopError(
            f"there is no store at {self.name}. `kbpop ingest` or `kbpop load` makes one, "
            "and --store names another."
        )
        try:
            fields = json.loads((self.path / MARKER).read_bytes())
            found = Marker(fields["format"], fields.get("unfinished", ""))
            newer = found.format > FORMAT
        except (FileNotFoundError, NotADirectoryError):
            raise (self.damaged(f"{MARKER} is missing") if self.catalogue.exists() else missing) from None
        except (ValueError, KeyError, TypeError) as error:
            raise self.damaged(f"{MARKER} gives no format number") from error
        if newer:
            raise KbpopError(
                f"the store {self.name} has format {found.format}, and this kbpop reads up to {FORMAT}. "
                "Upgrade kbpop."
            )
        if found.unfinished == "creation":
            raise missing
        return found

    def check(self) -> None:
        """Refuse anything but a whole store of today's format."""
        if self.marker() != Marker():
            raise KbpopError(f"the store {self.name} has an older format. `kbpop status` migrates it.")
        for path in (self.catalogue, self.journal):
            if not (path.is_file() and path.stat().st_size):
                raise self.damaged(f"{path.name} is missing or empty")

    def damaged(self, cause: str) -> KbpopError:
        return KbpopError(
            f"the store {self.name} is damaged: {cause}. It was left untouched. Restore it from a backup."
        )

    def mark(self, marker: Marker) -> None:
        draft = self.path / f"{MARKER}.{os.getpid()}"
        draft.write_text(
            json.dumps({name: value for name, value in marker._asdict().items() if value}) + "\n"
        )
        sync(draft)
        draft.replace(self.path / MARKER)
        sync(self.path)

    def create(self, wait: float = 30) -> None:
        """Make an empty store, unless there is one. Only its owner can read it."""
        if (self.path / MARKER).exists() and not self._is_being_created():
            return
        if self.path.is_file():
            raise KbpopError(f"{self.name} is a file. A store is a folder.")
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        present = {entry.name for entry in self.path.iterdir()} - {"lost+found", "writer.lock"}
        if MARKER not in present and any(not name.startswith((".", MARKER)) for name in present):
            if self.catalogue.exists():
                raise self.damaged(f"{MARKER} is missing")
            raise KbpopError(f"{self.name} holds other files and is not a store. Name a new or empty folder.")
        with self.writer_lock(wait):
            if (self.path / MARKER).exists() and not self._is_being_created():
                return
            self.mark(Marker(unfinished="creation"))
            self.data.mkdir(0o700, exist_ok=True)
            for path in (self.catalogue, self.journal):
                remove_database(path)
                path.touch(0o600)
            catalogue.create(self.catalogue, self.path.stat().st_ino)
            journal.create(self.journal)
            self.mark(Marker())

    def _is_being_created(self) -> bool:
        return b'"creation"' in (self.path / MARKER).read_bytes()

    @contextmanager
    def writer_lock(self, wait: float) -> Iterator[None]:
        with closing(sqlite3.connect(self.path / "writer.lock", timeout=wait)) as lock:
            if not _take(lock):
                raise Busy(
                    f"another kbpop command is writing to the store {self.name}. "
                    "Run this one again when it has ended; reading works meanwhile."
                )
            yield

    def new_kb(self) -> str:
        """Make the folder for a KB, and return its name."""
        name = f"kb-{secrets.token_hex(8)}"
        self.index(name).mkdir(parents=True)
        return name

    def index(self, kb: str) -> Path:
        """A KB's name index and ontology."""
        return self.data / kb / "index"

    def triples(self, kb: str) -> Path:
        """A KB's triples, as an Oxigraph database that never changes."""
        return self.data / kb / "rdf"

    def view(self, number: int) -> Path:
        """The Oxigraph database that queries see: a KB, with facts and provenance."""
        return self.data / f"view-{number}" / "rdf"

    def new_view(self, number: int, kb: str) -> Path:
        """Make a view's folder, and return the place for its RDF database."""
        folder = self.view(number).parent
        folder.mkdir()
        (folder / "kb").write_text(kb)
        (folder / _PIN).touch()
        return self.view(number)

    def has_view(self, number: int) -> bool:
        return all((self.view(number).parent / name).exists() for name in (_PIN, "rdf/CURRENT"))

    def pin(self, view: int) -> sqlite3.Connection | None:
        """Keep a view and its KB until the result is closed. None if it has already gone."""
        path = self.view(view).with_name(_PIN)
        try:
            pin = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        except sqlite3.OperationalError:
            return None
        pin.execute("BEGIN")
        pin.execute("SELECT 1 FROM sqlite_master").fetchall()
        if self.has_view(view):
            return pin
        pin.close()
        return None

    def note_export(self, view: int) -> None:
        if view > self.last_export():
            with suppress(OSError):  # a store that cannot be written to can still be read
                (self.data / f"exported-{view}").touch()
                for older in self.data.glob("exported-*"):
                    if int(older.name.partition("-")[2]) < view:
                        older.unlink()

    def last_export(self) -> int:
        return max((int(path.name.partition("-")[2]) for path in self.data.glob("exported-*")), default=-1)

    def sweep(self, view: int, kb: str) -> bool:
        """Delete the views and KBs other than these that no reader uses. Returns whether all have gone."""
        wanted, kept = {kb}, False
        for folder in self.data.glob("view-*"):
            if folder == self.view(view).parent:
                continue
            with closing(sqlite3.connect(folder / _PIN, timeout=0)) as pin:
                if not _take(pin):
                    wanted.add((folder / "kb").read_text())
                    kept = True
                    continue
                (folder / _PIN).unlink()
            shutil.rmtree(folder)
        for folder in self.data.glob("kb-*"):
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)
        return not kept

    def clear_work(self) -> None:
        shutil.rmtree(self.work, ignore_errors=True)


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = MEMORY")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def remove_database(path: Path) -> None:
    """Delete an SQLite file with its logs, which must not meet another file of that name."""
    for suffix in ("-wal", "-shm", "-journal", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def sync(*paths: Path) -> None:
    """Make files, or the entries of folders, last through a power cut."""
    for path in paths:
        if (
            sys.platform == "win32" and path.is_dir()
        ):  # Windows cannot open a folder, and journals its entries
            continue
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
