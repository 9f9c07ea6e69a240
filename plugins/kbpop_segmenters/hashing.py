"""Strings and features as 32-bit keys, and tables of them. Saved models depend on these hashes."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
"""The key 0 stands for no feature."""

WHOLE, SQUEEZED, PREFIX3, SUFFIX2, SUFFIX3, SUFFIX4 = range(6)
_ODD, _MASK, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xFFFF), np.uint64(32)


@njit(cache=True)
def _scramble(bits: np.uint64) -> np.uint32:
    bits = (bits ^ bits >> _HALF) * _ODD
    return np.uint32((bits ^ bits >> _HALF) * _ODD >> _HALF)


@njit(cache=True)
def mix(key: np.uint32, value: np.uint32) -> np.uint32:
    """A key for the pair."""
    return np.uint32((np.uint64(key) * _ODD + np.uint64(value)) * _ODD >> _HALF)


def code_points(text: str) -> Keys:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()


def lines(strings: Sequence[str]) -> str:
    return "\n".join(strings) + "\n" * bool(strings)


def hashed(strings: Sequence[str]) -> Keys:
    """The keys of strings that hold no line break."""
    keys: Keys = hash_lines(code_points(lines(strings)), len(strings))[WHOLE]
    return keys


@njit(cache=True)
def hash_lines(codes: Keys, count: int) -> Keys:
    """For each line the keys of its parts, WHOLE to SUFFIX4. SQUEEZED skips repeated characters."""
    keys = np.empty((6, count), np.uint32)
    whole = squeezed = opening = last = np.uint64(0)
    line = length = 0
    for code in codes:
        if code != 10:
            whole = whole * _ODD + code
            squeezed = squeezed if code == last & _MASK else squeezed * _ODD + code
            opening = whole if length < 3 else opening
            last = last << np.uint64(16) | code & _MASK  # the last four characters
            length += 1
            continue
        parts = (whole, squeezed, opening, last << _HALF, last << np.uint64(16), last)
        for part in range(6):
            keys[part, line] = _scramble(parts[part] + _ODD)
        whole = squeezed = opening = last = np.uint64(0)
        line, length = line + 1, 0
    return keys


def slots_for(keys: Keys, capacity: int = 0) -> Keys:
    """An open-addressed table that gives each key its position, counted from 1."""
    slots = np.zeros((1 << (3 * max(len(keys), capacity, 1)).bit_length(), 2), np.uint32)
    _fill(slots, keys)
    return slots


@njit(cache=True)
def slot(slots: Keys, key: int) -> int:
    """Where a key is or would be. `slots[slot, 1]` is its position, or 0."""
    mask = len(slots) - 1
    at = key & mask
    while slots[at, 0] != key and slots[at, 0] != 0:
        at = (at + 1) & mask
    return at


@njit(cache=True)
def _fill(slots: Keys, keys: Keys) -> None:
    for position in range(len(keys)):
        at = slot(slots, keys[position])
        slots[at, 0], slots[at, 1] = keys[position], position + 1
