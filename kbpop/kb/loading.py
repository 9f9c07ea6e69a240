"""`kbpop load`: bringing a knowledge base into the store, whole or not at all."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import RdfFormat

from kbpop.plugin import KbpopError, Ontology
from kbpop.progress import SILENT, Progress
from kbpop.store import KbChange, Store

from .batches import Batch
from .building import write_index
from .bulk import BulkLoader
from .cells import Cells
from .choice import OWN, declares_relations, store_ontology, yago_edition
from .declarations import declared_graph, labelled_entities
from .download import is_url
from .index import NameIndex
from .intake import Account, Intake
from .ontology import BUNDLED, with_plugins
from .rdf import RdfReader
from .sources import TABLE, Source, find_sources
from .triples import Triples

_TRIPLES = "triples"
_DECLARATIONS = "ontology.nt"


@dataclass(frozen=True)
class LoadReport:
    accounts: Sequence[Account]
    ontology: Ontology
    entities: int
    """In the whole KB."""
    facts: int
    """In the whole KB, of the ontology's relations."""

    @property
    def failed(self) -> bool:
        return any(account.failed for account in self.accounts)


def load(
    store: Path | str,
    paths: Iterable[Path | str] = (),
    *,
    endpoint: str | None = None,
    graphs: Sequence[str] = (),
    ontology: Path | str | None = None,
    essential: bool = False,
    strict: bool = False,
    replace: bool = False,
    progress: Progress = SILENT,
) -> LoadReport:
    """Load files, folders, URLs and an endpoint's `graphs`. `ontology` is a bundled one's name, or a file.

    Bad statements go to `progress.note` and the rest load, unless `strict`. After any exception the store
    is as it was.
    """
    edition = str(ontology) if ontology in BUNDLED else None
    own = [ontology] if ontology and not edition else []
    if own and not (is_url(str(ontology)) or Path(own[0]).exists()):
        raise KbpopError(f"{ontology}: no such file, and the bundled ontologies are {', '.join(BUNDLED)}.")
    with ExitStack() as stack:
        schemas, files = (find_sources(locations, stack, progress) for locations in (own, paths))
        if not (files or endpoint or (ontology and not replace)):
            raise KbpopError("found no file to load.")
        job = _Job(schemas, files, endpoint, graphs, edition, essential, strict, replace, progress)
        writer = stack.enter_context(Store(store).write(create=True, progress=progress))
        with writer.change_kb(replace) as change:
            return job.run(change)


@dataclass
class _Job:
    schemas: list[Source]
    files: list[Source]
    endpoint: str | None
    graphs: Sequence[str]
    edition: str | None
    """The YAGO edition, or OWN, once the user or the data has settled it. It holds until `replace`."""
    essential: bool
    strict: bool
    replace: bool
    progress: Progress

    def run(self, change: KbChange) -> LoadReport:
        earlier = None if self.replace else change.previous
        self._keep_edition(earlier)
        triples = Triples.open(earlier / _TRIPLES) if earlier else Triples()
        with TemporaryDirectory(dir=change.folder) as scratch, BulkLoader(change.rdf, Path(scratch)) as bulk:
            intake = Intake(triples, self.progress, self.essential, bulk.add)
            self._read(intake, change.previous if self.replace else None)
            self._check(intake.accounts)
            bulk.start()
            self.progress.stage("Storing triples and indexing names")
            self.edition = self.edition or (None if self._is_own(earlier) else yago_edition(triples))
            ontology = store_ontology(triples, self.edition)
            write_index(triples, ontology, change.folder, edition=self.edition)
            triples.save(change.folder / _TRIPLES)
            if self.edition not in BUNDLED:
                declared_graph(triples, False).serialize(
                    change.folder / _DECLARATIONS, "nt", encoding="utf-8"
                )
            bulk.wait()
        index = NameIndex(change.folder)
        facts = sum(count for iri, count in triples.predicates.items() if iri in index.ontology.relations)
        return LoadReport(intake.accounts, index.ontology, len(index), facts)

    def _keep_edition(self, earlier: Path | None) -> None:
        settled = NameIndex(earlier).manifest["edition"] if earlier else None
        if settled and self.edition and settled != self.edition:
            which = "its own" if settled == OWN else f"the {settled}"
            raise KbpopError(f"the store has {which} ontology. To move to {self.edition}, add --replace.")
        self.edition = settled or self.edition or (OWN if self.schemas else None)

    def _is_own(self, earlier: Path | None) -> bool:
        """Whether an earlier load has brought an ontology, which YAGO's data does not then displace."""
        return bool(earlier and NameIndex(earlier).ontology.name == OWN)

    def _read(self, intake: Intake, replaced: Path | None) -> None:
        self.progress.stage("Reading (bytes)", sum(source.size for source in (*self.schemas, *self.files)))
        for source in self.schemas:
            intake.take_file(source)
        if self.schemas and not declares_relations(declared_graph(intake.triples, False)):
            raise KbpopError(f"{self.schemas[0].name}: it declares no property, so it is not an ontology.")
        # Tables come last, since the ontology says what their plain words mean.
        tables = [source for source in self.files if source.format == TABLE]
        for source in self.files:
            if source.format != TABLE:
                intake.take_file(source)
        if self.endpoint:
            from .remote import read_endpoint

            read_endpoint(self.endpoint, self.graphs, intake, self.progress)
        if replaced:
            self._carry_over(replaced, intake)
        if tables:
            cells = self._cells(intake.triples)
            for source in tables:
                intake.take_file(source, cells)

    def _cells(self, triples: Triples) -> Cells:
        edition = self.edition or yago_edition(triples)
        ontology, declared = store_ontology(triples, edition), declared_graph(triples, edition in BUNDLED)
        return Cells(with_plugins(ontology), declared, triples.prefixes, labelled_entities(triples))

    def _carry_over(self, replaced: Path, intake: Intake) -> None:
        """A user's ontology outlasts the KB that is replaced, unless the new one brings another."""
        triples, declarations = intake.triples, replaced / _DECLARATIONS
        if self.edition or not declarations.exists() or yago_edition(triples):
            return
        if not declares_relations(declared_graph(triples, False)):
            self.edition = NameIndex(replaced).manifest["edition"]
            triples.prefixes = Triples.prefixes_in(replaced / _TRIPLES) | triples.prefixes
            with declarations.open("rb") as stream:
                for batch in RdfReader(RdfFormat.N_TRIPLES, _DECLARATIONS, {}).read(stream):
                    if isinstance(batch, Batch):
                        intake.add(batch)

    def _check(self, accounts: list[Account]) -> None:
        failed = [account for account in accounts if account.failed]
        if self.strict and failed:
            raise KbpopError(f"{failed[0].source} has errors, so nothing was loaded.")
        if self.replace and (broken := [account for account in failed if account.error]):
            raise KbpopError(f"{broken[0].source} was not read to its end, so the old KB stays.")
        if (self.files or self.endpoint) and not any(account.loaded for account in accounts):
            raise KbpopError("found no triple to load.")
