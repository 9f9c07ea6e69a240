"""Running a trained network over documents."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kbpop.plugin import UNTYPED, Analysis, Claim, Mention, Tokens

from . import heads
from .network import Network
from .pairs import Candidates, candidates
from .pretrained import Pretrained
from .windows import Window, extent, passages, windows

FLOOR = -4.0
"""The lowest logit that makes a claim."""
_KEPT_TOKENS = 150_000
"""States kept from recognising for extracting, at 1.5 kB each. Any more are computed again."""


class Reading:
    def __init__(self, network: Network, pretrained: Pretrained) -> None:
        self._network, self._pretrained = network, pretrained
        self.forget()

    def forget(self) -> None:
        """Drop the states kept from recognising."""
        self._kept: dict[int, tuple[Tokens, list[tuple[Window, Any]]]] = {}
        self._room = _KEPT_TOKENS

    def mentions(self, tokens: Tokens) -> list[Mention]:
        found: list[Mention] = []
        kept = []
        for window in windows(tokens, self._pretrained):
            words = self._words(window)
            found += self._names(tokens, window, words)
            self._room -= len(words)
            kept.append((window, words if self._room >= 0 else None))
        self._kept[id(tokens)] = tokens, kept  # holding the tokens keeps their id from being used again
        return found

    def claims(self, analysis: Analysis) -> list[Claim]:
        """The best claim for each fact."""
        labels, tokens = self._network.labels, analysis.tokens
        if len(analysis.entities) < 2 or not labels.relations:
            return []
        _, own = self._kept.pop(id(tokens), None) or (
            0,
            [(w, None) for w in windows(tokens, self._pretrained)],
        )
        best: dict[tuple[int, str, int], Claim] = {}
        states: dict[int, Any] = {}
        for passage in passages(len(own)):
            found = candidates(analysis, extent([own[n][0] for n in passage]), labels.literals)
            if not found:
                continue
            states = {n: states.get(n, own[n][1]) for n in passage}
            states = {n: self._words(own[n][0]) if words is None else words for n, words in states.items()}
            for claim in self._stated(found, np.concatenate(list(states.values()))):
                fact = (
                    analysis.entity_number[claim.subject],
                    claim.relation,
                    analysis.entity_number[claim.object],
                )
                if fact not in best or claim.confidence > best[fact].confidence:
                    best[fact] = claim
        return list(best.values())

    def _words(self, window: Window) -> Any:
        inputs = heads.with_traits(self._network.heads, self._pretrained.embed(window.pieces), window.traits)
        return self._network.run(inputs)[window.firsts]

    def _names(self, tokens: Tokens, window: Window, words: Any) -> Iterator[Mention]:
        weights, types = self._network.heads, self._network.labels.types
        logits = heads.boundary_logits(weights, words, (np.arange(len(words)) - 1).clip(min=0))
        begins, continues = logits[:, heads.BEGINS], logits[:, heads.CONTINUES]
        inside = np.logaddexp(begins, continues) > logits[:, heads.OUTSIDE]
        joined = inside & np.roll(inside, 1) & (continues > begins)
        first = window.tokens.start
        sentences = slice(*np.searchsorted(tokens.bounds, [first, window.tokens.stop]))
        joined[[0, *(bound - first for bound in tokens.bounds[sentences])]] = False
        starts, stops = np.flatnonzero(inside & ~joined), np.flatnonzero(inside & ~np.roll(joined, -1)) + 1
        of_types = heads.type_logits(weights, words)
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            span = tokens.span(range(first + start, first + stop))
            yield Mention(
                span.start, span.end, types[of_types[start:stop].sum(0).argmax()] if types else UNTYPED
            )

    def _stated(self, found: Candidates, words: Any) -> Iterator[Claim]:
        """Each bag's claims: pooled over its pairs of mentions, and credited to the best of those."""
        pairs = found.pairs
        logits = heads.relation_logits(self._network.heads, words, pairs)
        edges = np.searchsorted(pairs.bags, np.arange(len(found.entities) + 1))
        odds = np.add.reduceat(np.exp(logits.clip(-30, 30), dtype=np.float64), edges[:-1])
        for bag, relation in np.argwhere(odds > np.exp(FLOOR)).tolist():
            row = edges[bag] + logits[edges[bag] : edges[bag + 1], relation].argmax()
            yield Claim(
                found.mentions[pairs.subjects[row]],
                self._network.labels.relations[relation],
                found.mentions[pairs.objects[row]],
                float(odds[bag, relation] / (1 + odds[bag, relation])),
            )
