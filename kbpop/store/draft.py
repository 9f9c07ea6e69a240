"""The writer's private copy of the RDF database. Nobody sees it until it is published as a snapshot."""

import tempfile
from pathlib import Path

import pyoxigraph as ox

from kbpop.plugin import KbpopError

from .folder import Folder, sync
from .vocabulary import KB, KBP

_BULK_BYTES = 200_000
"""A bulk load is three times as fast, but has a fixed cost."""
_HELD_BYTES = 30_000_000


def open_snapshot(folder: Folder, number: int) -> ox.Store:
    if not number:
        return ox.Store()
    try:
        return ox.Store.read_only(str(folder.rdf(number)))
    except (OSError, RuntimeError) as error:
        raise KbpopError(f"cannot open the RDF database of the store {folder.name}: {error}") from error


class Draft:
    """Additions are gathered and written together, after every removal that was asked for before."""

    def __init__(self, folder: Folder, snapshot: int) -> None:
        folder.work.mkdir(exist_ok=True)
        path = Path(tempfile.mkdtemp(dir=folder.work), "rdf")
        if snapshot:
            open_snapshot(folder, snapshot).backup(path)  # hard links, so size does not matter
        self.rdf = ox.Store(path)
        self._folder = folder
        self._held = bytearray()

    def kb_has_provenance(self) -> bool:
        """Whether the KB holds an export of claims, whose triples must not be stored a second time."""
        return (
            next(self.rdf.quads_for_pattern(None, ox.NamedNode(f"{KBP}confidence"), None, KB), None)
            is not None
        )

    def add(self, quads: str) -> None:
        self._held += quads.encode()
        if len(self._held) > _HELD_BYTES:
            self.flush()

    def remove(self, quads: str) -> None:
        for quad in ox.parse(quads, ox.RdfFormat.N_QUADS):
            self.rdf.remove(quad)

    def remove_about(self, subject: str, graph: ox.NamedNode) -> None:
        for quad in list(self.rdf.quads_for_pattern(ox.NamedNode(subject), None, None, graph)):
            self.rdf.remove(quad)

    def outside_kb(self, quads: str | bytes) -> list[ox.Quad]:
        parsed = ox.parse(quads, ox.RdfFormat.N_QUADS)
        return [q for q in parsed if ox.Quad(q.subject, q.predicate, q.object, KB) not in self.rdf]

    def flush(self) -> None:
        quads, self._held = bytes(self._held), bytearray()
        if not quads:
            return
        if self.kb_has_provenance():
            self.rdf.bulk_extend(self.outside_kb(quads))
        else:
            load = self.rdf.bulk_load if len(quads) > _BULK_BYTES else self.rdf.load
            load(quads, ox.RdfFormat.N_QUADS, lenient=True)  # every IRI has been checked already

    def publish(self, number: int, kb: str) -> None:
        self.flush()
        self.rdf.flush()
        place = self._folder.new_snapshot(number, kb)
        self.rdf.backup(place)
        sync(place.parent, self._folder.snapshots, self._folder.path)

    def close(self) -> None:
        del self.rdf  # pyoxigraph closes a store when its last reference goes
