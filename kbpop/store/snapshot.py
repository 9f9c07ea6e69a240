"""One committed state of a store, which stays as it is while a writer goes on."""

from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from kbpop.plugin import KbpopError, Knowledge

from . import catalogue, journal
from .catalogue import State
from .facts import Triple
from .folder import Folder
from .journal import Verdict


class ViewMissing(KbpopError):
    """The RDF view has been thrown away. The next writer builds it again."""


def open_knowledge(index: Path | None) -> Knowledge:
    from kbpop.kb.index import NameIndex, empty_knowledge

    return NameIndex(index) if index else empty_knowledge()


def open_view(folder: Folder, number: int) -> ox.Store:
    try:
        return ox.Store.read_only(str(folder.view(number))) if number else ox.Store()
    except (OSError, RuntimeError) as error:
        raise KbpopError(
            f"the RDF view of the store {folder.name} is damaged ({error}). `kbpop rebuild` makes it again."
        ) from error


def check_parts(folder: Folder, state: State) -> None:
    """Refuse a store that has lost something that cannot be made again."""
    if journal.length(folder.journal) < state.verdicts:
        raise folder.damaged(f"{folder.journal.name} has lost verdicts")
    if state.kb and not (folder.index(state.kb).is_dir() and folder.triples(state.kb).is_dir()):
        raise folder.damaged(f"its KB, {folder.data.name}/{state.kb}, is missing")


class Snapshot:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        tried = None
        while True:  # a view is swept only after a later one is committed
            self.db = catalogue.open_for_reading(folder.catalogue)
            self.state = catalogue.read_state(self.db)
            self._pin = folder.pin(self.state.view)
            if self._pin or not self.state.view:
                return
            self.db.close()
            if tried == self.state.view:
                raise ViewMissing(f"the store {folder.name} has no RDF view. `kbpop rebuild` makes one.")
            tried = self.state.view

    @cached_property
    def rdf(self) -> ox.Store:
        """Read-only. The KB is its default graph. Use a result in the thread that made it."""
        return open_view(self.folder, self.state.view)

    @cached_property
    def knowledge(self) -> Knowledge:
        return open_knowledge(self.folder.index(self.state.kb) if self.state.kb else None)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Those that this state reflects, oldest first, undone ones included."""
        return journal.read(self.folder.journal)[: self.state.verdicts]

    @cached_property
    def pending(self) -> list[Verdict]:
        """Those given since, which the writer will apply with its next commit."""
        return journal.read(self.folder.journal, after=self.state.verdicts)

    @cached_property
    def overruled(self) -> dict[Triple, Verdict]:
        return journal.overruled(self.verdicts)

    def note_export(self) -> None:
        """Say that this state's IRIs are leaving the store, so that they get aliases if they change."""
        self.folder.note_export(self.state.view)

    def close(self) -> None:
        vars(self).pop("rdf", None)
        self.db.close()
        if self._pin:
            self._pin.close()
