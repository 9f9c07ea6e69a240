import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop_segmenters.scheme import places, scheme
from kbpop_segmenters.viterbi import viterbi


def segmentations(n, labels, longest):
    """Every list of (start, length, label). Label 0 is one token long."""
    if n == 0:
        yield []
    for length, label in product(range(1, min(longest, n) + 1), range(labels)):
        if label or length == 1:
            yield from (
                [*before, (n - length, length, label)]
                for before in segmentations(n - length, labels, longest)
            )


def well_formed(labels):
    """For HMM-VP(4), whose labels are other, then unique, begin, continue and end for each type."""
    return re.fullmatch("(o|U|BC*E|u|bc*e)*", "".join("oUBCEubce"[label] for label in labels))


@given(
    kind=st.sampled_from(["smm", "hmm-vp1", "hmm-vp4"]),
    types=st.integers(1, 2),
    order=st.integers(1, 3),
    longest=st.integers(1, 4),
    n=st.integers(1, 5),
    k=st.integers(1, 6),
    forbidden=st.sampled_from([0, 0.2]),
    seed=st.integers(0, 2**32),
)
@pytest.mark.parametrize("spread", [2, 1000], ids=["ties", "no ties"])
def test_k_best_equals_exhaustive_search(spread, kind, types, order, longest, n, k, forbidden, seed):
    model = scheme(kind, types, order, longest)
    labels = len(model.label_columns)
    n = min(n, 4) if labels > 5 else n
    random = np.random.default_rng(seed)
    steps, segments, by_history = (
        random.integers(-spread, spread, shape).astype(np.float32)
        for shape in ((n, 4 * labels), (n, model.longest, labels), (labels,) * (order + 1))
    )
    steps[(random.random(steps.shape) < forbidden) | (model.columns[:, 0] < 0)] = -np.inf
    transitions = np.zeros(model.follows.shape, np.float32)
    histories = {0: (0,) * order}
    for state, label in zip(*np.nonzero(model.follows >= 0), strict=True):
        histories[model.follows[state, label]] = (*histories[state][1:], label)
        transitions[state, label] = by_history[(*histories[state], label)]

    expected = {}
    for parts in segmentations(n, labels, model.longest):
        chosen = [0] * order + [label for _, _, label in parts]
        if kind != "hmm-vp4" or well_formed(chosen):
            path = tuple(4 * label + place for _, length, label in parts for place in places(length))
            expected[path] = (
                steps[range(n), path].sum()
                + sum(segments[start, length - 1, label] for start, length, label in parts)
                + sum(by_history[tuple(chosen[i : i + order + 1])] for i in range(len(parts)))
            )

    paths, scores = viterbi(model, steps, segments, transitions, k)
    assert list(scores) == sorted([*expected.values(), *[-np.inf] * k], reverse=True)[:k]
    found = [tuple(path) for path in paths[scores > -np.inf]]
    assert len(set(found)) == len(found)
    assert [expected[path] for path in found] == list(scores[: len(found)])
