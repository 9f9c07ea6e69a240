"""The teachers label a great deal of text, for the small networks to learn from."""

import math
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from kbpop.ontology.terms import YAGO
from kbpop.plugin import NUM, Analysis, Example, Fact, Judgement
from kbpop_encoder.encoder import Encoder
from kbpop_verifier.verifier import LargeVerifier

from . import EMPTY
from .examples import spread
from .files import keep, kept
from .teachers import loaded, ontology_for, proposed
from .wordings import Phrases, Properties

_ENCODER_SHARE, _VERIFIER_SHARE = 0.55, 0.25
"""What the large encoder counts for, against the large verifier, in the labels for each small network."""
_STATED, _DOUBTFUL = 0.55, 0.25
_CLAIMS_PER_DOCUMENT, _TOKENS_PER_OPEN_CLAIM = 200, 26
_SCOUTED = 6
"""The scout's claims are judged too in one shard of so many, since the teacher makes few plain mistakes."""
_EASY, _EASY_KEPT = 0.03, 0.35
"""Most claims in random words are plainly false, and only a share of those is kept."""
_IMPLY_AFFILIATION = ("playsFor", "worksAt")
"""Beside these, `isAffiliatedTo` would say nothing more, and cost the verifier a second reading."""
_GPU_WORKERS = 13


def teaching(data: Path, work: Path, out: Path) -> None:
    """The unlabelled text, with the teachers' entities, facts and judgements."""
    shards = sorted((work / "unlabelled").glob("*.pickle"))
    phrases = Phrases(kept(*shards[::5]), Properties(data))
    (out / "claims").mkdir()
    spread(partial(_teach, work, out, phrases), enumerate(shards), _GPU_WORKERS)


def _teach(work: Path, out: Path, phrases: Phrases, numbered: tuple[int, Path]) -> None:
    number, shard = numbered
    draw, documents = random.Random(number), kept(shard)
    found = list(proposed(loaded(Encoder, work / "teacher"), documents))
    judged = _judged(work, found)
    keep(map(_with_facts, found, judged), out / shard.name)
    claims = [_for_verifier(a, own, _VERIFIER_SHARE, draw) for a, own in zip(found, judged, strict=True)]
    if number % _SCOUTED == 0:
        scouted = list(proposed(loaded(Encoder, work / "scout"), documents))
        claims += (
            _for_verifier(a, own, 0, draw) for a, own in zip(scouted, _judged(work, scouted), strict=True)
        )
    worded = [phrases.claims(a, len(a.tokens) // _TOKENS_PER_OPEN_CLAIM, draw) for a in found]
    for analysis, own in zip(worded, _judged(work, worded), strict=True):
        chosen = (Judgement(j.claim, j.truth) for j in own if j.truth > _EASY or draw.random() < _EASY_KEPT)
        claims.append(Example(analysis.with_claims(()), judgements=tuple(chosen)))
    keep(claims, out / "claims" / shard.name)


def _judged(work: Path, batch: Sequence[Analysis]) -> list[list[Judgement]]:
    verifier: LargeVerifier = loaded(LargeVerifier, work / "large")
    return verifier.judge(batch, ontology_for(claim for analysis in batch for claim in analysis.claims))


def _with_facts(analysis: Analysis, judgements: Sequence[Judgement]) -> Example:
    relations = EMPTY.ontology.relations
    likelihood: dict[Fact, float] = {}
    for judgement in judgements:
        fact = analysis.fact(judgement.claim)
        both = (fact, Fact(fact.object, fact.relation, fact.subject))[
            : 1 + relations[fact.relation].symmetric
        ]
        for own in both if NUM not in relations[fact.relation].range else ():
            likelihood[own] = max(likelihood.get(own, 0), _blend(judgement, _ENCODER_SHARE))
    for (subject, relation, object_), p in list(likelihood.items()):
        if relations[relation].name in _IMPLY_AFFILIATION and p >= _STATED:
            likelihood.pop(Fact(subject, f"{YAGO}isAffiliatedTo", object_), None)
    return Example(
        analysis.with_claims(()),
        facts=frozenset(fact for fact, p in likelihood.items() if p >= _STATED),
        unsure=frozenset(fact for fact, p in likelihood.items() if _DOUBTFUL <= p < _STATED),
        scope=(everything := frozenset(relations)),
        complete=everything,
    )


def _for_verifier(
    analysis: Analysis, judgements: list[Judgement], share: float, draw: random.Random
) -> Example:
    """Only a true claim has qualifiers to learn."""
    chosen = draw.sample(judgements, min(len(judgements), _CLAIMS_PER_DOCUMENT))
    blended = (j._replace(truth=_blend(j, share)) for j in chosen)
    return Example(
        analysis.with_claims(()),
        judgements=tuple(j if j.truth > _STATED else Judgement(j.claim, j.truth) for j in blended),
    )


def _blend(judgement: Judgement, share: float) -> float:
    """The mean of the extractor's logit, with this share, and the verifier's."""
    extractor, verifier = (
        math.atanh(2 * min(max(p, 1e-4), 1 - 1e-4) - 1) for p in (judgement.claim.confidence, judgement.truth)
    )
    return (1 + math.tanh(share * extractor + (1 - share) * verifier)) / 2
