"""Filling Oxigraph in a second thread, while the first reads on and builds the index."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

import pyoxigraph as ox

_SEGMENT, _LARGEST_SEGMENT = 24 << 20, 200 << 20
_WITH_BLANK_NODES = 20 << 20


class BulkLoader:
    """Takes valid N-Triples. Leaving its `with` block waits for the thread."""

    def __init__(self, rdf: ox.Store, scratch: Path) -> None:
        self._rdf, self._scratch = rdf, scratch
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[None] | None = None
        self._segments = self._size = 0
        self._blank = bytearray()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._thread.shutdown()

    def add(self, ntriples: bytes) -> None:
        if b"_:b" in ntriples:  # bulk_load would give blank nodes new names in each segment
            self._blank += ntriples
        else:
            with self._segment.open("ab") as file:
                self._size += file.write(ntriples)
        is_idle = not self._running or self._running.done()
        if self._size > (_SEGMENT if is_idle else _LARGEST_SEGMENT) or len(self._blank) > _WITH_BLANK_NODES:
            self.start()

    def start(self) -> None:
        """Begin to load all that has been added."""
        self.wait()
        self._running = self._thread.submit(self._load, self._segment, bytes(self._blank))
        self._segments, self._size, self._blank = self._segments + 1, 0, bytearray()

    def wait(self) -> None:
        if self._running:
            self._running.result()

    @property
    def _segment(self) -> Path:
        return self._scratch / f"{self._segments}.nt"

    def _load(self, segment: Path, with_blank_nodes: bytes) -> None:
        if segment.exists():
            self._rdf.bulk_load(path=segment, lenient=True)
            segment.unlink()
        if with_blank_nodes:
            self._rdf.bulk_extend(ox.parse(with_blank_nodes, ox.RdfFormat.N_TRIPLES, lenient=True))
