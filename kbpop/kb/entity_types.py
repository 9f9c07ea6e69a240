"""The mention type of each of a KB's entities."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kbpop.ontology.classes import standard_type
from kbpop.ontology.terms import OWL, node
from kbpop.plugin import Ontology

from .declarations import SUBCLASSING, TYPING
from .names import head_word
from .triples import Ids, Triples, distinct

Mask = NDArray[np.bool_]
_SURE = 0.8
"""How likely a type must be, when only an entity's relations speak for it."""
_DAMP = 0.5
_MISFIT = 0.001
"""The chance that a KB has an entity outside a relation's domain or range."""


def entity_types(
    triples: Triples, ontology: Ontology, names: list[str], entities: Ids, spelt: list[str]
) -> Ids:
    """For each entity, a position in `names`, whose first is UNTYPED. `spelt` has their identifiers."""
    class_types, below = _class_types(triples, ontology, names)
    members, classes = triples.links(*TYPING)
    votes = np.zeros((len(triples.terms), len(names)), np.float32)
    np.add.at(votes, (members, class_types[classes]), 1)
    types = _elected(votes, below)

    sides = list(_sides(triples, ontology, names))
    votes[:] = 0
    for standing, allowed in sides:
        if (broadest := allowed & ~(below @ allowed)).sum() == 1:
            votes[standing, broadest.argmax()] += 1
    types = np.where(types, types, _elected(votes, below))

    # Where a relation allows several types, go by those of its other entities, and of like names.
    # Taxonomies cover some types better than others, so the first kind of evidence is damped.
    votes[:] = 0
    for standing, allowed in sides:
        counts = np.bincount(types[standing], minlength=len(names)) ** _DAMP + 1
        counts[0] = 0
        if allowed.any():
            counts *= allowed
        votes[standing] += np.log(counts / max(counts.sum(), _MISFIT) + _MISFIT)
    types, votes = types[entities], votes[entities] + _by_head_word(spelt, types[entities], len(names))
    odds = np.exp(votes - votes.max(1, keepdims=True))
    return np.where(types, types, np.where(odds.sum(1) < 1 / _SURE, odds.argmax(1), 0))


def _elected(votes: NDArray[np.float32], below: Mask) -> Ids:
    """In each row, the type with most votes, leaving out those that are above another with a vote."""
    votes[:, 0] = 0
    for narrow, broad in np.argwhere(below):
        votes[votes[:, narrow] != 0, broad] = -1
    return np.asarray(votes.argmax(1))


def _by_head_word(spelt: list[str], types: Ids, kinds: int) -> NDArray[np.float32]:
    """For each entity and type, the log of how often that type has a name with the same head word."""
    numbers = {"": 0}
    heads = np.array([numbers.setdefault(head_word(name), len(numbers)) for name in spelt], np.int64)
    counts = np.ones((len(numbers), kinds), np.float32)
    np.add.at(counts, (heads, types), 1)
    counts[0] = counts[:, 0] = 1
    return np.log(counts)[heads]


def _class_types(triples: Triples, ontology: Ontology, names: list[str]) -> tuple[Ids, Mask]:
    """Each class's type, which is that of the nearest typed class above, and which type is below which."""
    lower, upper = triples.links(*SUBCLASSING, OWL + "equivalentClass")
    left, right = triples.links(OWL + "equivalentClass")
    children = defaultdict(list)
    for child, parent in zip(
        [*lower.tolist(), *right.tolist()], [*upper.tolist(), *left.tolist()], strict=True
    ):
        children[parent].append(child)
    own = {iri: kind for kind, iri in ontology.classes.items()}
    classes = distinct(np.concatenate((lower, upper, triples.links(*TYPING)[1]))).tolist()
    kinds = {cls: own.get(triples.iri(cls)) or standard_type(triples.iri(cls)) for cls in classes}
    found = {cls: names.index(kind) for cls, kind in kinds.items() if kind}
    named = {triples.ids.get(node(iri)): names.index(kind) for iri, kind in own.items()}
    below = np.zeros((len(names), len(names)), bool)
    queue = list(found)
    for cls in queue:
        for child in children.get(cls, ()):
            if child not in found:
                found[child] = found[cls]
                queue.append(child)
            elif child in named and named[child] != found[cls]:
                below[named[child], found[cls]] = True
    for middle in range(len(names)):
        below |= np.outer(below[:, middle], below[middle])
    types = np.zeros(len(triples.terms), np.int64)
    types[list(found)] = list(found.values())
    return types, below & ~below.T


def _sides(triples: Triples, ontology: Ontology, names: list[str]) -> Iterator[tuple[Ids, Mask]]:
    """The subjects of each relation with its domain, and its objects with its range."""
    for iri in sorted(triples.predicates.keys() & ontology.relations.keys()):
        relation = ontology.relations[iri]
        yield distinct(triples.pairs(iri)[0]), np.array([name in relation.domain for name in names])
        yield distinct(triples.links(iri)[1]), np.array([name in relation.range for name in names])
