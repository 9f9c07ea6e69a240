"""Scoring a sentence's tokens and segments, and tagging with those scores."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .hashing import Keys, slot
from .scheme import Ints, Scheme
from .viterbi import Scores, viterbi


class Features(NamedTuple):
    """The features of a run of sentences."""

    bounds: Ints
    tokens: Keys
    """A row for each token."""
    openings: Keys
    closings: Keys
    """A segment's keys are its first token's openings plus its last token's closings."""
    mark_bounds: Ints
    marks: Keys
    """What the dictionaries say, as rows of (length, key), grouped by token. A mark describes the
    segment of that length that starts at the token or, at length 0, the token."""


class Weights(NamedTuple):
    slots: Keys
    """The row of each key."""
    rows: Scores
    """Row 0 is empty. Each state's transitions follow, then the features."""


class View(NamedTuple):
    """The features that one visit to a sentence sees. Training hides some."""

    marked: bool = True
    dropout: int = 0
    """The share of keys dropped, in 2**32nds."""
    salt: int = 1


@njit(cache=True)
def visible(key: int, view: View) -> bool:
    return key != 0 and (key * view.salt) & 0xFFFFFFFF >= view.dropout


@njit(cache=True, fastmath={"reassoc"})
def score(
    scheme: Scheme, weights: Weights, features: Features, sentence: int, view: View
) -> tuple[Scores, Scores, Scores]:
    """The scores of steps, segments and transitions, as `viterbi` takes them."""
    bounds, tokens, openings, closings, mark_bounds, marks = features
    slots, rows = weights
    columns, label_columns = scheme.columns, scheme.label_columns
    first, stop = bounds[sentence], bounds[sentence + 1]
    labels, width = len(label_columns), rows.shape[1]
    steps = np.empty((stop - first, 4 * labels), np.float32)
    segments = np.zeros((stop - first, scheme.longest, labels), np.float32)
    sums = np.empty(width, np.float32)
    keys = np.empty(tokens.shape[1] + openings.shape[1] + mark_bounds[stop] - mark_bounds[first], np.uint32)
    for token in range(first, stop):
        for length in range(min(scheme.longest, stop - token) + 1 if openings.shape[1] else 1):
            count = gather(features, token, length, view, keys)
            needed = min(labels + 1, width) if length else width
            for column in range(needed):
                sums[column] = 0
            for n in range(count):
                row = slots[slot(slots, keys[n]), 1]
                if row:
                    for column in range(needed):
                        sums[column] += rows[row, column]
            if length:
                for label in range(1, labels):
                    segments[token - first, length - 1, label] = _total(sums, label_columns, label)
            else:
                for step in range(4 * labels):
                    steps[token - first, step] = _total(sums, columns, step)
    transitions = np.empty(scheme.follows.shape, np.float32)
    for state in range(len(transitions)):
        for label in range(labels):
            transitions[state, label] = rows[state + 1, label]
    return steps, segments, transitions


@njit(cache=True, inline="always")
def gather(features: Features, token: int, length: int, view: View, keys: Keys) -> int:
    """Fill `keys` for the segment that starts at a token or, at length 0, the token. Returns their number."""
    count = 0
    if length:
        for n in range(features.openings.shape[1]):
            keys[count] = features.openings[token, n] + features.closings[token + length - 1, n]
            count += visible(keys[count], view)
    else:
        for n in range(features.tokens.shape[1]):
            keys[count] = features.tokens[token, n]
            count += visible(keys[count], view)
    if view.marked:
        for mark in range(features.mark_bounds[token], features.mark_bounds[token + 1]):
            keys[count] = features.marks[mark, 1]
            count += features.marks[mark, 0] == length and visible(keys[count], view)
    return count


@njit(cache=True)
def _total(sums: Scores, columns: Ints, row: int) -> np.float32:
    total = np.float32(0 if columns[row, 0] >= 0 else -np.inf)
    for n in range(columns.shape[1]):
        if columns[row, n] < 0:
            break
        total += sums[columns[row, n]]
    return total


@njit(cache=True)
def tag(scheme: Scheme, weights: Weights, features: Features, view: View) -> Ints:
    """The best path through each sentence."""
    path = np.empty(len(features.tokens), np.int32)
    for sentence in range(len(features.bounds) - 1):
        steps, segments, transitions = score(scheme, weights, features, sentence, view)
        best, _ = viterbi(scheme, steps, segments, transitions, np.int64(1))
        for token in range(best.shape[1]):
            path[features.bounds[sentence] + token] = best[0, token]
    return path
