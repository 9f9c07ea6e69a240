"""Strings and features as 32-bit keys, and tables of them. Saved models depend on these hashes."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
"""The key 0 stands for no feature."""

WHOLE, SQUEEZED, PREFIX1, PREFIX3, SUFFIX2, SUFFIX3, SUFFIX4 = range(7)


@njit(cache=True)
def mix(one: int, other: int) -> np.uint32:
    mixed = (np.uint64(one) << np.uint64(32) | np.uint64(other)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return np.uint32(mixed >> np.uint64(32))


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
    keys = np.ones((7, count), np.uint32)
    line = start = 0
    for stop in range(len(codes)):
        if codes[stop] != 10:
            continue
        for at in range(start, stop):
            fresh = at == start or codes[at] != codes[at - 1]
            parts = (
                True,
                fresh,
                at < start + 1,
                at < start + 3,
                at >= stop - 2,
                at >= stop - 3,
                at >= stop - 4,
            )
            for part in range(7):
                if parts[part]:
                    keys[part, line] = mix(keys[part, line], codes[at])
        line, start = line + 1, stop + 1
    return keys


def slots_for(keys: Keys, capacity: int = 0) -> Keys:
    """An open-addressed table that gives each key its position, counted from 1."""
    slots = np.zeros((1 << (2 * max(len(keys), capacity, 1)).bit_length(), 2), np.uint32)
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


@njit(cache=True)
def positions(slots: Keys, keys: Keys) -> Keys:
    found = np.empty(len(keys), np.uint32)
    for n in range(len(keys)):
        found[n] = slots[slot(slots, keys[n]), 1]
    return found
