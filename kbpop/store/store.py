"""The way in: any number of readers, and one transaction at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kbpop.plugin import KbpopError

from . import catalogue
from .folder import Folder
from .snapshot import Snapshot, check_parts

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_READERS_PATIENCE_MS = 3000


class Transaction:
    """The catalogue, open for writing. Nothing is seen, or kept, before `commit`."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.db = catalogue.open_for_writing(folder.catalogue)
        self.state = self._committed = catalogue.read_state(self.db)

    def commit(self) -> None:
        if self.state != self._committed:
            catalogue.write_state(self.db, self.state)
        self.db.execute("COMMIT")
        moved_on, self._committed = self.state.view != self._committed.view, self.state
        self.db.execute("BEGIN IMMEDIATE")
        if moved_on:
            self.folder.sweep(self.state.view, self.state.kb)

    def wipe_traces(self) -> bool:
        """Commit, and rid every file of what has been deleted. False if a reader still holds some of it."""
        self.db.execute(f"PRAGMA busy_timeout = {_READERS_PATIENCE_MS}")
        wiped = self.empty_log() and self.empty_log(
            "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY"
        )
        return self.folder.sweep(self.state.view, self.state.kb) and wiped

    def empty_log(self, first: str = "") -> bool:
        """Commit, run a script, and move SQLite's log into its file. False if a reader is in the way."""
        self.commit()
        self.db.execute("COMMIT")
        self.db.executescript(first)
        (busy, _, _) = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        self.db.execute("BEGIN IMMEDIATE")
        return not busy

    def tidy(self) -> None:
        """Drop what is not committed, and delete what a writer has left behind."""
        self.db.rollback()
        self.state = self._committed = catalogue.read_state(self.db)
        self.folder.clear_work()
        self.folder.sweep(self.state.view, self.state.kb)


class Store:
    def __init__(self, path: Path | str) -> None:
        self.folder = Folder(Path(path))

    @property
    def path(self) -> Path:
        return self.folder.path

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        """The last committed state. It never waits for the writer, nor holds it up."""
        self.folder.check()
        with self.explaining_failures(), closing(Snapshot(self.folder)) as snapshot:
            check_parts(self.folder, snapshot.state)
            yield snapshot

    @contextmanager
    def transaction(self, wait: float) -> Iterator[Transaction]:
        """Raises `Busy` if another is still open after `wait` seconds."""
        self.folder.check()
        with self.explaining_failures(), self.folder.writer_lock(wait):
            transaction = Transaction(self.folder)
            with closing(transaction.db):
                check_parts(self.folder, transaction.state)
                self.folder.data.mkdir(0o700, exist_ok=True)
                transaction.tidy()
                transaction.db.execute("BEGIN IMMEDIATE")
                try:
                    yield transaction
                finally:
                    transaction.tidy()

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE or "no such table" in str(error):
                raise self.folder.damaged(str(error)) from error
            raise KbpopError(f"cannot use the store {self.folder.name}: {error}.") from error
        except RuntimeError as error:  # Oxigraph has no class of its own for this
            if not str(error).startswith("Corruption"):
                raise
            raise KbpopError(
                f"the store {self.folder.name} is damaged: {error}. `kbpop rebuild` makes its RDF view again."
            ) from error
