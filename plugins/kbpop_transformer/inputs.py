"""What the layers read."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

# Saved weights have a row for each of these, by position.
SHAPES = {name: n for n, name in enumerate("edge lower title upper mixed digit sign".split())}


class Input(NamedTuple):
    pieces: Any
    traits: Any
    """For each piece, rows of `traits.table` that add what the piece does not show. Its word's shape comes
    first."""
    wanted: Any
    """The positions whose last states are returned."""


@lru_cache(maxsize=100_000)
def shape(word: str) -> int:
    if word.islower():
        return SHAPES["lower"]
    if word.istitle():
        return SHAPES["title"]
    if word.isupper():
        return SHAPES["upper"]
    if word != word.lower():
        return SHAPES["mixed"]
    return SHAPES["digit" if word[:1].isdigit() else "sign"]


def rows(table: Any, index: Any) -> Any:
    """`table[index]`, in numpy or torch. The gradient of torch's own indexing is slow on a GPU."""
    if isinstance(table, np.ndarray):
        return table[index]
    return table.index_select(0, index.flatten()).unflatten(0, index.shape)
