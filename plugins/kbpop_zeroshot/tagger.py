"""Learning from labelled documents where the terms are: a regression on each word, in its sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from kbpop.plugin import Analysis, Mention, Tokens
from kbpop_transformer.inputs import shape

from .embedding import Embedder
from .phrases import noun_phrases
from .regression import Rows

_OUTSIDE = 0
"""The other outcomes are, for each type, that a word begins a term and that it continues one."""
_VECTOR_SCALE = 0.7
_LEAST_INSIDE = 0.4
"""How likely a word must be to lie in a term. A missed term loses facts, and a false one adds few."""


def word_rows(analysis: Analysis, known: Sequence[Mention], types: Sequence[str], embedder: Embedder) -> Rows:
    """`known` has the KB's terms."""
    tokens = analysis.tokens
    features = [dict.fromkeys(_features(tokens, t), 1.0) for t in range(len(tokens))]
    marked = [*((span, "phrase") for span in noun_phrases(tokens)), *((m, f"known {m.type}") for m in known)]
    for span, name in marked:
        for n, token in enumerate(tokens.covering(span)):
            features[token][f"{name} {min(n, 1)}"] = 1.0
    vectors = embedder.words([tokens.words[own.start : own.stop] for own in tokens.sentences]) * _VECTOR_SCALE
    return Rows(vectors, features, np.zeros((len(tokens), 1 + 2 * len(types))))


def word_targets(analysis: Analysis, types: Sequence[str]) -> Any:
    outcomes = np.full(len(analysis.tokens), _OUTSIDE)
    for mention in analysis.mentions:
        if mention.type in types:
            for n, token in enumerate(analysis.tokens.covering(mention)):
                outcomes[token] = 1 + 2 * types.index(mention.type) + min(n, 1)
    return np.eye(1 + 2 * len(types))[outcomes]


def tagged(tokens: Tokens, logits: Any, types: Sequence[str]) -> Iterator[Mention]:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    shares = (odds / odds.sum(1, keepdims=True))[:, 1:].reshape(len(tokens), len(types), 2)
    inside, (begins, continues) = shares.sum((1, 2)) > _LEAST_INSIDE, shares.sum(1).T
    starts = (begins > continues) & np.array(tokens.spaced)
    starts[list(tokens.bounds[:-1])] = True
    numbers = np.where(inside, (starts | ~inside).cumsum(), 0)
    for number, run in groupby(range(len(tokens)), numbers.item):
        if number and (words := [t for t in run if any(map(str.isalnum, tokens.words[t]))]):
            span = tokens.span(range(words[0], words[-1] + 1))
            yield Mention(span.start, span.end, types[shares[words].sum((0, 2)).argmax()])


def _features(tokens: Tokens, token: int) -> Iterator[str]:
    word, tag = tokens.words[token].lower(), tokens.tags[token]
    yield from ("bias", f"word {word}", f"ending {word[-3:]}", f"ending {word[-5:]}", f"start {word[:4]}")
    yield from (
        f"tag {tag}",
        f"dep {tokens.deps[token]}",
        f"head {tokens.words[tokens.heads[token]].lower()}",
    )
    yield f"shape {shape(tokens.words[token])} {tokens.spaced[token]}"
    for step in -1, 1:
        if 0 <= (other := token + step) < len(tokens):
            yield f"word {step} {tokens.words[other].lower()}"
            yield f"ending {step} {tokens.words[other].lower()[-3:]}"
            yield f"tags {step} {tokens.tags[other]} {tag}"
            yield f"dep {step} {tokens.deps[other]} {tokens.heads[other] == token}"
