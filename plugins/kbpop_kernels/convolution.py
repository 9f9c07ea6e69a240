"""The exact convolution kernels, unnormalised, between queries and a fixed set of others.

Each class indexes the others once, so that comparing a query with all of them shares work.
"""

import numpy as np

from .arrays import Array, Ragged, compiled, offsets
from .structures import Trees, productions

_LANES = 32
"""Sequences compared at once. It is a constant so that the compiler can use vector instructions."""
_LONGEST = 5
"""The longest subsequence."""
_LEVELS = _LONGEST - 1


class SubsetTrees:
    """Collins and Duffy's kernel: the sum of λ^productions over the fragments that two trees share."""

    def __init__(self, trees: Trees, decay: float) -> None:
        self._decay, self._size = decay, len(trees.bounds) - 1
        rules, places = productions(trees.labels, trees.parents)
        # Nodes are listed by production, so that a query meets only those that it matches.
        order = np.argsort(rules, kind="stable")
        self._rules = rules[order]
        positions = np.append(np.argsort(order), -1)
        owners = np.repeat(np.arange(self._size), np.diff(trees.bounds))
        self._nodes = owners[order], positions[trees.parents[order]], places[order]

    def __call__(self, queries: Trees) -> Array:
        rules, places = productions(queries.labels, queries.parents)
        starts, stops = (np.searchsorted(self._rules, rules, side=side) for side in ("left", "right"))
        matches = starts, np.where(rules == 0, starts, stops)
        return _trees(
            queries.parents, places, queries.bounds, *matches, *self._nodes, self._size, self._decay
        )


class Subsequences:
    """The gap-weighted kernel: the sum of λ^(both spans) over the subsequences that two sequences share."""

    def __init__(self, sequences: Ragged, decay: float) -> None:
        self._decay = np.float32(decay)
        # Sequences of like length stand side by side in blocks, padded with 0, which matches nothing.
        order = np.argsort(-sequences.lengths, kind="stable")
        self._places = np.argsort(order)
        ordered = sequences.take(order).compact()
        self._bounds = offsets(ordered.lengths[::_LANES])
        block, lane = np.divmod(np.repeat(np.arange(len(order)), ordered.lengths), _LANES)
        position = np.arange(len(ordered.values)) - np.repeat(ordered.starts, ordered.lengths)
        self._symbols = np.zeros(self._bounds[-1] * _LANES, np.uint32)
        self._symbols[(self._bounds[block] + position) * _LANES + lane] = ordered.values

    def __call__(self, queries: Ragged) -> Array:
        symbols = queries.of(queries.values.astype(np.uint32))
        return _sequences(*symbols, self._symbols, self._bounds, self._decay).take(self._places, axis=1)


@compiled
def _trees(
    parents: Array,
    places: Array,
    bounds: Array,
    starts: Array,
    stops: Array,
    owners: Array,
    other_parents: Array,
    other_places: Array,
    others: int,
    decay: float,
) -> Array:
    kernel = np.zeros((len(bounds) - 1, others))
    shifts = np.empty(len(parents), np.int64)
    for tree in range(len(kernel)):
        size = 0
        for node in range(bounds[tree], bounds[tree + 1]):
            shifts[node] = size - starts[node]
            size += stops[node] - starts[node]
        shared = np.full(size, decay)  # by the fragments that start at a node and at each of its matches
        for node in range(bounds[tree + 1] - 1, bounds[tree] - 1, -1):
            parent = parents[node]
            first, stop = (starts[parent], stops[parent]) if parent >= 0 else (0, 0)
            for match in range(starts[node], stops[node]):
                found = shared[shifts[node] + match]
                kernel[tree, owners[match]] += found
                if first <= other_parents[match] < stop and other_places[match] == places[node]:
                    shared[shifts[parent] + other_parents[match]] *= 1 + found
    return kernel


@compiled
def _sequences(
    queries: Array, starts: Array, stops: Array, symbols: Array, bounds: Array, decay: np.float32
) -> Array:
    """For each length but the last, `above` holds the decayed weight of the common subsequences that end
    in a column of an earlier row, and `before` that of those that end above and to the left."""
    kernel = np.zeros((len(starts), (len(bounds) - 1) * _LANES), np.float32)
    cell = _LEVELS * _LANES
    above = np.empty((bounds[1] if len(bounds) > 1 else 0) * cell, np.float32)
    before, total = np.empty(cell, np.float32), np.empty(_LANES, np.float32)
    zero, one = np.float32(0), np.float32(1)
    for query in range(len(starts)):
        for block in range(len(bounds) - 1):
            width = bounds[block + 1] - bounds[block]
            above[: width * cell] = 0
            total[:] = 0
            for row in range(starts[query], stops[query]):
                symbol = queries[row]
                before[:] = 0
                for column in range(width):
                    state, others = np.uint64(column * cell), np.uint64((bounds[block] + column) * _LANES)
                    for lane in range(_LANES):
                        match = one if symbols[others + np.uint64(lane)] == symbol else zero
                        ending, found = match, match
                        for level in range(_LEVELS):
                            at = np.uint64(level * _LANES + lane)
                            longer, earlier = match * before[at], above[state + at]
                            before[at] = decay * (before[at] + earlier)
                            above[state + at] = decay * (earlier + ending)
                            ending, found = longer, found + longer
                        total[lane] += found
            for lane in range(_LANES):
                kernel[query, block * _LANES + lane] = total[lane] * decay * decay
    return kernel
