"""The plugin."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import (
    Analysis,
    Claim,
    Example,
    Extractor,
    KbpopError,
    Knowledge,
    Mention,
    Ontology,
    Recogniser,
    Trainable,
)

if TYPE_CHECKING:
    from .network import Network
    from .pretrained import Pretrained
    from .reading import Reading

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class Encoder(Recogniser, Extractor, Trainable):
    """Entities, and relations within and across sentences, from one pass of a small transformer."""

    name: ClassVar[str] = "encoder"

    pretrained: str = ""
    """A BERT model's name on Hugging Face, or its folder. By default the one trained from, else MiniLM."""
    epochs: float = 3.0
    """Passes over the examples. A small set gets more."""
    max_steps: int = 8000
    """Training ends here, however large the set. A step reads about 700 word pieces."""
    learning_rate: float = 2.5e-4
    """That of the top layer, at its peak."""
    keep: float = 1.0
    """Training prunes the layers until they take this share of the time that the pretrained ones take."""
    seed: int = 0
    checkpoint: str = ""
    """A folder in which training keeps its latest weights."""

    def __post_init__(self) -> None:
        self._network: Network | None = None
        self._reading: Reading | None = None

    @property
    def relations(self) -> Sequence[str]:
        return self._network.labels.relations if self._network else ()

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        reading = self._ready()
        reading.forget()
        return [reading.mentions(analysis.tokens) for analysis in batch]

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        reading = self._ready()
        claims = [reading.claims(analysis) for analysis in batch]
        reading.forget()
        return claims

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        """After `load`, this goes on from the loaded weights, whatever the new types and relations."""
        if min(self.epochs, self.max_steps, self.learning_rate, self.keep) <= 0 or self.seed < 0:
            raise KbpopError(
                "encoder: epochs, max_steps, learning_rate and keep must be above 0, and seed at least 0."
            )
        try:
            from .training import Schedule, train
        except ModuleNotFoundError as error:
            raise KbpopError(
                f"training the encoder needs {error.name}. Install kbpop's train-encoder extra, "
                "or train the fast models: --ner smm --relations csk."
            ) from error
        schedule = Schedule(self.epochs, self.max_steps, self.learning_rate, self.keep, self.seed)
        for network in train(examples, kb.ontology, self._embeddings(), self._network, schedule):
            self._network, self._reading = network, None
            if self.checkpoint:
                self.save(Path(self.checkpoint))
        self.checkpoint = ""  # settings are saved with the model, and this one is for one run

    def save(self, folder: Path) -> None:
        self._trained().save(folder)

    def load(self, folder: Path) -> None:
        from .network import Network

        self._network, self._reading = Network.load(folder), None

    def _trained(self) -> "Network":
        if not self._network:
            raise KbpopError("the encoder has no weights. Train it, or choose a model that has them.")
        return self._network

    def _embeddings(self) -> "Pretrained":
        from .pretrained import shared_pretrained

        origin = self._network.origin if self._network else None
        pretrained = shared_pretrained(self.pretrained or (origin.source if origin else MINILM))
        if origin and origin.digest != pretrained.digest:
            raise KbpopError(
                f"'{pretrained.source}' has other embeddings than those that the encoder was trained with, "
                f"from '{origin.source}'. Name a copy of those with --set encoder.pretrained=DIR."
            )
        return pretrained

    def _ready(self) -> "Reading":
        from .reading import Reading

        self._reading = self._reading or Reading(self._trained(), self._embeddings())
        return self._reading
