"""One committed state of a store, which stays as it is while a writer goes on."""

from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from kbpop.plugin import KbpopError, Knowledge

from . import catalogue, journal
from .draft import open_snapshot
from .folder import Folder
from .journal import Verdict


def open_knowledge(folder: Path | None) -> Knowledge:
    from kbpop.kb.index import NameIndex, empty_knowledge

    return NameIndex(folder) if folder else empty_knowledge()


class Snapshot:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        tried = None
        while True:  # a snapshot is swept only after a later one is committed
            self.db = catalogue.open_for_reading(folder.catalogue)
            self.state = catalogue.read_state(self.db)
            self._pin = folder.pin(self.state.snapshot)
            if self._pin or not self.state.snapshot:
                return
            self.db.close()
            if tried == self.state.snapshot:
                raise KbpopError(f"the store {folder.name} is damaged: snapshots/{tried} is missing.")
            tried = self.state.snapshot

    @cached_property
    def rdf(self) -> ox.Store:
        """Read-only. The KB is its default graph. Use a result in the thread that made it."""
        return open_snapshot(self.folder, self.state.snapshot)

    @cached_property
    def knowledge(self) -> Knowledge:
        return open_knowledge(self.folder.kbs / self.state.kb if self.state.kb else None)

    @cached_property
    def _journal(self) -> list[Verdict]:
        return journal.read(self.folder.journal)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Those that this state reflects, oldest first, undone ones included."""
        return self._journal[: self.state.verdicts]

    @cached_property
    def pending(self) -> list[Verdict]:
        """Those given since, which the writer will apply with its next commit."""
        return journal.read(self.folder.journal, after=self.state.verdicts)

    def close(self) -> None:
        vars(self).pop("rdf", None)
        self.db.close()
        if self._pin:
            self._pin.close()
