"""The scalable form: the same SVMs on explicit features, trained by dual coordinate descent."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from .arrays import KEY_BITS, Array, Features, compiled, offsets
from .kernel import Kernel
from .labels import Targets
from .machine_code import LANES, add_scaled, prefetch
from .settings import Settings
from .table import Table

_TRAINING_WEIGHTS = 120_000_000
"""The most weights that training holds, at four bytes each. The commonest features get them."""
_CACHE_BYTES = 1_500_000_000
"""Features beyond this much are made again in each epoch."""
_MODEL_FEATURES = 250_000
_BUCKET_SHIFT = KEY_BITS - 20
_TOLERANCE = 0.05
_LEVELS = 127
"""A weight is kept as a signed byte whose square is in proportion to it, so small ones stay fine."""
_AHEAD = 16
"""Scoring waits on memory, so it asks for each row this many features early."""
_CACHE_LINE = 64
_BIAS = 0.5
"""The value of the feature that every pair has."""


class _Vocabulary:
    """Finds the row of weights that belongs to a feature. The last row is the bias."""

    def __init__(self, keys: Array) -> None:
        self.keys = np.append(keys, 1 << KEY_BITS).astype(np.int32)
        counts = np.bincount(keys >> _BUCKET_SHIFT, minlength=1 << (KEY_BITS - _BUCKET_SHIFT))
        self._buckets = offsets(counts).astype(np.int32)

    def rows(self, parts: Sequence[Features]) -> Features:
        """The parts side by side, with rows for keys and without unknown features."""
        values, keys = (np.concatenate([part[column] for part in parts]) for column in (0, 1))
        bounds = (
            np.array([part.bounds for part in parts])
            + offsets(np.array([len(p.keys) for p in parts]))[:-1, None]
        )
        return Features(*_look_up(values, keys, bounds, self.keys, self._buckets))


class LinearMachine:
    def __init__(self, kernel: Kernel, arrays: Mapping[str, Array]) -> None:
        self._kernel, self.arrays = kernel, arrays
        self._vocabulary = _Vocabulary(np.cumsum(arrays["key_steps"]))
        counts, levels = arrays["counts"], arrays["levels"].astype(np.int16)
        self._weights = _zeros(len(counts), int(arrays["labels"]), np.int16)
        self._weights[np.repeat(np.arange(len(counts)), counts), arrays["columns"]] = levels * np.abs(levels)

    def margins(self, table: Table, wanted: Array) -> Array:
        """For each pair and label. Only the wanted ones are sure to be worked out."""
        rows = self._vocabulary.rows(self._kernel.features(table))
        sums = _sums(*rows, wanted, self._weights)[:, : wanted.shape[1]]
        return sums * np.float32(self.arrays["unit"]) - 1

    @classmethod
    def fit(
        cls, kernel: Kernel, chunks: Sequence[tuple[Table, Targets]], costs: Array, settings: Settings
    ) -> Self:
        labels = chunks[0][1].matrix.shape[1]
        keys, counts = _commonest(kernel, chunks, _TRAINING_WEIGHTS // max(labels, 64))
        vocabulary = _Vocabulary(keys)
        weights = _zeros(len(keys) + 1, labels, np.float32)
        random = np.random.default_rng(0)
        cached: dict[int, Features] = {}
        room = _CACHE_BYTES
        support: dict[int, tuple[Array, Array]] = {}
        for epoch in range(settings.epochs):
            for number in random.permutation(len(chunks)).tolist():
                table, targets = chunks[number]
                rows = cached.get(number) or vocabulary.rows(kernel.features(table))
                if epoch == 0 and (room := room - rows.values.nbytes - rows.keys.nbytes) > 0:
                    cached[number] = Features(*(array.copy() for array in rows))
                alphas = np.zeros((len(table), labels), np.float32)
                if epoch:
                    alphas.flat[support[number][0]] = support[number][1]
                order = random.permutation(len(table))
                margins = _descend(*rows, order, targets.matrix, costs, targets.judged, alphas, weights)
                cells = np.flatnonzero(alphas).astype(np.int32)
                support[number] = cells, alphas.flat[cells]
                if 1 <= epoch < settings.epochs - 2:
                    targets.revise(margins)
        cached.clear()
        return cls(kernel, _compress(keys, counts, weights[:, :labels], settings.weights))


def _zeros(rows: int, labels: int, kind: type[np.generic]) -> Array:
    """Weights, with each row padded to whole blocks of labels, of which none straddles a cache line."""
    size = rows * (labels + -labels % LANES)
    room = np.zeros(size + _CACHE_LINE, kind)
    first = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[first : first + size].reshape(rows, -1)


def _commonest(kernel: Kernel, chunks: Sequence[tuple[Table, Targets]], limit: int) -> tuple[Array, Array]:
    """The keys of the features that most documents have, positive pairs counting most, and those counts."""
    tally = np.zeros((1 << KEY_BITS, 2), np.uint8)
    documents = 0
    for table, targets in chunks:
        worth = np.ones(len(table), np.int64)
        worth[targets.pairs] = 3
        for part in kernel.features(table):
            _count(part.keys, part.bounds, documents + table.document[table.first], worth, tally)
        documents += len(table.topic)
    keys = np.flatnonzero(tally[:, 0]).astype(np.int32)
    counts = tally[keys, 0]
    least = np.count_nonzero(np.cumsum(np.bincount(counts)[::-1]) > limit)
    return keys[counts >= least], counts[counts >= least]


def _compress(keys: Array, counts: Array, weights: Array, limit: int) -> dict[str, Array]:
    """The weights that matter most, as a sparse matrix of bytes."""
    unit = max(weights.max(), -weights.min(), 1e-6) / _LEVELS**2
    rows, columns = np.nonzero(weights)
    values = weights[rows, columns]
    levels = (np.sign(values) * np.sqrt(np.abs(values) / unit)).round().astype(np.int8)
    worth = np.abs(values) * np.sqrt(np.append(counts, 1e9).astype(np.float32))[rows] * (levels != 0)
    by_row = np.bincount(rows, worth**2, len(weights))
    if len(weights) > _MODEL_FEATURES:
        worth *= by_row[rows] >= np.partition(by_row, -_MODEL_FEATURES)[-_MODEL_FEATURES]
    kept = worth > (np.partition(worth, -limit - 1)[-limit - 1] if len(worth) > limit else 0)
    sizes = np.bincount(rows[kept], minlength=len(weights))
    small = np.min_scalar_type(weights.shape[1])
    return {
        "key_steps": np.diff(keys[sizes[:-1] > 0], prepend=0).astype(np.int32),
        "counts": np.append(sizes[:-1][sizes[:-1] > 0], sizes[-1]).astype(small),
        "columns": columns[kept].astype(small),
        "levels": levels[kept],
        "unit": np.array(unit),
        "labels": np.array(weights.shape[1]),
    }


@compiled
def _count(keys: Array, bounds: Array, documents: Array, worth: Array, tally: Array) -> None:
    """The tally holds each feature's count, and a stamp of the last document that had it."""
    for pair in range(len(documents)):
        stamp = 1 + (2 * documents[pair] + (worth[pair] > 1)) % 255
        for at in range(bounds[pair], bounds[pair + 1]):
            found = keys[at]
            prefetch(tally, 2 * keys[min(at + _AHEAD, bounds[-1] - 1)])
            if tally[found, 1] != stamp:
                tally[found, 0], tally[found, 1] = min(255, tally[found, 0] + worth[pair]), stamp


