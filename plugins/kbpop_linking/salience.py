"""Who and what is in the reader's mind."""

from collections.abc import Callable, Collection

from .referents import Referent

_FADING = 0.4
"""The share of its salience that a referent keeps from one sentence to the next."""
_TOPIC = 1.5
_MOST, _LEAST = 10.0, 0.1
_MARGIN = 1.25
"""How far the best candidate must be ahead of the next."""
_REMEMBERED = 40


class Salience:
    def __init__(self, topic: Referent | None) -> None:
        self._topic = topic
        self._weights: dict[Referent, float] = {}

    def fade(self) -> None:
        self._weights = {r: weight * _FADING for r, weight in self._weights.items() if weight > _LEAST}

    def notice(self, referent: Referent, weight: float) -> None:
        weights = self._weights
        weights[referent] = min(weights.pop(referent, 0.0) + weight, _MOST)
        if len(weights) > _REMEMBERED:
            del weights[min(weights, key=weights.__getitem__)]

    def best(self, fit: Callable[[Referent], float], barred: Collection[Referent]) -> Referent | None:
        """The most salient referent that fits, if it is well ahead."""
        weights = self._weights
        if self._topic:
            weights = weights | {self._topic: weights.get(self._topic, 0.0) + _TOPIC}
        best, first, second = None, 0.0, 0.0
        for referent, weight in weights.items():
            score = 0.0 if referent in barred else weight * fit(referent)
            if score > first:
                best, first, second = referent, score, first
            elif score > second:
                second = score
        return best if first > _LEAST and first >= _MARGIN * second else None
