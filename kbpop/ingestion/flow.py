"""Moving documents from the readers, through the workers, to the writer, with a bounded number in flight."""

import queue
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version

from kbpop.model import Model
from kbpop.plugin import KbpopError, Notice, Skipped
from kbpop.progress import Progress
from kbpop.store import Writer
from kbpop.store.findings import document_key
from kbpop.store.status import totals

from .files import DueFile, Files
from .reading import Item, Readers
from .report import KEPT_MESSAGES, Report
from .workers import Due, Job, Outcomes, Workers

BATCH_CHARACTERS = 30_000
COMMIT_SECONDS, _MOST_COMMIT_SECONDS, _CLAIMS_A_SECOND = 5.0, 120.0, 5000
"""Oxigraph rewrites its recent files after every other commit, so a larger store commits less often."""
_GLANCE_SECONDS = 0.3
"""How often the journal is checked for verdicts."""
_LARGE_FILE_BYTES = 1_000_000
_CHARACTERS_IN_FLIGHT = 4_000_000
"""Enough to keep the workers busy while the writer commits. There is always room for two batches each."""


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
        self._characters = self._characters_out = 0
        self._flying: dict[Future[Outcomes], list[tuple[DueFile, Due]]] = {}
        self._landed: queue.SimpleQueue[Future[Outcomes]] = queue.SimpleQueue()
        self._glanced, self._commit_at = time.monotonic(), self._next_commit()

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
        self._collect(last=True)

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
            self._collect(last=False)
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
            future = self._workers.submit([due for _, due in self._batch])
            self._flying[future] = self._batch
            future.add_done_callback(self._landed.put)
            self._characters_out += self._characters
        self._batch, self._characters = [], 0

    def _collect(self, last: bool) -> None:
        """Store what the workers have finished. Wait for room, or at the last for every batch."""
        while True:
            if self._flying or not last:  # the last commit waits until the workers have freed their memory
                self._checkpoint()
            if self._landed.empty() and not (self._flying if last else self._is_full()):
                return
            with suppress(queue.Empty):
                future = self._landed.get(timeout=_GLANCE_SECONDS)
                batch = self._flying.pop(future)
                self._characters_out -= sum(len(due.document.text) for _, due in batch)
                self._store(batch, future.result())

    def _is_full(self) -> bool:
        return self._characters_out >= _CHARACTERS_IN_FLIGHT and len(self._flying) >= 2 * self._workers.size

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
            if now >= self._commit_at or self._writer.fresh_verdicts():
                self._writer.commit()
                self._commit_at = self._next_commit()

    def _next_commit(self) -> float:
        seconds = sum(totals(self._db, "claims").values()) / _CLAIMS_A_SECOND
        return time.monotonic() + min(max(seconds, COMMIT_SECONDS), _MOST_COMMIT_SECONDS)
