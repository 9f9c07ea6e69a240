"""Running a trained network over documents."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import UNTYPED, Analysis, Claim, Fact, Mention, Tokens

from . import heads
from .network import Network
from .pairs import Candidates, candidates
from .pretrained import Pretrained
from .windows import PASSAGE, Window, extent, passages, windows

_FLOOR = -3.0
"""The lowest logit that makes a claim."""
_SURE_ENDING = 4.0
"""The logit that it takes for a capitalised name to end in lower case, since rare nouns get swept in."""
_KEPT_TOKENS = 100_000
"""States kept from recognising for extracting, at 1.5 kB each. Any more are computed again."""


class _Read(NamedTuple):
    tokens: Tokens
    """Held so that their id, which is the key, is not used again."""
    windows: list[Window]
    states: list[Any]
    """Those of the first windows, as far as there was room."""


class Reading:
    def __init__(self, network: Network, pretrained: Pretrained) -> None:
        self._network, self._pretrained = network, pretrained
        self.forget()

    def forget(self) -> None:
        """Drop the states kept from recognising."""
        self._kept: dict[int, _Read] = {}
        self._room = _KEPT_TOKENS

    def mentions(self, tokens: Tokens) -> list[Mention]:
        read = self._kept[id(tokens)] = self._unread(tokens)
        found: list[Mention] = []
        for window in read.windows:
            words = self._words(window)
            found += self._names(tokens, window, words)
            self._room -= len(words)
            if self._room >= 0:
                read.states.append(words)
        return found

    def claims(self, analysis: Analysis) -> list[Claim]:
        """The best claim of each fact."""
        labels = self._network.labels
        if len(analysis.entities) < 2 or not labels.relations:
            return []
        read = self._kept.get(id(analysis.tokens)) or self._unread(analysis.tokens)

        @lru_cache(PASSAGE)
        def states(n: int) -> Any:
            return read.states[n] if n < len(read.states) else self._words(read.windows[n])

        best: dict[Fact, Claim] = {}
        for passage in passages(len(read.windows)):
            if found := candidates(analysis, extent([read.windows[n] for n in passage]), labels.literals):
                for fact, claim in self._stated(found, np.concatenate([states(n) for n in passage])):
                    if fact not in best or claim.confidence > best[fact].confidence:
                        best[fact] = claim
        return list(best.values())

    def _unread(self, tokens: Tokens) -> _Read:
        return _Read(tokens, list(windows(tokens, self._pretrained)), [])

    def _words(self, window: Window) -> Any:
        """The state of each token."""
        inputs = heads.with_traits(self._network.heads, self._pretrained.embed(window.pieces), window.traits)
        return self._network.run(inputs)[window.firsts]

    def _names(self, tokens: Tokens, window: Window, words: Any) -> Iterator[Mention]:
        weights, types = self._network.heads, self._network.labels.types
        logits = heads.boundary_logits(weights, words, (np.arange(len(words)) - 1).clip(min=0))
        begins, continues = logits[:, heads.BEGINS], logits[:, heads.CONTINUES]
        margins = np.logaddexp(begins, continues) - logits[:, heads.OUTSIDE]
        inside = margins > 0
        joined = inside & np.roll(inside, 1) & (continues > begins)
        first = window.tokens.start
        sentences = slice(bisect_left(tokens.bounds, first), bisect_left(tokens.bounds, window.tokens.stop))
        joined[[0, *(bound - first for bound in tokens.bounds[sentences])]] = False
        starts, stops = np.flatnonzero(inside & ~joined), np.flatnonzero(inside & ~np.roll(joined, -1)) + 1
        of_types = heads.type_logits(weights, words)
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            lower = [word.islower() for word in tokens.words[first + start : first + stop]]
            if lower[0] and start and tokens.words[first + start - 1] == "-":
                continue  # the tail of "French-language"
            while not lower[0] and lower.pop() and margins[stop - 1] < _SURE_ENDING:
                stop -= 1
            type_ = types[of_types[start:stop].sum(0).argmax()] if types else UNTYPED
            yield Mention(tokens.starts[first + start], tokens.ends[first + stop - 1], type_)

    def _stated(self, found: Candidates, words: Any) -> Iterator[tuple[Fact, Claim]]:
        """Each bag's claims: pooled over its pairs of mentions, and credited to the best of those."""
        pairs, relations = found.pairs, self._network.labels.relations
        logits = heads.relation_logits(self._network.heads, words, pairs)
        edges = np.searchsorted(pairs.bags, np.arange(len(found.entities) + 1)).tolist()
        odds = np.add.reduceat(np.exp(logits.clip(-30, 30)), edges[:-1])
        for bag, n in np.argwhere(odds > np.exp(_FLOOR)).tolist():
            row = edges[bag] + int(logits[edges[bag] : edges[bag + 1], n].argmax())
            subject, object_ = found.entities[bag].tolist()
            mentions = found.mentions[pairs.subjects[row]], found.mentions[pairs.objects[row]]
            confidence = 1 - 1 / (1 + odds.item(bag, n))
            yield (
                Fact(subject, relations[n], object_),
                Claim(mentions[0], relations[n], mentions[1], confidence),
            )
