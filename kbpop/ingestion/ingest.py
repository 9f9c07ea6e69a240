"""`kbpop ingest`: bring the store up to date with files and folders."""

import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from kbpop.extraction.documents import File, walk
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.plugin import KbpopError, Skipped
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry
from kbpop.runtime.pool import Pool, Workers, usable_cores
from kbpop.store import Store, claims, documents, facts
from kbpop.store.records import DocumentRecord
from kbpop.store.vocabulary import digest

from . import memory
from .files import DueFile, Files, follow_moves
from .flow import Flow
from .job import Input, Job
from .opening import writing
from .reading import Readers
from .report import Report
from .writer import Writer

_LITTLE_BYTES = 100_000
"""One worker gets through this much in about the time that a second takes to start."""


def ingest(
    store: Store,
    paths: Sequence[Path],
    setup: Setup | None = None,
    *,
    min_confidence: float | None = None,
    base: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    prune: bool = False,
    reset_setup: bool = False,
    progress: Progress = SILENT,
    registry: Registry | None = None,
) -> Report:
    """Extract claims from every document that is new or changed. An input that fails stops no other.

    The setup, `min_confidence` and `base` stay with the store, and what is left out is as it was, unless
    `reset_setup`. With `workers=0`, or with a `registry` of one's own, plugins run in this process.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise KbpopError(f"the least confidence must be between 0 and 1, not {min_confidence}.")
    if scheduler and registry:
        raise KbpopError("a cluster runs installed plugins only, so it cannot take a registry.")
    run = _Run(store, paths, registry or Registry(), progress)
    run.check_paths(prune)
    setup = setup or Setup()
    if paths and not store.folder.catalogue.exists():  # a mistake makes no store
        memory.as_setup(memory.updated({}, setup, store.path), store.path).resolved(run.registry)
    with writing(store, bool(paths), progress, registry=run.registry) as writer:
        run.report.facts_before = facts.totals(writer.db, "facts")
        if paths:
            setup = run.remembered(writer, setup, reset_setup)
        if min_confidence is None and writer.state.threshold is None:
            min_confidence = DEFAULT_THRESHOLD
        writer.configure(min_confidence, base, writer.best_resolver())
        if paths:
            fingerprint = setup.fingerprint(run.registry)
            job = Job(setup, fingerprint, writer.index, registry, ",".join(run.registry.failures))
            run.update(writer, job, 0 if registry else workers, scheduler, prune)
        writer.commit()
        run.report.facts = facts.totals(writer.db, "facts")
        if run.report.documents:
            run.report.examples = claims.latest(writer.db, 3)
            run.report.unreachable = setup.unreachable(writer.knowledge.ontology, run.registry)
            run.report.unchecked = setup.unchecked(writer.knowledge.ontology, run.registry)
    return run.report


@dataclass
class _Run:
    store: Store
    paths: Sequence[Path]
    registry: Registry
    progress: Progress
    report: Report = field(default_factory=Report)

    def check_paths(self, prune: bool) -> None:
        """Refuse at once, before a store is made or anything is retracted."""
        missing = [path for path in self.paths if not os.path.lexists(path)]
        if missing and (prune or len(missing) == len(self.paths)):
            hint = " Nothing was pruned; `kbpop forget` retracts what is gone for good." if prune else ""
            raise KbpopError(f"{', '.join(map(str, missing))}: no such file or folder.{hint}")
        for path in self.paths if prune else ():
            if not any(isinstance(found, File) for found in walk([path], self.registry, [self.store.path])):
                raise KbpopError(
                    f"{path} holds no documents, so --prune would retract everything from it. "
                    "Check that it is mounted, or use `kbpop forget`."
                )

    def remembered(self, writer: Writer, given: Setup, reset: bool) -> Setup:
        """The store's setup, changed by what was given, and resolved."""
        before = writer.state.setup
        after = memory.updated({} if reset else before, given, self.store.path)
        try:
            setup = memory.as_setup(after, self.store.path).resolved(self.registry)
        except KbpopError as error:
            if reset or after == memory.updated({}, given, self.store.path):
                raise
            hint = f"The store's setup is {memory.described(before)}, and --reset-setup drops it."
            raise KbpopError(f"{error} {hint}") from error
        old, new = memory.described(memory.updated(before, Setup(), self.store.path)), memory.described(after)
        runs = documents.runs(writer.db)
        if memory.UNKNOWN in after:
            self.progress.note(
                "This store does not know which options its documents were read with, so unchanged ones "
                f"keep their claims, and others are read with {new}. "
                "Give the options once, or --reset-setup, to read all again."
            )
        elif runs and old != new and memory.UNKNOWN not in before:
            self.progress.note(f"The store's setup changes from {old} to {new}.")
        elif runs and runs[-1].setup != setup.fingerprint(self.registry):
            self.progress.note("The model, a plugin or a setting differs from the last run's.")
        writer.remember(setup=after)
        return setup

    def update(self, writer: Writer, job: Job, size: int | None, scheduler: str | None, prune: bool) -> None:
        versions = {name: self.registry.version(name) for name in self.registry.classes("reader")}
        stamp = digest(job.fingerprint, writer.state.kb_version, writer.state.setup.get("settings"), versions)
        files = Files(writer, stamp, any_stamp=memory.UNKNOWN in writer.state.setup)
        roots = [path.resolve() for path in self.paths]
        follow_moves(writer, roots)
        for package, why in self.registry.failures.items():
            self.progress.note(f"The plugin package '{package}' failed to load, and is left out: {why}")
        self.progress.stage("Finding documents")
        if due := list(self._due(files)):
            if size is None:
                size = 1 if sum(file.size for file in due) < _LITTLE_BYTES else usable_cores()
            with (
                closing(self._workers(job, size, scheduler, any(file.outdated for file in due))) as workers,
                closing(Readers(job.setup.settings, (size + 1) // 2, job.registry)) as readers,
            ):
                Flow(writer, files, job, workers, self.report, self.progress, prune).run(due, readers)
        for file in list(files.missing(roots)):
            if file.documents and (away := files.out_of_reach(file.path)):
                self.report.out_of_reach += [away] * (away not in self.report.out_of_reach)
            elif prune or not file.documents:
                self.report.retracted += writer.retract_file(file)
            else:
                self.report.vanished.append(file.path)

    def _due(self, files: Files) -> Iterator[DueFile]:
        for found in walk(self.paths, self.registry, [self.store.path]):
            checked = found if isinstance(found, KbpopError) else files.check(found)
            if isinstance(checked, DueFile):
                yield checked
            elif isinstance(checked, KbpopError):
                self.report.record(checked, self.progress)
            else:
                self.report.unchanged += checked.documents
                for note in checked.notes:
                    self.report.record(Skipped(note), self.progress)

    def _workers(
        self, job: Job, size: int, scheduler: str | None, needed: bool
    ) -> Workers[Input, DocumentRecord]:
        if scheduler:
            from kbpop.runtime.cluster import Cluster

            return Cluster(
                job, scheduler, f"kbpop-{digest(socket.gethostname(), str(self.store.path))}", self.progress
            )
        pool = Pool(job, size)
        if needed:
            pool.warm_up()
        return pool
