"""The plugin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import Analysis, Example, JointExtractor, Ontology, Pass
from kbpop_transformer import MINILM_6
from kbpop_transformer.plugin import NetworkPlugin

if TYPE_CHECKING:
    from kbpop_transformer.tuning import Tuner

_HEAD_BOOST, _LEAST_HEAD_RATE = 5, 6e-4
"""The heads start from nothing, so they learn faster than the layers."""


@dataclass
class Encoder(NetworkPlugin, JointExtractor):
    """Entities, and relations within and across sentences, from one pass of a small transformer."""

    name: ClassVar[str] = "encoder"
    default_pretrained: ClassVar[str] = MINILM_6

    @property
    def relations(self) -> Sequence[str]:
        return self._network.labels["relations"] if self._network else ()

    def read(self, batch: Sequence[Analysis]) -> Sequence[Pass]:
        from .passes import Encoding

        encoding: Encoding = self._running or Encoding(self._trained(), self._pretrained())
        self._running = encoding
        return encoding.passes([analysis.tokens for analysis in batch])

    def _tuner(self, examples: Sequence[Example], ontology: Ontology) -> "Tuner":
        from .training import tuner

        schedule = self._schedule(max(_HEAD_BOOST * self.learning_rate, _LEAST_HEAD_RATE))
        return tuner(examples, ontology, self._pretrained(), self._network, schedule)
