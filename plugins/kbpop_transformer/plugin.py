"""What the plugins that are built on a network have in common: settings, files and the course of training."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from kbpop.plugin import Example, KbpopError, Knowledge, Ontology, Plugin, Trainable

if TYPE_CHECKING:
    from .network import Network
    from .pretrained import Pretrained
    from .tuning import Schedule, Tuner


@dataclass
class NetworkPlugin(Plugin, Trainable):
    default_pretrained: ClassVar[str]

    pretrained: str = ""
    """A BERT or RoBERTa model's name on Hugging Face, or its folder. By default the one trained from."""
    epochs: float = 3.0
    """Passes over the examples. A small set gets more."""
    max_steps: int = 8000
    """Training ends here, however large the set."""
    batch: int = 600
    """The word pieces that a step reads. A GPU is best with ten times as many or more."""
    learning_rate: float = 2.5e-4
    """That of the top layer, at its peak."""
    keep: float = 1.0
    """Training prunes the layers until they take this share of the time that the pretrained ones take."""
    seed: int = 0
    checkpoint: str = ""
    """A folder in which training keeps its latest weights."""

    def __post_init__(self) -> None:
        self._use(None)

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        """After `load`, this goes on from the loaded weights."""
        if min(self.epochs, self.max_steps, self.batch, self.learning_rate, self.keep) <= 0 or self.seed < 0:
            raise KbpopError(
                f"{self.name}: epochs, max_steps, batch, learning_rate and keep must be above 0, "
                "and seed at least 0."
            )
        try:
            tuner = self._tuner(examples, kb.ontology)
        except ModuleNotFoundError as error:
            raise KbpopError(
                f"training the {self.name} needs {error.name}. Install kbpop's train-encoder extra, "
                "or train the fast models: --ner smm --relations csk."
            ) from error
        for _ in tuner.run():
            if self.checkpoint:
                tuner.network().save(Path(self.checkpoint))
        self._use(tuner.network())
        self.checkpoint = ""  # settings are saved with the model, and this one is for one run

    def save(self, folder: Path) -> None:
        self._trained().save(folder)

    def load(self, folder: Path) -> None:
        from .network import Network

        self._use(Network.load(folder))

    @abstractmethod
    def _tuner(self, examples: Sequence[Example], ontology: Ontology) -> "Tuner": ...

    def _schedule(self, head_rate: float) -> "Schedule":
        from .tuning import Schedule

        return Schedule(
            self.epochs, self.max_steps, self.batch, self.learning_rate, head_rate, self.keep, self.seed
        )

    def _use(self, network: "Network | None") -> None:
        self._network = network
        self._running: Any = None
        """The network made ready to run, once it is needed."""

    def _trained(self) -> "Network":
        if not self._network:
            raise KbpopError(f"the {self.name} has no weights. Train it, or choose a model that has them.")
        return self._network

    def _pretrained(self) -> "Pretrained":
        from .pretrained import shared_pretrained

        if self._network:
            return self._network.pretrained(self.pretrained)
        return shared_pretrained(self.pretrained or self.default_pretrained)
