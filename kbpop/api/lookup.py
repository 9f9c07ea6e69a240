"""Finding the entity or the fact that a person names."""

import re
from collections.abc import Container, Iterator

from kbpop.plugin import KbpopError, name_key
from kbpop.store import Snapshot, claims
from kbpop.store.catalogue import STATUSES
from kbpop.store.claims import StoredClaim
from kbpop.store.facts import tallies
from kbpop.store.search import MOST_COUNTED, Filter, names_relation, search
from kbpop.store.vocabulary import RDFS, expand, shorten
from kbpop.views.browse import Edge, Explanation, Node, current_iri, explain, find_entities, get_entity

_CLAIM_ID = re.compile(r"<?(urn:kbpop:claim:)?[0-9a-f]{16,}-[0-9a-f]+>?")
_LABEL = f"{RDFS}label"


def entity_iri(snapshot: Snapshot, name: str) -> str:
    """The one entity with this IRI or name."""
    nodes = _named(snapshot, name)
    if len(nodes) > 1:
        raise KbpopError(
            f"'{name}' could be {' or '.join(shorten(n.iri or '') for n in nodes)}. Give the IRI."
        )
    return nodes[0].iri or ""


def named_entities(snapshot: Snapshot, name: str) -> list[Node]:
    """The entities that `explanations` is about: none for a claim's id."""
    return [] if _CLAIM_ID.fullmatch(name) else _named(snapshot, name)


def checked(snapshot: Snapshot, wanted: Filter) -> Filter:
    """The filter, unless it has a misspelt name, which would pass for a search that finds nothing."""
    relations = {
        *snapshot.knowledge.ontology.relations,
        *(relation for relation, _ in tallies(snapshot.db, "facts")),
    }
    if wanted.relation and not any(names_relation(wanted.relation, iri) for iri in relations):
        raise KbpopError(f"the store has no relation named '{wanted.relation}'. `kbpop status` lists them.")
    if wanted.document and not search(snapshot.db, Filter(STATUSES, document=wanted.document), limit=0).total:
        raise KbpopError(f"the store has no claim from a file named '{wanted.document}'.")
    return wanted


def explanations(
    snapshot: Snapshot, subject: str, relation: str = "", object: str = ""
) -> Iterator[Explanation]:
    """The fact of a claim's id, or an entity's facts. One that only the KB has comes with no claims."""
    if _CLAIM_ID.fullmatch(subject):
        yield explain(snapshot, claims.get(snapshot.db, subject))
        return
    symmetric = {iri for iri, known in snapshot.knowledge.ontology.relations.items() if known.symmetric}
    shown: set[tuple[str, ...]] = set()
    for node in _named(snapshot, subject):
        wanted = Filter(STATUSES, relation, entity=node.iri or "", text="" if ":" in object else object)
        for claim in search(snapshot.db, wanted, limit=MOST_COUNTED).claims:
            if _is_wanted(claim, node, relation, object) and (key := _key(claim, symmetric)) not in shown:
                shown.add(key)
                yield explain(snapshot, claim)
        for edge in get_entity(snapshot, node.iri or "").loaded if relation or not shown else ():
            if _is_wanted(edge, node, relation, object) and (key := _key(edge, symmetric)) not in shown:
                shown.add(key)
                yield Explanation(edge, [], 0, [])
    if not shown:
        raise KbpopError(
            f"the store has no fact like '{' '.join(filter(None, (subject, relation, object)))}'."
        )


def _named(snapshot: Snapshot, name: str) -> list[Node]:
    """The entity with this IRI, else those with just this name, else those whose names hold it."""
    nodes = find_entities(snapshot, name)
    if not nodes:
        raise KbpopError(f"the store has no entity named '{name}'.")
    return (
        [node for node in nodes if node.iri == current_iri(snapshot, name)]
        or [node for node in nodes if name_key(node.label) == name_key(name)]
        or nodes
    )


def _is_wanted(fact: Edge | StoredClaim, node: Node, relation: str, other: str) -> bool:
    end = fact.object if fact.subject.iri == node.iri else fact.subject
    named = end.iri == expand(other) or set(name_key(other).split()) <= set(name_key(end.label).split())
    return named and (names_relation(relation, fact.predicate) if relation else fact.predicate != _LABEL)


def _key(fact: Edge | StoredClaim, symmetric: Container[str]) -> tuple[str, ...]:
    ends = [end.iri or f"{end.label} {end.datatype}" for end in (fact.subject, fact.object)]
    return fact.predicate, *(sorted(ends) if fact.predicate in symmetric else ends)
