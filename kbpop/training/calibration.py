"""Fitting the weights that turn extractors' votes into probabilities, on documents held out of training."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kbpop.extraction.candidates import Votes
from kbpop.extraction.confidence import Features, Weights, features
from kbpop.plugin import Analysis, Fact, Ontology

from .scoring import Judge

MINIMUM = 40
"""With fewer right or fewer wrong claims than this, the extractors' own confidences stand."""
_STIFFNESS = 2.0
"""The weight of the penalty that keeps a rare relation's bias near the others'."""


class HeldOut(NamedTuple):
    judge: Judge
    analysis: Analysis
    votes: Mapping[Fact, Votes]


def calibrate(documents: Sequence[HeldOut], members: list[str], ontology: Ontology) -> Weights:
    rows: list[Features] = []
    truths: list[bool] = []
    for judge, analysis, votes in documents:
        for fact, found in features(analysis, votes, members, ontology).items():
            claim = next(votes[fact][name] for name in members if name in votes[fact])
            if (right := judge.verdict(judge.fact(analysis, claim))) is not None:
                rows.append(found)
                truths.append(right)
    if min(truths.count(True), truths.count(False)) < MINIMUM:
        return uncalibrated(members)

    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    columns = DictVectorizer(sparse=False)
    fit = LogisticRegression(C=1 / _STIFFNESS, max_iter=1000).fit(
        columns.fit_transform(rows), np.array(truths)
    )
    weights = dict(zip(columns.feature_names_, fit.coef_[0], strict=True))
    weights["bias"] += fit.intercept_[0]
    return {name: round(float(weight), 4) for name, weight in weights.items()}


def uncalibrated(members: list[str]) -> Weights:
    return dict.fromkeys(members, 1 / len(members))
