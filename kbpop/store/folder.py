"""A store's folder: its layout, format version and locks.

Locks are SQLite's, on empty files: they are shared or exclusive, portable, and end with the process.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kbpop.files import STORE_MARKER as MARKER
from kbpop.plugin import KbpopError

FORMAT = 1
_PIN = "readers.lock"


class Busy(KbpopError):
    """Another command is writing to the store."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = path.resolve()
        self.catalogue = self.path / "catalogue.sqlite"
        self.journal = self.path / "verdicts.sqlite"
        self.snapshots = self.path / "snapshots"
        self.kbs = self.path / "kb"
        self.work = self.path / "work"

    def check(self) -> None:
        """Refuse anything but a store of a format that this release reads."""
        try:
            found = json.loads((self.path / MARKER).read_bytes())["format"]
            newer = found > FORMAT
        except (FileNotFoundError, NotADirectoryError):
            raise KbpopError(
                f"there is no store at {self.name}. `kbpop ingest` or `kbpop load` makes one, "
                "and --store names another."
            ) from None
        except (ValueError, KeyError, TypeError) as error:
            raise KbpopError(f"{self.name}/{MARKER} is damaged: it gives no format number.") from error
        if newer:
            raise KbpopError(
                f"the store {self.name} has format {found}, and this kbpop reads up to {FORMAT}. "
                "Upgrade kbpop."
            )

    def create(self) -> None:
        if (self.path / MARKER).exists():
            return
        if self.path.is_file():
            raise KbpopError(f"{self.name} is a file. A store is a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        present = {entry.name for entry in self.path.iterdir()} - {"lost+found"}
        if MARKER not in present and any(not name.startswith((".", MARKER)) for name in present):
            raise KbpopError(f"{self.name} holds other files and is not a store. Name a new or empty folder.")
        draft = self.path / f"{MARKER}.{os.getpid()}"
        draft.write_text(json.dumps({"format": FORMAT}) + "\n")
        sync(draft)
        draft.replace(self.path / MARKER)

    @contextmanager
    def writer_lock(self, wait: float) -> Iterator[None]:
        with closing(sqlite3.connect(self.path / "writer.lock", timeout=wait)) as lock:
            if not _take(lock):
                raise Busy(
                    f"another kbpop command is writing to the store {self.name}. "
                    "Run this one again when it has ended; reading works meanwhile."
                )
            yield

    def rdf(self, snapshot: int) -> Path:
        return self.snapshots / str(snapshot) / "rdf"

    def new_snapshot(self, number: int, kb: str) -> Path:
        """Make a snapshot's folder, and return the place for its RDF database."""
        folder = self.rdf(number).parent
        folder.mkdir(parents=True)
        (folder / "kb").write_text(kb)
        (folder / _PIN).touch()
        return self.rdf(number)

    def pin(self, snapshot: int) -> sqlite3.Connection | None:
        """Keep a snapshot and its KB until the result is closed. None if it has already gone."""
        path = self.rdf(snapshot).with_name(_PIN)
        try:
            pin = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
        except sqlite3.OperationalError:
            return None
        pin.execute("BEGIN")
        pin.execute("SELECT 1 FROM sqlite_master").fetchall()
        if path.exists():
            return pin
        pin.close()
        return None

    def sweep(self, snapshot: int, kb: str) -> None:
        """Delete the snapshots and KBs other than these that no reader uses. For the writer only."""
        wanted = {kb}
        for folder in self.snapshots.glob("*"):
            if folder.name == str(snapshot) or not folder.is_dir():
                continue
            with closing(sqlite3.connect(folder / _PIN, timeout=0)) as pin:
                if not _take(pin):
                    wanted.add((folder / "kb").read_text())
                    continue
                (folder / _PIN).unlink()
            shutil.rmtree(folder)
        for folder in self.kbs.glob("*"):
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)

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


def sync(*paths: Path) -> None:
    """Make files, or the entries of folders, last through a power cut."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
