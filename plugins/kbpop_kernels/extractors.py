"""The plugins. They import numpy and numba only when they run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kbpop.plugin import Analysis, Claim, Example, Extractor, KbpopError, Knowledge, Ontology, Trainable

from .settings import Settings

if TYPE_CHECKING:
    from .classifier import Classifier


class _KernelExtractor(Settings, Extractor, Trainable):
    _classifier: "Classifier | None" = None

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        from .classifier import Classifier

        self._classifier = Classifier.fit(examples, kb.ontology, self)

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> Sequence[Sequence[Claim]]:
        return self._trained.claims(batch, ontology, self.single_winner, self.topic_pairs)

    @property
    def relations(self) -> Sequence[str]:
        return sorted({label.relation for label in self._trained.labels})

    def save(self, folder: Path) -> None:
        self._trained.save(folder)

    def load(self, folder: Path) -> None:
        from .classifier import Classifier

        self._classifier = Classifier.load(folder)

    @property
    def _trained(self) -> "Classifier":
        if self._classifier is None:
            raise KbpopError(f"'{self.name}' has no weights. Train it with `kbpop train`.")
        return self._classifier


@dataclass
class Ck1(_KernelExtractor):
    """SVM on the path-enclosed tree and the entities."""

    name = "ck1"
    with_sequences = False
    alpha: float = 0.23


@dataclass
class Csk(_KernelExtractor):
    """SVM on the path-enclosed tree, six sequences and the entities."""

    name = "csk"
    with_sequences = True
