"""The bundled ontologies, and the JSON form in which stores and models keep one."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from kbpop.plugin import KbpopError, Ontology, Relation

if TYPE_CHECKING:
    from rdflib import Graph

DEFAULT = "yago3"
BUNDLED = (DEFAULT, "yago4", "yago4.5")
_SETS = ("domain", "range", "equivalents", "inverses")
_SCALARS = ("iri", "label", "symmetric", "single_valued", "transitive")


@cache
def bundled_graph(name: str) -> "Graph":
    """One of the files in ontologies/. It is shared, so do not change it."""
    from rdflib import Graph

    return Graph().parse(data=(files("kbpop.ontologies") / f"{name}.ttl").read_bytes(), format="turtle")


@cache
def bundled_ontology(name: str = DEFAULT) -> Ontology:
    from .schema import read_ontology

    if name not in BUNDLED:
        raise KbpopError(f"no ontology is named '{name}'. Give a file, or one of: {', '.join(BUNDLED)}.")
    return read_ontology(bundled_graph(name), name, None if name == DEFAULT else bundled_ontology())


def to_json(ontology: Ontology) -> dict[str, Any]:
    """Plain lists and dicts, the same for equal ontologies."""
    return {
        "name": ontology.name,
        "classes": dict(sorted(ontology.classes.items())),
        "disjoint": sorted(sorted(pair) for pair in ontology.disjoint),
        "relations": [
            {key: getattr(relation, key) for key in _SCALARS}
            | {key: sorted(getattr(relation, key)) for key in _SETS}
            for _, relation in sorted(ontology.relations.items())
        ],
    }


def from_json(data: dict[str, Any]) -> Ontology:
    relations = {}
    for row in data["relations"]:
        fields = {key: row[key] for key in _SCALARS} | {key: frozenset(row[key]) for key in _SETS}
        relations[row["iri"]] = Relation(**fields)
    return Ontology(data["name"], relations, data["classes"], frozenset(map(frozenset, data["disjoint"])))
