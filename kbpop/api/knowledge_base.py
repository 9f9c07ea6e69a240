"""A store, with a method for each command. A method imports what it needs when it runs."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, get_args

from kbpop.ingestion.opening import catch_up, reading, writing
from kbpop.plugin import KbpopError
from kbpop.progress import Progress
from kbpop.registry import Settings
from kbpop.store import Snapshot, Store
from kbpop.views import export

from .arguments import (
    Names,
    PathLike,
    Paths,
    as_path,
    as_paths,
    as_setup,
    as_statuses,
    as_strings,
    as_typed_paths,
)
from .browser import Browser
from .curation import Curation
from .lookup import entity_iri, explanations
from .records import ASSERTED, DEFAULT_SECONDS, JSON, Event, Explanation, Filter, StoredClaim
from .results import Claims, Rows
from .status import Overview

if TYPE_CHECKING:
    from kbpop.ingestion.report import Report
    from kbpop.kb.loading import LoadReport
    from kbpop.training.scoring import Scorecard
    from kbpop.training.train import Trained
    from kbpop.views.publishing import PublishReport

_SUFFIXES: dict[str, export.Format] = {".ttl": "turtle", ".nq": "nquads", ".nt": "ntriples"}
_SUFFIXES |= {f".{name}": name for name in get_args(export.Format)}


class _Logged(Progress):
    def note(self, message: str) -> None:
        logging.getLogger("kbpop").warning("%s", message)


class KnowledgeBase(Curation):
    """It holds nothing open: each call sees the store as last committed. `load` and `ingest` create it.

    Inputs that fail are logged, unless a `progress` is given to tell, and are counted in the result.
    """

    def __init__(
        self, path: PathLike | None = None, *, reviewer: str = "", progress: Progress | None = None
    ) -> None:
        self.store = Store(as_path(path) or os.environ.get("KBPOP_STORE") or "kbpop-store")
        self.reviewer = reviewer
        self.progress = progress or _Logged()

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.store.path)!r})"

    def load(
        self,
        paths: Paths = (),
        *,
        endpoint: str | None = None,
        graphs: Names = (),
        ontology: PathLike | None = None,
        essential: bool = False,
        strict: bool | None = None,
        replace: bool = False,
    ) -> "LoadReport":
        """Load a KB from files, folders, URLs or an endpoint."""
        from kbpop.api.loading import load

        return load(
            self.store.path,
            [os.path.expanduser(path) for path in as_strings(paths)],
            endpoint=endpoint,
            graphs=as_strings(graphs),
            ontology=os.path.expanduser(ontology) if ontology else None,
            essential=essential,
            strict=strict,
            replace=replace,
            progress=self.progress,
        )

    def ingest(
        self,
        paths: Paths = (),
        *,
        model: PathLike | None = None,
        ner: str | None = None,
        relations: Names = (),
        preset: str | None = None,
        verifiers: Names = (),
        settings: Settings | None = None,
        min_confidence: float | None = None,
        base: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        prune: bool = False,
        reset_setup: bool = False,
    ) -> "Report":
        """Extract facts from new and changed documents. With `workers=0`, plugins run in this process.

        The store remembers the model, the plugins and their settings, until `reset_setup`.
        """
        from kbpop.ingestion.ingest import ingest

        return ingest(
            self.store,
            as_paths(paths),
            as_setup(model, ner, relations, settings, preset, verifiers),
            min_confidence=min_confidence,
            base=base,
            workers=workers,
            scheduler=scheduler,
            prune=prune,
            reset_setup=reset_setup,
            progress=self.progress,
        )

    def forget(self, paths: Paths) -> int:
        """Retract files and folders, and erase their words. Returns the number of documents."""
        from kbpop.ingestion.files import forget

        typed = as_typed_paths(paths)
        with writing(self.store, progress=self.progress) as writer:
            count = forget(writer, typed)
            if writer.state.traces:
                self.progress.note(
                    "Another command is reading the store, so some files still hold the "
                    "forgotten words. Once it has ended, `kbpop rebuild` or any other write erases them."
                )
        return count

    def rebuild(self) -> None:
        """Make the facts, the search index and the RDF view again. Nothing is extracted."""
        with writing(self.store, progress=self.progress) as writer:
            writer.rebuild()

    def train(
        self,
        corpus: Paths = (),
        *,
        out: PathLike,
        labelled: Paths = (),
        calibrate_on: Paths = (),
        ner: str | None = None,
        relations: Names = (),
        settings: Settings | None = None,
        base: PathLike | None = None,
        keep: Names = (),
        per_relation: int | None = None,
        teacher_claims: int | None = None,
        endpoint: str | None = None,
        export: PathLike | None = None,
        workers: int | None = None,
    ) -> "Trained":
        """Learn a model from the KB, the verdicts and any text, and write it to `out`."""
        from kbpop.training.fitting import Plan
        from kbpop.training.train import Material, train

        files = as_paths(corpus), as_paths(labelled), as_paths(calibrate_on)
        return train(
            Material(
                *files,
                per_relation or Material.per_relation,
                Material.teacher_claims if teacher_claims is None else teacher_claims,
            ),
            Path(out).expanduser(),
            Plan(ner, as_strings(relations), settings or {}, as_path(base), as_strings(keep)),
            self._training_store(),
            endpoint=endpoint,
            export=as_path(export),
            workers=workers,
            progress=self.progress,
        )

    def evaluate(
        self,
        paths: Paths,
        *,
        model: PathLike | None = None,
        ner: str | None = None,
        relations: Names = (),
        preset: str | None = None,
        verifiers: Names = (),
        settings: Settings | None = None,
        entities_given: bool = False,
        one_sentence: bool = False,
        folds: int | None = None,
        hide: float | None = None,
    ) -> "Scorecard":
        """Score a model against labelled documents or, with `hide`, against hidden facts of the KB."""
        from kbpop.training.evaluate import measure
        from kbpop.training.fitting import Plan

        return measure(
            as_paths(paths),
            Plan(ner, as_strings(relations), settings or {}, as_path(model)),
            self._training_store(),
            preset=preset,
            verifiers=as_strings(verifiers),
            entities_given=entities_given,
            one_sentence=one_sentence,
            folds=folds,
            hide=hide,
            progress=self.progress,
        )

    def query(self, sparql: str, *, timeout: float = DEFAULT_SECONDS, allow_network: bool = False) -> Rows:
        """SPARQL over the KB, the new facts and their provenance. CONSTRUCT gives rows of triples."""
        with (
            self.browse() as browser,
            browser.answer(sparql, [JSON], seconds=timeout, allow_network=allow_network) as answer,
        ):
            return Rows(*answer.table())

    def facts(self) -> Rows:
        """The new triples, with the labels and types of the new entities."""
        with self._exporting() as snapshot:
            return Rows(("subject", "predicate", "object"), map(tuple, export.facts(snapshot)))

    def claims(self, status: Names = ASSERTED) -> Claims[StoredClaim]:
        """Every claim with one of these statuses, or "all", in order of document and place."""
        with self._exporting() as snapshot:
            return Claims(StoredClaim, export.claims(snapshot, as_statuses(status)))

    def search(
        self,
        text: str = "",
        *,
        relation: str = "",
        document: str = "",
        entity: str = "",
        status: Names = ASSERTED,
        min_confidence: float = 0.0,
        limit: int = 100,
    ) -> Claims[StoredClaim]:
        """The most confident claims that match. `text` is words of their labels or evidence."""
        wanted = Filter(
            as_statuses(status), relation, document, entity and self._iri(entity), text, min_confidence
        )
        with self._exporting() as snapshot:
            browser = Browser(snapshot)
            return Claims(StoredClaim, browser.search(browser.checked(wanted), limit=limit).claims)

    def explain(self, subject: str, relation: str = "", object: str = "") -> list[Explanation]:
        """The evidence for the fact of a claim's id, or for an entity's facts, and what stands against it."""
        with reading(self.store, self.progress) as snapshot:
            return list(explanations(snapshot, subject, relation, object))

    def timeline(self, entity: str) -> list[Event]:
        """An entity's dated facts, in order of time. It is given as an IRI, or a name that only it has."""
        with reading(self.store, self.progress) as snapshot:
            return Browser(snapshot).timeline(entity_iri(snapshot, entity))

    def status(self) -> Overview:
        with self.browse() as browser:
            return browser.status()

    def export(
        self,
        path: PathLike,
        format: export.Format | None = None,
        *,
        status: Names = ASSERTED,
        facts: bool = False,
        notes: bool = False,
        entities: bool = False,
        as_of: str | int | date = "",
        relation: str = "",
    ) -> None:
        """Write the claims with their provenance, only the new `facts`, or a table of the `entities`.

        The suffix implies the format. `notes` adds every verdict to RDF, with its reviewer and note.
        `as_of` leaves out the facts that are known to lie outside a date.
        """
        target, statuses = Path(path).expanduser(), as_statuses(status)
        if not target.parent.is_dir():
            raise KbpopError(f"{path}: there is no folder {target.parent}.")
        format = _SUFFIXES.get(f".{format}" if format else target.suffix.lower())
        if not format:
            raise KbpopError(f"{path}: give a format, one of {', '.join(get_args(export.Format))}.")
        # The file is replaced only once the export is whole.
        with self.browse() as browser, TemporaryDirectory(dir=target.parent) as folder:
            with (draft := Path(folder, "export")).open("wb") as out:
                browser.export(
                    out,
                    format,
                    statuses,
                    facts,
                    notes,
                    entities=entities,
                    as_of=str(as_of or ""),
                    relation=relation,
                )
            draft.replace(target)

    def publish(
        self,
        url: str,
        *,
        query_url: str | None = None,
        prefix: str | None = None,
        status: Names = ASSERTED,
        notes: bool = False,
        take_over: bool = False,
    ) -> "PublishReport":
        """Write the facts and their provenance to a remote triplestore, and retract what has gone."""
        from kbpop.views.publishing import publish

        with self._exporting() as snapshot:
            return publish(
                snapshot,
                url,
                query_url=query_url,
                prefix=prefix,
                statuses=as_statuses([*ASSERTED, *as_strings(status)]),
                notes=notes,
                take_over=take_over,
                progress=self.progress,
            )

    def serve(
        self,
        port: int = 0,
        *,
        read_only: bool = False,
        host: str = "127.0.0.1",
        allow_host: Sequence[str] = (),
        timeout: float = DEFAULT_SECONDS,
    ) -> AbstractContextManager[str]:
        """`with kb.serve() as url:` runs the page and the endpoint until the block ends."""
        from kbpop.web.server import serving

        return serving(self, host, port, allowed_hosts=allow_host, read_only=read_only, seconds=timeout)

    @contextmanager
    def _exporting(self) -> Iterator[Snapshot]:
        with reading(self.store, self.progress) as snapshot:
            snapshot.note_export()
            yield snapshot

    def _training_store(self) -> Path:
        """Training does without a store. One that is there must be up to date."""
        if self.store.path.exists():
            catch_up(self.store, self.progress)
        return self.store.path
