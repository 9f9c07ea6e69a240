"""Finding the files that an ontology imports. Nothing is fetched from the web."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from kbpop.ontology.terms import KB, OWL, RDF

from .triples import Triples

_CATALOGUE = "catalog-v001.xml"
"""Where Protégé says which file holds which ontology."""
_SUFFIXES = ("", ".ttl", ".owl", ".rdf", ".nt", ".jsonld")


def missing_imports(triples: Triples) -> set[str]:
    """The ontologies that are imported, and that no triple so far declares."""
    if OWL + "imports" not in triples.seen:
        return set()
    members, kinds = triples.links(RDF + "type")
    present = [*members[kinds == triples.number(OWL + "Ontology")], *triples.links(OWL + "versionIRI")[1]]
    names = {triples.iri(ontology).rstrip("/#") for ontology in present}
    return {
        iri for iri in map(triples.iri, triples.links(OWL + "imports")[1]) if iri.rstrip("/#") not in names
    }


def imported_file(iri: str, importers: Iterable[Path]) -> Path | None:
    folders = dict.fromkeys(importer.parent for importer in importers)
    return next((path for folder in folders for path in _places(iri, folder) if path.is_file()), None)


def _places(iri: str, folder: Path) -> Iterator[Path]:
    with suppress(OSError, ElementTree.ParseError):
        for entry in ElementTree.parse(folder / _CATALOGUE).iterfind(".//{*}uri[@uri]"):
            if entry.get("name") == iri:
                yield folder / url2pathname(urlsplit(entry.attrib["uri"]).path)
    if iri.startswith("file:"):
        yield folder / url2pathname(urlsplit(iri).path)
    if iri.startswith(KB):  # it was a relative IRI
        yield folder / unquote(iri.removeprefix(KB))
    elif iri.startswith("urn:"):  # or one that began with "../"
        yield folder.parent / unquote(iri.removeprefix("urn:").lstrip("/"))
    if name := unquote(iri.rstrip("/#").rpartition("/")[2]):
        yield from (folder / (name + suffix) for suffix in _SUFFIXES)
