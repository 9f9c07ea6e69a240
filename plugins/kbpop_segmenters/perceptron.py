"""The averaged perceptron with Cohen and Sarawagi's margin rule, for partly known answers."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .hashing import Keys, slot, slots_for
from .scheme import END, UNIQUE, Ints, Scheme
from .scoring import Features, View, Weights, gather, score
from .viterbi import Scores, viterbi

_ROWS, _VISITS = range(2)


class Rule(NamedTuple):
    k: int
    beta: float
    margin: float
    """Added to a path's score for each token that it gets wrong."""
    dropout: float
    """The chance that a visit to a sentence misses a feature."""
    blind: float
    """The chance that it sees no dictionary."""


class Perceptron:
    def __init__(self, scheme: Scheme, rule: Rule) -> None:
        self._scheme, self._rule = scheme, rule
        self._random = np.random.default_rng(0)
        self._counts = np.array([len(scheme.follows) + 1, 0])
        self._keys = np.zeros(self._counts[_ROWS], np.uint32)
        self._rows = np.zeros((len(self._keys), scheme.columns.max() + 1), np.float32)
        self._history = self._rows.copy()
        """Each change times the visits before it, from which the average follows."""
        self._grow()

    def learn(self, features: Features, known: Ints, sentences: Ints, epochs: int) -> None:
        """Go on from the weights so far, and end with the average over these visits."""
        for _ in range(epochs):
            waiting = self._random.permutation(sentences)
            while len(waiting):
                draws = self._random.random((len(waiting), 2))
                state = (Weights(self._slots, self._rows), self._history, self._keys, self._counts)
                waiting = waiting[_visit(self._scheme, self._rule, features, known, waiting, draws, *state) :]
                if len(waiting):
                    self._grow()
        self._rows -= self._history / np.float32(max(self._counts[_VISITS], 1))
        self._history[:] = self._counts[_VISITS] = 0

    def weights(self) -> tuple[Keys, Scores]:
        """The key of each row, and the rows, laid out as `Weights.rows`. Only features have a key."""
        return self._keys[: self._counts[_ROWS]], self._rows[: self._counts[_ROWS]]

    def _grow(self) -> None:
        extra = max(len(self._keys), 1 << 14)
        self._slots = slots_for(self._keys[1 : self._counts[_ROWS]], len(self._keys) + extra)
        self._keys = np.pad(self._keys, (0, extra))
        self._rows, self._history = (np.pad(a, ((0, extra), (0, 0))) for a in (self._rows, self._history))


@njit(cache=True)
def _visit(
    scheme: Scheme,
    rule: Rule,
    features: Features,
    known: Ints,
    sentences: Ints,
    draws: Scores,
    weights: Weights,
    history: Scores,
    keys: Keys,
    counts: Ints,
) -> int:
    """Learn from sentences until the rows might run out. Returns how many were visited."""
    agrees = scheme.agrees
    for visited in range(len(sentences)):
        sentence = sentences[visited]
        first, stop = features.bounds[sentence], features.bounds[sentence + 1]
        marks = features.mark_bounds[stop] - features.mark_bounds[first]
        most = (stop - first) * (features.tokens.shape[1] + features.openings.shape[1]) + marks
        if counts[_ROWS] + (rule.k + 1) * most > len(keys):
            return visited
        view = View(
            draws[visited, 0] >= rule.blind, int(rule.dropout * 2**32), int(draws[visited, 1] * 2**31) | 1
        )
        steps, segments, transitions = score(scheme, weights, features, sentence, view)
        possible = steps.copy()
        for token in range(stop - first):
            for step in range(steps.shape[1]):
                if not agrees[known[first + token], step]:
                    possible[token, step] = -np.inf
                    steps[token, step] += rule.margin
        truths, true_scores = viterbi(scheme, possible, segments, transitions, np.int64(1))
        paths, scores = viterbi(scheme, steps, segments, transitions, rule.k)
        for rank in range(rule.k):
            wrong = False
            for token in range(stop - first):
                wrong |= not agrees[known[first + token], paths[rank, token]]
            if wrong and scores[rank] >= true_scores[0] - rule.beta * abs(true_scores[0]):
                for path, other, change in ((truths[0], paths[rank], 1), (paths[rank], truths[0], -1)):
                    _update(
                        scheme,
                        features,
                        first,
                        most,
                        view,
                        path,
                        other,
                        change,
                        weights,
                        history,
                        keys,
                        counts,
                    )
        counts[_VISITS] += 1
    return len(sentences)


@njit(cache=True)
def _update(
    scheme: Scheme,
    features: Features,
    first: int,
    most: int,
    view: View,
    path: Ints,
    other: Ints,
    change: int,
    weights: Weights,
    history: Scores,
    keys: Keys,
    counts: Ints,
) -> None:
    """Add `change` to the weights of a path's features, but for those that the other path would undo."""
    slots, rows = weights
    found = np.empty(most, np.uint32)
    state = start = 0
    segmented, differs = features.openings.shape[1] > 0, False
    for token in range(len(path)):
        label, place = divmod(path[token], 4)
        ends = place in (UNIQUE, END)
        differs |= path[token] != other[token]
        for whole in (False, True):
            if not (segmented and ends and differs and label > 0 if whole else path[token] != other[token]):
                continue
            columns = scheme.label_columns[label] if whole else scheme.columns[path[token]]
            at, length = (start, token + 1 - start) if whole else (token, 0)
            for n in range(gather(features, first + at, length, view, found)):
                held = slot(slots, found[n])
                if not slots[held, 1]:
                    slots[held, 0] = keys[counts[_ROWS]] = found[n]
                    slots[held, 1] = counts[_ROWS]
                    counts[_ROWS] += 1
                for column in columns:
                    if column >= 0:
                        rows[slots[held, 1], column] += change
                        history[slots[held, 1], column] += change * counts[_VISITS]
        if ends:
            rows[state + 1, label] += change
            history[state + 1, label] += change * counts[_VISITS]
            state, start, differs = scheme.follows[state, label], token + 1, False
