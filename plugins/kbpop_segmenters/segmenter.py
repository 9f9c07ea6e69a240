"""A perceptron's model: training it, tagging with it, and its files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kbpop.plugin import Analysis, Example, Mention

from .answers import answers, mentions_on
from .dictionaries import Dictionaries
from .features import Templates, segment_keys, token_keys
from .hashing import slots_for
from .marks import binary_marks, grouped
from .perceptron import Perceptron, Rule
from .scheme import UNKNOWN, Kind, scheme
from .scoring import Features, View, Weights, tag
from .text import Text

_BATCH_TOKENS = 20_000


@dataclass
class Design:
    """What a model's weights mean."""

    kind: Kind
    types: list[str]
    order: int
    longest: int
    templates: Templates
    dictionary: str


class Segmenter:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._scheme = scheme(design.kind, len(design.types), design.order, design.longest)

    def features(self, text: Text, dictionaries: Dictionaries, hide: float = 0) -> Features:
        templates, segments = self.design.templates, self.design.kind == "smm"
        marks = []
        if self.design.dictionary != "none":
            marks += binary_marks(text, dictionaries, segments, hide)
        return Features(
            text.bounds,
            token_keys(text, templates.tokens, text.attribute),
            *segment_keys(text, templates.segments if segments else (), text.attribute),
            *grouped(marks, text.size),
        )

    def fit(
        self, examples: Sequence[Example], dictionaries: Dictionaries, rule: Rule, epochs: int, hide: float
    ) -> None:
        perceptron = Perceptron(self._scheme, rule)
        longest = self.design.longest if self.design.kind == "smm" else 1 << 30
        for distant in (True, False):
            stage = [e for e in examples if e.distant == distant and len(e.analysis.tokens)]
            if stage:
                features = _joined(
                    [self.features(t, dictionaries, hide) for t in texts([e.analysis for e in stage])]
                )
                known = np.concatenate([answers(e, self.design.types, longest) for e in stage])
                sentences = np.flatnonzero(np.add.reduceat(known != UNKNOWN, features.bounds[:-1]))
                perceptron.learn(features, known, sentences, epochs)
        self._keys, rows = perceptron.weights()
        self._weights = Weights(slots_for(self._keys[1:]), rows)

    def tag(self, batch: Sequence[Analysis], dictionaries: Dictionaries) -> list[list[Mention]]:
        mentions = []
        for text in texts(batch):
            path = tag(self._scheme, self._weights, self.features(text, dictionaries), View())
            mentions += mentions_on(path, self._scheme, text, self.design.types)
        return mentions

    def save(self, folder: Path) -> None:
        (folder / "design.json").write_text(json.dumps(vars(self.design)))
        np.savez_compressed(
            folder / "weights.npz", keys=self._keys, rows=self._weights.rows.astype(np.float16)
        )

    @classmethod
    def load(cls, folder: Path) -> "Segmenter":
        design = json.loads((folder / "design.json").read_text())
        self = cls(Design(**design | {"templates": Templates(*design["templates"])}))
        with np.load(folder / "weights.npz") as arrays:
            self._keys = arrays["keys"]
            self._weights = Weights(slots_for(self._keys[1:]), arrays["rows"].astype(np.float32))
        return self


def texts(analyses: Sequence[Analysis]) -> Iterator[Text]:
    """In batches that stay near the processor."""
    first = size = 0
    for stop, analysis in enumerate(analyses, 1):
        size += len(analysis.tokens)
        if size >= _BATCH_TOKENS or stop == len(analyses):
            yield Text(analyses[first:stop])
            first, size = stop, 0


def _joined(parts: Sequence[Features]) -> Features:
    def bounds(each: Sequence[np.ndarray]) -> np.ndarray:
        return np.cumsum(np.concatenate([[0], *map(np.diff, each)]), dtype=np.int32)

    sentences, tokens, openings, closings, mark_bounds, marks = zip(*parts, strict=True)
    return Features(
        bounds(sentences),
        *map(np.concatenate, (tokens, openings, closings)),
        bounds(mark_bounds),
        np.concatenate(marks),
    )
