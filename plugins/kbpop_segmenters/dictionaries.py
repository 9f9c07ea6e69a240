"""Looking text up among the KB's names and those of the user's word lists."""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from kbpop.plugin import Knowledge, name_key

from .text import Text, word_key
from .wordlists import WordList

if TYPE_CHECKING:
    from .similarity import Floats, SimilarityIndex

_CACHED = 1 << 15


class Match(NamedTuple):
    first: int
    stop: int
    capital: bool
    """Whether the entry is a proper name, which needs its capital."""
    prominence: int
    type: str
    rival: str | None
    """The type of the next entity of that name, if there is one."""


@dataclass
class Dictionaries:
    kb: Knowledge
    classes: Sequence[str]
    """The types whose names in the KB are used. Empty means all."""
    all_lists: Mapping[str, WordList]
    hide: float = 0
    """The share of entries to do without, so that training meets names that are not listed."""
    _compared: dict[str, "Floats"] = field(init=False, default_factory=dict)

    @cached_property
    def lists(self) -> Mapping[str, WordList]:
        if not self.hide:
            return self.all_lists
        return {
            type_: WordList({key: capital for key, capital in listed.entries.items() if self._shown(key)})
            for type_, listed in self.all_lists.items()
        }

    @cached_property
    def everything(self) -> Mapping[str, WordList]:
        """The lists with the KB's names added, in memory."""
        added: dict[str, dict[str, bool]] = {}
        for key, type_ in self.kb.names():
            if key and (not self.classes or type_ in self.classes) and self._shown(key):
                if type_ not in added:
                    added[type_] = dict(self.lists[type_].entries) if type_ in self.lists else {}
                added[type_].setdefault(key, True)
        return {**self.lists, **{type_: WordList(entries) for type_, entries in added.items()}}

    def matches(self, text: Text) -> list[Match]:
        """The entries in a text, overlapping ones included, each within a sentence."""
        found = list(self._known(text))
        for type_, listed in self.lists.items():
            found += (Match(*entry, 0, type_, None) for entry in listed.find(text.name_keys))
        sentence = text.sentence.tolist()
        return [match for match in found if sentence[match.first] == sentence[match.stop - 1]]

    def nearest(self, keys: Sequence[str]) -> tuple[list[str], "Floats"]:
        """The types, and each name key's similarity to the nearest entry, by type and measure."""
        types, index = self._index
        if len(self._compared) > _CACHED:
            self._compared.clear()
        new = [key for key in keys if key not in self._compared]
        fresh = index.nearest(new)
        self._compared.update(zip(new, fresh, strict=True))
        return types, np.array([self._compared[key] for key in keys]) if keys else fresh

    @cached_property
    def _index(self) -> tuple[list[str], "SimilarityIndex"]:
        from .similarity import SimilarityIndex

        types = sorted(self.everything)
        return types, SimilarityIndex([sorted(self.everything[type_].entries) for type_ in types])

    def _shown(self, key: str) -> bool:
        return crc32(key.encode()) >= self.hide * 2**32

    def _known(self, text: Text) -> Iterator[Match]:
        """The KB is asked once, about all the stretches together."""
        tokens = [token for stretch in text.stretches for token in stretch]
        words = [text.words[token] for token in tokens]
        joined, starts = " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]
        for span, entities in self.kb.find(joined):
            first, stop = bisect(starts, span.start) - 1, bisect(starts, span.end)
            if self.classes:
                entities = [entity for entity in entities if entity.type in self.classes]
            if (
                entities
                and tokens[stop - 1] - tokens[first] == stop - 1 - first
                # It must be whole tokens, but for punctuation such as the full stop of "Inc."
                and not word_key(joined[starts[first] : span.start] + joined[span.end : starts[stop] - 1])
                and (not self.hide or self._shown(name_key(joined[span.start : span.end])))
            ):
                best, rival = entities[0], entities[1].type if len(entities) > 1 else None
                capital = best.label[:1].isupper() and not self.kb.is_term(best.iri)
                yield Match(tokens[first], tokens[stop - 1] + 1, capital, best.prominence, best.type, rival)
