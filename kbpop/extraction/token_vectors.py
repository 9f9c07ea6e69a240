"""A quicker way through spaCy's `tok2vec`, with the same weights and results.

Each word is embedded once, not at every occurrence, and each layer is one matrix product and one pass.
Without it, the fast preset takes a sixth longer to extract.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_WORDS = 100_000
"""The most embeddings that are remembered, at about 400 bytes each."""
_ARCHITECTURE = {"embed": "spacy.MultiHashEmbed.v2", "encode": "spacy.MaxoutWindowEncoder.v2"}
_FEATURES = {"NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}


class TokenVectors:
    """Stands in for the component, and sets `Doc.tensor` as it would."""

    def __init__(self, component: Any) -> None:
        self._embed = component.model.get_ref("embed")
        blocks = list(component.model.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([b for b in blocks if b.name == name] for name in ("maxout", "layernorm"))
        self._layers = [_layer(maxout, norm) for maxout, norm in zip(maxouts, norms, strict=True)]
        self._width = len(self._layers[0][2])
        self._rows: dict[int, int] = {}
        self._table: Floats = np.empty((_WORDS, self._width), np.float32)

    @staticmethod
    def suits(nlp: Any) -> bool:
        if "tok2vec" not in nlp.pipe_names:
            return False
        model = nlp.config["components"]["tok2vec"]["model"]
        return (
            all(model.get(part, {}).get("@architectures") == name for part, name in _ARCHITECTURE.items())
            and model["encode"]["window_size"] == 1
            and _FEATURES.issuperset(model["embed"]["attrs"])
        )

    def __call__(self, docs: Sequence[Any]) -> None:
        # As in spaCy, as many empty rows as there are layers keep the documents apart.
        gap = len(self._layers)
        bounds = list(pairwise(accumulate((len(doc) + gap for doc in docs), initial=gap)))
        vectors = np.zeros((bounds[-1][1], self._width), np.float32)
        for (start, stop), embedded in zip(bounds, self._embedded(docs), strict=True):
            vectors[start : stop - gap] = embedded
        for weights, bias, gain, shift in self._layers:
            _finish_layer(vectors @ weights, bias, gain, shift, vectors)
        for (start, stop), doc in zip(bounds, docs, strict=True):
            doc.tensor = vectors[start : stop - gap]

    def _embedded(self, docs: Sequence[Any]) -> list[Floats]:
        from spacy.tokens import Doc

        if len(self._rows) + sum(map(len, docs)) >= _WORDS:
            self._rows.clear()
        columns = [doc.to_array(["ORTH", "SPACY"]) for doc in docs]
        keys = [(both[:, 0] ^ both[:, 1]).tolist() for both in columns]
        new = {
            key: (doc[n].text, bool(both[n, 1]))
            for doc, both, own in zip(docs, columns, keys, strict=True)
            for n, key in enumerate(own)
            if key not in self._rows
        }
        if new:
            # One more word, since the product of a single row would be rounded differently.
            words, spaces = zip(*new.values(), (".", False), strict=True)
            [embedded] = self._embed.predict([Doc(docs[0].vocab, words=list(words), spaces=list(spaces))])
            self._table[len(self._rows) : len(self._rows) + len(new)] = embedded[:-1]
            self._rows.update((key, row) for row, key in enumerate(new, len(self._rows)))
        return [self._table[list(map(self._rows.__getitem__, own))] for own in keys]


def _layer(maxout: Any, norm: Any) -> tuple[Floats, Floats, Floats, Floats]:
    """Weights from an input to (neighbour, piece, output), bias by (piece, output), gain and shift."""
    weights = maxout.get_param("W")
    width, pieces, _ = weights.shape
    weights = weights.reshape(width, pieces, 3, width).transpose(3, 2, 1, 0).reshape(width, -1)
    bias = np.ascontiguousarray(maxout.get_param("b").T)
    return np.ascontiguousarray(weights), bias, norm.get_param("G"), norm.get_param("b")


@numba.njit(cache=True, fastmath={"reassoc", "nnan", "ninf"}, error_model="numpy")
def _finish_layer(products: Floats, bias: Floats, gain: Floats, shift: Floats, vectors: Floats) -> None:
    """Add up each token's window, take the best piece, normalise, and add the result to `vectors`."""
    pieces, width = bias.shape
    parts = products.reshape(len(products), 3, pieces, width)
    nothing = np.zeros((pieces, width), np.float32)
    best = np.empty(width, np.float32)
    for token in range(len(vectors)):
        left = parts[token - 1, 0] if token else nothing
        right = parts[token + 1, 2] if token + 1 < len(vectors) else nothing
        own = parts[token, 1]
        best[:] = -1e30
        for piece in range(pieces):
            for n in range(width):
                best[n] = max(best[n], left[piece, n] + own[piece, n] + right[piece, n] + bias[piece, n])
        mean = squares = np.float32(0)
        for n in range(width):
            mean += best[n]
        mean /= np.float32(width)
        for n in range(width):
            squares += (best[n] - mean) * (best[n] - mean)
        scale = np.float32(1 / np.sqrt(squares / width + 1e-8))
        for n in range(width):
            vectors[token, n] += (best[n] - mean) * scale * gain[n] + shift[n]
