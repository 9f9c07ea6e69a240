"""The JSON form in which stores and models keep an ontology."""

from typing import Any

from kbpop.plugin import Ontology, Relation

_SETS = ("domain", "range", "equivalents", "inverses")
_SCALARS = ("iri", "label", "symmetric", "single_valued", "transitive")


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
        fields: dict[str, Any] = {key: row[key] for key in _SCALARS} | {
            key: frozenset(row[key]) for key in _SETS
        }
        relations[row["iri"]] = Relation(**fields)
    return Ontology(data["name"], relations, data["classes"], frozenset(map(frozenset, data["disjoint"])))
