"""Finding a knowledge base's files in folders, archives and URLs, and telling their formats."""

import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from io import BufferedReader, RawIOBase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any

from pyoxigraph import RdfFormat

from kbpop.cache import cache_folder
from kbpop.files import STORE_MARKER, unpack, unpacked_name
from kbpop.files.http import download, is_url, public_url
from kbpop.plugin import KbpopError
from kbpop.progress import Progress

from . import yago

READ_ERRORS = (
    KbpopError,
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    NotImplementedError,
)
_HEAD = 1 << 16
_RDF = {
    ".ttl": RdfFormat.TURTLE,
    ".turtle": RdfFormat.TURTLE,
    ".ntx": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".n3": RdfFormat.N3,
    ".rdf": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_SERVED = {format.media_type: "." + format.file_extension for format in _RDF.values()}
YAGO_TSV, YAGO_TURTLE, TABLE = "YAGO's TSV", "YAGO's Turtle", "table"
Format = RdfFormat | str
_OTHER_SYNTAXES = {
    "OWL/XML": r"<(owl:)?Ontology\b[^>]*\bontologyIRI\b|<(owl:)?Declaration>",
    "OWL's functional syntax": r"(?m)^(Prefix|Ontology)\(",
    "OWL's Manchester syntax": r"(?m)^(Prefix: +\w*:|Ontology:) *<",
    "the OBO format": r"(?m)^(format-version:|\[Term\]$)",
}
"""Those of ontologies that are not RDF."""
_OF_ONTOLOGIES = (".owl", ".owx", ".ofn", ".omn", ".obo", ".xml", ".rdf")


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    raw: Callable[[], IO[bytes]]
    named: bool
    """Whether the user gave this very file, rather than a folder or an archive that holds it."""
    path: Path | None = None
    """Where it lies, if it is a file of the user's."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(unpacked_name(self.name.lower())).suffix

    @contextmanager
    def open(self, advance: Callable[[int], None] = lambda size: None) -> Iterator[IO[bytes]]:
        with self.raw() as raw, unpack(BufferedReader(_Watched(raw, advance), 1 << 18), self.name) as stream:
            yield stream

    @cached_property
    def head(self) -> str:
        """The start of its text, good enough to tell its format. A fault is reported when it is loaded."""
        with suppress(*READ_ERRORS), self.open() as stream:
            start = stream.read(_HEAD).removeprefix(BOM_UTF16_LE).removeprefix(BOM_UTF16_BE)
            return start.replace(b"\0", b"").decode("utf-8-sig", "replace").replace("\r", "\n")
        return ""

    @cached_property
    def other_syntax(self) -> str:
        """The name of its syntax, if it is an ontology that is not RDF."""
        signs = _OTHER_SYNTAXES.items() if self.suffix in _OF_ONTOLOGIES else ()
        return next((name for name, sign in signs if re.search(sign, self.head)), "")

    @cached_property
    def format(self) -> Format | None:
        head = self.head
        if self.other_syntax:
            return None
        if self.suffix in (".ttl", ".n3") and yago.is_turtle(head):
            return YAGO_TURTLE
        if self.suffix in (".tsv", ".txt") and yago.is_tsv(head):
            return YAGO_TSV
        if self.suffix in (".owl", ".rdfs", ".xml") and "RDF" in head and head.lstrip().startswith("<"):
            return RdfFormat.RDF_XML
        if self.suffix in (".owl", ".rdfs"):
            return RdfFormat.TURTLE
        if self.suffix == ".json" and ('"@context"' in head or '"@id"' in head):
            return RdfFormat.JSON_LD
        if self.suffix in (".csv", ".tsv") or (self.suffix == ".txt" and self.named):
            return TABLE
        return _RDF.get(self.suffix)


class _Watched(RawIOBase):
    def __init__(self, stream: IO[bytes], advance: Callable[[int], None]) -> None:
        self._stream, self._advance = stream, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._advance(len(data))
        return len(data)


def find_sources(locations: Iterable[str | Path], stack: ExitStack, progress: Progress) -> list[Source]:
    """Downloads and open archives last as long as the stack."""
    sources: list[Source] = []
    for location in map(str, locations):
        if is_url(location):
            # The system's temporary folder is often in memory, and too small for a KB.
            folder = Path(stack.enter_context(TemporaryDirectory(dir=cache_folder("downloads"))))
            path = download(location, folder, _SERVED, progress)
            sources += _unpacked(path, f"{public_url(location).rpartition('/')[0]}/{path.name}", True, stack)
        elif Path(location).is_dir():
            for path in _files(Path(location)):
                sources += _unpacked(path, str(path), False, stack)
        elif Path(location).exists():
            sources += _unpacked(Path(location), location, True, stack)
        else:
            raise KbpopError(f"{location}: no such file or folder.")
    return sources


def local_source(path: Path) -> Source:
    return Source(str(path), path.stat().st_size, lambda: path.open("rb"), True, path)


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink() and not (path / STORE_MARKER).exists():
            yield from _files(path)


def _unpacked(path: Path, name: str, named: bool, stack: ExitStack) -> Iterator[Source]:
    if not (name.lower().endswith(".zip") and zipfile.is_zipfile(path)):
        size = path.stat().st_size if path.exists() else 0
        yield Source(name, size, lambda: path.open("rb"), named, None if is_url(name) else path)
        return
    archive = stack.enter_context(zipfile.ZipFile(path))
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith("."):
            if member.flag_bits & 1:
                raise KbpopError(f"{name}: the archive is encrypted. Unpack it first.")
            yield Source(f"{name}/{member.filename}", member.file_size, partial(archive.open, member), False)
