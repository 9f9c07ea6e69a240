"""Building a knowledge base from its files, on top of an earlier one or in its place."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import RdfFormat, Store

from kbpop.files.http import is_url
from kbpop.ontology.bundled import BUNDLED, with_plugins
from kbpop.plugin import KbpopError, Ontology
from kbpop.progress import SILENT, Progress

from .accounts import Account, Gatherer
from .batches import Batch
from .building import write_index
from .bulk import BulkLoader
from .cells import Cells
from .choice import OWN, declares_relations, store_ontology, yago_edition
from .declarations import declared_graph, labelled_entities
from .imports import imported_file, missing_imports
from .index import NameIndex
from .rdf import RdfReader
from .sources import TABLE, Source, find_sources, local_source
from .triples import Triples
from .unsupported import unsupported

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


@contextmanager
def prepare_load(
    paths: Iterable[Path | str] = (),
    *,
    endpoint: str | None = None,
    graphs: Sequence[str] = (),
    ontology: Path | str | None = None,
    essential: bool = False,
    strict: bool | None = None,
    replace: bool = False,
    progress: Progress = SILENT,
) -> Iterator["Load"]:
    """Find and download the inputs: files, folders, URLs and an endpoint's `graphs`. No store is touched.

    `ontology` is a bundled one's name, or a file. Bad statements go to `progress.note` and the rest load,
    unless `strict`, which by default holds when a KB would be replaced.
    """
    edition = str(ontology) if ontology in BUNDLED else None
    own = [ontology] if ontology and not edition else []
    if own and not (is_url(str(ontology)) or Path(own[0]).exists()):
        raise KbpopError(f"{ontology}: no such file, and the bundled ontologies are {', '.join(BUNDLED)}.")
    with ExitStack() as stack:
        schemas, files = (find_sources(locations, stack, progress) for locations in (own, paths))
        if not (files or endpoint or (ontology and not replace)):
            raise KbpopError("found no file to load.")
        yield Load(schemas, files, endpoint, graphs, edition, essential, strict, replace, progress)


@dataclass
class Load:
    schemas: list[Source]
    files: list[Source]
    endpoint: str | None
    graphs: Sequence[str]
    edition: str | None
    """The YAGO edition, or OWN, once the user or the data has settled it. It holds until `replace`."""
    essential: bool
    strict: bool | None
    replace: bool
    progress: Progress

    def build(self, rdf: Store, folder: Path, previous: Path | None) -> LoadReport:
        """Add the triples to the default graph of `rdf`, and write the name index into the empty `folder`.

        `previous` is the folder of the load before, and is only read. `rdf` holds that load's triples, or
        none if they are being replaced. After an exception, throw both `rdf` and `folder` away.
        """
        earlier = None if self.replace else previous
        self._keep_edition(earlier)
        triples = Triples.open(earlier / _TRIPLES) if earlier else Triples()
        with TemporaryDirectory(dir=folder) as scratch, BulkLoader(rdf, Path(scratch)) as bulk:
            gatherer = Gatherer(triples, self.progress, self.essential, bulk.add)
            self._read(gatherer, previous if self.replace else None)
            self._check(gatherer.accounts, replaces=self.replace and previous is not None)
            bulk.start()
            self.progress.stage("Storing triples and indexing names")
            self.edition = self.edition or (None if self._is_own(earlier) else yago_edition(triples))
            ontology = store_ontology(triples, self.edition)
            self._name_unsupported(gatherer, ontology)
            write_index(triples, ontology, folder, edition=self.edition)
            triples.save(folder / _TRIPLES)
            if self.edition not in BUNDLED:
                declared_graph(triples, False).serialize(folder / _DECLARATIONS, "nt", encoding="utf-8")
            bulk.wait()
        index = NameIndex(folder)
        facts = sum(count for iri, count in triples.predicates.items() if iri in index.ontology.relations)
        return LoadReport(gatherer.accounts, index.ontology, len(index), facts)

    def _keep_edition(self, earlier: Path | None) -> None:
        settled = NameIndex(earlier).manifest["edition"] if earlier else None
        if settled and self.edition and settled != self.edition:
            which = "its own" if settled == OWN else f"the {settled}"
            raise KbpopError(f"the store has {which} ontology. To move to {self.edition}, add --replace.")
        self.edition = settled or self.edition or (OWN if self.schemas else None)

    def _is_own(self, earlier: Path | None) -> bool:
        """Whether an earlier load has brought an ontology, which YAGO's data does not then displace."""
        return bool(earlier and NameIndex(earlier).ontology.name == OWN)

    def _read(self, gatherer: Gatherer, replaced: Path | None) -> None:
        self.progress.stage("Reading (bytes)", sum(source.size for source in (*self.schemas, *self.files)))
        for source in self.schemas:
            gatherer.take_file(source)
        self._import(gatherer)
        if self.schemas and not declares_relations(declared_graph(gatherer.triples, False)):
            if broken := [account for account in gatherer.accounts if account.error]:
                raise KbpopError(f"{broken[0].source}: {broken[0].error}")
            raise KbpopError(f"{self.schemas[0].name}: it declares no property, so it is not an ontology.")
        # Tables come last, since the ontology says what their plain words mean.
        tables = [source for source in self.files if source.format == TABLE]
        for source in self.files:
            if source.format != TABLE:
                gatherer.take_file(source)
        self._import(gatherer)
        if self.endpoint:
            from .remote import read_endpoint

            read_endpoint(self.endpoint, self.graphs, gatherer, self.progress)
        if replaced:
            self._carry_over(replaced, gatherer)
        if tables:
            cells = self._cells(gatherer.triples)
            for source in tables:
                gatherer.take_file(source, cells)

    def _import(self, gatherer: Gatherer) -> None:
        """Read the ontologies that are imported, where they are files beside those read so far."""
        while True:
            found = (imported_file(iri, gatherer.paths) for iri in missing_imports(gatherer.triples))
            if not (unread := {path.resolve() for path in found if path} - {*gatherer.paths}):
                return
            for path in sorted(unread):
                gatherer.take_file(local_source(path))

    def _name_unsupported(self, gatherer: Gatherer, ontology: Ontology) -> None:
        triples = gatherer.triples
        for iri in sorted(missing_imports(triples)):
            if not imported_file(iri, gatherer.paths):
                self.progress.note(f"The ontology imports <{iri}>, which is not fetched. Load it too.")
        if self.schemas or self.edition not in ("yago4", "yago4.5"):  # whose own shapes would fill a page
            for note in unsupported(triples, declared_graph(triples, self.edition in BUNDLED), ontology):
                self.progress.note(note)

    def _cells(self, triples: Triples) -> Cells:
        edition = self.edition or yago_edition(triples)
        ontology, declared = store_ontology(triples, edition), declared_graph(triples, edition in BUNDLED)
        return Cells(with_plugins(ontology), declared, triples.prefixes, labelled_entities(triples, ontology))

    def _carry_over(self, replaced: Path, gatherer: Gatherer) -> None:
        """A user's ontology outlasts the KB that is replaced, unless the new one brings another."""
        triples, declarations = gatherer.triples, replaced / _DECLARATIONS
        if self.edition or not declarations.exists() or yago_edition(triples):
            return
        if not declares_relations(declared_graph(triples, False)):
            self.edition = NameIndex(replaced).manifest["edition"]
            triples.prefixes = Triples.prefixes_in(replaced / _TRIPLES) | triples.prefixes
            with declarations.open("rb") as stream:
                for batch in RdfReader(RdfFormat.N_TRIPLES, _DECLARATIONS, {}).read(stream):
                    if isinstance(batch, Batch):
                        gatherer.add(batch)

    def _check(self, accounts: list[Account], replaces: bool) -> None:
        failed = [account for account in accounts if account.failed]
        if self.strict and failed:
            raise KbpopError(f"{failed[0].source} has errors, so nothing was loaded.")
        if self.replace and (broken := [account for account in failed if account.error]):
            raise KbpopError(f"{broken[0].source} was not read to its end, so the old KB stays.")
        if replaces and failed and self.strict is None:
            raise KbpopError(
                f"{failed[0].source} has errors, so the old KB stays. "
                "Mend them, or add --no-strict to replace it with the statements that are sound."
            )
        if (self.files or self.endpoint) and not any(account.loaded for account in accounts):
            raise KbpopError("found no triple to load.")
