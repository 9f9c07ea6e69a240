"""The recognisers and their settings. The work is in modules that are imported when it starts."""

import json
import math
from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import Analysis, Example, KbpopError, Knowledge, Mention, Recogniser, Trainable

if TYPE_CHECKING:
    from .dictionaries import Dictionaries
    from .hashing import Keys
    from .scheme import Kind, Scheme
    from .scoring import Lesson
    from .viterbi import Scores
    from .wordlists import WordList

_CHOICES = {"dictionary": ("none", "binary", "distance"), "features": ("full", "paper")}
_RANGES = {
    **dict.fromkeys(("hide", "blind", "dropout"), (0, 0.95)),
    **dict.fromkeys(("beta", "l1", "l2", "distant_tokens"), (0, math.inf)),
    **dict.fromkeys(("epochs", "iterations"), (1, math.inf)),
    "k": (1, 100),
    "order": (1, 3),
    "longest": (1, 100),
}
_LISTS = "word-lists.json"


@dataclass
class _WithDictionaries(Recogniser):
    classes: tuple[str, ...] = ()
    """The types whose names in the KB are used. Empty means all."""
    word_lists: tuple[str, ...] = ()
    """`TYPE=FILE` items, each file with a name a line."""

    def __post_init__(self) -> None:
        for setting, value in vars(self).items():
            if setting in _CHOICES:
                self._check_among(setting, [value], _CHOICES[setting])
            elif setting in _RANGES:
                low, high = _RANGES[setting]
                if not low <= value <= high:
                    raise KbpopError(f"{self.name}.{setting} goes from {low} to {high}, not {value}.")
        self._last_used: Dictionaries | None = None

    def _check_among(self, setting: str, values: Iterable[str], choices: Collection[str]) -> None:
        for value in values:
            if value not in choices:
                raise KbpopError(f"{self.name}.{setting} takes {', '.join(choices)}, not '{value}'.")

    @cached_property
    def _lists(self) -> dict[str, "WordList"]:
        from .wordlists import read_word_lists

        return read_word_lists(self.word_lists)

    def _dictionaries(self, kb: Knowledge) -> "Dictionaries":
        """The same while the KB is, since they may hold an index."""
        from .dictionaries import Dictionaries

        if self._last_used is None or self._last_used.kb.version != kb.version:
            self._last_used = Dictionaries(kb, self.classes, self._lists)
        self._last_used.kb = kb
        return self._last_used


@dataclass
class LookUp(_WithDictionaries):
    """The longest names of the KB and of word lists that stand in the text."""

    name = "dictionary"
    any_case: bool = False
    """Whether a capitalised entry also matches text in lower case."""

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        from .text import Text

        self._check_among("classes", self.classes, kb.ontology.classes)
        text = Text(batch, lower_case=True)
        found, taken = [], 0
        for m in sorted(self._dictionaries(kb).matches(text), key=lambda m: (m.first, -m.stop)):
            if m.first >= taken and (self.any_case or not m.capital or text.proper[m.first : m.stop].any()):
                found.append((m.first, m.stop - 1, m.type))
                taken = m.stop
        return text.mentions(found)


@dataclass
class _Learner(_WithDictionaries, Trainable):
    _kind: ClassVar["Kind"]
    dictionary: str = "binary"
    features: str = "full"
    hide: float = 0.1
    """The share of the dictionaries' entries that training does without."""
    blind: float = 0.3
    """The share of sentences that training sees with no dictionary."""
    distant_tokens: int = 1_500_000
    """The most distantly labelled text to train on."""

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        from .answers import in_lower_case, name_types, stages
        from .features import templates
        from .segmenter import Design, Segmenter

        self._check_among("classes", self.classes, kb.ontology.classes)
        types, lower_case = name_types(examples), in_lower_case(examples)
        chosen = templates(self.features, self.dictionary, self._kind == "smm")
        self._model = Segmenter(Design(self._kind, types, *self._memory(), lower_case, chosen))
        dictionaries = self._dictionaries(kb)
        hiding = replace(dictionaries, hide=self.hide) if self.hide else dictionaries
        self._model.fit(stages(examples, self.distant_tokens), hiding, self._learn)

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        return self._model.tag(batch, self._dictionaries(kb))

    def save(self, folder: Path) -> None:
        self._model.save(folder)
        entries = {type_: listed.entries for type_, listed in self._lists.items()}
        (folder / _LISTS).write_text(json.dumps({"setting": self.word_lists, "entries": entries}))

    def load(self, folder: Path) -> None:
        """The model holds the word lists that it was trained with. Naming others replaces them."""
        from .segmenter import Segmenter
        from .wordlists import WordList

        self._model = Segmenter.load(folder)
        saved = json.loads((folder / _LISTS).read_text())
        if list(self.word_lists) in ([], saved["setting"]):
            self._lists = {type_: WordList(entries) for type_, entries in saved["entries"].items()}

    @abstractmethod
    def _memory(self) -> tuple[int, int]:
        """How many labels back the model looks, and its longest segment."""

    @abstractmethod
    def _learn(self, scheme: "Scheme", lessons: Sequence["Lesson"]) -> tuple["Keys", "Scores"]: ...


@dataclass
class _Perceptron(_Learner):
    k: int = 2
    beta: float = 0.05
    epochs: int = 8
    order: int = 1
    dropout: float = 0.2
    """The share of features that each visit to a sentence does without."""

    def _memory(self) -> tuple[int, int]:
        return self.order, 1

    def _learn(self, scheme: "Scheme", lessons: Sequence["Lesson"]) -> tuple["Keys", "Scores"]:
        from .perceptron import Rule, train_perceptron

        reals = (self.beta, self.dropout, self.blind, self._model.design.templates.reach)
        return train_perceptron(scheme, lessons, Rule(self.k, *map(float, reals)), self.epochs)


@dataclass
class Smm(_Perceptron):
    """A semi-Markov model, which labels whole segments."""

    name = _kind = "smm"
    longest: int = 10

    def _memory(self) -> tuple[int, int]:
        return self.order, self.longest


@dataclass
class HmmVp1(_Perceptron):
    """A hidden Markov model that tags each token as inside or outside a name."""

    name = _kind = "hmm-vp1"


@dataclass
class HmmVp4(_Perceptron):
    """A hidden Markov model that tags each token as unique, begin, continue, end or other."""

    name = _kind = "hmm-vp4"


@dataclass
class Crf(_Learner):
    """A conditional random field with the tags and features of hmm-vp4."""

    name = "crf"
    _kind = "hmm-vp4"
    l1: float = 0.05
    l2: float = 0.1
    iterations: int = 60

    def _memory(self) -> tuple[int, int]:
        return 1, 1

    def _learn(self, scheme: "Scheme", lessons: Sequence["Lesson"]) -> tuple["Keys", "Scores"]:
        from .crf import train_crf

        return train_crf(scheme, lessons, self.l1, self.l2, self.iterations, self.blind)
