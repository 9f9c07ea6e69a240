"""Extraction on a pool of child processes. A cluster runs the same pool on each of its machines."""

import os
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from kbpop.extraction.contracts import blaming
from kbpop.extraction.setup import Setup
from kbpop.plugin import Document, KbpopError
from kbpop.registry import Registry
from kbpop.store.findings import Findings, findings_of
from kbpop.store.snapshot import open_knowledge
from kbpop.store.writer import Extracted

from .child import CannotStart, Child, Inline
from .sections import is_long, joined, sections

_BYTES_PER_WORKER = 1 << 30


class Due(NamedTuple):
    key: str
    digest: str
    document: Document


Batch = list[Due]
Outcomes = list[Extracted | KbpopError]
"""One for each document of a batch."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs in order to turn batches into outcomes."""

    setup: Setup
    fingerprint: str
    kb: Path | None
    registry: Registry | None = None
    broken: str = ""
    """The plugin packages that failed to load, if any did."""

    def __call__(self) -> Callable[[Batch], Iterator[Extracted]]:
        from kbpop.extraction.parser import shared_parser
        from kbpop.extraction.pipeline import Pipeline

        registry = self.registry or Registry()
        if self.setup.fingerprint(registry) != self.fingerprint:
            raise KbpopError(
                "a worker's plugins, model or parser differ from those that the run began with. "
                "Install the same versions on every machine, and run the command again."
            )
        pipeline = Pipeline(self.setup, open_knowledge(self.kb), registry)
        with blaming("parser"):
            shared_parser()

        def find(documents: list[Document], keys: list[str]) -> list[Findings]:
            analyses = pipeline.analyse(documents)
            with blaming(pipeline.linker.name):  # whose IRIs are checked here
                return list(map(findings_of, analyses, keys))

        def extract(batch: Batch) -> Iterator[Extracted]:
            short = [due for due in batch if not is_long(due.document)]
            found = iter(find([due.document for due in short], [due.key for due in short]) if short else ())
            for key, digest, document in batch:
                parts = ((at, find([section], [key])[0]) for at, section in sections(document))
                findings = joined(document, parts) if is_long(document) else next(found)
                yield Extracted(key, document.record, document.title, digest, document.text, findings)

        return extract


class Workers(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, batch: Batch) -> Future[Outcomes]: ...

    def close(self) -> None: ...


class Pool:
    """Children start only as the work calls for them. With a size of 0, this process does the work."""

    def __init__(self, job: Job, size: int) -> None:
        self.size = max(size, 1)
        self._children: list[Inline[Batch, Extracted]] = [Child(job) for _ in range(size)] or [Inline(job)]
        self._idle: queue.LifoQueue[Inline[Batch, Extracted]] = queue.LifoQueue()
        self._threads = ThreadPoolExecutor(size) if size else None
        for child in self._children:
            self._idle.put(child)

    def warm_up(self) -> None:
        self._children[-1].start()

    def submit(self, batch: Batch) -> Future[Outcomes]:
        if self._threads:
            return self._threads.submit(self.extract, batch)
        done: Future[Outcomes] = Future()
        done.set_result(self.extract(batch))
        return done

    def extract(self, batch: Batch) -> Outcomes:
        child = self._idle.get()
        try:
            return _outcomes(child, batch)
        finally:
            self._idle.put(child)

    def close(self) -> None:
        for child in self._children:
            child.stop()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)


def usable_cores() -> int:
    """Those that this process may use, as far as there is memory for a worker on each."""
    from joblib import cpu_count

    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(1, min(int(cpu_count()), memory // _BYTES_PER_WORKER))


def _outcomes(child: Inline[Batch, Extracted], batch: Batch) -> Outcomes:
    """When a batch fails, its documents are tried one by one, so that only the culprit fails."""
    try:
        return list(child.run(batch))
    except CannotStart:
        raise
    except KbpopError as error:
        return (
            [error] if len(batch) == 1 else [outcome for due in batch for outcome in _outcomes(child, [due])]
        )
