"""One pass of a trained network over a document: its names, and then its claims."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from kbpop.plugin import UNTYPED, Analysis, Claim, Fact, Mention, Ontology, Pass, Tokens
from kbpop_transformer.network import Network
from kbpop_transformer.pretrained import Pretrained
from kbpop_transformer.running import runner

from . import heads
from .pairs import Candidates, candidates
from .windows import PASSAGE, extent, passages, window_input, windows

_FLOOR = -3.0
"""The lowest logit that makes a claim."""
_SURE_ENDING = 4.0
"""The logit that it takes for a capitalised name to end in lower case, since rare nouns get swept in."""
_KEPT_TOKENS = 100_000
"""A document's states that are kept from finding names to finding claims, at 1.5 kB each. Any more are
computed again."""


class Encoding:
    """A network that is ready to run."""

    def __init__(self, network: Network, pretrained: Pretrained) -> None:
        self.weights, self.labels = network.heads, heads.Labels(**network.labels)
        self._pretrained, self._run = pretrained, runner(network, pretrained)

    def passes(self, batch: Sequence[Tokens]) -> list[Pass]:
        cut = [list(windows(tokens, self._pretrained)) for tokens in batch]
        kept = [[window for window in own if window.stop <= _KEPT_TOKENS] for own in cut]
        states = iter(self.states([(t, w) for t, own in zip(batch, kept, strict=True) for w in own]))
        return [
            _Pass(self, tokens, own, list(islice(states, len(first))))
            for tokens, own, first in zip(batch, cut, kept, strict=True)
        ]

    def states(self, wanted: Sequence[tuple[Tokens, range]]) -> list[Any]:
        """The state of each token of each window."""
        return self._run([window_input(tokens, window, self._pretrained) for tokens, window in wanted])


class _Pass(Pass):
    def __init__(self, encoding: Encoding, tokens: Tokens, windows: list[range], kept: list[Any]) -> None:
        self._encoding, self._tokens, self._windows, self._kept = encoding, tokens, windows, kept

    def mentions(self) -> list[Mention]:
        return [
            name for n, window in enumerate(self._windows) for name in self._names(window, self._states(n))
        ]

    def claims(self, analysis: Analysis, ontology: Ontology) -> list[Claim]:
        labels = self._encoding.labels
        if len(analysis.entities) < 2 or not labels.relations:
            return []
        states = lru_cache(PASSAGE)(self._states)
        best: dict[tuple[Fact, int], Claim] = {}
        for passage in passages(len(self._windows)):
            inside = extent(self._windows[passage.start : passage.stop])
            if found := candidates(analysis, inside, labels.literals):
                for fact, claim in self._stated(found, np.concatenate([states(n) for n in passage])):
                    place = fact, self._tokens.sentence_at(max(claim.subject.start, claim.object.start))
                    if place not in best or claim.confidence > best[place].confidence:
                        best[place] = claim
        return list(best.values())

    def _states(self, n: int) -> Any:
        if n < len(self._kept):
            return self._kept[n]
        return self._encoding.states([(self._tokens, self._windows[n])])[0]

    def _names(self, window: range, words: Any) -> Iterator[Mention]:
        tokens, weights, types = self._tokens, self._encoding.weights, self._encoding.labels.types
        logits = heads.boundary_logits(weights, words, (np.arange(len(words)) - 1).clip(min=0))
        begins, continues = logits[:, heads.BEGINS], logits[:, heads.CONTINUES]
        margins = np.logaddexp(begins, continues) - logits[:, heads.OUTSIDE]
        inside = margins > 0
        joined = inside & np.roll(inside, 1) & (continues > begins)
        first = window.start
        sentences = slice(bisect_left(tokens.bounds, first), bisect_left(tokens.bounds, window.stop))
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
        """Each bag's claims. Its best pair of mentions gets the score pooled over all of them, and any other
        that is more likely than not to state the fact gets its own."""
        pairs, relations = found.pairs, self._encoding.labels.relations
        odds = np.exp(heads.relation_logits(self._encoding.weights, words, pairs).clip(-30, 30))
        edges = np.searchsorted(pairs.bags, np.arange(len(found.entities) + 1)).tolist()
        pooled = np.add.reduceat(odds, edges[:-1])
        for bag, n in np.argwhere(pooled > np.exp(_FLOOR)).tolist():
            own = odds[edges[bag] : edges[bag + 1], n].tolist()
            own[own.index(max(own))] = pooled.item(bag, n)
            subject, object_ = found.entities[bag].tolist()
            for row, value in enumerate(own, edges[bag]):
                if value > 1 or value == max(own):
                    mentions = found.mentions[pairs.subjects[row]], found.mentions[pairs.objects[row]]
                    claim = Claim(mentions[0], relations[n], mentions[1], value / (1 + value))
                    yield Fact(subject, relations[n], object_), claim
