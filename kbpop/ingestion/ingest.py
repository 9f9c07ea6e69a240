"""`kbpop ingest`: bring the store up to date with files and folders."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path

from kbpop.documents import File, walk
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.kb.ontology import BUNDLED, bundled_ontology
from kbpop.model import Model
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
from .workers import Job, Pool, Workers

_LITTLE_BYTES = 100_000
"""One worker gets through this much in the time that a second would take to start."""
_LARGE_FILE_BYTES = 1_000_000
_BYTES_PER_WORKER = 1 << 30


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
    plugins = registry or Registry()
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise KbpopError(f"the least confidence must be between 0 and 1, not {min_confidence}.")
    setup = (setup or Setup()).resolved(plugins)
    fingerprint = setup.fingerprint(plugins)
    _check_paths(paths, plugins, store, prune)
    report = Report()
    with store.write(create=bool(paths), progress=progress) as writer:
        report.facts_before = totals(writer.db, "facts")
        if min_confidence is None and writer.state.threshold is None:
            min_confidence = DEFAULT_THRESHOLD
        writer.configure(min_confidence, base)
        readers = {name: plugins.version(name) for name in plugins.classes("reader")}
        files = Files(writer, digest(fingerprint, writer.state.kb_version, repr(setup.settings), readers))
        progress.stage("Finding documents")
        due = _due(files, paths, plugins, store, report, progress)
        for package, why in plugins.failures.items():
            progress.note(f"The plugin package '{package}' failed to load and is left out: {why}")
        if due:
            job = Job(setup, fingerprint, writer.kb_folder, registry)
            _extract(writer, files, due, job, 0 if registry else workers, scheduler, store, report, progress)
        for number, path in list(files.vanished([path.resolve() for path in paths])):
            if prune:
                report.retracted += files.retract(number)
            else:
                report.vanished.append(path)
        writer.commit()
        report.facts = totals(writer.db, "facts")
        if report.documents:
            report.examples = latest_claims(writer.db, 3)
            report.unreachable = _unreachable(setup, writer.knowledge.ontology, plugins)
    return report


def _unreachable(setup: Setup, ontology: Ontology, registry: Registry) -> list[Relation]:
    """Those of the user's own relations that the setup never writes."""
    stock = bundled_ontology(ontology.name).relations if ontology.name in BUNDLED else {}
    if ontology.relations.keys() <= stock.keys():
        return []
    return [relation for relation in setup.unreachable(ontology, registry) if relation.iri not in stock]


def _check_paths(paths: Sequence[Path], registry: Registry, store: Store, prune: bool) -> None:
    """Refuse at once, before a store is made or anything is retracted."""
    missing = [path for path in paths if not os.path.lexists(path)]
    if missing and (prune or len(missing) == len(paths)):
        hint = " Nothing was pruned; `kbpop forget` retracts what is gone for good." if prune else ""
        raise KbpopError(f"{', '.join(map(str, missing))}: no such file or folder.{hint}")
    for path in paths if prune else ():
        if not any(isinstance(found, File) for found in walk([path], registry, [store.path])):
            raise KbpopError(
                f"{path} holds no documents, so --prune would retract everything from it. "
                "Check that it is mounted, or use `kbpop forget`."
            )


def _due(
    files: Files, paths: Sequence[Path], registry: Registry, store: Store, report: Report, progress: Progress
) -> list[DueFile]:
    due = []
    for found in walk(paths, registry, [store.path]):
        if isinstance(found, KbpopError):
            report.record(found, progress)
            continue
        try:
            checked = files.check(found)
        except OSError as error:
            report.record(KbpopError(f"{found.path}: {error.strerror}."), progress)
            continue
        if isinstance(checked, DueFile):
            due.append(checked)
        else:
            report.unchanged += checked[0]
            for note in checked[1]:
                report.record(Skipped(note), progress)
    return due


def _extract(
    writer: Writer,
    files: Files,
    due: list[DueFile],
    job: Job,
    size: int | None,
    scheduler: str | None,
    store: Store,
    report: Report,
    progress: Progress,
) -> None:
    total = sum(file.size for file in due)
    if size is None:
        size = 1 if total < _LITTLE_BYTES else _cores()

    def start_run() -> int:
        model = Model.open(job.setup.model)
        return writer.add_run(
            f"kbpop {version('kbpop')}", model.name, job.setup.model and model.folder, job.fingerprint
        )

    with ExitStack() as stack:
        workers: Workers
        if scheduler:
            from .cluster import Cluster

            workers = stack.enter_context(closing(Cluster(job, scheduler, store.path, progress)))
        else:
            workers = pool = stack.enter_context(closing(Pool(job, size)))
            if any(file.outdated for file in due):
                pool.warm_up()
        readers = stack.enter_context(closing(Readers(job.setup.settings, (size + 1) // 2, job.registry)))
        count_files = total < _LARGE_FILE_BYTES * len(due)
        progress.stage(
            "Reading files" if count_files else "Reading documents", len(due) if count_files else None
        )
        flow = Flow(writer, files, workers, job.fingerprint, start_run, report, progress, count_files)
        for file, items in zip(due, readers.read(file.path for file in due), strict=True):
            flow.feed(file, items)
        flow.finish()


def _cores() -> int:
    """Those that this process may use, as far as there is memory for a worker on each."""
    from joblib import cpu_count

    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(1, min(int(cpu_count()), memory // _BYTES_PER_WORKER))
