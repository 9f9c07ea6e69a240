"""What words and phrases mean, as the vectors of a pretrained sentence model that nothing has tuned."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import Any

import numpy as np

from kbpop_transformer.network import pretrained_layers, pretrained_origin
from kbpop_transformer.pretrained import shared_pretrained

_LONGEST = 120
"""The words that are read at once. Each has four pieces at most, and the model takes 512."""
_ROWS_AT_ONCE = 64
_REMEMBERED = 20_000


class Embedder:
    def __init__(self, source: str) -> None:
        self._pretrained = pretrained = shared_pretrained(source)
        self._origin, self._weights = pretrained_origin(pretrained), pretrained_layers(pretrained)
        self._vectors: dict[str, Any] = {}

    def phrases(self, texts: Sequence[str]) -> Any:
        """A unit vector for each text."""
        if len(self._vectors) > _REMEMBERED:
            self._vectors.clear()
        new = sorted(set(texts) - self._vectors.keys())
        pooled = (states.mean(0) for states in self._states([text.split()[:_LONGEST] for text in new]))
        self._vectors.update(zip(new, map(unit, pooled), strict=True))
        return np.array([self._vectors[text] for text in texts]).reshape(len(texts), self._pretrained.width)

    def words(self, sentences: Sequence[Sequence[str]]) -> Any:
        """A row for each word of the sentences, as it is meant there."""
        runs = [own[at : at + _LONGEST] for own in sentences for at in range(0, len(own), _LONGEST)]
        rows = []
        for words, states in zip(runs, self._states(runs), strict=True):
            edges = [*accumulate((len(self._pretrained.pieces(word)) for word in words), initial=1)]
            rows.append(np.add.reduceat(states, edges)[:-1] / np.diff(edges)[:, None].astype(np.float32))
        return np.concatenate(rows)

    def _states(self, runs: Sequence[Sequence[str]]) -> list[Any]:
        """The last state of each piece of each run of words. Runs of one length go together."""
        model = self._pretrained
        pieces = [[model.opening, *chain(*map(model.pieces, words)), model.closing] for words in runs]
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for n, own in enumerate(pieces):
            by_length[len(own)].append(n)
        found: dict[int, Any] = {}
        for alike in by_length.values():
            for some in (alike[at : at + _ROWS_AT_ONCE] for at in range(0, len(alike), _ROWS_AT_ONCE)):
                states = np.array([model.embed(pieces[n]) for n in some])
                for layer in range(self._origin.layers):
                    states = self._layer(f"layer{layer}", states)
                found.update(zip(some, states, strict=True))
        return [found[n] for n in range(len(runs))]

    def _layer(self, layer: str, states: Any) -> Any:
        def linear(name: str, inputs: Any) -> Any:
            outputs = inputs.reshape(-1, inputs.shape[-1]) @ self._weights[f"{layer}.{name}.weight"]
            return outputs.reshape(*inputs.shape[:-1], -1) + self._weights[f"{layer}.{name}.bias"]

        def normed(name: str, inputs: Any) -> Any:
            standard = (inputs - inputs.mean(-1, keepdims=True)) / inputs.std(-1, keepdims=True)
            return standard * self._weights[f"{layer}.{name}.weight"] + self._weights[f"{layer}.{name}.bias"]

        width = self._origin.head_width
        split = linear("attend", states).reshape(*states.shape[:2], 3, -1, width)
        queries, keys, values = split.transpose(2, 0, 3, 1, 4)
        scores = queries @ keys.swapaxes(-1, -2) / width**0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        attended = (shares / shares.sum(-1, keepdims=True) @ values).swapaxes(1, 2).reshape(states.shape)
        states = normed("mix_norm", states + linear("mix", attended))
        wide = linear("widen", states)
        gelu = wide * (1 + np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))) / 2
        return normed("narrow_norm", states + linear("narrow", gelu))


def unit(vector: Any) -> Any:
    return vector / np.linalg.norm(vector)


@cache
def shared_embedder(source: str) -> Embedder:
    return Embedder(source)
