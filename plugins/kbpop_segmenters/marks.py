"""The dictionaries' features: the marks of `Features`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from .dictionaries import Dictionaries
from .features import Templates
from .hashing import Keys, hashed
from .scheme import PLACES, Ints
from .text import EDGE, Text
from .wordlists import WordList

_WORD_LEVELS, _LETTER_LEVELS = (0.5, 0.65, 0.8, 0.95), (0.93, 0.95, 0.97, 0.99)
_LEVELS = np.array([_WORD_LEVELS, _WORD_LEVELS, _WORD_LEVELS, _LETTER_LEVELS], np.float32) - 1e-5
"""By measure. A similarity gives a feature for each level that it reaches."""

Marks = Iterator[tuple[Ints, ArrayLike, Keys]]
"""First tokens, lengths and keys."""


def marks(text: Text, dictionaries: Dictionaries, templates: Templates, longest: int) -> tuple[Ints, Keys]:
    """`Features.mark_bounds` and `Features.marks`."""
    marker = _Marker(text, dictionaries, longest if templates.segments else 1)
    rows = [np.empty((0, 3), np.uint32)]
    for names, whole in ((templates.token_marks, False), (templates.segment_marks, True)):
        for name in names:
            made: Callable[[], Marks] = getattr(marker, name)
            for firsts, lengths, keys in made():
                part = np.column_stack(np.broadcast_arrays(firsts, lengths, keys)).astype(np.uint32)
                if not whole:
                    part = part[part[:, 1] == 1]
                    part[:, 1], part[:, 2] = 0, ~part[:, 2]
                rows.append(part)
    table = np.concatenate(rows)
    bounds = np.cumsum(np.bincount(table[:, 0] + 1, minlength=text.size + 1), dtype=np.int32)
    return bounds, table[np.argsort(table[:, 0], kind="stable"), 1:].copy()


def _keys(feature: str, *values: ArrayLike) -> Keys:
    keys = np.array([crc32(feature.encode())], np.uint64)
    for value in values:
        keys = (keys + np.asarray(value).astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return keys.astype(np.uint32)


class _Entries(NamedTuple):
    """The matches, as columns."""

    firsts: Ints
    lengths: Ints
    kinds: Keys
    """The type, how the text and the entry are capitalised, and whether it is one word."""
    prominences: Ints
    rivals: Keys


class _Marker:
    """Each public method is a kind of mark."""

    def __init__(self, text: Text, dictionaries: Dictionaries, longest: int) -> None:
        self._text, self._dictionaries, self._longest = text, dictionaries, longest

    def place(self) -> Marks:
        """The token is the whole, first, middle or last word of an entry."""
        return self._places(self._dictionaries.everything)

    def listed_place(self) -> Marks:
        """The same for word lists alone, which leaves the KB's names on disk."""
        return self._places(self._dictionaries.lists)

    def inside(self) -> Marks:
        """The token stands in an entry that no longer one holds."""
        firsts, lengths, kinds, _, _ = self._entries
        stops = firsts + lengths
        outer = _outermost(firsts, stops)
        entry = np.repeat(outer, lengths[outer])
        tokens = np.arange(len(entry)) - np.repeat(np.cumsum(lengths[outer]) - stops[outer], lengths[outer])
        yield tokens, 1, _keys("inside", kinds[entry], tokens > firsts[entry], tokens < stops[entry] - 1)

    def entry(self) -> Marks:
        found = self._entries
        yield found.firsts, found.lengths, _keys("entry", found.kinds)

    def prominence(self) -> Marks:
        found = self._entries
        levels = np.log2(found.prominences + 1) // 2
        yield found.firsts, found.lengths, _keys("prominence", found.kinds, levels)

    def rival(self) -> Marks:
        found = self._entries
        yield found.firsts, found.lengths, _keys("rival", found.kinds, found.rivals)

    def distance(self) -> Marks:
        yield self._distances

    def _places(self, lists: Mapping[str, WordList]) -> Marks:
        for type_, listed in lists.items():
            bits = np.fromiter(map(listed.places.get, self._text.name_keys, repeat(0)), np.int64)
            tokens, place = np.nonzero(bits[:, None] >> np.array(PLACES) & 1)
            yield tokens, 1, _keys(f"place in {type_}", place, self._text.capital[tokens])

    @cached_property
    def _entries(self) -> _Entries:
        matches = self._dictionaries.matches(self._text)
        columns: Sequence[Sequence[object]] = list(zip(*matches, strict=True)) or [()] * 6
        firsts, stops, capitals, prominences = (np.array(column, np.int32) for column in columns[:4])
        types, rivals = (hashed(list(map(str, column))) for column in columns[4:])
        capital = self._text.capital
        kinds = _keys("", types, capital[firsts], capital[stops - 1], capitals, stops - firsts > 1)
        return _Entries(firsts, stops - firsts, kinds, prominences, rivals)

    @cached_property
    def _distances(self) -> tuple[Ints, Ints, Keys]:
        """Only what could be a name is compared: the stretches of a run that have a word at each end."""
        text, words = self._text, self._text.name_keys
        edges = text.in_run[:EDGE] & (text.capital[:EDGE] | text.lower_case)
        is_edge, run_ends = edges.tolist(), text.end.tolist()
        phrases: dict[str, int] = {}
        stretches = []
        for first in np.flatnonzero(edges).tolist():
            phrase = ""
            for last in range(first, min(first + self._longest, run_ends[first] + 1)):
                phrase = f"{phrase} {words[last]}".strip()
                if is_edge[last] and phrase:
                    stretches.append((first, last - first + 1, phrases.setdefault(phrase, len(phrases))))
        firsts, lengths, numbers = np.array(stretches, np.int32).reshape(-1, 3).T
        types, nearest = self._dictionaries.nearest(list(phrases))
        stretch, type_, measure, level = np.nonzero(nearest[numbers, :, :, None] >= _LEVELS)
        lengths = lengths[stretch]
        return firsts[stretch], lengths, _keys("distance", hashed(types)[type_], measure, level, lengths > 1)


def _outermost(firsts: Ints, stops: Ints) -> Ints:
    """The positions of the spans that no longer one holds."""
    order = np.lexsort((-stops, firsts))
    reaches_further = np.diff(np.maximum.accumulate(stops[order]), prepend=0) > 0
    leader = order[np.maximum.accumulate(np.where(reaches_further, np.arange(len(order)), 0))]
    kept: Ints = order[(firsts[order] == firsts[leader]) & (stops[order] == stops[leader])]
    return kept