@compiled
def _look_up(
    values: Array, keys: Array, bounds: Array, known: Array, buckets: Array
) -> tuple[Array, Array, Array]:
    pairs = bounds.shape[1] - 1
    kept, rows = np.empty(len(keys) + pairs, np.float32), np.empty(len(keys) + pairs, np.int32)
    row_bounds = np.zeros(pairs + 1, np.int64)
    size = 0
    for pair in range(pairs):
        for part in range(len(bounds)):
            for at in range(bounds[part, pair], bounds[part, pair + 1]):
                sought = keys[np.uint64(at)]
                row = np.uint64(buckets[np.uint32(sought >> _BUCKET_SHIFT)])
                for _ in range(2):  # nearly always enough, and it costs no mispredicted branch
                    row += np.uint64(known[row] < sought)
                while known[row] < sought:
                    row += np.uint64(1)
                kept[np.uint64(size)], rows[np.uint64(size)] = values[np.uint64(at)], row
                size += known[row] == sought
        kept[size], rows[size], size = _BIAS, len(known) - 1, size + 1
        row_bounds[pair + 1] = size
    return kept[:size], rows[:size], row_bounds


@compiled
def _score(values: Array, rows: Array, wanted: Array, weights: Array, sums: Array) -> None:
    """Add up the blocks of labels that hold a wanted one. Between two given types, few do."""
    blocks, count = np.empty(len(wanted), np.int64), 0
    for label in range(len(wanted)):
        if wanted[label] and (count == 0 or label >= blocks[count - 1] + LANES):
            blocks[count], count = label - label % LANES, count + 1
    width = weights.shape[1]
    for at in range(len(rows)):
        ahead = rows[min(at + _AHEAD, len(rows) - 1)]
        for block in range(count):
            prefetch(weights, ahead * width + blocks[block])
            add_scaled(sums, blocks[block], weights, rows[at] * width + blocks[block], values[at])


@compiled
def _sums(values: Array, rows: Array, bounds: Array, wanted: Array, weights: Array) -> Array:
    sums = np.zeros((len(wanted), weights.shape[1]), np.float32)
    for pair in range(len(sums)):
        start, stop = bounds[pair], bounds[pair + 1]
        _score(values[start:stop], rows[start:stop], wanted[pair], weights, sums[pair])
    return sums


@compiled
def _descend(
    values: Array,
    rows: Array,
    bounds: Array,
    order: Array,
    targets: Array,
    costs: Array,
    wanted: Array,
    alphas: Array,
    weights: Array,
) -> Array:
    """One pass over some pairs. It returns their margins as they would be without their own alphas.

    Margins start at -1, so that a label costs no weights until a positive example disturbs it.
    """
    margins = np.full((len(targets), weights.shape[1]), -1, np.float32)
    for pair in order:
        start, stop = bounds[pair], bounds[pair + 1]
        _score(values[start:stop], rows[start:stop], wanted[pair], weights, margins[pair])
        square = 0.0
        for value in values[start:stop]:
            square += value * value
        for label in range(targets.shape[1]):
            if not wanted[pair, label]:
                continue
            cost, old = costs[targets[pair, label]], alphas[pair, label]
            margins[pair, label] -= old * square
            new = min(max((np.sign(cost) - margins[pair, label]) / square, min(cost, 0)), max(cost, 0))
            if abs(new - old) * square > _TOLERANCE:
                alphas[pair, label], step = new, np.float32(new - old)
                for at in range(np.uint64(start), np.uint64(stop)):
                    weights[np.uint32(rows[at]), label] += step * values[at]
    return margins[:, : targets.shape[1]]
