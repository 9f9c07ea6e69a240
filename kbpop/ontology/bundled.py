"""The bundled ontologies, and those that plugins add to them."""

import hashlib
import json
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from kbpop.cache import cache_folder
from kbpop.plugin import KbpopError, Ontology, PluginError
from kbpop.registry import Registry

from .saving import from_json, to_json

if TYPE_CHECKING:
    from rdflib import Graph

DEFAULT = "yago3"
BUNDLED = (DEFAULT, "yago4", "yago4.5")


@cache
def bundled_graph(name: str) -> "Graph":
    """One of the files in ontologies/. It is shared, so do not change it."""
    from rdflib import Graph

    return Graph().parse(data=(files("kbpop.ontologies") / f"{name}.ttl").read_bytes(), format="turtle")


@cache
def bundled_ontology(name: str = DEFAULT) -> Ontology:
    """Reading one takes a third of a second, so the result is kept in the user's cache."""
    if name not in BUNDLED:
        raise KbpopError(f"no ontology is named '{name}'. Give a file, or one of: {', '.join(BUNDLED)}.")
    sources = (*Path(__file__).parent.glob("*.py"), *files("kbpop.ontologies").iterdir())
    digests = sorted(hashlib.sha256(source.read_bytes()).digest() for source in sources if source.is_file())
    cached = f"{name}-{hashlib.sha256(b''.join(digests)).hexdigest()[:16]}.json"
    with suppress(OSError, ValueError):
        return from_json(json.loads((cache_folder("ontologies") / cached).read_bytes()))
    from .reading import read_ontology

    ontology = read_ontology(bundled_graph(name), name, None if name == DEFAULT else bundled_ontology())
    with suppress(OSError):
        (cache_folder("ontologies") / cached).write_text(json.dumps(to_json(ontology)))
    return from_json(to_json(ontology))


def with_plugins(ontology: Ontology, paths: Iterable[Path] | None = None) -> Ontology:
    """The ontology with the relations of some files, by default those that the installed plugins bring."""
    for path in sorted(Registry().ontologies() if paths is None else paths):
        from rdflib import Graph

        from .reading import read_ontology

        try:
            added = read_ontology(Graph().parse(Path(path)), ontology.name, bundled_ontology())
        except Exception as error:  # rdflib's parsers share no error class
            raise PluginError(f"{path}: a plugin's ontology cannot be read: {error}") from error
        ontology = extended(ontology, added, keep=ontology.relations)
    return ontology


def extended(base: Ontology, extra: Ontology, keep: Container[str]) -> Ontology:
    """Both in one. A relation of `base` gives way to its twin in `extra`, unless it is in `keep`."""
    twins = {iri for relation in extra.relations.values() for iri in relation.equivalents | relation.inverses}
    relations = {iri: relation for iri, relation in base.relations.items() if iri in keep or iri not in twins}
    return Ontology(
        base.name,
        dict(sorted({**extra.relations, **relations}.items())),
        {**extra.classes, **base.classes},
        base.disjoint | extra.disjoint,
        {**extra.taxonomy, **base.taxonomy},
    )
