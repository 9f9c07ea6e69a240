"""From the inference model's answers on a pair to the logit of each claim, with what training has added."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import Analysis, Claim, Span

from .pairs import Pair, Place
from .regression import Regression, Rows

Stage = Mapping[str, Regression]
"""What one training adds: a regression that is `SHARED`, and then one for each relation."""

SHARED = "all relations"
_PRIOR = {
    "bias": -1.25,
    "entailed": 0.25,
    "firmly entailed": 0.35,
    "behind another": -0.5,
    "remoteness": -0.7,
    "looseness": -1.8,
    "words between": -0.15,
    "salience": 1.2,
    "hinted": 1.55,
}
"""The weights that hold before any training. They are one set for every schema."""
_FIRM, _FAR_BEHIND, _SALIENT = 2.0, 3.0, 5
_SHARED_STIFFNESS, _OWN_STIFFNESS = 6.0, 6.0
_EMPHASIS = 2.0
"""How much more a true claim counts than a false one."""


class Option(NamedTuple):
    """One relation in one direction between a pair, where it is likeliest."""

    claim: Claim
    place: Place
    looseness: int
    remoteness: float
    logit: float


def option_rows(analysis: Analysis, pair: Pair, options: Sequence[Option]) -> Rows:
    best = max(option.logit for option in options)
    features = [
        _evidence(analysis, pair, option, best)
        | _sizes(analysis, pair, option)
        | dict.fromkeys(_traits(analysis, option), 1.0)
        for option in options
    ]
    logits = [(0, sum(weight * own[name] for name, weight in _PRIOR.items())) for own in features]
    return Rows(np.zeros((len(options), 0)), features, np.array(logits))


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


def _evidence(analysis: Analysis, pair: Pair, option: Option, best: float) -> dict[str, float]:
    """That two entities are salient, or related somehow, counts only as far as the claim is entailed."""
    place, logit = option.place, option.logit
    belief = (1 + math.tanh((logit + 1) / 2)) / 2
    mentions = min(_SALIENT, *(len(analysis.entity(end).mentions) for end in (place.first, place.second)))
    return {
        "bias": 1.0,
        "entailed": logit,
        "firmly entailed": max(logit - _FIRM, 0),
        "behind another": min(best - logit, _FAR_BEHIND),
        "remoteness": 10 * option.remoteness,
        "looseness": option.looseness,
        "words between": math.log1p(len(analysis.tokens.covering(Span(place.first.end, place.second.start)))),
        "salience": belief * math.log(mentions),
        "hinted": belief * max((hint.confidence for hint in pair.hints), default=0),
    }


def _sizes(analysis: Analysis, pair: Pair, option: Option) -> dict[str, float]:
    """How near the two entities are, how much the document is about each, and what others claim of them."""
    sizes = {"level": 3.0, "distance": option.place.distance / 2, "meetings": 2 * math.log(pair.meetings)}
    for side, mention in ("subject", option.claim.subject), ("object", option.claim.object):
        mentions = analysis.entity(mention).mentions
        sizes[f"{side} mentions"] = math.log(len(mentions))
        sizes[f"{side} opens"] = analysis.tokens.sentence_at(mentions[0].start) == 0
    for hint in sorted(pair.hints, key=lambda hint: hint.confidence):
        alike = analysis.entity(hint.subject) is analysis.entity(option.claim.subject)
        sizes[f"hint {hint.relation} {alike}"] = 3 * hint.confidence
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
