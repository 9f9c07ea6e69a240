import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from benchmarks.dictionary_size import full_scan, recall
from kbpop_segmenters.similarity import SimilarityIndex
from kbpop_segmenters.spellings import CLOSE, SpellingIndex

WORDS = "marta martha marthe voss vosse halden haldens holden of the river lyon lyons 9 zoë 東京".split()
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(st.lists(phrases, unique=True, max_size=6), min_size=1, max_size=3),
    st.lists(phrases, min_size=1),
)
def test_a_small_index_returns_what_a_full_scan_does(dictionaries, queries):
    found = SimilarityIndex(dictionaries).nearest(queries)
    np.testing.assert_allclose(found, full_scan(dictionaries, queries), atol=1e-5)


@given(st.lists(st.text("abcé ", min_size=1, max_size=12), max_size=40), st.text("abc", max_size=9))
def test_the_bound_on_spellings_loses_nothing(endings, stem):
    strings = [stem + ending for ending in endings] + [ending + stem for ending in endings]
    query, string, _ = SpellingIndex(strings).close(strings)
    expected = np.argwhere(cdist(strings, strings, scorer=JaroWinkler.similarity) >= CLOSE)
    assert sorted(zip(query, string, strict=True)) == list(map(tuple, expected))


def test_recall_among_far_more_names_than_are_searched():
    rng = random.Random(0)
    syllables = [a + b + c for a in "bdghklmnrstv" for b in "aeiou" for c in ("", "n", "r", "s")]
    words = ["".join(rng.choices(syllables, k=rng.randint(2, 3))) for _ in range(3000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    names = sorted({" ".join(rng.choices(words, weights, k=rng.randint(1, 4))) for _ in range(6000)})

    def misspelt(name):
        at = rng.randrange(len(name))
        return " ".join((name[:at] + rng.choice(["", "e", "st", " of "]) + name[at + 1 :]).split())

    queries = [misspelt(name) for name in rng.sample(names, 150)]
    assert recall(names, queries) >= 0.99


def test_no_names_and_no_queries():
    assert SimilarityIndex([]).nearest(["voss"]).shape == (1, 0, 4)
    assert SimilarityIndex([["voss"]]).nearest([]).shape == (0, 1, 4)
