"""A trained model: its features, tagging with it, and its files."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kbpop.plugin import Analysis, Example, Mention

from .answers import answers, mentions_on, unlisted
from .context import Context
from .dictionaries import Dictionaries
from .features import Templates, segment_keys, token_keys
from .hashing import Keys, slots_for
from .marks import marks
from .scheme import UNKNOWN, Ints, Kind, Scheme, scheme
from .scoring import Features, Lesson, View, Weights, tag
from .viterbi import Scores

Learner = Callable[[Scheme, Sequence[Lesson]], tuple[Keys, Scores]]
"""From lessons, the last of which counts most, to `Weights.rows` and their keys. Only features have keys."""

_BATCH_TOKENS = 10_000
_DISGUISED = 0.25
_MOST_FEATURES = 120_000
_LEVELS = 40
"""A weight is kept as a signed level, which goes with its square root."""


@dataclass
class Design:
    """What a model's weights mean."""

    kind: Kind
    types: list[str]
    order: int
    longest: int
    lower_case: bool
    templates: Templates


class Segmenter:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._scheme = scheme(design.kind, len(design.types), design.order, design.longest)

    def fit(self, stages: Sequence[Sequence[Example]], dictionaries: Dictionaries, learn: Learner) -> None:
        keys, rows = learn(self._scheme, [self._lesson(stage, dictionaries) for stage in stages])
        # Only the strongest features are kept, and the transitions, which have no key.
        strengths = np.where(keys == 0, np.inf, np.abs(rows).sum(1))
        kept = np.sort(
            np.argsort(-strengths, kind="stable")[: min(_MOST_FEATURES, np.count_nonzero(strengths))]
        )
        kept = kept[np.argsort(keys[kept], kind="stable")]  # the order of learning would give sentences away
        largest = np.abs(rows).max(initial=1e-9)
        levels = np.sign(rows[kept]) * np.round(_LEVELS * np.sqrt(np.abs(rows[kept]) / largest))
        self._use(np.diff(keys[kept], prepend=np.uint32(0)), levels.astype(np.int8), largest / _LEVELS**2)

    def tag(self, batch: Sequence[Analysis], dictionaries: Dictionaries) -> list[list[Mention]]:
        mentions = []
        view = View(self.design.templates.reach)
        for text in texts(batch, self.design.lower_case):
            path = tag(self._scheme, self._weights, self._features(text, dictionaries), view)
            mentions += mentions_on(path, self._scheme, text, self.design.types)
        return mentions

    def save(self, folder: Path) -> None:
        (folder / "design.json").write_text(json.dumps(vars(self.design)))
        np.savez_compressed(folder / "weights.npz", allow_pickle=False, **self._stored)

    @classmethod
    def load(cls, folder: Path) -> "Segmenter":
        design = json.loads((folder / "design.json").read_text())
        self = cls(Design(**design | {"templates": Templates(*design["templates"])}))
        with np.load(folder / "weights.npz") as weights:
            self._use(**weights)
        return self

    def _use(self, gaps: Keys, levels: Ints, unit: float) -> None:
        self._stored: dict[str, ArrayLike] = {"gaps": gaps, "levels": levels, "unit": np.float32(unit)}
        rows = np.abs(levels) * np.float32(unit) * levels
        self._weights = Weights(slots_for(np.cumsum(gaps, dtype=np.uint32)[1:]), rows)

    def _features(self, text: Context, dictionaries: Dictionaries) -> Features:
        templates = self.design.templates
        return Features(
            text.bounds,
            token_keys(text, templates.tokens),
            *segment_keys(text, templates.segments),
            *marks(text, dictionaries, templates, self.design.longest),
        )

    def _lesson(self, examples: Sequence[Example], dictionaries: Dictionaries) -> Lesson:
        design, distant = self.design, examples[0].distant
        analyses = [example.analysis for example in examples]
        parts = []
        for text in texts(analyses, design.lower_case):
            if distant:  # the KB's names are all that is marked, and must not just be learnt by heart
                text.disguise(_DISGUISED)
            parts.append(self._features(text, dictionaries))
        features = _joined(parts)
        longest = design.longest if design.kind == "smm" else len(features.tokens)
        known = np.concatenate([answers(example, design.types, longest) for example in examples])
        if distant and design.lower_case:
            known[unlisted(texts(analyses, True), known)] = UNKNOWN
        return Lesson(
            features, known, np.flatnonzero(np.add.reduceat(known != UNKNOWN, features.bounds[:-1]))
        )


def texts(analyses: Sequence[Analysis], lower_case: bool) -> Iterator[Context]:
    """In batches that stay near the processor."""
    first = size = 0
    for stop, analysis in enumerate(analyses, 1):
        size += len(analysis.tokens)
        if size >= _BATCH_TOKENS or stop == len(analyses):
            yield Context(analyses[first:stop], lower_case)
            first, size = stop, 0


def _joined(parts: Sequence[Features]) -> Features:
    def bounds(each: Sequence[Ints]) -> Ints:
        return np.cumsum(np.concatenate([[0], *map(np.diff, each)]), dtype=np.int32)

    sentences, *keys, mark_bounds, rows = zip(*parts, strict=True)
    tokens, openings, closings = map(np.concatenate, keys)
    return Features(bounds(sentences), tokens, openings, closings, bounds(mark_bounds), np.concatenate(rows))
