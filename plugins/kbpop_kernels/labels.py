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
    """What is known of a label for a pair. A distant example's targets have `_DISTANT` added."""

    UNKNOWN = 0
    TRUE = 1
    FALSE = 2
    RIVALLED = 3
    """Missing, where the pair's entities stand in another relation."""
    MISSING = 4
    UNLINKED = 5
    """Missing from a KB that lacks one of the entities."""


_DISTANT = len(Target)
SHARES = [0.3, 0.2, 1]
_SUSPECT = {Target.RIVALLED: 9, Target.MISSING: 0, Target.UNLINKED: 0}
SUSPECT = [-0.8, 9]


def signed_costs(settings: Settings, all_distant: bool) -> Array:
    """What an error costs for each target, negative for the negative ones."""
    weak = settings.weak_cost
    shares = np.array([0, 1, -1, -max(weak, SHARES[0]), -weak, -weak * SHARES[1]])
    costs = (
        np.append(
            shares,
            shares * (1 if all_distant else settings.distant_cost) * np.array([0, 1, SHARES[2], 1, 1, 1]),
        )
        * settings.cost
    )
    return costs.astype(np.float32)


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
        distant = np.array([example.distant for example in self.examples])[documents]
        linked = np.array([bool(e.iri or e.value) for x in self.examples for e in x.analysis.entities])[
            table.entity
        ]
        weak = np.full(len(table), Target.MISSING, np.int8)
        weak[distant & ~(linked[table.first] & linked[table.second])] = Target.UNLINKED
        weak[stating[0]] = Target.RIVALLED
        matrix = np.where(matrix == Target.MISSING, weak[:, None], matrix)
        matrix[tuple(stating[:2])] = Target.TRUE
        matrix[distant] += _DISTANT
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
            highest = np.full(2 * _DISTANT, np.inf, np.float32)
            for target, margin in _SUSPECT.items():
                highest[[target, _DISTANT + target]] = margin
            highest[_DISTANT + Target.FALSE] = SUSPECT[1]
            suspect = margins > highest[self._given]
            suspect |= (self._given == _DISTANT + Target.TRUE) & (margins < SUSPECT[0])
            self._aside = np.append(self._aside, np.flatnonzero(suspect))

    def _outdone(self, scores: Array) -> Array:
        """The cells of the pairs that are not their fact's best."""
        order = np.lexsort((-scores, self._facts))
        rest = order[(np.diff(self._facts[order], prepend=-1) == 0) & self._settings.multi_instance]
        return np.ravel_multi_index((self.pairs[rest], self._labels[rest]), self._given.shape)
