"""Where a text has the KB's names and those of the user's word lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from charset_normalizer import from_path

from kbpop.plugin import Analysis, KbpopError, Knowledge, name_key

from .scheme import BEGIN, CONTINUE, END, UNIQUE, Ints
from .text import Text

word_key = lru_cache(1 << 16)(name_key)


class Match(NamedTuple):
    first: int
    stop: int
    type: str
    capital: bool
    """Whether the entry starts with a capital."""
    prominence: int = 0
    rival: str | None = None
    """The type of the next entity of that name, if there is one."""


class WordList:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted({name for name in map(str.strip, names) if name_key(name)})
        self.entries = {name_key(name): name[0].isupper() for name in self.names}
        self.places: dict[str, set[int]] = {}
        """Where each word stands in entries."""
        self._prefixes: set[str] = set()
        for words in map(str.split, self.entries):
            places = [BEGIN, *[CONTINUE] * (len(words) - 2), END] if len(words) > 1 else [UNIQUE]
            for n, (word, place) in enumerate(zip(words, places, strict=True), 1):
                self.places.setdefault(word, set()).add(place)
                self._prefixes.add(" ".join(words[:n]))

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
        """The entries among tokens with these name keys."""
        for first, key in enumerate(keys):
            last = first
            while key in self._prefixes:
                if key in self.entries:
                    yield first, last + 1, self.entries[key]
                last = next((n for n in range(last + 1, min(last + 4, len(keys))) if keys[n]), 0)
                key = f"{key} {keys[last]}" if last else ""


def read_word_lists(settings: Iterable[str]) -> dict[str, WordList]:
    """From `TYPE=FILE` items. A file has a name a line."""
    names: dict[str, list[str]] = {}
    for setting in settings:
        type_, _, file = str(setting).partition("=")
        if not (type_ and file):
            raise KbpopError(f"a word list is given as TYPE=FILE, not '{setting}'.")
        try:
            text = from_path(Path(file).expanduser()).best()
        except OSError as error:
            raise KbpopError(f"{file}: cannot read this word list: {error.strerror}.") from error
        if text is None or not name_key(str(text)):
            raise KbpopError(f"{file}: a word list is a text file with a name a line, and this has none.")
        names.setdefault(type_, []).extend(str(text).splitlines())
    return {type_: WordList(listed) for type_, listed in names.items()}


class Dictionaries(NamedTuple):
    kb: Knowledge
    classes: Sequence[str]
    """The types of the KB's names to use. Empty means all."""
    lists: Mapping[str, WordList]

    def matches(self, text: Text) -> list[Match]:
        """Overlapping ones included, each within a sentence."""
        found = [
            m
            for a, first in zip(text.batch, text.firsts.tolist(), strict=False)
            for m in self._known(a, first)
        ]
        if self.lists:
            keys = list(map(word_key, text.words))
            found += [
                Match(a, b, type_, capital)
                for type_, listed in self.lists.items()
                for a, b, capital in listed.find(keys)
            ]
        sentence = text.sentence.tolist()
        return [match for match in found if sentence[match.first] == sentence[match.stop - 1]]

    def _known(self, analysis: Analysis, offset: int) -> Iterator[Match]:
        found = self.kb.find(analysis.document.text)
        if not found:
            return
        tokens = analysis.tokens
        firsts = dict(zip(tokens.starts, range(offset, offset + len(tokens)), strict=True))
        stops = dict(zip(tokens.ends, range(offset + 1, offset + len(tokens) + 1), strict=True))
        for span, entities in found:
            # The full stop of "Inc." is part of its token, and no part of a word.
            first, stop = firsts.get(span.start), stops.get(span.end) or stops.get(span.end + 1)
            if self.classes:
                entities = [entity for entity in entities if entity.type in self.classes]
            if first is not None and stop and entities:
                best = entities[0]
                rival = entities[1].type if len(entities) > 1 else None
                yield Match(first, stop, best.type, best.label[:1].isupper(), best.prominence, rival)


def outermost(firsts: Ints, stops: Ints) -> Ints:
    """The positions of the spans that no longer one holds, in the text's order."""
    order = np.lexsort((-stops, firsts))
    reach = np.maximum.accumulate(stops[order])
    starts_new = np.diff(reach, prepend=0) > 0
    leader = order[np.maximum.accumulate(np.where(starts_new, np.arange(len(order)), 0))]
    kept: Ints = order[(firsts[order] == firsts[leader]) & (stops[order] == stops[leader])]
    return kept
