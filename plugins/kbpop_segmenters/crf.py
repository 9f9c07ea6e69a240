"""A linear-chain CRF, trained by CRFsuite. Its weights are read back, so that models stay plain arrays."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pycrfsuite

from .hashing import Keys
from .scheme import UNIQUE, Scheme, width
from .scoring import Lesson
from .viterbi import Scores

_CONVENTIONS = 3
"""Distant text has its own copy of a token's first few features, to soak up how its names differ."""


def train_crf(
    scheme: Scheme, lessons: Sequence[Lesson], l1: float, l2: float, iterations: int, blind: float
) -> tuple[Keys, Scores]:
    """Returns what a `Learner` does."""
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": l1, "c2": l2, "max_iterations": iterations})
    for n, lesson in enumerate(lessons, 1):
        for items, labels in _stretches(scheme, lesson, blind, own=n < len(lessons)):
            trainer.append(items, labels)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger = pycrfsuite.Tagger()
        with tagger.open(f"{folder}/model"):
            learnt = tagger.info()
    shared = [(int(key), int(label), w) for (key, label), w in learnt.state_features.items() if key.isdigit()]
    keys, labels_of, values = np.array(shared).reshape(-1, 3).T
    distinct, row = np.unique(keys.astype(np.uint32), return_inverse=True)
    reserved = len(scheme.follows) + 1
    rows = np.zeros((reserved + len(distinct), width(scheme)), np.float32)
    rows[reserved + row, labels_of.astype(int)] = values
    for (before, label), weight in learnt.transitions.items():
        rows[1 + np.flatnonzero(scheme.last_label == int(before)), int(label)] = weight
    return np.pad(distinct, (reserved, 0)), rows


def _stretches(
    scheme: Scheme, lesson: Lesson, blind: float, own: bool
) -> Iterator[tuple[list[list[str]], list[str]]]:
    """CRFsuite needs every label, so sentences are cut at the tokens whose labels are not known."""
    features, known, sentences = lesson
    agrees = scheme.agrees[:, UNIQUE::4]
    labels = np.where(agrees.sum(1) == 1, agrees.argmax(1), -1)[known].tolist()
    marked = np.random.default_rng(0).random(len(sentences)) >= blind

    def item(token: int, marks: bool) -> list[str]:
        keys = features.tokens[token].tolist()
        if marks:
            keys += features.marks[features.mark_bounds[token] : features.mark_bounds[token + 1], 1].tolist()
        return [str(key) for key in keys if key] + [f"own {key}" for key in keys[: _CONVENTIONS * own]]

    for sentence, marks in zip(sentences, marked, strict=True):
        for sure, run in groupby(range(*features.bounds[sentence : sentence + 2]), lambda t: labels[t] >= 0):
            if sure:
                tokens = list(run)
                yield [item(token, marks) for token in tokens], [str(labels[token]) for token in tokens]
