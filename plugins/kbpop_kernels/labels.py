"""From facts between entities to training targets for pairs of mentions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, cast

import numpy as np

from kbpop.plugin import LITERAL_TYPES, Example, Fact, Ontology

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


_DISTANT = len(Target)
_RIVALLED_COST, _DOUBTED_COST = 0.3, 0.1
"""Shares of C: for a rivalled label, and for any negative that a KB, with all its gaps, vouches for."""


def signed_costs(settings: Settings, all_distant: bool) -> Array:
    """What an error costs for each target, negative for the negative ones."""
    weak = settings.weak_cost
    rivalled, doubted = max(weak, _RIVALLED_COST), max(weak, _DOUBTED_COST)
    labelled = np.array([0, 1, -1, -rivalled, -weak])
    distant = np.array([0, 1, -doubted, -doubted, -weak]) * (1 if all_distant else settings.distant_cost)
    return np.array(np.append(labelled, distant) * settings.cost, np.float32)


def by_types(labels: Iterable[Label], ontology: Ontology) -> list[Label]:
    """In an order that keeps together those that suit the same types, since they are scored together."""

    def sides(label: Label) -> list[list[str]]:
        relation = ontology.relations.get(label.relation)
        types = [sorted(relation.domain), sorted(relation.range)] if relation else [[], []]
        ordered = types[:: -1 if label.backwards else 1]
        literal = [[type_ for type_ in side if type_ in LITERAL_TYPES] for side in ordered]
        return [*literal, *(["PER"] * (side == ["PER"]) for side in ordered), *ordered]

    return sorted(labels, key=lambda label: (sides(label), label))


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


_Pairs = dict[tuple[int, int], list[tuple[int, bool]]]
"""For a subject and an object, their pairs of mentions, and whether the object stands first."""


class Candidates:
    """The pairs of some examples, and which of them could state a fact."""

    def __init__(self, examples: Sequence[Example], topic_pairs: bool) -> None:
        self.examples = examples
        self.table = table = Table([example.analysis for example in examples], topic_pairs)
        # A KB says nothing of an entity that it lacks, so such a pair is no negative.
        judged = np.array(
            [not x.distant or bool(e.iri or e.value) for x in examples for e in x.analysis.entities], np.bool_
        )[table.entity]
        table.keep(judged[table.first] & judged[table.second])
        self.stating = self._locate(self._by_entities(), (example.facts for example in examples))

    def _by_entities(self) -> _Pairs:
        table = self.table
        pairs = defaultdict(list)
        entities = zip(table.entity[table.first].tolist(), table.entity[table.second].tolist(), strict=True)
        for pair, (first, second) in enumerate(entities):
            pairs[first, second].append((pair, False))
            pairs[second, first].append((pair, True))
        return pairs

    def _locate(self, pairs: _Pairs, by_example: Iterable[Iterable[Fact]]) -> list[tuple[int, Label, int]]:
        """Each pair that joins a fact's entities, with the label and a number for the fact."""
        facts = (
            (base + subject, relation, base + object_)
            for base, own in zip(self.table.entity_bounds.tolist(), by_example, strict=False)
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
        pairs = self._by_entities()
        doubted = cells(self._locate(pairs, (example.doubted for example in self.examples)))
        unsure = cells(self._locate(pairs, (example.unsure for example in self.examples)))
        matrix[tuple(doubted[:2])], matrix[tuple(unsure[:2])] = Target.FALSE, Target.UNKNOWN
        matrix *= allowed(table)
        stating = cells(self.stating)
        distant = np.array([example.distant for example in self.examples])[documents]
        weak = np.full(len(table), Target.MISSING, np.int8)
        weak[stating[0]] = Target.RIVALLED
        matrix = np.where(matrix == Target.MISSING, weak[:, None], matrix)
        matrix[tuple(stating[:2])] = Target.TRUE
        matrix[distant] += _DISTANT
        return Targets(matrix, stating, table, settings)


class Targets:
    """A target for each pair and label, revised as the model learns. Distant ones gain nothing by that."""

    def __init__(self, matrix: Array, stating: Array, table: Table, settings: Settings) -> None:
        self._given, self._settings = matrix, settings
        self.pairs, self._labels, self._facts = stating
        """`pairs` are those that could state a fact."""
        self._aside = self._outdone(-table.path.lengths[self.pairs] - 100 * table.remote[self.pairs])

    @property
    def judged(self) -> Array:
        """Where there is a target, even one that is set aside."""
        return cast(Array, self._given % _DISTANT != Target.UNKNOWN)

    @property
    def matrix(self) -> Array:
        current = self._given.copy()
        current.flat[self._aside] = Target.UNKNOWN
        return current

    def revise(self, margins: Array) -> None:
        """Choose again which targets to set aside, from margins that leave out each pair's own pull."""
        self._aside = self._outdone(margins[self.pairs, self._labels])
        if self._settings.relabel:
            believed = np.flatnonzero(margins > 0)
            self._aside = np.append(self._aside, believed[self._given.flat[believed] == Target.MISSING])

    def _outdone(self, scores: Array) -> Array:
        """The cells of the pairs that are not their fact's best."""
        order = np.lexsort((-scores, self._facts))
        rest = order[(np.diff(self._facts[order], prepend=-1) == 0) & self._settings.multi_instance]
        cells = np.ravel_multi_index((self.pairs[rest], self._labels[rest]), self._given.shape)
        return cast(Array, cells[self._given.flat[cells] == Target.TRUE])
