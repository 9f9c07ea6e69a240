"""The mention type of each of a KB's entities."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kbpop.plugin import Ontology

from .classes import standard_type
from .declarations import SUBCLASSING, TYPING
from .terms import OWL, node
from .triples import Ids, Triples, distinct

_SURE = 0.6
"""How likely a type must be, when only an entity's relations speak for it."""
_MISFIT = 0.001
"""The chance that a KB has an entity outside a relation's domain or range."""


def entity_types(triples: Triples, ontology: Ontology, names: list[str]) -> Ids:
    """For each term, a position in `names`, of which the first is UNTYPED."""
    class_types, depths = _class_types(triples, ontology, names)
    members, classes = triples.links(*TYPING)
    votes = np.zeros((len(triples.terms), len(names)), np.float32)
    np.add.at(votes, (members, class_types[classes]), 1)
    votes[:, 0] = 0
    types = np.where(votes > 0, votes + 1000 * depths, 0).argmax(1)  # the narrowest, then the commonest

    sides = list(_sides(triples, ontology, names))
    votes[:] = 0
    for entities, allowed in sides:
        if allowed.sum() == 1:
            votes[entities, allowed.argmax()] += 1
    types = np.where(types, types, votes.argmax(1))

    # Where a relation allows several types, go by those of its other entities.
    votes[:] = 0
    for entities, allowed in sides:
        counts = np.bincount(types[entities], minlength=len(names)) + 0.25**depths
        counts[0] = 0
        if allowed.any():
            counts *= allowed
        votes[entities] += np.log(counts / counts.sum() + _MISFIT)
    odds = np.exp(votes - votes.max(1, keepdims=True))
    return np.where(types, types, np.where(odds.sum(1) < 1 / _SURE, odds.argmax(1), 0))


def _class_types(triples: Triples, ontology: Ontology, names: list[str]) -> tuple[Ids, Ids]:
    """The type of each class, which is that of the nearest typed class above, and each type's depth."""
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
    below = set[tuple[int, int]]()
    queue = list(found)
    for cls in queue:
        for child in children.get(cls, ()):
            if child not in found:
                found[child] = found[cls]
                queue.append(child)
            elif child in named and named[child] != found[cls]:
                below.add((named[child], found[cls]))
    types, depths = np.zeros(len(triples.terms), np.int64), np.zeros(len(names), np.int64)
    types[list(found)] = list(found.values())
    for _ in range(min(len(below), 10)):
        for narrow, broad in sorted(below):
            depths[narrow] = max(depths[narrow], depths[broad] + 1)
    return types, depths


def _sides(triples: Triples, ontology: Ontology, names: list[str]) -> Iterator[tuple[Ids, NDArray[np.bool_]]]:
    """The subjects of each relation with its domain, and its objects with its range."""
    for iri in sorted(triples.predicates.keys() & ontology.relations.keys()):
        relation = ontology.relations[iri]
        yield distinct(triples.pairs(iri)[0]), np.array([name in relation.domain for name in names])
        yield distinct(triples.links(iri)[1]), np.array([name in relation.range for name in names])
