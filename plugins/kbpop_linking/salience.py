"""Who and what is in the reader's mind."""

from collections.abc import Callable, Collection

from .referents import Referent

_FADING = 0.4
"""The share of its salience that a referent keeps from one sentence to the next."""
_TOPIC, _DEFINED_TOPIC = 0.5, 1.5
"""An article that opens by saying what X is stays with X more than a news story does."""
_LAPSE = 25
"""The sentences without a mention after which the topic is no longer one."""
_MOST, _LEAST = 8.0, 0.1
_MARGIN = 1.25
"""How far the best candidate must be ahead of the next."""
_REMEMBERED = 40


class Salience:
    def __init__(self, topic: Referent | None, defined: bool) -> None:
        self._topic, self._bonus = topic, _DEFINED_TOPIC if defined else _TOPIC
        self._silence = 0
        self._weights: dict[Referent, float] = {}

    def fade(self) -> None:
        self._silence += 1
        self._weights = {r: weight * _FADING for r, weight in self._weights.items() if weight > _LEAST}

    def notice(self, referent: Referent, weight: float) -> None:
        if referent is self._topic:
            self._silence = 0
        weights = self._weights
        weights[referent] = min(weights.pop(referent, 0.0) + weight, _MOST)
        if len(weights) > _REMEMBERED:
            del weights[min(weights, key=weights.__getitem__)]

    def best(self, fit: Callable[[Referent], float], barred: Collection[Referent] = ()) -> Referent | None:
        """The most salient referent that fits, if it is well ahead."""
        weights = self._weights
        if self._topic and self._silence < _LAPSE:
            weights = weights | {self._topic: weights.get(self._topic, 0.0) + self._bonus}
        best, first, second = None, 0.0, 0.0
        for referent, weight in weights.items():
            score = 0.0 if referent in barred else weight * fit(referent)
            if score > first:
                best, first, second = referent, score, first
            elif score > second:
                second = score
        return best if first > _LEAST and first >= _MARGIN * second else None
