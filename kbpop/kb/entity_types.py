"""The mention type of each of a KB's entities."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kbpop.ontology.classes import standard_type
from kbpop.ontology.terms import OWL
from kbpop.plugin import Ontology

from .declarations import SUBCLASSING, TYPING
from .packed import Ids, chunks, distinct
from .triples import Triples

Mask = NDArray[np.bool_]
_SURE = 0.8
"""How likely a type must be, when only an entity's relations speak for it."""
_DAMP = 0.5
_MISFIT = 0.001
"""The chance that a KB has an entity outside a relation's domain or range."""
_Evidence = tuple[Ids, NDArray[np.float32]]
"""Some terms, in order, and what each of them gains for each type."""
_CELLS = 1 << 22
"""How large a table of terms by types may be."""


def entity_types(
    triples: Triples,
    ontology: Ontology,
    names: list[str],
    entities: Ids,
    heads: NDArray[np.uint32],
    terms: Ids,
) -> Ids:
    """For each entity, a position in `names`, whose first is UNTYPED.

    `heads` tells the head words of their names apart. `terms` are the classes that are entities too.
    """
    class_types, below = _class_types(triples, ontology, names)
    one_vote = np.eye(len(names), dtype=np.float32)
    members, classes = (np.concatenate((side, terms)) for side in triples.links(*TYPING))
    kinds = class_types[classes]
    by_class = [(np.sort(members[kinds == kind]), one_vote[kind]) for kind in range(1, len(names))]
    sides = list(_sides(triples, ontology, names))
    by_side = [
        (standing, one_vote[broadest.argmax()])
        for standing, allowed in sides
        if (broadest := allowed & ~(below @ allowed)).sum() == 1
    ]
    types = np.zeros(len(triples.terms), np.int64)
    blocks = list(chunks(len(types), _CELLS // len(names)))
    for rows in blocks:
        first, second = (
            _elected(_votes(evidence, rows, len(names)), below) for evidence in (by_class, by_side)
        )
        types[rows] = np.where(first, first, second)

    # Where a relation allows several types, go by those of its other entities, and of like names.
    # Taxonomies cover some types better than others, so the first kind of evidence is damped.
    by_company = []
    for standing, allowed in sides:
        counts = np.bincount(types[standing], minlength=len(names)) ** _DAMP + 1
        counts[0] = 0
        if allowed.any():
            counts *= allowed
        shares = np.log(counts / max(counts.sum(), _MISFIT) + _MISFIT).astype(np.float32)
        by_company.append((standing[types[standing] == 0], shares))
    head_of = np.zeros(len(types), np.uint32)
    head_of[entities] = heads
    known_heads = [np.sort(head_of[(types == kind) & (head_of != 0)]) for kind in range(1, len(names))]
    for rows in blocks:
        untyped = types[rows] == 0
        votes, own = _votes(by_company, rows, len(names))[untyped], head_of[rows][untyped]
        for kind, known in enumerate(known_heads, 1):
            votes[:, kind] += np.log1p(np.searchsorted(known, own, "right") - np.searchsorted(known, own))
        odds = np.exp(votes - votes.max(1, keepdims=True))
        types[rows][untyped] = np.where(odds.sum(1) < 1 / _SURE, odds.argmax(1), 0)
    return types[entities]


def _votes(evidence: list[_Evidence], rows: slice, kinds: int) -> NDArray[np.float32]:
    votes = np.zeros((rows.stop - rows.start, kinds), np.float32)
    for terms, gains in evidence:
        start, stop = np.searchsorted(terms, (rows.start, rows.stop))
        found, times = np.unique(terms[start:stop], return_counts=True)
        votes[found - rows.start] += times[:, None] * gains
    return votes


def _elected(votes: NDArray[np.float32], below: Mask) -> Ids:
    """In each row, the type with most votes, leaving out those that are above another with a vote."""
    votes[:, 0] = 0
    for narrow, broad in np.argwhere(below):
        votes[votes[:, narrow] != 0, broad] = -1
    return np.asarray(votes.argmax(1))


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
    named = {triples.number(iri): names.index(kind) for iri, kind in own.items()}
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
