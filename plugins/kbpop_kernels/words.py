"""What is known of a word out of context: its spelling, and the classes of words that mean much the same.

`python -m kbpop_kernels.words` makes classes.txt again. Saved weights depend on that file as it is.
"""

import re
import struct
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .arrays import Array, code

_CLASSES = Path(__file__).with_name("classes.txt")
"""A line for each narrow class: the number of its broad class, then its words."""
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_NARROW, _BROAD = 1024, 128
_ENDING = re.compile(r"(?<=\w\w\w)(?:ing|ed|es|e|(?<!s)s)$")
_RUN = re.compile(r"(\D)\1+|(?<=0000)0+")


class Words(NamedTuple):
    """Columns of codes, with a row for each word."""

    word: Array
    stem: Array
    shape: Array
    suffix: Array
    narrow: Array
    """The word's narrow class or, if it has none, its first letters."""
    broad: Array
    """Its broad class, or else its shape."""
    year: Array
    """No code, but the value of a number of four digits."""

    @classmethod
    def of(cls, words: Iterable[str]) -> "Words":
        rows = np.frombuffer(b"".join(map(_row, words)), np.int64)
        return cls(*rows.reshape(-1, len(cls._fields)).T.copy())


@lru_cache(1 << 17)
def _row(word: str) -> bytes:
    lower, shape = word.lower(), _shape(word)
    stem = shape if word.isdigit() else _ENDING.sub("", lower)
    word_code, stem_code, shape_code, suffix, prefix = map(
        code.__wrapped__, (word, stem, shape, lower[-3:], stem[:4])
    )
    year = int(word) if len(word) == 4 and word.isdecimal() else 0
    return struct.pack(
        "=7q", word_code, stem_code, shape_code, suffix, *_classes().get(lower, (prefix, shape_code)), year
    )


def _shape(word: str) -> str:
    if word.isalpha() and word[1:].islower():
        return "Aa" if word[0].isupper() else "a"
    return _RUN.sub(
        r"\1",
        "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word),
    )


@cache
def _classes() -> dict[str, tuple[int, int]]:
    classes: dict[str, tuple[int, int]] = {}
    for narrow, line in enumerate(_CLASSES.read_text(encoding="utf-8").splitlines(), 1):
        broad, *words = line.split()
        classes |= dict.fromkeys(words, (narrow, int(broad)))
    return classes


def _cluster() -> None:
    """Group the whole words of an encoder's vocabulary by their input embeddings."""
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file
    from sklearn.cluster import AgglomerativeClustering, KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize
    from tokenizers import Tokenizer

    vocabulary = Tokenizer.from_file(hf_hub_download(_ENCODER, "tokenizer.json")).get_vocab()
    words = sorted(word for word in vocabulary if re.fullmatch("[a-z]{2,}", word))
    embeddings = load_file(hf_hub_download(_ENCODER, "model.safetensors"))[
        "embeddings.word_embeddings.weight"
    ]
    vectors = normalize(embeddings[[vocabulary[word] for word in words]])
    vectors = normalize(PCA(96, random_state=0).fit_transform(vectors))
    narrow = KMeans(_NARROW, init="random", n_init=1, max_iter=25, random_state=0).fit(vectors)
    broad = AgglomerativeClustering(_BROAD).fit_predict(normalize(narrow.cluster_centers_)) + 1
    lines = (
        f"{broad[n]} {' '.join(np.array(words)[narrow.labels_ == n])}\n"
        for n in np.argsort(broad, kind="stable")
    )
    _CLASSES.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    _cluster()
