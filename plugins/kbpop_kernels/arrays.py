"""Symbols as integer codes, and lists of lists as flat arrays."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

KEY_BITS = 26


def compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(cache=True, error_model="numpy", nogil=True)(function))


@lru_cache(1 << 12)
def code(symbol: str) -> int:
    """The same in every process, and never 0. Saved models depend on it."""
    return crc32(symbol.encode(errors="replace")) + 1


def codes(symbols: Iterable[str]) -> Array:
    return np.fromiter(map(code, symbols), np.int64)


@register_jitable
def mix(first: Any, second: Any) -> Any:
    """A code for an ordered pair of codes, or of arrays of them."""
    return (first ^ (first >> 31)) * 0x2545F4914F6CDD1D + second


@register_jitable
def key(feature: int) -> int:
    """A feature's code, cut to the length at which models keep it."""
    return int(mix(mix(feature, 1), 0) >> (64 - KEY_BITS)) & ((1 << KEY_BITS) - 1)


class Ragged(NamedTuple):
    """Row n is `values[starts[n]:stops[n]]`. Rows may overlap."""

    values: Array
    starts: Array
    stops: Array

    @classmethod
    def cut(cls, values: Array, bounds: Array) -> "Ragged":
        return cls(values, bounds[:-1], bounds[1:])

    @property
    def lengths(self) -> Array:
        return self.stops - self.starts

    def row(self, n: int) -> Array:
        return self.values[self.starts[n] : self.stops[n]]

    def of(self, values: Array) -> "Ragged":
        """The same rows of another column."""
        return Ragged(values, self.starts, self.stops)

    def take(self, rows: Array) -> "Ragged":
        return Ragged(self.values, self.starts[rows], self.stops[rows])

    def where(self, keep: Array) -> "Ragged":
        before = offsets(keep)
        return Ragged(self.values[keep], before[self.starts], before[self.stops])

    def bigrams(self) -> "Ragged":
        pairs = mix(self.values[:-1], self.values[1:])
        return Ragged(pairs, self.starts, np.maximum(self.starts, self.stops - 1))

    def folded(self) -> Array:
        """A code for each whole row."""
        return _fold(*self)

    def compact(self) -> "Ragged":
        """The rows copied end to end."""
        bounds = offsets(self.lengths)
        positions = np.arange(bounds[-1]) + np.repeat(self.starts - bounds[:-1], self.lengths)
        return Ragged.cut(self.values[positions], bounds)


class Features(NamedTuple):
    """A sparse matrix with a row for each pair, in compressed row form."""

    values: Array
    keys: Array
    bounds: Array


def offsets(lengths: Array) -> Array:
    """Where each of a run of lengths starts, then where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


@compiled
def _fold(values: Array, starts: Array, stops: Array) -> Array:
    folded = np.zeros(len(starts), np.int64)
    for row in range(len(starts)):
        for at in range(starts[row], stops[row]):
            folded[row] = mix(folded[row], values[at])
    return folded
