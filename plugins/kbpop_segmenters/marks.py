"""The dictionaries' features: the marks of `Features`."""

from collections.abc import Iterator
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from .dictionaries import Dictionaries, outermost, word_key
from .hashing import Keys, hashed
from .scheme import Ints
from .text import Text

Marks = tuple[ArrayLike, ArrayLike, ArrayLike]
"""Tokens, lengths and keys."""


def hidden(key: str, share: float) -> bool:
    """Whether training does without an entry."""
    return crc32(key.encode()) < share * 2**32


def mark_keys(feature: str, *values: ArrayLike) -> Keys:
    keys = np.array([crc32(feature.encode())], np.uint64)
    for value in values:
        keys = (keys + np.asarray(value).astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return keys.astype(np.uint32)


def binary_marks(text: Text, dictionaries: Dictionaries, segments: bool, hide: float) -> Iterator[Marks]:
    for type_, listed in dictionaries.lists.items():
        words = [(n, word) for n, word in enumerate(map(word_key, text.words)) if word in listed.places]
        places = [(n, place) for n, word in words if not hidden(word, hide) for place in listed.places[word]]
        tokens, place = np.array(places, np.int32).reshape(-1, 2).T
        yield tokens, 0, mark_keys(f"word of {type_}", place, text.capital[tokens])

    matches = dictionaries.matches(text)
    if hide:
        keys = (" ".join(filter(None, map(word_key, text.words[m.first : m.stop]))) for m in matches)
        matches = [match for match, key in zip(matches, keys, strict=True) if not hidden(key, hide)]
    if not matches:
        return
    first_list, stop_list, types, capitals, prominences, rivals = zip(*matches, strict=True)
    firsts, stops = np.array(first_list), np.array(stop_list)
    lengths = stops - firsts
    type_ = hashed(types)
    rival = hashed(["-" if rival is None else rival for rival in rivals])
    cased = text.capital[firsts] + 2 * text.capital[stops - 1] + 4 * np.array(capitals) + 8 * (lengths > 1)
    prominence = np.log2(np.array(prominences) + 1) // 2
    if segments:
        yield firsts, lengths, mark_keys("entry", type_, cased)
        yield firsts, lengths, mark_keys("prominent entry", type_, cased, prominence)
        yield firsts, lengths, mark_keys("rival entry", type_, cased, rival)
    outer = outermost(firsts, stops)
    match = np.repeat(outer, lengths[outer])
    tokens = np.arange(len(match)) - np.repeat(np.cumsum(lengths[outer]) - stops[outer], lengths[outer])
    place = (tokens > firsts[match]) + 2 * (tokens < stops[match] - 1)
    yield tokens, 0, mark_keys("in entry", type_[match], cased[match], place)


def grouped(marks: list[Marks], size: int) -> tuple[Ints, Keys]:
    """As `Features.mark_bounds` and `Features.marks`."""
    rows = np.concatenate(
        [np.empty((0, 3)), *(np.column_stack(np.broadcast_arrays(*m)) for m in marks)],
        dtype=np.uint32,
        casting="unsafe",
    )
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    bounds = np.cumsum(np.bincount(rows[:, 0] + 1, minlength=size + 1), dtype=np.int32)
    return bounds, rows[:, 1:].copy()
