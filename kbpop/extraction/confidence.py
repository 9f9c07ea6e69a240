"""Turning the extractors' votes into the probability that the text states a fact.

A calibration is the weights of a logistic regression on the features below, fitted by `kbpop train`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

from kbpop.model import team
from kbpop.plugin import Analysis, Fact, Ontology

from .candidates import Votes

Weights = Mapping[str, float]
Features = dict[str, float]

_SILENCE = -5.0
"""The logit that stands for an extractor with no claim."""


def confidences(
    analysis: Analysis,
    votes: Mapping[Fact, Votes],
    extractors: list[str],
    calibrations: Mapping[str, Weights],
    ontology: Ontology,
) -> dict[Fact, float]:
    """Extractors that were calibrated together speak as one. Of the voices on a fact, the surest counts."""
    trained = [name for name in extractors if name in calibrations]
    together = [trained] if team(trained) in calibrations else [[name] for name in trained]
    result = {
        fact: max((claim.confidence for name, claim in cast.items() if name not in trained), default=0.0)
        for fact, cast in votes.items()
    }
    for members in together:
        weights = calibrations[team(members)]
        for fact, found in features(analysis, votes, members, ontology).items():
            result[fact] = max(result[fact], probability(found, weights))
    return result


def probability(found: Features, weights: Weights) -> float:
    score = sum(value * weights.get(name, 0.0) for name, value in found.items())
    return (1 + math.tanh(score / 2)) / 2


def features(
    analysis: Analysis, votes: Mapping[Fact, Votes], members: list[str], ontology: Ontology
) -> dict[Fact, Features]:
    """The features of each fact that one of `members` claims."""
    logits = {
        fact: [_logit(cast[name].confidence) if name in cast else _SILENCE for name in members]
        for fact, cast in votes.items()
        if any(name in cast for name in members)
    }
    mean = {fact: sum(own) / len(own) for fact, own in logits.items()}
    best: defaultdict[tuple[int | str | None, ...], float] = defaultdict(lambda: _SILENCE)
    for fact, score in mean.items():
        for key in _rivalries(fact).values():
            best[key] = max(best[key], score)

    described = {}
    for fact, own in logits.items():
        relation = ontology.relations[fact.relation]
        claims = [votes[fact][name] for name in members if name in votes[fact]]
        sentence_at = analysis.tokens.sentence_at
        found = {"bias": 1.0, f"relation {relation.iri}": 1.0}
        for name, logit in zip(members, own, strict=True):
            found |= {name: logit, f"{name} above even": max(0.0, logit), f"{name} silent": logit == _SILENCE}
        found["across sentences"] = all(
            sentence_at(c.subject.start) != sentence_at(c.object.start) for c in claims
        )
        found["by reference"] = all(c.subject.kind != "name" or c.object.kind != "name" for c in claims)
        reverse = mean.get(Fact(fact.object, fact.relation, fact.subject), _SILENCE)
        found["behind its reverse"] = max(0.0, reverse - mean[fact])
        for rivalry, key in _rivalries(fact).items():
            single = ", single-valued" if relation.single_valued else ""
            found[f"behind {rivalry}{single}"] = best[key] - mean[fact]
        described[fact] = found
    return described


def _rivalries(fact: Fact) -> dict[str, tuple[int | str | None, ...]]:
    return {
        "another subject": (None, fact.relation, fact.object),
        "another relation": (fact.subject, None, fact.object),
        "another object": (fact.subject, fact.relation, None),
    }


def _logit(confidence: float) -> float:
    confidence = min(max(confidence, 1e-6), 1 - 1e-6)
    return max(_SILENCE, math.log(confidence / (1 - confidence)))
