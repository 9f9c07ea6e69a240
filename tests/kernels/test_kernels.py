"""Each kernel against the enumeration that defines it, and each feature map against its kernel."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from kbpop_kernels.arrays import KEY_BITS, Features, Ragged, code, codes, offsets
from kbpop_kernels.convolution import Subsequences, SubsetTrees
from kbpop_kernels.exact import Points, gram_matrix
from kbpop_kernels.kernel import Kernel
from kbpop_kernels.linear import _sums, _Vocabulary, _zeros
from kbpop_kernels.maps import polynomial_map, sequence_map, tree_map
from kbpop_kernels.structures import Trees
from kbpop_kernels.table import Table

decays = st.sampled_from([0.1, 0.4, 1.0])
words = st.text("abc", max_size=8)
phrases = st.recursive(
    st.tuples(st.sampled_from("DN"), st.sampled_from("xy")),
    lambda inner: st.builds(
        lambda label, own: (label, *own), st.sampled_from("SN"), st.lists(inner, min_size=1, max_size=3)
    ),
    max_leaves=5,
)
forests = st.lists(phrases, min_size=1, max_size=4)


def as_trees(forest):
    labels, parents, bounds = [], [], [0]

    def add(node, parent):
        label, *children = [node] if isinstance(node, str) else node
        labels.append(code(label))
        parents.append(parent)
        here = len(labels) - 1
        for child in children:
            add(child, here)

    for tree in forest:
        add(tree, -1)
        bounds.append(len(labels))
    return Trees(*map(np.array, (labels, parents, bounds)))


def as_sequences(texts):
    return Ragged.cut(codes("".join(texts)), offsets(np.array([len(text) for text in texts])))


def fragments(tree, decay):
    """Every subset tree: at each node of it, all the children are kept or none."""

    def rooted(node):
        if isinstance(node, str):
            return []
        choices = [[(child[0], 0), *rooted(child)] for child in node[1:]]
        return [((node[0], *(f for f, _ in own)), 1 + sum(n for _, n in own)) for own in product(*choices)]

    found = Counter()
    for fragment, size in rooted(tree):
        found[fragment] += decay ** (size / 2)
    return sum((fragments(child, decay) for child in tree[1:]), found)


def subsequences(text, decay, widest=99):
    found = Counter()
    for length in range(1, 6):
        for places in combinations(range(len(text)), length):
            if (span := places[-1] - places[0] + 1) <= widest:
                found["".join(text[place] for place in places)] += decay**span
    return found


def dots(left, right):
    return np.array(
        [[sum(value * other[name] for name, value in one.items()) for other in right] for one in left]
    )


def normalised(gram):
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def gram_of(*maps):
    rows = sparse.hstack([sparse.csr_array(m, shape=(len(m.bounds) - 1, 1 << KEY_BITS)) for m in maps], "csr")
    keys, columns = np.unique(rows.indices, return_inverse=True)
    dense = sparse.csr_array((rows.data, columns, rows.indptr), shape=(rows.shape[0], len(keys))).toarray()
    return dense @ dense.T


def test_the_papers_tree_has_six_fragments():
    trees = as_trees([("NP", ("D", "a"), ("N", "cat"))])
    assert SubsetTrees(trees, 1.0)(trees).tolist() == [[6]]


@given(forests, forests, decays)
def test_tree_kernel_equals_enumeration(queries, others, decay):
    expected = dots(*([fragments(tree, decay) for tree in forest] for forest in (queries, others)))
    assert SubsetTrees(as_trees(others), decay)(as_trees(queries)) == pytest.approx(expected)


@given(
    st.lists(words, min_size=1, max_size=3),
    st.lists(words, min_size=1, max_size=40),
    st.integers(1, 3),
    decays,
)
def test_sequence_kernel_equals_enumeration(queries, others, copies, decay):
    expected = np.tile(
        dots(*([subsequences(text, decay) for text in own] for own in (queries, others))), copies
    )
    assert Subsequences(as_sequences(others * copies), decay)(as_sequences(queries)) == pytest.approx(
        expected, 1e-4
    )


@given(st.lists(st.lists(st.integers(0, 2), min_size=6, max_size=6), min_size=1, max_size=5))
def test_polynomial_map_equals_its_kernel(rows):
    shared = np.array(
        [[sum(a == b for a, b in zip(one, other, strict=True)) for other in rows] for one in rows]
    )
    entities = np.array([codes(f"{place} {trait}" for place, trait in enumerate(row)) for row in rows])
    assert gram_of(polynomial_map(entities, 0.2)) == pytest.approx(0.2 * normalised(shared**2), abs=1e-6)


@given(st.lists(words.filter(bool), min_size=1, max_size=4), decays)
def test_sequence_map_holds_the_subsequences_that_span_three(texts, decay):
    short = [subsequences(text, decay, widest=3) for text in texts]
    mapped = sequence_map(as_sequences(texts), 0, decay, 1.0)
    assert gram_of(mapped) == pytest.approx(normalised(dots(short, short)), abs=1e-5)


@given(forests)
def test_tree_map_nears_its_kernel_as_large_fragments_lose_weight(forest):
    whole = [fragments(tree, 0.01) for tree in forest]
    assert gram_of(tree_map(as_trees(forest), 0.01, 1.0)) == pytest.approx(
        normalised(dots(whole, whole)), abs=0.005
    )


@given(st.integers(0, 999), st.integers(1, 70), st.sampled_from([np.int16, np.float32]))
def test_scoring_by_blocks_of_labels_equals_a_matrix_product(seed, labels, kind):
    random = np.random.default_rng(seed)
    every = np.r_[:40, (1 << KEY_BITS) - 10 : 1 << KEY_BITS].astype(np.int32)  # crowded, and at both ends
    known = random.random(len(every)) < 0.6
    dense, wanted = random.random((3, len(every)), np.float32), random.random((3, labels)) < 0.1
    weights = _zeros(known.sum() + 1, labels, kind)
    weights[:-1] = random.integers(-99, 99, weights[:-1].shape)
    features = Features(dense.ravel(), np.tile(every, 3), np.arange(4) * len(every))
    sums = _sums(*_Vocabulary(every[known]).rows([features]), wanted, weights)
    expected = dense[:, known] @ weights[:-1, :labels]
    assert sums[:, :labels][wanted] == pytest.approx(expected[wanted], abs=0.01)


@pytest.mark.parametrize("with_sequences", [False, True])
def test_gram_matrix_is_the_weighted_sum_of_normalised_kernels(examples, with_sequences):
    table = Table([example.analysis for example in examples(times=30)], topic_pairs=False)
    kernel = Kernel(0.2, 0.4, False, with_sequences, 0.0)
    trees, sequences, entities = kernel.structures(table)
    assert len(table) > 256 and len(sequences) == 6 * with_sequences
    parts = [SubsetTrees(trees, 0.4)(trees), *(Subsequences(rows, 0.4)(rows) for rows in sequences)]
    polynomial = (entities[:, None] == entities).sum(axis=2) ** 2
    expected = 0.2 * normalised(polynomial) + 0.8 * sum(map(normalised, parts))
    np.testing.assert_allclose(gram_matrix(Points.of(table, kernel), kernel), expected, atol=1e-4)


def test_features_come_close_to_the_composite_kernel(examples):
    table = Table([example.analysis for example in examples(times=3)], topic_pairs=True)
    kernel = Kernel(0.2, 0.4, False, True, 20.0)
    exact = gram_matrix(Points.of(table, kernel), kernel)
    assert np.linalg.norm(gram_of(*kernel.features(table)) - exact) < 0.03 * np.linalg.norm(exact)
