"""The exact form: scikit-learn's SVM on the composite kernel's Gram matrix."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse

from kbpop.plugin import KbpopError

from .arrays import KEY_BITS, Array, Ragged, offsets
from .context import context_map
from .convolution import Subsequences, SubsetTrees
from .kernel import Kernel
from .maps import polynomial_map
from .structures import Trees
from .table import Table

MAX_PAIRS = 15_000
"""The Gram matrix of so many takes 1.8 GB."""
_BLOCK = 256


class Points:
    """Pairs as the exact kernels see them: each column has a row for each pair."""

    def __init__(self, columns: Mapping[str, Ragged]) -> None:
        self.columns = {name: column.compact() for name, column in columns.items()}

    @classmethod
    def of(cls, table: Table, kernel: Kernel) -> Self:
        trees, sequences, entities = kernel.structures(table)
        climbs = np.where(trees.parents < 0, 0, np.arange(len(trees.parents)) - trees.parents)
        columns = {
            "labels": Ragged.cut(trees.labels, trees.bounds),
            "climbs": Ragged.cut(climbs, trees.bounds),
        }
        columns |= {f"sequence{n}": rows for n, rows in enumerate(sequences)}
        maps = [polynomial_map(entities, kernel.alpha)]  # these two lose nothing
        maps += [context_map(table, kernel.context)] if kernel.context else []
        flat = sparse.hstack([sparse.csr_array(m, shape=(len(table), 1 << KEY_BITS)) for m in maps], "csr")
        return cls(
            columns
            | {"keys": Ragged.cut(flat.indices, flat.indptr), "values": Ragged.cut(flat.data, flat.indptr)}
        )

    def __len__(self) -> int:
        return len(self.columns["keys"].starts)

    def take(self, rows: Array) -> "Points":
        return Points({name: column.take(rows) for name, column in self.columns.items()})

    def blocks(self, size: int) -> Iterator["Points"]:
        return (
            self.take(np.arange(first, min(first + size, len(self)))) for first in range(0, len(self), size)
        )

    def convolved(self) -> list[Trees | Ragged]:
        climbs = self.columns["climbs"]
        parents = np.where(climbs.values == 0, -1, np.arange(len(climbs.values)) - climbs.values)
        trees = Trees(self.columns["labels"].values, parents, offsets(climbs.lengths))
        return [trees, *(self.columns[name] for name in sorted(self.columns) if name.startswith("sequence"))]

    def vectors(self, known: Array) -> Any:
        """The explicit features, with a column for each known key and a last one for all the rest."""
        keys = self.columns["keys"]
        columns = np.searchsorted(known, keys.values)
        columns[np.append(known, -1)[columns] != keys.values] = len(known)
        parts = self.columns["values"].values, columns, offsets(keys.lengths)
        return sparse.csr_array(parts, shape=(len(self), len(known) + 1))


def _convolutions(points: Points, decay: float) -> list[Callable[[Any], Array]]:
    return [
        SubsetTrees(c, decay) if isinstance(c, Trees) else Subsequences(c, decay) for c in points.convolved()
    ]


def _scales(points: Points, kernel: Kernel) -> Array:
    """For each convolution kernel and point, the factor that normalises and weighs it."""
    diagonals = [
        [
            compare(own).diagonal()
            for compare, own in zip(_convolutions(block, kernel.decay), block.convolved(), strict=True)
        ]
        for block in points.blocks(64)
    ]
    squares: Array = np.concatenate(diagonals, axis=1)
    return np.sqrt((1 - kernel.alpha) / np.where(squares > 0, squares, 1))


class _Gram:
    """The composite kernel between any points and a fixed set."""

    def __init__(self, points: Points, scales: Array, decay: float) -> None:
        self._convolutions, self._scales = _convolutions(points, decay), scales
        self._known = np.unique(points.columns["keys"].values)
        self._vectors = points.vectors(self._known).T.tocsr()

    def __call__(self, points: Points, scales: Array) -> Array:
        gram: Array = (points.vectors(self._known) @ self._vectors).toarray().astype(np.float64)
        for compare, own, left, right in zip(
            self._convolutions, points.convolved(), scales, self._scales, strict=True
        ):
            gram += compare(own) * left[:, None] * right
        return gram


def gram_matrix(points: Points, kernel: Kernel) -> Array:
    """Only the blocks on and above the diagonal are computed."""
    scales, gram = _scales(points, kernel), np.empty((len(points), len(points)))
    blocks = [(block, slice(n * _BLOCK, (n + 1) * _BLOCK)) for n, block in enumerate(points.blocks(_BLOCK))]
    for n, (right, columns) in enumerate(blocks, 1):
        against = _Gram(right, scales[:, columns], kernel.decay)
        for left, rows in blocks[:n]:
            gram[rows, columns] = against(left, scales[:, rows])
            gram[columns, rows] = gram[rows, columns].T
    return gram


class ExactMachine:
    """Its arrays hold the support vectors."""

    def __init__(self, kernel: Kernel, arrays: Mapping[str, Array]) -> None:
        self._kernel, self.arrays = kernel, arrays
        names = [name.removesuffix("_bounds") for name in arrays if name.endswith("_bounds")]
        support = Points({name: Ragged.cut(arrays[name], arrays[f"{name}_bounds"]) for name in names})
        self._gram = _Gram(support, _scales(support, kernel), kernel.decay)

    def margins(self, table: Table, wanted: Array) -> Array:
        """For each pair and label. The unwanted ones cost nothing more."""
        blocks = Points.of(table, self._kernel).blocks(_BLOCK // 4)
        sums = [self._gram(block, _scales(block, self._kernel)) @ self.arrays["alphas"] for block in blocks]
        margins: Array = np.concatenate(sums) + self.arrays["intercepts"]
        return margins

    @classmethod
    def fit(cls, kernel: Kernel, table: Table, costs: Array) -> Self:
        """`costs` has a row for each pair and a column for each label, negative for a negative example."""
        from sklearn.svm import SVC

        if len(table) > MAX_PAIRS:
            raise KbpopError(
                f"the exact SVM takes up to {MAX_PAIRS:,} pairs, not {len(table):,}. Leave `exact` off."
            )
        order = _by_length(table)
        points, costs = Points.of(table, kernel).take(order), costs[order]
        gram = gram_matrix(points, kernel)
        alphas, intercepts = np.zeros(costs.shape), np.full(costs.shape[1], -1.0)
        for label, cost in enumerate(costs.T):
            if cost.min() < 0 < cost.max():
                rows = np.flatnonzero(cost)
                own = gram if len(rows) == len(gram) else gram[np.ix_(rows, rows)]
                svm = SVC(kernel="precomputed").fit(own, cost[rows] > 0, np.abs(cost[rows]))
                alphas[rows[svm.support_], label], intercepts[label] = svm.dual_coef_[0], svm.intercept_[0]
        if not alphas.any():
            raise KbpopError("the exact SVM needs a relation with both positive and negative examples.")
        support = np.flatnonzero(alphas.any(axis=1))
        arrays = {"alphas": alphas[support], "intercepts": intercepts}
        for name, column in points.take(support).columns.items():
            arrays |= {name: column.values, f"{name}_bounds": offsets(column.lengths)}
        return cls(kernel, arrays)


def _by_length(table: Table) -> Array:
    """Sequences of like length waste least when they are compared side by side."""
    return np.argsort((table.stop[table.second] - table.start[table.first]) * ~table.remote, kind="stable")
