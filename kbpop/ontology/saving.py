"""The JSON form in which stores and models keep an ontology. A field that is absent has its default."""

from dataclasses import asdict
from typing import Any

from kbpop.plugin import Ontology, OntologyClass, Relation


def to_json(ontology: Ontology) -> dict[str, Any]:
    """Plain lists and dicts, the same for equal ontologies."""
    return {
        "name": ontology.name,
        "classes": dict(sorted(ontology.classes.items())),
        "disjoint": sorted(sorted(pair) for pair in ontology.disjoint),
        "relations": [
            {
                key: sorted(value) if isinstance(value, frozenset) else value
                for key, value in asdict(row).items()
            }
            for _, row in sorted(ontology.relations.items())
        ],
        "taxonomy": [asdict(row) for _, row in sorted(ontology.taxonomy.items())],
    }


def from_json(data: dict[str, Any]) -> Ontology:
    return Ontology(
        data["name"],
        {row["iri"]: Relation(**_frozen(row, frozenset)) for row in data["relations"]},
        data["classes"],
        frozenset(map(frozenset, data["disjoint"])),
        {row["iri"]: OntologyClass(**_frozen(row, tuple)) for row in data.get("taxonomy", ())},
    )


def _frozen(row: dict[str, Any], collection: type) -> dict[str, Any]:
    return {key: collection(value) if isinstance(value, list) else value for key, value in row.items()}
