"""From facts between entities to training targets for pairs of mentions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kbpop.plugin import Example, Fact, Ontology

from .arrays import Array
from .settings import Settings
from .table import Table


class Label(NamedTuple):
    """What one SVM tells from the rest."""

    relation: str
    backwards: bool
    """Whether the object stands before the subject."""


class Target(IntEnum):
    UNKNOWN = 0
    TRUE = 1
    FALSE = 2
    MISSING = 3
    DISTANT_TRUE = 4
    DISTANT_FALSE = 5
    DISTANT_MISSING = 6


_DISTANT = Target.DISTANT_TRUE - Target.TRUE
SUSPECT_TRUE = -0.8
"""A distant fact whose best pair has a lower margin than this is probably not stated."""
SUSPECT_MISSING = 0.0
"""A missing fact with a higher margin than this is probably true."""


def signed_costs(settings: Settings, all_distant: bool) -> Array:
    """What an error costs for each target, negative for the negative ones."""
    shares = np.array([1, -1, -settings.weak_cost])
    distant = shares * (1 if all_distant else settings.distant_cost)
    return np.array([0, *shares, *distant], np.float32) * np.float32(settings.cost)


class Allowed:
    """Which labels the ontology allows between two types."""

    def __init__(self, ontology: Ontology, labels: Sequence[Label]) -> None:
        self.ontology, self._labels = ontology, labels
        self._rows: dict[tuple[str, str], list[bool]] = {}

    def __call__(self, table: Table) -> Array:
        names, types = np.unique(table.types, return_inverse=True)
        first, second = (types[table.entity[side]] for side in (table.first, table.second))
        found, rows = np.unique(first * len(names) + second, return_inverse=True)
        allowed = [self._row(*(str(names[n]) for n in divmod(pair, len(names)))) for pair in found]
        return np.array(allowed, np.bool_).reshape(len(found), len(self._labels))[rows]

    def _row(self, first: str, second: str) -> list[bool]:
        if (first, second) not in self._rows:
            self._rows[first, second] = [
                relation not in self.ontology.relations
                or self.ontology.allows(
                    *((second, relation, first) if backwards else (first, relation, second))
                )
                for relation, backwards in self._labels
            ]
        return self._rows[first, second]


class Candidates:
    """The pairs of some examples, and which of them could state a fact."""

    def __init__(self, examples: Sequence[Example], topic_pairs: bool) -> None:
        self.examples = examples
        self.table = table = Table([example.analysis for example in examples], topic_pairs)
        self.stating = self._locate(example.facts for example in examples)

    def _locate(self, by_example: Iterable[Iterable[Fact]]) -> list[tuple[int, Label, int]]:
        """Each pair that joins a fact's entities, with the label and a number for the fact."""
        table = self.table
        pairs = defaultdict(list)
        entities = zip(table.entity[table.first].tolist(), table.entity[table.second].tolist(), strict=True)
        for pair, (first, second) in enumerate(entities):
            pairs[first, second].append((pair, False))
            pairs[second, first].append((pair, True))
        facts = (
            (base + subject, relation, base + object_)
            for base, own in zip(table.entity_bounds.tolist(), by_example, strict=False)
            for subject, relation, object_ in sorted(own)
        )
        return [
            (pair, Label(relation, backwards), number)
            for number, (subject, relation, object_) in enumerate(facts)
            for pair, backwards in pairs.get((subject, object_), ())
        ]

    def targets(self, labels: Sequence[Label], allowed: Allowed, settings: Settings) -> "Targets":
        table, column = self.table, {label: n for n, label in enumerate(labels)}

        def cells(found: Iterable[tuple[int, Label, int]]) -> Array:
            known = [(pair, column[label], fact) for pair, label, fact in found if label in column]
            return np.array(known, np.int64).reshape(-1, 3).T

        missing = {
            looked: [
                Target.FALSE if relation in looked[1] else Target.MISSING * (relation in looked[0])
                for relation, _ in labels
            ]
            for looked in {(example.scope, example.complete) for example in self.examples}
        }
        documents = table.document[table.first]
        matrix = np.array([missing[example.scope, example.complete] for example in self.examples], np.int8)[
            documents
        ]
        matrix[tuple(cells(self._locate(example.doubted for example in self.examples))[:2])] = Target.FALSE
        matrix[tuple(cells(self._locate(example.unsure for example in self.examples))[:2])] = Target.UNKNOWN
        matrix *= allowed(table)
        stating = cells(self.stating)
        matrix[tuple(stating[:2])] = Target.TRUE
        distant = np.array([example.distant for example in self.examples])[documents]
        matrix[distant[:, None] & (matrix > 0)] += _DISTANT
        return Targets(matrix, stating, table, settings)


class Targets:
    """A target for each pair and label, revised as the model learns."""

    def __init__(self, matrix: Array, stating: Array, table: Table, settings: Settings) -> None:
        self._given, self._settings = matrix, settings
        self.pairs, self._labels, self._facts = stating
        """`pairs` are those that could state a fact."""
        self._aside = self._outdone(-table.path.lengths[self.pairs] - 100 * table.remote[self.pairs])

    @property
    def matrix(self) -> Array:
        current = self._given.copy()
        current.flat[self._aside] = Target.UNKNOWN
        return current

    def revise(self, margins: Array) -> None:
        """Choose again which targets to set aside, from margins that leave out each pair's own pull."""
        self._aside = self._outdone(margins[self.pairs, self._labels])
        if self._settings.relabel:
            given = self._given
            suspect = (given == Target.DISTANT_TRUE) & (margins < SUSPECT_TRUE)
            suspect |= ((given == Target.MISSING) | (given == Target.DISTANT_MISSING)) & (
                margins > SUSPECT_MISSING
            )
            self._aside = np.append(self._aside, np.flatnonzero(suspect))

    def _outdone(self, scores: Array) -> Array:
        """The cells of the pairs that are not their fact's best."""
        order = np.lexsort((-scores, self._facts))
        rest = order[(np.diff(self._facts[order], prepend=-1) == 0) & self._settings.multi_instance]
        return np.ravel_multi_index((self.pairs[rest], self._labels[rest]), self._given.shape)
