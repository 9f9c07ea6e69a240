"""Finding the strings that are close to others by Jaro-Winkler similarity.

A close string shares a long start or a long end with the query, so it stands near the query when the
strings are sorted forwards or backwards. Only a window of fixed size is searched in each order, and a
bound from the letters in common rules most of that out.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from .hashing import Keys, code_points, lines
from .scheme import Ints

CLOSE = 0.93
"""The least similarity that counts."""
_UNMATCHED = 5.001 * (1 - CLOSE)
"""The most letters that close strings leave unmatched, as a share of the longer."""
_WINDOW = 512

Sketches = NDArray[np.uint64]
"""For each string its length, its first four characters, and a bit for each use of each letter."""


class _Spellings:
    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = np.array(strings, object)
        self.sketches = _sketch(code_points(lines(strings)), len(strings))
        self.sort_keys = [np.array([s.encode()[::step] for s in strings], "S24") for step in (1, -1)]


class SpellingIndex:
    def __init__(self, strings: Sequence[str]) -> None:
        spellings = _Spellings(strings)
        self._strings = spellings.strings
        self._orders = [
            (order := np.argsort(keys), keys[order], spellings.sketches[:, order].copy())
            for keys in spellings.sort_keys
        ]

    def close(self, strings: Sequence[str]) -> tuple[Ints, Ints, NDArray[np.float32]]:
        """Pairs of a query and a string, with their similarity: by query, the closest first."""
        queries, size = _Spellings(strings), max(len(self._strings), 1)
        found = []
        for (order, keys, sketches), own in zip(self._orders, queries.sort_keys, strict=True):
            starts = np.clip(np.searchsorted(keys, own) - _WINDOW // 2, 0, max(size - _WINDOW, 0))
            query, at = np.divmod(np.flatnonzero(_may_be_close(queries.sketches, sketches, starts)), _WINDOW)
            found.append(query * size + order[starts[query] + at])
        pairs = np.sort(np.concatenate(found))
        query, string = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], size)
        similarity = cpdist(queries.strings[query], self._strings[string], scorer=JaroWinkler.similarity)
        close = np.flatnonzero(similarity >= CLOSE)
        close = close[np.lexsort((-similarity[close], query[close]))]
        return query[close], string[close], similarity[close]


@njit(cache=True)
def _sketch(codes: Keys, count: int) -> Sketches:
    sketches = np.zeros((3, count), np.uint64)
    uses = np.zeros(64, np.int64)
    line = length = 0
    for code in codes:
        if code == 10:
            sketches[0, line] = length
            line, length, uses[:] = line + 1, 0, 0
            continue
        if length < 4:
            sketches[1, line] |= np.uint64(code & 0xFFFF) << np.uint64(16 * length)
        sketches[2, line] |= np.uint64(1) << np.uint64((code + 27 * uses[code % 64]) % 64)
        uses[code % 64] += 1
        length += 1
    return sketches


@njit(cache=True)
def _bits(x: np.uint64) -> np.int32:
    x -= x >> np.uint64(1) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + (x >> np.uint64(2) & np.uint64(0x3333333333333333))
    x = x + (x >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32(x * np.uint64(0x0101010101010101) >> np.uint64(56))


@njit(cache=True, fastmath=True)
def _may_be_close(queries: Sketches, sketches: Sketches, starts: Ints) -> NDArray[np.bool_]:
    """For each query's window, whether the strings would be close if all shared letters matched in order."""
    possible = np.zeros((len(starts), _WINDOW), np.bool_)
    for query in range(len(starts)):
        length, opening, letters = np.int32(queries[0, query]), queries[1, query], queries[2, query]
        start, stop = starts[query], starts[query] + _WINDOW
        lengths, openings, others = sketches[0][start:stop], sketches[1][start:stop], sketches[2][start:stop]
        row, most = possible[query], np.int32(length * _UNMATCHED / (1 - _UNMATCHED))
        for at in range(len(others)):  # a looser test first, which the compiler can vectorise
            row[at] = _bits(letters ^ others[at]) <= most
        for at in range(len(others)):
            if not row[at]:
                continue
            other = np.int32(lengths[at])
            shared = min(length - _bits(letters & ~others[at]), other - _bits(others[at] & ~letters))
            differs = opening ^ openings[at]
            prefix = _bits(~differs & differs - np.uint64(1)) >> 4
            shortfall = 2 * length * other - shared * (length + other)  # (1 - Jaro) times 3 * length * other
            row[at] = shortfall * (10 - prefix) <= 30.001 * (1 - CLOSE) * length * other
    return possible
