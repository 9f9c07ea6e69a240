"""Looking text up among the KB's names and those of the user's word lists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from kbpop.plugin import Knowledge, name_key

from .text import Text
from .wordlists import WordList

if TYPE_CHECKING:
    from .similarity import Floats, SimilarityIndex

_CACHED = 1 << 15

word_key = lru_cache(_CACHED)(name_key)


class Match(NamedTuple):
    first: int
    stop: int
    capital: bool
    """Whether the entry starts with a capital."""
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

    def matches(self, text: Text) -> list[Match]:
        """The entries in a text, overlapping ones included, each within a sentence."""
        words = text.words
        found = [
            Match(first + start, first + end, *rest)
            for first, stop in text.stretches
            for start, end, *rest in self._known(tuple(words[first:stop]))
        ]
        if self.lists:
            keys, sentence = list(map(word_key, words)), text.sentence.tolist()
            found += [
                Match(first, stop, capital, 0, type_, None)
                for type_, listed in self.lists.items()
                for first, stop, capital in listed.find(keys)
                if sentence[first] == sentence[stop - 1]
            ]
        return found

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

        keys = {type_: set(listed.entries) for type_, listed in self.lists.items()}
        for key, type_ in self.kb.names():
            if (not self.classes or type_ in self.classes) and self._shown(key):
                keys.setdefault(type_, set()).add(key)
        return sorted(keys), SimilarityIndex([sorted(keys[type_]) for type_ in sorted(keys)])

    def _shown(self, key: str) -> bool:
        return crc32(key.encode()) >= self.hide * 2**32

    @cached_property
    def _known(self) -> Callable[[tuple[str, ...]], list[Match]]:
        return lru_cache(_CACHED)(self._find)

    def _find(self, words: tuple[str, ...]) -> list[Match]:
        text, matches = " ".join(words), []
        for span, entities in self.kb.find(text):
            before, after = text[: span.start].split(" "), text[span.end :].split(" ")
            if self.classes:
                entities = [entity for entity in entities if entity.type in self.classes]
            # It must be whole tokens, but for punctuation such as the full stop of "Inc."
            if not entities or word_key(before[-1]) or word_key(after[0]):
                continue
            if not self.hide or self._shown(name_key(text[span.start : span.end])):
                best, rival = entities[0], entities[1].type if len(entities) > 1 else None
                first, stop = len(before) - 1, len(words) + 1 - len(after)
                matches.append(
                    Match(first, stop, best.label[:1].isupper(), best.prominence, best.type, rival)
                )
        return matches
