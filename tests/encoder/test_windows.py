from itertools import accumulate, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import Tokens
from kbpop_encoder.windows import PASSAGE, WINDOW, passages, window_input, windows
from kbpop_transformer.pretrained import shared_pretrained


def sentences_of(lengths, word="town"):
    count = sum(lengths)
    starts = tuple(range(0, 10 * count, 10))
    bounds = tuple(accumulate(lengths, initial=0))
    ends = tuple(start + len(word) for start in starts)
    return Tokens(
        (word,) * count, starts, ends, ("NN",) * count, ("dep",) * count, tuple(range(count)), bounds
    )


@given(st.lists(st.integers(1, 2 * WINDOW), max_size=8), st.sampled_from(["town", "xy", "xyzzyxyz"]))
def test_windows_hold_every_token_once_and_cut_only_sentences_that_are_too_long(bert, lengths, word):
    tokens, pretrained = sentences_of(lengths, word), shared_pretrained(bert)
    found = list(windows(tokens, pretrained))
    assert [token for window in found for token in window] == list(range(len(tokens)))
    pieces = pretrained.pieces(word)
    for window in found:
        read = window_input(tokens, window, pretrained)
        assert len(read.pieces) == len(read.traits) <= WINDOW + 2
        assert (read.pieces[read.wanted] == pieces[0]).all()
        for sentence in tokens.sentences:
            if window.stop in sentence[1:]:
                assert len(sentence) * len(pieces) > WINDOW


def test_a_text_just_over_one_window_is_halved(bert):
    found = windows(sentences_of([10] * 26), shared_pretrained(bert))
    assert [len(window) for window in found] == [130, 130]


@given(st.integers(0, 40))
def test_neighbouring_windows_share_a_passage(count):
    found = list(passages(count))
    assert {window for passage in found for window in passage} == set(range(count))
    assert {pair for passage in found for pair in pairwise(passage)} == set(pairwise(range(count)))
    assert all(len(passage) <= PASSAGE for passage in found)


def test_letter_case_reaches_an_uncased_encoder(bert):
    lower, title = (
        window_input(sentences_of([1], w), range(1), shared_pretrained(bert)) for w in ("town", "Town")
    )
    assert np.array_equal(lower.pieces, title.pieces)
    assert not np.array_equal(lower.traits, title.traits)


@given(st.text(st.characters(), min_size=1))
def test_every_word_has_a_piece(bert, word):
    assert 1 <= len(shared_pretrained(bert).pieces(word)) <= 4
