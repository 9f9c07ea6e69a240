"""Judging the extractors' claims in a labelled document, so that a verifier can learn from them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kbpop.extraction.stages import touching
from kbpop.plugin import Analysis, Claim, Example, Fact, Judgement, Ontology

from .scoring import Judge

_UNLIKELY, _OVERLOOKED = 0.3, 0.1
"""Where labels are incomplete, an unlisted claim below the first confidence is true with the second."""


def judged(gold: Example, found: Analysis, ontology: Ontology) -> Example:
    """`found` is the document as the pipeline reads it. Labelled claims that it missed are added."""
    judge = Judge(gold, ontology)
    stated: defaultdict[Fact, list[Judgement]] = defaultdict(list)
    for judgement in gold.judgements:
        stated[judge.fact(gold.analysis, judgement.claim)].append(judgement)
    proposed = {(judge.fact(found, claim), found.evidence(claim)) for claim in found.claims}
    missed = (c for c in _moved(gold, found) if (judge.fact(found, c), found.evidence(c)) not in proposed)

    def judgement_of(claim: Claim) -> Judgement | None:
        fact, evidence = judge.fact(found, claim), found.evidence(claim)
        if fact in stated:
            here = [j for j in stated[fact] if gold.analysis.evidence(j.claim).overlaps(evidence)]
            return (
                here[0]._replace(
                    claim=replace(claim, qualifiers=here[0].claim.qualifiers),
                    qualifiers=tuple(q for j in here for q in j.qualifiers),
                )
                if here
                else None
            )
        if fact in gold.facts:
            return Judgement(claim, 1.0)
        if judge.verdict(fact) is False:
            return Judgement(claim, 0.0)
        unlikely = claim.confidence < _UNLIKELY and claim.relation in gold.scope and fact not in gold.unsure
        return Judgement(claim, _OVERLOOKED) if unlikely and not gold.unmarked else None

    claims = dict.fromkeys((*found.claims, *missed))
    return Example(found.with_claims(()), judgements=tuple(filter(None, map(judgement_of, claims))))


def _moved(gold: Example, found: Analysis) -> Iterator[Claim]:
    """The labelled claims, on the mentions that the pipeline found in their places."""
    mentions = sorted(found.entity_number, key=lambda mention: mention.start)
    for claim in (judgement.claim for judgement in gold.judgements):
        subjects, objects = (touching(mentions, m.start, m.end) for m in (claim.subject, claim.object))
        if subjects and objects and found.entity(subjects[0]) is not found.entity(objects[0]):
            yield Claim(subjects[0], claim.relation, objects[0], 1.0)
