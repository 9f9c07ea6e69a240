"""The single writer. Each commit publishes records, facts and the RDF view together."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pyoxigraph as ox

from kbpop.inference import erasure
from kbpop.inference.derivation import Derivation
from kbpop.inference.spelling import Spelling
from kbpop.plugin import KbpopError, Knowledge, Resolver
from kbpop.progress import Progress
from kbpop.registry import Registry
from kbpop.store import Transaction, catalogue, documents, files, journal
from kbpop.store.catalogue import State
from kbpop.store.documents import Run
from kbpop.store.files import StoredFile
from kbpop.store.folder import sync
from kbpop.store.journal import Verdict
from kbpop.store.records import DocumentRecord
from kbpop.store.snapshot import open_knowledge
from kbpop.store.vocabulary import digest
from kbpop.views.provenance import run_quads
from kbpop.views.rdf import RdfView, open_kb, working_copy

_Report = TypeVar("_Report")


class Writer:
    """Nothing that it does is seen, or kept, before `commit`."""

    def __init__(self, transaction: Transaction, progress: Progress, registry: Registry | None) -> None:
        self.folder = transaction.folder
        self.db = transaction.db
        self._transaction = transaction
        self._progress = progress
        self._given_registry = registry
        self._derivation: Derivation | None = None
        self._view: RdfView | None = None
        self._afresh = bool(self.state.view) and not self.folder.has_view(self.state.view)
        """Whether the facts and the view are to be made again from the records."""
        self._changed = self._afresh
        self._map_cleared = self._erasing = False
        self._renamed: set[str] = set()

    @property
    def state(self) -> State:
        return self._transaction.state

    def remember(self, **fields: Any) -> None:
        self._transaction.state = self.state._replace(**fields)

    @property
    def index(self) -> Path | None:
        return self.folder.index(self.state.kb) if self.state.kb else None

    @cached_property
    def knowledge(self) -> Knowledge:
        return open_knowledge(self.index)

    def configure(self, threshold: float | None = None, base: str | None = None, resolver: str = "") -> None:
        """Set the least confidence that is asserted, the base of new IRIs or the resolver."""
        try:
            ox.NamedNode(f"{base or self.state.base}thing/name")
        except ValueError as error:
            raise KbpopError(
                f"'{base}' cannot start an IRI ({error}). Try https://example.org/id/."
            ) from error
        if base and base[-1].isalnum():
            base += "/"
        if self._derivation:
            self.commit()
        self.remember(
            threshold=self.state.threshold if threshold is None else threshold,
            base=base or self.state.base,
            resolver=resolver or self.state.resolver,
        )
        if self.state.rules != self._rules(self._resolver()):
            self._start_afresh()

    def best_resolver(self) -> str:
        """The installed one with the highest priority, unless the store's own may be in a broken package."""
        installed: dict[str, type[Resolver]] = {Spelling.name: Spelling, **self._registry.classes("resolver")}
        if self.state.resolver and self._registry.failures:
            return self.state.resolver
        return max(installed, key=lambda name: (installed[name].priority, name))

    def change_kb(self, build: Callable[[ox.Store, Path, Path | None], _Report], replace: bool) -> _Report:
        """Make a new KB, from the last one or from nothing. It commits with the statuses that follow.

        `build` gets the database for its triples, an empty folder for its index, and the last index.
        """
        self.commit()
        name = self.folder.new_kb()
        triples = working_copy(self.folder, None if replace else open_kb(self.folder, self.state.kb))
        index = self.folder.index(name)
        report = build(triples, index, self.index)
        triples.flush()
        triples.backup(self.folder.triples(name))
        del triples
        sync(*index.rglob("*"), index, index.parent, self.folder.data)
        self.knowledge = open_knowledge(index)
        self.remember(kb=name, kb_version=self.knowledge.version)
        self._start_afresh()
        self.commit()
        return report

    def rebuild(self) -> None:
        """Make all that is derived again from the records, the verdicts and the KB."""
        self._start_afresh()
        catalogue.clear_map(self.db)
        self._map_cleared = True

    def add_run(self, run: Run) -> int:
        self._derive()
        if self._view and not self._afresh:
            self._view.add([run_quads(run)])
        return documents.add_run(self.db, run)

    def put(self, file: int, run: int, record: DocumentRecord) -> None:
        """Store a document, in place of any with the same key."""
        derivation = self._derive()
        if number := documents.number_of(self.db, record.key):
            self.retract([number])
        derivation.add(documents.put(self.db, file, run, record, number), record)

    def retract(self, numbers: Sequence[int]) -> int:
        """Remove documents, and return how many there were."""
        for number in numbers:
            self._derive().remove(number)
            documents.remove(self.db, number)
        return len(numbers)

    def retract_file(self, file: StoredFile, keep_path: bool = True) -> int:
        count = self.retract([version.number for version in documents.in_file(self.db, file.number).values()])
        files.drop(self.db, file.number, keep_path)
        self.rename([file.within] if file.within else [])
        return count

    def rename(self, paths: Iterable[str]) -> None:
        """Note that files with these paths within their folders have come, gone or moved."""
        self._renamed.update(paths)

    def forget(self, forgotten: Sequence[StoredFile]) -> int:
        """Retract files, and commit to erasing their words. Returns the number of documents."""
        self.commit()
        gone = [v.number for file in forgotten for v in documents.in_file(self.db, file.number).values()]
        quoting = erasure.quoting(self.db, self._verdicts(), forgotten, gone)
        count = sum(self.retract_file(file, keep_path=False) for file in forgotten)
        self.remember(erasing=quoting)
        self.commit()
        self.finish_erasing()
        return count

    def finish_erasing(self) -> None:
        """Each step can be taken twice, so the next writer finishes what a killed one began."""
        if (numbers := self.state.erasing) is not None:
            verdicts = self._verdicts()
            journal.overwrite(
                self.folder.journal, [erasure.erased(self.db, verdicts[n - 1]) for n in numbers]
            )
            self._start_afresh()
            self._erasing = True
            self.commit()
        if self.state.traces and self._transaction.wipe_traces():
            self.remember(traces=False)
            self._transaction.commit()

    def fresh_verdicts(self) -> list[Verdict]:
        return journal.read(self.folder.journal, after=self.state.verdicts)

    def commit(self) -> None:
        """Apply new verdicts, and publish all that has changed as one state."""
        if renamed := [number for path in self._renamed for number in files.tell_apart(self.db, path)]:
            self._derive().rename(renamed)
        self._renamed = set()
        if fresh := self.fresh_verdicts():
            self._derive().apply(fresh)
            self.remember(verdicts=fresh[-1].id)
        if self._changed:
            derivation, number = self._derive(), self.state.view + 1
            assert self._view
            # When the map is made again, any of its IRIs may have been exported.
            for changes in derivation.settle(
                0 if self._map_cleared else number, self.folder.last_export(), self._progress
            ):
                if not self._afresh:
                    self._view.update(changes)
            if not self._afresh:
                self._view.add_verdicts(fresh)
            else:
                if self._erasing:
                    erasure.prune_aliases(self.db, self.state.base)
                    self.remember(erasing=None, traces=True)
                self._view.build(self._verdicts(), self._progress)
            self._view.publish(number, self.state.kb)
            self.remember(view=number)
        self._transaction.commit()
        self._changed = self._afresh = self._map_cleared = self._erasing = False

    def close(self) -> None:
        if self._view:
            self._view.close()
        self._view = self._derivation = None

    @cached_property
    def _registry(self) -> Registry:
        return self._given_registry or Registry()

    def _verdicts(self) -> list[Verdict]:
        return journal.read(self.folder.journal)[: self.state.verdicts]

    def _resolver(self) -> Resolver:
        name = self.state.resolver
        if name != Spelling.name and name not in self._registry.classes("resolver"):
            name = self.best_resolver()
        if name == Spelling.name:
            return Spelling()
        resolver: Resolver = self._registry.create(
            "resolver", name, self.state.setup.get("settings", {}).get(name)
        )
        return resolver

    def _rules(self, resolver: Resolver) -> str:
        """A digest of all that the map and the facts depend on, beside documents and verdicts."""
        state = self.state
        release = "" if resolver.name == Spelling.name else self._registry.version(resolver.name)
        settings = state.setup.get("settings", {}).get(resolver.name)
        relations = [
            (r.iri, r.symmetric, r.single_valued, r.transitive, r.stated_by)
            for _, r in sorted(self.knowledge.ontology.relations.items())
        ]
        return digest(state.kb, state.threshold, state.base, resolver.name, release, settings, relations)

    def _start_afresh(self) -> None:
        self.close()
        self._afresh = self._changed = True

    def _derive(self) -> Derivation:
        """The derivation, about to be used."""
        self._changed = True
        if self._derivation is None:
            resolver = self._resolver()
            self._afresh |= self.state.rules != (rules := self._rules(resolver))
            self.remember(rules=rules)
            self._view = RdfView(self.folder, self.db, self.state, self.knowledge, self._afresh)
            self._derivation = Derivation(
                self.db, self.state, self.knowledge, self._view.rdf, resolver, self._verdicts()
            )
            if self._afresh:
                self._derivation.redo()
        return self._derivation
