"""Turning the extractors' votes, and then each verifier's, into the probability that the text states a fact.

A calibration is the weights of a logistic regression on the features below, fitted by `kbpop train`.
"""

import math
from collections.abc import Mapping

from kbpop.model import team
from kbpop.plugin import Analysis, Claim, Fact, Ontology

from .candidates import Votes

Weights = Mapping[str, float]
Features = dict[str, float]

_SILENCE = -5.0
"""The logit that stands for an extractor with no claim."""
_RIVALS = ("subject", "relation", "object")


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
    result = dict.fromkeys(votes, 0.0)
    for name in set(extractors).difference(trained):
        for fact, cast in votes.items():
            if name in cast:
                result[fact] = max(result[fact], cast[name].confidence)
    for members in together:
        weights = calibrations[team(members)]
        for fact, found in features(analysis, votes, members, ontology).items():
            result[fact] = max(result[fact], probability(found, weights))
    return result


def probability(found: Features, weights: Weights) -> float:
    score = sum([value * weights.get(name, 0.0) for name, value in found.items()])
    return (1 + math.tanh(score / 2)) / 2


def features(
    analysis: Analysis, votes: Mapping[Fact, Votes], members: list[str], ontology: Ontology
) -> dict[Fact, Features]:
    """The features of each fact that one of `members` claims."""
    logits = {
        fact: [_logit(cast[name].confidence) if name in cast else _SILENCE for name in members]
        for fact, cast in votes.items()
        if not cast.keys().isdisjoint(members)
    }
    mean = {fact: sum(own) / len(own) for fact, own in logits.items()}
    best: dict[tuple[int | str | None, ...], float] = {}
    for fact in sorted(mean, key=mean.__getitem__):
        best.update(dict.fromkeys(_rivalries(fact), mean[fact]))
    sentence = {mention.start: n for n, own in enumerate(analysis.by_sentence) for mention in own}

    described = {}
    for fact, own in logits.items():
        cast, score = votes[fact], mean[fact]
        found = {"bias": 1.0, f"relation {fact.relation}": 1.0}
        across = by_reference = True
        for name, logit in zip(members, own, strict=True):
            found[name] = logit
            if logit > 0:
                found[f"{name} above even"] = logit
            elif logit == _SILENCE:
                found[f"{name} silent"] = 1.0
            if claim := cast.get(name):
                across &= sentence[claim.subject.start] != sentence[claim.object.start]
                by_reference &= not claim.subject.kind == claim.object.kind == "name"
        found["across sentences"], found["by reference"] = across, by_reference
        if (reverse := mean.get(Fact(fact.object, fact.relation, fact.subject), _SILENCE)) > score:
            found["behind its reverse"] = reverse - score
        single = ", single-valued" if ontology.relations[fact.relation].single_valued else ""
        for rival, key in zip(_RIVALS, _rivalries(fact), strict=True):
            if best[key] > score:
                found[f"behind another {rival}{single}"] = best[key] - score
        described[fact] = found
    return described


def verified_features(analysis: Analysis, before: Claim, confidence: float) -> Features:
    """The features that weigh a verifier's confidence in a claim against the one that it had."""
    sentences = {analysis.tokens.sentence_at(mention.start) for mention in (before.subject, before.object)}
    return {
        "bias": 1.0,
        f"relation {before.relation}": 1.0,
        "before": _logit(before.confidence),
        "verifier": _logit(confidence),
        "across sentences": len(sentences) > 1,
        "by reference": not before.subject.kind == before.object.kind == "name",
    }


def _rivalries(fact: Fact) -> tuple[tuple[int | str | None, ...], ...]:
    """The fact with each of `_RIVALS` left open."""
    subject, relation, object_ = fact
    return (None, relation, object_), (subject, None, object_), (subject, relation, None)


def _logit(confidence: float) -> float:
    confidence = min(max(confidence, 1e-6), 1 - 1e-6)
    return max(_SILENCE, math.log(confidence / (1 - confidence)))
