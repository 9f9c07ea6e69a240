"""Checking the KB's labels against the zero-shot extractor's, since text need not state what is true."""

from collections.abc import Iterable, Iterator

from kbpop.plugin import Claim, Example, Judgement

_UNSTATED = 0.03
"""A fact of the KB that the extractor believes less than this is taken to be true, but not stated here."""
_FIRM_NEGATIVE, _WEAK_NEGATIVE = 0.2, 0.4
"""The share of the extractor's belief that a claim keeps if the KB has other values for its subject, and if
the KB only knows both sides."""


def cleaned_judgements(distant: Example, claims: Iterable[Claim]) -> Iterator[Judgement]:
    """For those of the claims that the KB has a view of."""
    analysis = distant.analysis
    for claim in claims:
        fact = analysis.fact(claim)
        sides = analysis.entity(claim.subject), analysis.entity(claim.object)
        if fact in distant.facts:
            if claim.confidence >= _UNSTATED:
                yield Judgement(claim, 1.0)
        elif fact in distant.doubted:
            yield Judgement(claim, _FIRM_NEGATIVE * claim.confidence)
        elif claim.relation in distant.scope and all(side.iri or side.value for side in sides):
            yield Judgement(claim, _WEAK_NEGATIVE * claim.confidence)
