"""Cutting a document into what the encoder reads at once, and into what pairs are drawn from."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import ceil

import numpy as np

from kbpop.plugin import Tokens
from kbpop_transformer.inputs import SHAPES, Input, shape
from kbpop_transformer.pretrained import Pretrained

WINDOW = 254
"""The most word pieces in a window. Attention costs each piece time in proportion to it."""
PASSAGE = 6
"""The most windows in a passage."""

# Saved weights have a row for each of these, by position.
_TAGS = """? CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB
    VBD VBG VBN VBP VBZ WDT WP WP$ WRB HYPH , . : -LRB- -RRB- `` '' $"""
_DEPS = """? ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
    dative dep det dobj expl mark neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss
    preconj prep prt punct quantmod relcl xcomp"""
TAGS, DEPS = ({name: n for n, name in enumerate(names.split())} for names in (_TAGS, _DEPS))
_TRAIT_SIZES = (len(SHAPES), len(TAGS), len(DEPS), 3)
_TRAIT_OFFSETS = np.cumsum((0, *_TRAIT_SIZES[:-1]))
TRAITS = sum(_TRAIT_SIZES)


def windows(tokens: Tokens, pretrained: Pretrained) -> Iterator[range]:
    """Runs of whole sentences, unless one alone is too long. As few as will do, of about one size."""
    lengths = np.fromiter(map(len, _pieces(tokens, range(len(tokens)), pretrained)), int, len(tokens))
    before = np.concatenate([[0], lengths.cumsum()])
    bounds = np.array(tokens.bounds)
    before_bound = before[bounds]
    first = 0
    while first < len(tokens):
        done, left = before[first], before[-1] - before[first]
        fitting = slice(*np.searchsorted(before_bound, [done, done + WINDOW], side="right"))
        if fitting.start < fitting.stop:
            even_end = done + left / ceil(left / WINDOW)
            stop = bounds[fitting][np.abs(before_bound[fitting] - even_end).argmin()]
        else:
            stop = np.searchsorted(before, done + WINDOW, side="right") - 1
        yield range(first, int(stop))
        first = int(stop)


def passages(count: int) -> Iterator[range]:
    """Runs of a document's windows. Each starts with the last of the one before, so no pair falls between."""
    starts = range(0, max(count - 1, min(count, 1)), PASSAGE - 1)
    return (range(first, min(last + 1, count)) for first, last in pairwise([*starts, count]))


def extent(passage: Sequence[range]) -> range:
    return range(passage[0].start, passage[-1].stop)


def window_input(tokens: Tokens, window: range, pretrained: Pretrained) -> Input:
    """A piece's traits are its word's letter case, tag, dependency label and spacing."""
    pieces = list(_pieces(tokens, window, pretrained))
    lengths = np.array([len(own) for own in pieces])
    traits = np.zeros((lengths.sum() + 2, len(_TRAIT_SIZES)), np.int64)
    of_words = [
        (
            shape(tokens.words[t]),
            TAGS.get(tokens.tags[t], 0),
            DEPS.get(tokens.deps[t], 0),
            2 - tokens.spaced[t],
        )
        for t in window
    ]
    traits[1:-1] = np.repeat(of_words, lengths, axis=0)
    return Input(
        np.array([pretrained.opening, *chain.from_iterable(pieces), pretrained.closing]),
        traits + _TRAIT_OFFSETS,
        1 + lengths.cumsum() - lengths,
    )


def _pieces(tokens: Tokens, inside: range, pretrained: Pretrained) -> Iterator[list[int]]:
    part = slice(inside.start, inside.stop)
    return map(pretrained.pieces, tokens.words[part], tokens.spaced[part])
