"""Explicit feature maps, whose dot products come close to the kernels.

A kernel weighs a fragment by a power of λ that grows with its size, so the maps keep the small ones:
subsequences that span at most three symbols, and subset trees of at most two productions.
"""

import numpy as np

from .arrays import Array, Features, Ragged, compiled, key, mix
from .structures import Trees, productions

_SLOTS = 1 << 12
"""More than the features that one map gives a pair."""
_LEFT, _RIGHT = np.triu_indices(6)


def polynomial_map(entities: Array, weight: float) -> Features:
    """Exact: the square of the share of entity traits that two pairs have in common."""
    products = mix(entities[:, _LEFT], entities[:, _RIGHT])
    values = np.tile(np.where(_LEFT == _RIGHT, 1, 2**0.5), len(entities))
    bounds = np.arange(len(entities) + 1) * len(_LEFT)
    return Features(*_normalised(values, products.ravel(), bounds, np.zeros(len(entities)), 0, weight))


def tree_map(trees: Trees, decay: float, weight: float) -> Features:
    fragments = _fragments(*productions(trees.labels, trees.parents), trees.parents, trees.bounds, decay)
    return Features(*_normalised(*fragments, 1, weight))


def sequence_map(sequences: Ragged, number: int, decay: float, weight: float) -> Features:
    return Features(*_normalised(*_subsequences(*sequences, decay), 2 + number, weight))


@compiled
def _fragments(
    rules: Array, places: Array, parents: Array, node_bounds: Array, decay: float
) -> tuple[Array, Array, Array, Array]:
    values, features = np.empty(2 * len(rules)), np.empty(2 * len(rules), np.int64)
    bounds, omitted = np.zeros(len(node_bounds), np.int64), np.zeros(len(node_bounds) - 1)
    mass = np.full(len(rules), decay)  # of all the fragments that start at a node
    size = 0
    for tree in range(len(omitted)):
        for node in range(node_bounds[tree + 1] - 1, node_bounds[tree] - 1, -1):
            if rules[node]:
                values[size], features[size], size = decay**0.5, rules[node], size + 1
                omitted[tree] += mass[node] - decay
                if parents[node] >= 0:
                    mass[parents[node]] *= 1 + mass[node]
                    features[size] = mix(mix(rules[parents[node]], places[node]), rules[node])
                    values[size], size = decay, size + 1
                    omitted[tree] -= decay * decay
        bounds[tree + 1] = size
    return values, features, bounds, omitted


@compiled
def _subsequences(
    symbols: Array, starts: Array, stops: Array, decay: float
) -> tuple[Array, Array, Array, Array]:
    values, features = np.empty(4 * len(symbols)), np.empty(4 * len(symbols), np.int64)
    bounds = np.zeros(len(starts) + 1, np.int64)
    size = 0
    for row in range(len(starts)):
        for at in range(starts[row], stops[row]):
            values[size], features[size], size = decay, symbols[at], size + 1
            if at + 1 < stops[row]:
                two = mix(symbols[at], symbols[at + 1])
                values[size], features[size], size = decay**2, two, size + 1
                if at + 2 < stops[row]:
                    features[size] = mix(two, symbols[at + 2])
                    features[size + 1] = mix(symbols[at], symbols[at + 2])
                    values[size] = values[size + 1] = decay**3
                    size += 2
        bounds[row + 1] = size
    return values, features, bounds, np.zeros(len(starts))


@compiled
def _normalised(
    values: Array, features: Array, bounds: Array, omitted: Array, salt: int, weight: float
) -> tuple[Array, Array, Array]:
    """Add up each row's repeats, and scale it so that its square, with the part omitted, is `weight`."""
    sums, keys = np.empty(bounds[-1], np.float32), np.empty(bounds[-1], np.int32)
    merged = np.zeros(len(bounds), np.int64)
    slots = np.full(_SLOTS, -1)
    size = 0
    for row in range(len(omitted)):
        first = size
        for at in range(bounds[row], bounds[row + 1]):
            found = key(mix(features[at], salt))
            slot = found & (_SLOTS - 1)
            while slots[slot] >= first and keys[slots[slot]] != found:
                slot = (slot + 1) & (_SLOTS - 1)
            if slots[slot] < first:
                slots[slot], keys[size], sums[size] = size, found, 0
                size += 1
            sums[slots[slot]] += values[at]
        square = omitted[row]
        for at in range(first, size):
            square += sums[at] * sums[at]
        scale = np.sqrt(weight / square)
        for at in range(first, size):
            sums[at] *= scale
        merged[row + 1] = size
    return sums[:size], keys[:size], merged
