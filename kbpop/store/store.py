"""The way in: any number of readers, and one writer."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress

from .folder import Busy, Folder
from .snapshot import Snapshot
from .writer import Writer

_PATIENCE = 2.0
"""Seconds to wait for the writer's lock: long enough for a verdict to be applied."""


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
            yield snapshot

    @contextmanager
    def write(
        self, create: bool = False, progress: Progress = SILENT, wait: float = _PATIENCE
    ) -> Iterator[Writer]:
        """Commits at the end of the block. After an exception, the store is as at the last commit.

        Raises `Busy` if there is another writer.
        """
        if create:
            self.folder.create()
        self.folder.check()
        with (
            self.explaining_failures(),
            self.folder.writer_lock(wait),
            closing(Writer(self.folder, progress)) as writer,
        ):
            yield writer
            writer.commit()
        self.apply_verdicts()  # any that were given between the commit and the end of the lock

    def apply_verdicts(self) -> None:
        """Bring the store up to date with its journal, unless another writer is there to do it."""
        with self.read() as snapshot:
            pending = snapshot.pending
        if pending:
            with suppress(Busy), self.write(wait=0):
                pass

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise KbpopError(f"cannot use the store {self.folder.name}: {error}.") from error
        except RuntimeError as error:  # Oxigraph has no class of its own for this
            if not str(error).startswith("Corruption"):
                raise
            raise KbpopError(f"the store {self.folder.name} is damaged: {error}.") from error
