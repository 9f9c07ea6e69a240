"""From the verifier's readings of a pair to the logit of each claim, with what training has added."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import Analysis, Claim

from .pairs import Pair, Place
from .regression import Regression, Rows

Stage = Mapping[str, Regression]
"""What one training adds: a regression that is `SHARED`, and then one for each relation."""

SHARED = "all relations"
_BIAS, _BEHIND, _LOOSE = 0.0, 0.7, 1.0
"""What is added to the verifier's logit, and what a claim loses by trailing another or fitting loosely."""
_SHARED_STIFFNESS, _OWN_STIFFNESS = 6.0, 6.0
_VECTOR_SCALE = 0.15
_EMPHASIS = 1.5
"""How much more a true claim counts than a false one."""


class Option(NamedTuple):
    """One relation in one direction between a pair, where the verifier believes it most."""

    claim: Claim
    place: Place
    looseness: int
    logit: float
    state: Any


def option_rows(analysis: Analysis, pair: Pair, options: Sequence[Option]) -> Rows:
    best = max(option.logit for option in options)
    logits = [(0, o.logit + _BIAS - _BEHIND * (best - o.logit) - _LOOSE * o.looseness) for o in options]
    features = [
        {"logit": o.logit / 2, "behind": (best - o.logit) / 2, "looseness": o.looseness}
        | _sizes(analysis, pair, o)
        | dict.fromkeys(_traits(analysis, o), 1.0)
        for o in options
    ]
    return Rows(np.array([o.state for o in options], np.float32) * _VECTOR_SCALE, features, np.array(logits))


def joined(parts: Sequence[Rows]) -> Rows:
    vectors, features, logits = zip(*parts, strict=True)
    return Rows(np.concatenate(vectors), [row for own in features for row in own], np.concatenate(logits))


def corrected(rows: Rows, relations: Sequence[str], stages: Sequence[Stage]) -> Rows:
    for stage in stages:
        rows = rows._replace(logits=stage[SHARED].logits(rows))
        for relation in stage.keys() & set(relations):
            chosen = [n for n, own in enumerate(relations) if own == relation]
            rows.logits[chosen] = stage[relation].logits(_some(rows, chosen))
    return rows


def fitted(rows: Rows, relations: Sequence[str], truths: Any, weights: Any) -> Stage:
    """Rows of weight 0 have no label."""
    targets = np.stack([1 - truths, _EMPHASIS * truths], axis=1) * weights[:, None]
    labelled = np.flatnonzero(weights).tolist()
    regressions = {SHARED: Regression.fit(_some(rows, labelled), targets[labelled], _SHARED_STIFFNESS)}
    rows = rows._replace(logits=regressions[SHARED].logits(rows))
    for relation in sorted({relations[n] for n in labelled}):
        chosen = [n for n in labelled if relations[n] == relation]
        regressions[relation] = Regression.fit(_some(rows, chosen), targets[chosen], _OWN_STIFFNESS)
    return regressions


def _some(rows: Rows, chosen: list[int]) -> Rows:
    return Rows(rows.vectors[chosen], [rows.features[n] for n in chosen], rows.logits[chosen])


def _sizes(analysis: Analysis, pair: Pair, option: Option) -> dict[str, float]:
    """How near the two entities are, and how much the document is about each."""
    sizes = {"bias": 3.0, "distance": option.place.distance / 2, "meetings": 2 * math.log(pair.meetings)}
    for side, mention in ("subject", option.claim.subject), ("object", option.claim.object):
        mentions = analysis.entity(mention).mentions
        sizes[f"{side} mentions"] = math.log(len(mentions))
        sizes[f"{side} opens"] = analysis.tokens.sentence_at(mentions[0].start) == 0
    return sizes


def _traits(analysis: Analysis, option: Option) -> Iterator[str]:
    tokens, claim, place = analysis.tokens, option.claim, option.place
    forward = claim.subject == place.first
    path = place.path if forward else place.path[::-1]
    yield f"forward {forward}"
    yield f"types {claim.subject.type} {claim.object.type}"
    yield "path " + " ".join(tokens.deps[token] for token in path)
    yield "path words " + " ".join(tokens.words[token].lower() for token in path[1:-1])
    for side, mention in ("subject", claim.subject), ("object", claim.object):
        head = tokens.head(mention)
        yield f"{side} {tokens.words[head].lower()}"
        yield f"{side} {tokens.deps[head]} of {tokens.words[tokens.heads[head]].lower()}"
        yield f"{side} {mention.kind} {analysis.entity(mention).iri is None}"
    yield from (f"on path {forward} {tokens.words[token].lower()}" for token in path[1:-1])
    between = tokens.words[tokens.covering(place.first).stop : tokens.covering(place.second).start]
    yield f"between {forward} " + (" ".join(between).lower() if len(between) < 4 else "many words")
