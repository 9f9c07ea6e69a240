"""K-best Viterbi for segments of bounded length, over any automaton of labels."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .scheme import BEGIN, CONTINUE, END, UNIQUE, Ints, Scheme

Scores = NDArray[np.float32]


@njit(cache=True, error_model="numpy")
def viterbi(
    scheme: Scheme, steps: Scores, segments: Scores, transitions: Scores, k: int
) -> tuple[Ints, Scores]:
    """The k best paths and their scores, best first. Where there are fewer, the rest score -inf.

    A path scores `steps[token, step]` for each token, `segments[start, length - 1, label]` for each
    segment and `transitions[state, label]` on entering it.
    """
    n, longest, labels = segments.shape
    follows, last_label, final = scheme.follows, scheme.last_label, scheme.final
    states = len(follows)
    # A cell holds the k best ways to one state at one position. The extra cell is the sentence's end.
    # `entered` counts the transition into the segment that starts there; `left` ends one there.
    entered = np.full(((n + 1) * states + 1) * k, -np.inf, np.float32)
    left = entered.copy()
    entered_from = np.empty(len(entered), np.int32)
    left_from = np.empty(len(entered), np.int32)
    left[0] = 0
    for start in range(n):
        here = start * states * k
        for state in range(states):
            for way in range(here + state * k, here + (state + 1) * k):
                if left[way] == -np.inf:
                    break
                for label in range(labels):
                    cell = here + follows[state, label] * k
                    score = left[way] + transitions[state, label]
                    if cell >= here and score > entered[cell + k - 1]:
                        _insert(entered, entered_from, cell, k, score, way)
        for state in range(states):
            label, first = last_label[state], here + state * k
            body = steps[start, 4 * label + UNIQUE]
            so_far = steps[start, 4 * label + BEGIN]
            for extra in range(min(longest, n - start)):
                if extra:
                    if so_far == -np.inf:
                        break
                    body = so_far + steps[start + extra, 4 * label + END]
                    so_far += steps[start + extra, 4 * label + CONTINUE]
                cell = first + (extra + 1) * states * k
                for way in range(first, first + k):
                    score = entered[way] + body + segments[start, extra, label]
                    if not score > left[cell + k - 1]:
                        break
                    _insert(left, left_from, cell, k, score, way)

    ending = (n + 1) * states * k
    for way in range(n * states * k, ending):
        if final[way // k % states] and left[way] > left[ending + k - 1]:
            _insert(left, left_from, ending, k, left[way], way)
    paths = np.zeros((k, n), np.int32)
    for rank in range(k):
        way, stop = left_from[ending + rank], n
        while stop and left[ending + rank] > -np.inf:
            start, state = divmod(left_from[way] // k, states)
            for token in range(start, stop):
                place = (
                    (UNIQUE if token == start else END)
                    if token == stop - 1
                    else (BEGIN if token == start else CONTINUE)
                )
                paths[rank, token] = 4 * last_label[state] + place
            way, stop = entered_from[left_from[way]], start
    return paths, left[ending:]


@njit(cache=True)
def _insert(scores: Scores, origins: Ints, cell: int, k: int, score: float, origin: int) -> None:
    """Put a score that beats a cell's worst in its place."""
    at = cell + k - 1
    while at > cell and scores[at - 1] < score:
        scores[at], origins[at] = scores[at - 1], origins[at - 1]
        at -= 1
    scores[at], origins[at] = score, origin
