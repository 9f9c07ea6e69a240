"""Moving documents from the readers, through the workers, to the writer, with a bounded number in flight."""

import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cached_property
from importlib.metadata import version

from kbpop.model import Model
from kbpop.plugin import KbpopError, Notice, Skipped
from kbpop.progress import Progress
from kbpop.store import Writer
from kbpop.store.findings import document_key

from .files import DueFile, Files
from .reading import Item, Readers
from .report import KEPT_MESSAGES, Report
from .workers import Due, Job, Outcomes, Workers

BATCH_CHARACTERS = 30_000
COMMIT_SECONDS = 5.0
"""The most work that an interruption can cost, beyond what is in flight."""
_GLANCE_SECONDS = 0.3
"""How often the journal is checked for verdicts."""
_LARGE_FILE_BYTES = 1_000_000
_BATCHES_PER_WORKER = 16
"""Enough to keep a worker busy while the writer commits."""


class Flow:
    def __init__(
        self, writer: Writer, files: Files, job: Job, workers: Workers, report: Report, progress: Progress
    ) -> None:
        self._writer = writer
        self._db = writer.db
        self._files = files
        self._job = job
        self._workers = workers
        self._report = report
        self._progress = progress
        self._count_files = True
        self._batch: list[tuple[DueFile, Due]] = []
        self._characters = 0
        self._flying: dict[Future[Outcomes], list[tuple[DueFile, Due]]] = {}
        self._committed = self._glanced = time.monotonic()

    def run(self, due: list[DueFile], readers: Readers) -> None:
        # Counting a few large files, such as dumps, would show no progress for hours.
        self._count_files = sum(file.size for file in due) < _LARGE_FILE_BYTES * len(due)
        self._progress.stage(
            *(("Reading files", len(due)) if self._count_files else ("Reading documents", None))
        )
        self._db.execute("CREATE TEMP TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID")
        for file, items in zip(due, readers.read(file.path for file in due), strict=True):
            self._feed(file, items)
        self._send()
        self._collect(at_most=0)

    @cached_property
    def _run(self) -> int:
        setup = self._job.setup
        model = Model.open(setup.model)
        software = f"kbpop {version('kbpop')}"
        return self._writer.add_run(software, model.name, setup.model and model.folder, self._job.fingerprint)

    def _feed(self, file: DueFile, items: Iterator[Item]) -> None:
        """Send a file's changed documents on their way, and retract those that it no longer has."""
        damaged = False
        self._db.execute("DELETE FROM seen")
        for item in items:
            if isinstance(item, KbpopError):
                damaged |= not isinstance(item, Skipped)
                self._trouble(file, item)
            else:
                document, digest = item
                self._offer(file, Due(document_key(bytes(file.path), document.record), digest, document))
            self._collect(at_most=_BATCHES_PER_WORKER * self._workers.size - 1)
        if not damaged:  # or the record that is missing may be the one that could not be read
            gone = self._db.execute(
                "SELECT id, key FROM documents WHERE file = ? AND key NOT IN seen", (file.number,)
            )
            self._report.retracted += self._writer.retract(gone)
        self._close(file)

    def _offer(self, file: DueFile, due: Due) -> None:
        self._db.execute("INSERT INTO seen VALUES (?)", (due.key,))
        stored = self._db.execute(
            "SELECT digest, setup, kb FROM documents JOIN runs ON runs.id = run WHERE documents.key = ?",
            (due.key,),
        ).fetchone()
        if stored == (due.digest, self._job.fingerprint, self._writer.state.kb_version):
            self._report.unchanged += 1
            self._progress.advance(not self._count_files)
            return
        file.open += 1
        if stored and stored[1] != self._job.fingerprint and (broken := self._job.broken):
            # The missing plugin may be what has changed the setup, and its claims would be lost.
            cause = f"it keeps its claims until '{broken}' loads again, or KBPOP_DISABLE={broken} is set."
            self._store([(file, due)], [KbpopError(cause)])
            return
        self._batch.append((file, due))
        self._characters += len(due.document.text)
        if self._characters >= BATCH_CHARACTERS:
            self._send()

    def _send(self) -> None:
        if self._batch:
            self._flying[self._workers.submit([due for _, due in self._batch])] = self._batch
        self._batch, self._characters = [], 0

    def _collect(self, at_most: int) -> None:
        """Store what the workers have finished, waiting while more than `at_most` batches are out."""
        while True:
            timeout = _GLANCE_SECONDS if len(self._flying) > at_most else 0
            for future in wait(self._flying, timeout, FIRST_COMPLETED).done:
                self._store(self._flying.pop(future), future.result())
            if self._flying or at_most:  # the last commit waits until the workers have freed their memory
                self._checkpoint()
            if len(self._flying) <= at_most:
                return

    def _store(self, batch: list[tuple[DueFile, Due]], outcomes: Outcomes) -> None:
        for (file, due), outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, KbpopError):
                record = f", record {due.document.record}" if due.document.record else ""
                self._trouble(file, KbpopError(f"{file.path}{record}: {outcome}"))
            else:
                self._writer.put(file.number, self._run, outcome)
                self._report.documents += 1
            self._progress.advance(not self._count_files)
            self._close(file)

    def _trouble(self, file: DueFile, error: KbpopError) -> None:
        self._report.record(error, self._progress)
        file.failed |= not isinstance(error, Skipped)
        if len(file.notes) < KEPT_MESSAGES and not isinstance(error, Notice):
            file.notes.append(str(error))

    def _close(self, file: DueFile) -> None:
        file.open -= 1
        if not file.open:
            self._progress.advance(self._count_files)
            if not file.failed:
                self._files.finish(file)

    def _checkpoint(self) -> None:
        now = time.monotonic()
        if now - self._glanced >= min(_GLANCE_SECONDS, COMMIT_SECONDS):
            self._glanced = now
            if now - self._committed >= COMMIT_SECONDS or self._writer.fresh_verdicts():
                self._writer.commit()
                self._committed = time.monotonic()
