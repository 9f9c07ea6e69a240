"""Fitting the weights that turn extractors' and verifiers' scores into probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kbpop.extraction.candidates import votes
from kbpop.extraction.confidence import Features, Weights, features, verified_features
from kbpop.extraction.pipeline import Proposal, rescored
from kbpop.plugin import Analysis, Ontology

from .scoring import Judge

MINIMUM = 40
"""With fewer right or fewer wrong claims than this, the extractors' own confidences stand."""
_STIFFNESS = 2.0
"""The weight of the penalty that keeps a rare relation's bias near the others'."""


class HeldOut(NamedTuple):
    judge: Judge
    proposal: Proposal


def calibrate(documents: Sequence[HeldOut], members: list[str], ontology: Ontology) -> Weights:
    rows: list[Features] = []
    truths: list[bool] = []
    for judge, (analysis, candidates) in documents:
        cast = votes(candidates)
        for fact, found in features(analysis, cast, members, ontology).items():
            claim = next(cast[fact][name] for name in members if name in cast[fact])
            if (right := judge.verdict(judge.fact(analysis, claim))) is not None:
                rows.append(found)
                truths.append(right)
    return _fitted(rows, truths) or uncalibrated(members)


def calibrate_verifier(
    judges: Sequence[Judge], before: Sequence[Analysis], after: Sequence[Analysis]
) -> Weights:
    """Weights for a verifier's confidence against the earlier one. Empty if it scored too few claims."""
    rows: list[Features] = []
    truths: list[bool] = []
    for judge, analysis, verified in zip(judges, before, after, strict=True):
        for old, new in dict(rescored(analysis, verified)).items():
            right = judge.verdict(judge.fact(analysis, old))
            if right is not None and new.confidence != old.confidence:
                rows.append(verified_features(analysis, old, new.confidence))
                truths.append(right)
    return _fitted(rows, truths)


def _fitted(rows: Sequence[Features], truths: list[bool]) -> Weights:
    if min(truths.count(True), truths.count(False)) < MINIMUM:
        return {}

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
