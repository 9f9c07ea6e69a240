"""Moving documents from the readers, through the workers, to the writer, with a bounded number in flight."""

import queue
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version

from kbpop.model import Model
from kbpop.plugin import KbpopError, Notice, Skipped
from kbpop.progress import Progress
from kbpop.runtime.pool import Workers
from kbpop.store import documents, facts, journal
from kbpop.store.documents import Run, Version
from kbpop.store.records import DocumentRecord, document_key

from .files import DueFile, Files
from .job import Input, Job
from .reading import Item, Readers
from .report import KEPT_MESSAGES, Report
from .writer import Writer

Outcomes = list[DocumentRecord | KbpopError]
"""One for each document of a batch."""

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
        self,
        writer: Writer,
        files: Files,
        job: Job,
        workers: Workers[Input, DocumentRecord],
        report: Report,
        progress: Progress,
        prune: bool,
    ) -> None:
        self._writer = writer
        self._db = writer.db
        self._files = files
        self._job = job
        self._workers = workers
        self._report = report
        self._progress = progress
        self._prune = prune
        self._count_files = True
        self._batch: list[tuple[DueFile, Input]] = []
        self._characters = self._characters_out = 0
        self._flying: dict[Future[Outcomes], list[tuple[DueFile, Input]]] = {}
        self._landed: queue.SimpleQueue[Future[Outcomes]] = queue.SimpleQueue()
        self._glanced, self._commit_at = time.monotonic(), self._next_commit()

    def run(self, due: list[DueFile], readers: Readers) -> None:
        # Counting a few large files, such as dumps, would show no progress for hours.
        self._count_files = sum(file.size for file in due) < _LARGE_FILE_BYTES * len(due)
        self._progress.stage(
            *(("Reading files", len(due)) if self._count_files else ("Reading documents", None))
        )
        for file, items in zip(due, readers.read(file.stored.path for file in due), strict=True):
            self._feed(file, items)
        self._send()
        self._collect(last=True)

    @cached_property
    def _run(self) -> int:
        software, model = f"kbpop {version('kbpop')}", Model.open(self._job.setup.model).name
        kb = self._writer.state.kb_version
        return self._writer.add_run(
            Run(secrets.token_hex(8), journal.now(), software, model, self._job.fingerprint, kb)
        )

    def _feed(self, file: DueFile, items: Iterator[Item]) -> None:
        """Send a file's changed documents on their way, and retract those that it no longer has."""
        absent = documents.in_file(self._db, file.stored.number) if file.stored.documents else {}
        damaged = readable = False
        for item in items:
            if isinstance(item, KbpopError):
                damaged |= not isinstance(item, Skipped)
                self._trouble(file, item)
            else:
                readable = True
                document, digest = item
                stored = absent.pop(document.record, None)
                key = stored.key if stored else document_key(file.stored.key, document.record)
                self._offer(file, Input(key, digest, document), stored)
            self._collect(last=False)
        # A record that is absent may be the one that could not be read, or that is now skipped.
        if absent and not damaged:
            if readable and (self._prune or file.skips <= file.stored.skips):
                self._report.retracted += self._writer.retract(
                    [version.number for version in absent.values()]
                )
            else:
                remedy = "--prune retracts them" if readable else "`kbpop forget` retracts them"
                cause = f"text that was read before is now skipped, so its claims stay. {remedy}."
                self._trouble(file, KbpopError(f"{file.stored.path}: {cause}"))
        self._close(file)

    def _offer(self, file: DueFile, due: Input, stored: Version | None) -> None:
        if stored and self._is_current(stored, due):
            self._report.unchanged += 1
            self._progress.advance(not self._count_files)
            return
        file.open += 1
        if stored and stored.setup != self._job.fingerprint and (broken := self._job.broken):
            # The missing plugin may be what has changed the setup, and its claims would be lost.
            cause = f"it keeps its claims until '{broken}' loads again, or KBPOP_DISABLE={broken} is set."
            self._store([(file, due)], [KbpopError(cause)])
            return
        self._batch.append((file, due))
        self._characters += len(due.document.text)
        if self._characters >= BATCH_CHARACTERS:
            self._send()

    def _is_current(self, stored: Version, due: Input) -> bool:
        if self._files.any_stamp:  # today's reader may find more structure in the same text
            return documents.load(self._db, stored.number).document.text == due.document.text
        current = (due.digest, self._job.fingerprint, self._writer.state.kb_version)
        return (stored.digest, stored.setup, stored.kb) == current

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

    def _store(self, batch: list[tuple[DueFile, Input]], outcomes: Outcomes) -> None:
        for (file, due), outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, KbpopError):
                record = f", record {due.document.record}" if due.document.record else ""
                self._trouble(file, KbpopError(f"{file.stored.path}{record}: {outcome}"))
            else:
                self._writer.put(file.stored.number, self._run, outcome)
                self._report.documents += 1
            self._progress.advance(not self._count_files)
            self._close(file)

    def _trouble(self, file: DueFile, error: KbpopError) -> None:
        self._report.record(error, self._progress)
        file.failed |= not isinstance(error, Skipped)
        file.skips += not isinstance(error, Notice)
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
        seconds = sum(facts.totals(self._db, "standings").values()) / _CLAIMS_A_SECOND
        return time.monotonic() + min(max(seconds, COMMIT_SECONDS), _MOST_COMMIT_SECONDS)
