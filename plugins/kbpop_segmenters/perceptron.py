"""The averaged perceptron with Cohen and Sarawagi's margin rule, for answers that are partly known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from .hashing import Keys, slot, slots_for
from .scheme import END, UNIQUE, Ints, Scheme, width
from .scoring import Features, Lesson, View, Weights, gather, most_keys, score
from .viterbi import Scores, viterbi

_ROWS, _VISITS = range(2)


class Rule(NamedTuple):
    k: int
    beta: float
    dropout: float
    """The chance that a visit to a sentence misses a feature."""
    blind: float
    """The chance that it sees no dictionary."""
    reach: float


class _State(NamedTuple):
    """The weights while they grow. A feature gets a row when it is first updated."""

    slots: Keys
    keys: Keys
    rows: Scores
    history: Scores
    """The sum of each change times the visits before it, from which the average follows."""
    counts: Ints
    """The rows in use, and the visits so far."""

    def doubled(self) -> "_State":
        extra = max(len(self.keys), 1 << 14)
        slots = slots_for(self.keys[1 : self.counts[_ROWS]], len(self.keys) + extra)
        rows, history = (np.pad(array, ((0, extra), (0, 0))) for array in (self.rows, self.history))
        return _State(slots, np.pad(self.keys, (0, extra)), rows, history, self.counts)


def train_perceptron(
    scheme: Scheme, lessons: Sequence[Lesson], rule: Rule, epochs: int
) -> tuple[Keys, Scores]:
    """Each lesson starts from the average weights of the one before. Returns what a `Learner` does."""
    random = np.random.default_rng(0)
    keys = np.zeros(len(scheme.follows) + 1, np.uint32)
    rows = np.zeros((len(keys), width(scheme)), np.float32)
    state = _State(slots_for(keys), keys, rows, rows, np.array([len(keys), 0])).doubled()
    for features, known, sentences in lessons:
        for _ in range(epochs):
            waiting, draws = random.permutation(sentences), random.random((len(sentences), 2))
            while (visited := _visit(scheme, rule, features, known, waiting, draws, state)) < len(waiting):
                waiting, draws, state = waiting[visited:], draws[visited:], state.doubled()
        state.rows[:] -= state.history / np.float32(max(state.counts[_VISITS], 1))
        state.history[:] = state.counts[_VISITS] = 0
    return state.keys[: state.counts[_ROWS]], state.rows[: state.counts[_ROWS]]


@njit(cache=True)
def _visit(
    scheme: Scheme, rule: Rule, features: Features, known: Ints, sentences: Ints, draws: Scores, state: _State
) -> int:
    """Learn from sentences until the rows might run out. Returns how many were visited."""
    agrees, weights = scheme.agrees, Weights(state.slots, state.rows)
    for visited in range(len(sentences)):
        sentence = sentences[visited]
        if state.counts[_ROWS] + (rule.k + 1) * most_keys(features, sentence) > len(state.keys):
            return visited
        marked, salt = draws[visited, 0] >= rule.blind, int(draws[visited, 1] * 2**31) | 1
        view = View(rule.reach, marked, int(rule.dropout * 2**32), salt)
        steps, segments, transitions = score(scheme, weights, features, sentence, view)
        paths, scores = viterbi(scheme, steps, segments, transitions, rule.k)
        answers = known[features.bounds[sentence] : features.bounds[sentence + 1]]
        for token in range(len(answers)):
            for step in range(steps.shape[1]):
                if not agrees[answers[token], step]:
                    steps[token, step] = -np.inf
        # The truth is the best path that agrees with all that is known.
        truths, true_scores = viterbi(scheme, steps, segments, transitions, np.int64(1))
        for rank in range(rule.k):
            wrong = False
            for token in range(len(answers)):
                wrong |= not agrees[answers[token], paths[rank, token]]
            if wrong and scores[rank] >= true_scores[0] - rule.beta * abs(true_scores[0]):
                for path, other, change in ((truths[0], paths[rank], 1), (paths[rank], truths[0], -1)):
                    _update(scheme, features, sentence, view, path, other, change, state)
        state.counts[_VISITS] += 1
    return len(sentences)


@njit(cache=True)
def _update(
    scheme: Scheme,
    features: Features,
    sentence: int,
    view: View,
    path: Ints,
    other: Ints,
    change: int,
    state: _State,
) -> None:
    """Add `change` to the weights of a path's features, but for those that the other path would undo."""
    first, segmented = features.bounds[sentence], features.openings.shape[1] > 0
    keys = np.empty(most_keys(features, sentence), np.uint32)
    before, start, differs = 0, 0, False
    for token in range(len(path)):
        label, place = divmod(path[token], 4)
        if path[token] != other[token]:
            differs, count = True, gather(features, first + token, 0, view, keys)
            _add(state, keys[:count], scheme.columns[path[token]], change)
        if place in (UNIQUE, END):
            if segmented and differs and label:
                count = gather(features, first + start, token + 1 - start, view, keys)
                _add(state, keys[:count], scheme.label_columns[label], change)
            state.rows[before + 1, label] += change
            state.history[before + 1, label] += change * state.counts[_VISITS]
            before, start, differs = scheme.follows[before, label], token + 1, False


@njit(cache=True)
def _add(state: _State, found: Keys, columns: Ints, change: int) -> None:
    slots, keys, rows, history, counts = state
    for key in found:
        at = slot(slots, key)
        if not slots[at, 1]:
            slots[at, 0], slots[at, 1], keys[counts[_ROWS]] = key, counts[_ROWS], key
            counts[_ROWS] += 1
        for column in columns:
            if column >= 0:
                rows[slots[at, 1], column] += change
                history[slots[at, 1], column] += change * counts[_VISITS]
