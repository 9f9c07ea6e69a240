"""Scoring a sentence's tokens and segments, and tagging with those scores."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .hashing import Keys, slot
from .scheme import BEGIN, CONTINUE, END, UNIQUE, Ints, Scheme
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


class Lesson(NamedTuple):
    features: Features
    known: Ints
    """By token, a row of `Scheme.agrees`."""
    sentences: Ints
    """Those of which something is known."""


class Weights(NamedTuple):
    slots: Keys
    """The row of each key."""
    rows: Scores
    """Row 0 is empty. Each state's transitions follow, then the features. The width is a multiple of 4."""


class View(NamedTuple):
    """The features that one visit to a sentence sees. Training hides some."""

    reach: float
    """See `Templates.reach`."""
    marked: bool = True
    dropout: int = 0
    """The share of keys dropped, in 2**32nds."""
    salt: int = 1


@njit(cache=True)
def _visible(key: np.uint32, view: View) -> np.uint64:
    return np.uint64((key * view.salt) & 0xFFFFFFFF > view.dropout)  # never for the key 0


@njit(cache=True, error_model="numpy")
def score(
    scheme: Scheme, weights: Weights, features: Features, sentence: int, view: View
) -> tuple[Scores, Scores, Scores]:
    """The scores of steps, segments and transitions, as `viterbi` takes them."""
    slots, rows = weights
    columns, label_columns = scheme.columns, scheme.label_columns
    first, stop = features.bounds[sentence], features.bounds[sentence + 1]
    labels, width = len(label_columns), rows.shape[1]
    steps = np.empty((stop - first, 4 * labels), np.float32)
    segments = np.zeros((stop - first, scheme.longest, labels), np.float32)
    sums = np.empty(width, np.float32)
    keys = np.empty(most_keys(features, sentence), np.uint32)
    gains = np.full((stop - first, 4), -np.inf, np.float32)  # by place, the best label's lead over "other"
    for token in range(stop - first):
        _add_rows(slots, rows, keys, gather(features, first + token, 0, view, keys), sums, width)
        for step in range(4 * labels):
            steps[token, step] = _total(sums, columns, step)
            if step >= 4:
                gains[token, step % 4] = max(gains[token, step % 4], steps[token, step] - steps[token, 0])
    for token in range(stop - first if features.openings.shape[1] else 0):
        gain, so_far, best = gains[token, UNIQUE], gains[token, BEGIN], np.float32(0)
        for extra in range(min(scheme.longest, stop - first - token)):
            if extra:
                if so_far < -view.reach:
                    break
                gain, so_far = so_far + gains[token + extra, END], so_far + gains[token + extra, CONTINUE]
            best = max(best, gain)
            if gain > best - view.reach:
                count = gather(features, first + token, extra + 1, view, keys)
                _add_rows(slots, rows, keys, count, sums, min(labels + 1, width))
                for label in range(1, labels):
                    segments[token, extra, label] = _total(sums, label_columns, label)
    transitions = np.empty(scheme.follows.shape, np.float32)
    for state in range(len(transitions)):
        for label in range(labels):
            transitions[state, label] = rows[state + 1, label]
    return steps, segments, transitions


@njit(cache=True, inline="always")
def gather(features: Features, token: int, length: int, view: View, keys: Keys) -> np.int64:
    """Fill `keys` for a segment from its first token or, at length 0, for the token. Returns how many."""
    _, tokens, openings, closings, mark_bounds, marks = features
    first, last, count = np.uint64(token), np.uint64(token + length - 1), np.uint64(0)
    for n in range(np.uint64(openings.shape[1] if length else 0)):
        keys[count] = key = np.uint32(openings[first, n] + closings[last, n])
        count += _visible(key, view)
    for n in range(np.uint64(0 if length else tokens.shape[1])):
        keys[count] = key = tokens[first, n]
        count += _visible(key, view)
    for mark in range(mark_bounds[token], mark_bounds[token + view.marked]):
        if marks[mark, 0] == length:
            keys[count] = key = marks[mark, 1]
            count += _visible(key, view)
    return np.int64(count)


@njit(cache=True)
def most_keys(features: Features, sentence: int) -> int:
    """No path through the sentence has more features."""
    first, stop = features.bounds[sentence], features.bounds[sentence + 1]
    marks = features.mark_bounds[stop] - features.mark_bounds[first]
    most: int = (stop - first) * (features.tokens.shape[1] + features.openings.shape[1]) + marks
    return most


@njit(cache=True, inline="always")
def _add_rows(slots: Keys, rows: Scores, keys: Keys, count: np.int64, sums: Scores, width: int) -> None:
    """Sum the first `width` columns of some keys' rows. It overwrites the keys."""
    mask, one = np.uint64(len(slots) - 1), np.uint64(1)
    for n in range(count):  # most keys are settled without a branch, so that their cache misses overlap
        key = keys[n]
        here, after = key & mask, (key + one) & mask
        row = slots[here, 1] * (slots[here, 0] == key) | slots[after, 1] * (slots[after, 0] == key)
        if (row == 0) & (slots[here, 0] != 0) & (slots[after, 0] != 0):
            row = slots[slot(slots, key), 1]
        keys[n] = row
    for quarter in range((width + 3) // 4):
        i = np.uint64(4 * quarter)
        j, k, m = i + one, i + one + one, i + one + one + one
        a = b = c = d = np.float32(0)
        for n in range(count):
            row = keys[n]
            a, b, c, d = a + rows[row, i], b + rows[row, j], c + rows[row, k], d + rows[row, m]
        sums[i], sums[j], sums[k], sums[m] = a, b, c, d


@njit(cache=True, inline="always")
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
