"""Which entities may be a relation's subject or object."""

from kbpop.plugin import LITERAL_TYPES, Entity, Ontology, Schema

STANDARD_TYPES = frozenset({"PER", "ORG", "LOC", "MISC"})
"""Those that the bundled recognisers find."""
EXACT, LOOSE = 0, 1


def sought_types(schema: Schema) -> set[str]:
    """The types that the schema's relations take. One with an open side takes names, at least."""
    sides = [side for relation in schema.relations for side in (relation.domain, relation.range)]
    return {type_ for side in sides for type_ in side or STANDARD_TYPES} - LITERAL_TYPES


def fit(entity: Entity, side: frozenset[str], ontology: Ontology) -> int | None:
    """A proper name fits loosely where its type may be a mistake, as a brand is taken for a firm."""
    if entity.type in side or not (side or entity.type in LITERAL_TYPES):
        return EXACT
    doubtful = entity.type not in ("PER", "LOC") and not entity.iri and not entity.label.islower()
    if (doubtful or not entity.type) and any(ontology.compatible(entity.type, type_) for type_ in side):
        return LOOSE
    return None
