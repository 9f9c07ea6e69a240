"""The recognisers and their settings. The work is in modules that are imported when it starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import Analysis, Example, Knowledge, Mention, Recogniser, Trainable

if TYPE_CHECKING:
    from .dictionaries import Dictionaries, WordList
    from .scheme import Kind


@dataclass
class _WithDictionaries(Recogniser):
    classes: tuple[str, ...] = ()
    word_lists: tuple[str, ...] = ()

    @cached_property
    def _lists(self) -> dict[str, "WordList"]:
        from .dictionaries import read_word_lists

        return read_word_lists(self.word_lists)

    def _dictionaries(self, kb: Knowledge) -> "Dictionaries":
        from .dictionaries import Dictionaries

        return Dictionaries(kb, self.classes, self._lists)


@dataclass
class LookUp(_WithDictionaries):
    """The longest names of the KB and of word lists, as they stand in the text."""

    name = "dictionary"
    any_case: bool = False

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        from .text import Text

        text = Text(batch)
        found, taken = [], 0
        for m in sorted(self._dictionaries(kb).matches(text), key=lambda m: (m.first, -m.stop)):
            if m.first >= taken and (self.any_case or not m.capital or text.in_run[m.first]):
                found.append((m.first, m.stop - 1, m.type))
                taken = m.stop
        return text.mentions(found)


@dataclass
class _Perceptron(_WithDictionaries, Trainable):
    name: ClassVar["Kind"]
    dictionary: str = "binary"
    features: str = "full"
    hide: float = 0.2
    k: int = 2
    beta: float = 0.05
    epochs: int = 8
    order: int = 1
    longest: int = 10
    margin: float = 0.0
    dropout: float = 0.2
    blind: float = 0.3

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        from .answers import name_types
        from .features import FULL, PAPER
        from .perceptron import Rule
        from .segmenter import Design, Segmenter

        templates = {"full": FULL, "paper": PAPER}[self.features]
        self._model = Segmenter(
            Design(self.name, name_types(examples), self.order, self.longest, templates, self.dictionary)
        )
        rule = Rule(self.k, *map(float, (self.beta, self.margin, self.dropout, self.blind)))
        self._model.fit(examples, self._dictionaries(kb), rule, self.epochs, self.hide)

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        return self._model.tag(batch, self._dictionaries(kb))

    def save(self, folder: Path) -> None:
        self._model.save(folder)

    def load(self, folder: Path) -> None:
        from .segmenter import Segmenter

        self._model = Segmenter.load(folder)


@dataclass
class Smm(_Perceptron):
    """A semi-Markov model, which labels whole segments."""

    name = "smm"


@dataclass
class HmmVp1(_Perceptron):
    """A hidden Markov model that tags each token as inside or outside a name."""

    name = "hmm-vp1"


@dataclass
class HmmVp4(_Perceptron):
    """A hidden Markov model that tags each token as unique, begin, continue, end or other."""

    name = "hmm-vp4"
