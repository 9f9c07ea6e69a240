"""`kbpop ingest`: bring the store up to date with files and folders."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from kbpop.documents import File, walk
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.ontology.bundled import BUNDLED, bundled_ontology
from kbpop.plugin import KbpopError, Ontology, Relation, Skipped
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry
from kbpop.store import Store, Writer
from kbpop.store.claims import latest_claims
from kbpop.store.status import totals
from kbpop.store.vocabulary import digest

from .files import DueFile, Files
from .flow import Flow
from .reading import Readers
from .report import Report
from .workers import Job, Pool, Workers, usable_cores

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
    progress: Progress = SILENT,
    registry: Registry | None = None,
) -> Report:
    """Extract claims from every document that is new or changed. An input that fails stops no other.

    `min_confidence` and `base` stay with the store. With `workers=0`, or with a `registry` of one's
    own, plugins run in this process.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise KbpopError(f"the least confidence must be between 0 and 1, not {min_confidence}.")
    if scheduler and registry:
        raise KbpopError("a cluster runs installed plugins only, so it cannot take a registry.")
    run = _Run(store, paths, registry or Registry(), progress)
    run.check_paths(prune)
    setup = setup or Setup()
    if paths:
        setup = setup.resolved(run.registry)
    with store.write(create=bool(paths), progress=progress) as writer:
        run.report.facts_before = totals(writer.db, "facts")
        if min_confidence is None and writer.state.threshold is None:
            min_confidence = DEFAULT_THRESHOLD
        writer.configure(min_confidence, base)
        if paths:
            fingerprint = setup.fingerprint(run.registry)
            job = Job(setup, fingerprint, writer.kb_folder, registry, ",".join(run.registry.failures))
            run.update(writer, job, 0 if registry else workers, scheduler, prune)
        writer.commit()
        run.report.facts = totals(writer.db, "facts")
        if run.report.documents:
            run.report.examples = latest_claims(writer.db, 3)
            run.report.unreachable = _unreachable(setup, writer.knowledge.ontology, run.registry)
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

    def update(self, writer: Writer, job: Job, size: int | None, scheduler: str | None, prune: bool) -> None:
        versions = {name: self.registry.version(name) for name in self.registry.classes("reader")}
        files = Files(
            writer, digest(job.fingerprint, writer.state.kb_version, repr(job.setup.settings), versions)
        )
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
                Flow(writer, files, job, workers, self.report, self.progress).run(due, readers)
        for number, path in list(files.vanished([path.resolve() for path in self.paths])):
            if prune:
                self.report.retracted += files.retract(number)
            else:
                self.report.vanished.append(path)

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

    def _workers(self, job: Job, size: int, scheduler: str | None, needed: bool) -> Workers:
        if scheduler:
            from .cluster import Cluster

            return Cluster(job, scheduler, self.store.path, self.progress)
        pool = Pool(job, size)
        if needed:
            pool.warm_up()
        return pool


def _unreachable(setup: Setup, ontology: Ontology, registry: Registry) -> list[Relation]:
    """Those of the user's own relations that the setup never writes."""
    stock = bundled_ontology(ontology.name).relations if ontology.name in BUNDLED else {}
    if ontology.relations.keys() <= stock.keys():
        return []
    return [relation for relation in setup.unreachable(ontology, registry) if relation.iri not in stock]
