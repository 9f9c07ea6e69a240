"""Reading a KB's files and accounting for every statement in them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import RdfFormat

from kbpop.ontology.terms import RDF, XSD, node
from kbpop.plugin import KbpopError, Notice
from kbpop.progress import Progress

from . import wikidata
from .batches import Batch, Rejected, Statements
from .cells import Cells
from .dialects import readable
from .essential import essential
from .rdf import RdfReader
from .sources import READ_ERRORS, TABLE, YAGO_TSV, YAGO_TURTLE, Source
from .table import read_table
from .triples import Triples
from .yago import read_yago

_HOPELESS = 1000
"""A file is given up when so many statements are rejected before any is read."""
_FORMATS = "RDF (.ttl, .nt, .ntx, .nq, .trig, .n3, .rdf, .owl, .jsonld), YAGO's .tsv or a .csv of triples"
_REIFIES = node(RDF + "reifies")
_ODD_DATE = re.compile(
    rf' ("(?![-+]?[\d#]+(?:-[\d#]{{1,2}}){{0,2}}(?:["TZ+]|-\d\d:))[^"]*")\^\^<{XSD}date>'.encode()
)


@dataclass
class Account:
    """What became of the statements of one file or endpoint. Blank lines, comments and headers are none."""

    source: str
    loaded: int = 0
    filtered: int = 0
    rejected: int = 0
    error: str = ""
    """Why it could not be read to its end."""

    @property
    def failed(self) -> bool:
        return bool(self.rejected or self.error)


class Gatherer:
    """Gathers triples, and hands their N-Triples to `sink` if there is one."""

    def __init__(
        self, triples: Triples, progress: Progress, only_essential: bool, sink: Callable[[bytes], None] | None
    ) -> None:
        self.triples = triples
        self.accounts: list[Account] = []
        self.paths: list[Path] = []
        """The user's files that have been read."""
        self._odd_dates: list[bytes] = []
        self._progress, self._only_essential, self._sink = progress, only_essential, sink

    def add(self, batch: Batch) -> Batch:
        """Returns the triples that are kept."""
        is_wikidatas = wikidata.is_wikidatas(batch)
        self.triples.observe(wikidata.simplified(batch) if is_wikidatas else batch)
        if self._only_essential:
            batch = essential(batch, is_wikidatas)
        ntriples = batch.ntriples()
        self._odd_dates += _ODD_DATE.findall(ntriples)
        if self._sink:
            self._sink(ntriples)
        self.triples.add(wikidata.simplified(batch) if is_wikidatas else batch, ntriples)
        return batch

    def take(self, source: str, reading: Statements) -> None:
        self.accounts.append(account := Account(source))
        for item in reading:
            if isinstance(item, Notice):
                self._progress.note(f"{source}: {item}")
            elif isinstance(item, Rejected):
                account.rejected += 1
                self._progress.note(f"{source}:{item.line}: {item.cause}.")
                if account.rejected == _HOPELESS and not account.loaded + account.filtered:
                    return self._fail(
                        f"its first {_HOPELESS:,} statements are bad, so the rest was not read."
                    )
            else:
                kept = self.add(item)
                account.loaded += _statements(kept)
                account.filtered += _statements(item) - _statements(kept)
        if odd := self._odd_dates:
            self._progress.note(
                f"{source}: dates that are not year-month-day are loaded, but not used as dates. "
                f"It has {len(odd):,}, such as {odd[0].decode()[:80]}."
            )
            odd.clear()

    def take_file(self, source: Source, cells: Cells | None = None) -> None:
        """A table needs `cells`. Among a folder's files, one of no known format is only named."""
        if not (source.format or source.named or source.other_syntax or source.suffix in (".zip", ".7z")):
            self._progress.note(f"{source.name}: skipped, as it is not a KB file.")
            self._progress.advance(source.size)
            return
        if source.path:
            self.paths.append(source.path.resolve())
        try:
            self.take(source.name, self._read(source, cells))
        except _Unreadable as error:
            self._fail(str(error))

    def _fail(self, cause: str) -> None:
        self.accounts[-1].error = cause
        self._progress.note(f"{self.accounts[-1].source}: {cause}")

    def _read(self, source: Source, cells: Cells | None) -> Statements:
        try:
            with source.open(self._progress.advance) as stream:
                if isinstance(source.format, RdfFormat):
                    reader = RdfReader(source.format, f"{source.size} {source.head}", self.triples.prefixes)
                    yield from reader.read(
                        readable(stream, source.format, source.head),
                        annotations=source.suffix == ".ntx" or "yago-meta." in source.name,
                    )
                elif source.format in (YAGO_TSV, YAGO_TURTLE):
                    yield from read_yago(stream, turtle=source.format == YAGO_TURTLE)
                elif source.format == TABLE and cells:
                    yield from read_table(stream, cells)
                elif source.other_syntax:
                    raise KbpopError(
                        f"it is in {source.other_syntax}, not RDF. Save it as Turtle or RDF/XML, "
                        "with Protégé or `robot convert`."
                    )
                elif source.suffix == ".7z":
                    raise KbpopError("unpack it with 7-Zip first.")
                elif source.suffix == ".zip":
                    raise KbpopError("the archive is damaged or cut short, or lies inside another.")
                else:
                    raise KbpopError(f"its format is not known. A KB is {_FORMATS}.")
        except EOFError as error:
            raise _Unreadable("the file is cut short.") from error
        except READ_ERRORS as error:
            raise _Unreadable(f"{getattr(error, 'strerror', None) or error}".rstrip(".") + ".") from error


class _Unreadable(Exception):
    """Tells a fault of the file from one of the store, such as a full disk."""


def _statements(batch: Batch) -> int:
    """An annotation is one statement, though it makes two triples."""
    return 0 if batch.implied else len(batch.predicates) - batch.predicates.count(_REIFIES)
