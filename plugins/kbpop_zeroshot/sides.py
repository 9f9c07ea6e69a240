"""Which entities may be a relation's subject or object."""

from itertools import islice

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Entity, Knowledge, Relation, Schema

STANDARD_TYPES = frozenset({"PER", "ORG", "LOC", "MISC"})
"""Those that the bundled recognisers find."""
_WELL_LISTED = 1_000

Fitting = dict[str, list[tuple[bool, int]]]
"""For each relation that fits two entities: whether the first is its subject, and how many fit loosely."""


def sought_types(schema: Schema) -> set[str]:
    """The types that the schema's relations take. One with an open side takes names, at least."""
    sides = [side for relation in schema.relations for side in (relation.domain, relation.range)]
    return {type_ for side in sides for type_ in side or STANDARD_TYPES} - LITERAL_TYPES


def is_well_listed(type_: str, kb: Knowledge) -> bool:
    """Whether the KB has so many names of a class that it may be taken to list most of its members."""
    return any(islice(kb.names(type_), _WELL_LISTED, None))


class Sides:
    def __init__(self, schema: Schema) -> None:
        self._relations, self._ontology = schema.relations, schema.kb.ontology
        own = sought_types(schema) - STANDARD_TYPES
        self._open_classes = {type_ for type_ in own if not is_well_listed(type_, schema.kb)}
        self._fitting: dict[object, Fitting] = {}

    def fitting(self, one: Entity, other: Entity) -> Fitting:
        key = tuple((entity.type, not entity.iri, entity.label.islower()) for entity in (one, other))
        if key not in self._fitting:
            ways = ((relation.iri, self._ways(relation, one, other)) for relation in self._relations)
            self._fitting[key] = {iri: own for iri, own in ways if own}
        return self._fitting[key]

    def _ways(self, relation: Relation, one: Entity, other: Entity) -> list[tuple[bool, int]]:
        ways = []
        for forward, (subject, object_) in (True, (one, other)), (False, (other, one)):
            sides = self._looseness(subject, relation.domain), self._looseness(object_, relation.range)
            if sides[0] is not None and sides[1] is not None:
                ways.append((forward, sides[0] + sides[1]))
        return ways[:1] if relation.symmetric else ways

    def _looseness(self, entity: Entity, side: frozenset[str]) -> int | None:
        """0 if it fits, and 1 if it may: a common noun for a name, or a name whose type may be a mistake."""
        is_common = entity.label.islower() and not entity.iri
        if entity.type in LITERAL_TYPES:
            return 0 if entity.type in side else None
        if not side:
            return int(is_common)
        if entity.type in side:
            return int(is_common and entity.type not in self._open_classes)
        doubtful = entity.type == UNTYPED or not (entity.type in ("PER", "LOC") or entity.iri or is_common)
        return 1 if doubtful and any(self._ontology.compatible(entity.type, t) for t in side) else None
