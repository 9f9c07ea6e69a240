"""Who and what is in the reader's mind."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from operator import attrgetter

from .referents import Referent

_FADING = 0.4
"""The share of its salience that a referent keeps from one sentence to the next."""
_TOPIC, _DEFINED_TOPIC = 0.5, 1.5
"""An article that opens by saying what X is stays with X more than a news story does."""
_LAPSE = 25
"""The sentences without a mention after which the topic is no longer one."""
_MOST, _LEAST = 8.0, 0.1
_NAMED_FOR = 3
"""The sentences for which a name is remembered, however slight its mention."""
_REMEMBERED = 40
_RIVALS = 4
_FAR_BEHIND = 0.02


@dataclass(slots=True)
class Trace:
    """What the reader remembers of a referent."""

    weight: float = 0.0
    mentions: int = 0
    token: int = 0
    """The head of its last mention."""
    sentence: int = -_LAPSE
    led: int = -_LAPSE
    """The last sentence of which it was the main subject."""


@dataclass(slots=True)
class Rival:
    referent: Referent
    fit: float
    score: float
    """Its salience times its fit."""


class Salience:
    def __init__(self, topic: Referent | None, defined: bool) -> None:
        self.topic, self.defined = topic, defined
        self.sentence = 0
        self._traces: dict[Referent, Trace] = {topic: Trace(sentence=0)} if topic else {}

    def fade(self) -> None:
        """Go on to the next sentence."""
        self.sentence += 1
        for referent, trace in list(self._traces.items()):
            if trace.weight > _LEAST:
                trace.weight *= _FADING
            elif self.sentence - trace.sentence > (
                _LAPSE if referent is self.topic else _NAMED_FOR if referent.names else 0
            ):
                del self._traces[referent]

    def notice(self, referent: Referent, token: int, weight: float, leads: bool) -> None:
        traces = self._traces
        trace = traces.get(referent)
        if not trace:
            if len(traces) >= _REMEMBERED:
                del traces[min(traces, key=self.weight)]
            trace = traces[referent] = Trace()
        weight += trace.weight
        trace.weight = weight if weight < _MOST else _MOST
        trace.mentions += 1
        trace.token, trace.sentence = token, self.sentence
        if leads:
            trace.led = self.sentence

    def trace(self, referent: Referent) -> Trace:
        return self._traces.get(referent) or Trace()

    def weight(self, referent: Referent) -> float:
        bonus = 0.0 if referent is not self.topic else _DEFINED_TOPIC if self.defined else _TOPIC
        return self._traces[referent].weight + bonus if referent in self._traces else 0.0

    def ranked(self, fit: Callable[[Referent], float], barred: Collection[Referent]) -> list[Rival]:
        """The few most salient referents that fit."""
        rivals = [Rival(r, f, f * self.weight(r)) for r in self._traces if (f := fit(r)) and r not in barred]
        rivals.sort(key=attrgetter("score"), reverse=True)
        return [rival for rival in rivals[:_RIVALS] if rival.score >= _FAR_BEHIND * rivals[0].score]
