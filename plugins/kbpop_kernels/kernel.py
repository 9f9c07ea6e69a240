"""The composite kernel: α·K_P + (1 − α)·(TK + SK1 + … + SK6) + context·K_C."""

from typing import NamedTuple

from .arrays import Features
from .context import context_map
from .maps import polynomial_map, sequence_map, tree_map
from .settings import Settings
from .structures import Structures, structures
from .table import Table


class Kernel(NamedTuple):
    """A model keeps the one that it was trained with, whatever the settings are later."""

    alpha: float
    decay: float
    typed_markers: bool
    with_sequences: bool
    context: float

    @classmethod
    def of(cls, settings: Settings) -> "Kernel":
        return cls(*(getattr(settings, name) for name in cls._fields))

    def structures(self, table: Table) -> Structures:
        return structures(table, self.typed_markers, self.with_sequences)

    def features(self, table: Table) -> list[Features]:
        """The feature map of each part."""
        trees, sequences, entities = self.structures(table)
        parts = [polynomial_map(entities, self.alpha), tree_map(trees, self.decay, 1.0 - self.alpha)]
        parts += [sequence_map(rows, n, self.decay, 1.0 - self.alpha) for n, rows in enumerate(sequences)]
        return [*parts, context_map(table, self.context)] if self.context else parts
