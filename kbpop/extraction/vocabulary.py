"""Writing a model's relations in a store's vocabulary."""

from kbpop.plugin import Ontology, Relation


def translations(source: Ontology, target: Ontology) -> dict[str, list[tuple[str, bool]]]:
    """For each relation of either ontology, the target's relations that say it, and whether reversed."""
    table = {iri: [(iri, False)] for iri in target.relations}
    for relation in source.relations.values():
        if relation.iri not in table:
            table[relation.iri] = [
                (other.iri, reverse)
                for other in target.relations.values()
                if (reverse := _direction(relation, other)) is not None
            ]
    return table


def _direction(one: Relation, other: Relation) -> bool | None:
    """False if a fact of one is a fact of the other, True if it is so when reversed, else None."""
    names, other_names = one.equivalents | {one.iri}, other.equivalents | {other.iri}
    if names & (other_names | other.subproperties) or one.inverses & other.inverses:
        return False
    if names & (other.inverses | other.inverse_subproperties) or one.inverses & other_names:
        return True
    return None
