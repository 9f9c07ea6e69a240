"""A request's parameters."""

import math
import re
from collections.abc import Mapping

from kbpop.api.records import ASSERTED, MOST_COUNTED, STATUSES, Filter
from kbpop.plugin import KbpopError


class Given:
    """An empty one is as good as none."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> str:
        return str(self._values.get(name) or "").encode(errors="replace").decode()

    def flag(self, name: str) -> bool:
        return bool(self[name])

    def number(self, name: str, default: float = 0, most: float = 1e9) -> float:
        try:
            if 0 <= (value := float(self[name] or default)) <= most:
                return value
        except ValueError:
            pass
        raise KbpopError(f"`{name}` must be a number from 0 to {most:,.0f}.")

    def offset(self, most: float = MOST_COUNTED) -> int:
        return int(self.number("offset", most=most))

    def filter(self) -> Filter:
        """The page cuts a confidence to two decimals, so the most is that of all that it shows so."""
        statuses = [status for status in STATUSES if status in self["status"].split(",")]
        hundredths = math.floor(round(self.number("max", 1, 1) * 100, 6))
        return Filter(
            statuses if self["status"] else ASSERTED,
            relation=self["relation"],
            document=self["document"].strip(),
            text=self._typed("text"),
            min_confidence=self.number("min", 0, 1),
            max_confidence=min((hundredths + 0.995) / 100, 1),
        )

    def _typed(self, name: str) -> str:
        """Its last word may be unfinished, unless it is the only one, and a single letter."""
        return re.sub(r"(?<=.[^\W_])\Z", "*", self[name])
