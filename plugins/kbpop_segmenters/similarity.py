"""A phrase's similarity to the nearest entry of a dictionary, at a cost that hardly grows with its size.

Phrases and entries are name keys, and the word measures take them as sets of words. The index lists,
for each word and for each pair of words, the few shortest entries that have it. An entry that shares
just those words with a phrase is the nearer the shorter it is, and one that shares more is listed again
under a rarer pair.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .scheme import Ints
from .spellings import SpellingIndex

Floats = NDArray[np.float32]

JACCARD, TFIDF, SOFT_TFIDF, JARO_WINKLER = MEASURES = range(4)
_LISTED = 3
"""For a word or a pair in a dictionary, by each of two orders: fewest words, and least weight."""
_VARIANTS = 24
"""How many close spellings of a word are followed."""
_PAIRED_WORDS = 12


class Phrases:
    """Distinct name keys, as sets of numbered words."""

    def __init__(self, keys: Sequence[str]) -> None:
        sets = [dict.fromkeys(key.split()) for key in keys]
        words = list(chain.from_iterable(sets))
        self.numbers = {word: n for n, word in enumerate(dict.fromkeys(words))}
        self.words = np.fromiter(map(self.numbers.__getitem__, words), np.int64, len(words))
        self.bounds = np.cumsum([0, *map(len, sets)])


class _Entries(NamedTuple):
    bounds: Ints
    words: Ints
    weights: Floats
    """By word: its inverse document frequency. The last is an unknown word's."""
    norms: Floats
    dictionaries: Ints
    pair_bounds: Ints
    partners: Ints
    """For each word, in order, itself and the later words that share an entry with it."""
    listed: Ints
    """Beside each partner, such an entry."""


class SimilarityIndex:
    def __init__(self, dictionaries: Sequence[Sequence[str]]) -> None:
        keys = list(chain.from_iterable(dictionaries))
        self._count = len(dictionaries)
        dictionary = np.repeat(np.arange(self._count), list(map(len, dictionaries)))
        entries = Phrases(keys)
        self._numbers, vocabulary = entries.numbers, len(entries.numbers)
        self._keys, self._words = SpellingIndex(keys), SpellingIndex(list(entries.numbers))
        words, sizes = entries.words, np.diff(entries.bounds)
        owner = np.repeat(np.arange(len(keys)), sizes)
        weights = np.log((len(keys) + 1) / (np.bincount(words, minlength=vocabulary + 1) + 0.5))
        norms = np.sqrt(np.bincount(owner, weights[words] ** 2))

        paired = [
            np.flatnonzero(owner[gap:] == owner[: max(len(owner) - gap, 0)]) for gap in range(_PAIRED_WORDS)
        ]
        one, other = np.concatenate(paired), np.concatenate([at + gap for gap, at in enumerate(paired)])
        pairs = np.minimum(words[one], words[other]) * vocabulary + np.maximum(words[one], words[other])
        lists, kept = pairs * self._count + dictionary[owner[one]], np.zeros(len(pairs), np.bool_)
        for rank in (sizes, norms):
            order = np.lexsort((rank[owner[one]], lists))
            kept[order[:_LISTED]] = True
            kept[order[_LISTED:]] |= lists[order[_LISTED:]] != lists[order[:-_LISTED]]
        order = order[kept[order]]
        first, partners = np.divmod(pairs[order], max(vocabulary, 1))
        self._entries = _Entries(
            entries.bounds,
            words.astype(np.int32),
            weights.astype(np.float32),
            norms.astype(np.float32),
            dictionary.astype(np.int32),
            np.searchsorted(first, np.arange(vocabulary + 1)),
            partners.astype(np.int32),
            owner[one[order]].astype(np.int32),
        )

    def nearest(self, keys: Sequence[str]) -> Floats:
        """By query, dictionary and measure. Jaro-Winkler counts from `CLOSE`, within SoftTFIDF too."""
        queries = Phrases(keys)
        word, variants, closeness = self._words.close(list(queries.numbers))
        variant_bounds = np.searchsorted(word, np.arange(len(queries.numbers) + 1))
        known = np.array([self._numbers.get(word, -1) for word in queries.numbers], np.int64)
        best = np.zeros((len(keys), self._count, len(MEASURES)), np.float32)
        _nearest(
            self._entries, queries.bounds, queries.words, known, variant_bounds, variants, closeness, best
        )
        query, entry, similarity = self._keys.close(keys)
        np.maximum.at(best[:, :, JARO_WINKLER], (query, self._entries.dictionaries[entry]), similarity)
        return best


@njit(cache=True)
def _nearest(
    entries: _Entries,
    bounds: Ints,
    words: Ints,
    known: Ints,
    variant_bounds: Ints,
    variants: Ints,
    closeness: Floats,
    best: Floats,
) -> None:
    entry_bounds, entry_words, weights, norms, dictionaries, pair_bounds, partners, listed = entries
    seen_by = np.zeros(len(norms), np.int32)
    for query in range(len(best)):
        first, stop = bounds[query], bounds[query + 1]
        norm = 0.0
        candidates = [np.int32(0)][:0]
        for a in range(first, stop):
            norm += weights[known[words[a]]] ** 2
            own, own_stop = variant_bounds[words[a]], variant_bounds[words[a] + 1]
            for u in range(own, min(own_stop, own + _VARIANTS)):
                for b in range(a, stop):
                    other, other_stop = variant_bounds[words[b]], variant_bounds[words[b] + 1]
                    for v in range(u, u + 1) if a == b else range(other, min(other_stop, other + _VARIANTS)):
                        word, partner = min(variants[u], variants[v]), max(variants[u], variants[v])
                        at = _bisect(partners, partner, pair_bounds[word], pair_bounds[word + 1])
                        while at < pair_bounds[word + 1] and partners[at] == partner:
                            if seen_by[listed[at]] <= query:
                                seen_by[listed[at]] = query + 1
                                candidates.append(listed[at])
                            at += 1
        for entry in candidates:
            shared, exact, soft = 0, 0.0, 0.0
            for a in range(first, stop):
                own, own_stop = variant_bounds[words[a]], variant_bounds[words[a] + 1]
                closest = own_stop
                for at in range(entry_bounds[entry], entry_bounds[entry + 1]):
                    for u in range(own, closest):
                        if variants[u] == entry_words[at]:
                            closest = u
                            break
                if closest < own_stop:
                    product = weights[known[words[a]]] * weights[variants[closest]]
                    soft += product * closeness[closest]
                    if variants[closest] == known[words[a]]:
                        shared, exact = shared + 1, exact + product
            union = stop - first + entry_bounds[entry + 1] - entry_bounds[entry] - shared
            scale = np.sqrt(norm) * norms[entry]
            for measure, similarity in enumerate((shared / union, exact / scale, min(soft / scale, 1.0))):
                at = dictionaries[entry]
                best[query, at, measure] = max(best[query, at, measure], similarity)


@njit(cache=True)
def _bisect(values: Ints, value: int, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low
