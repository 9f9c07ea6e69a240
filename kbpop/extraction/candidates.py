"""Gathering what the extractors say of each fact, less what the ontology rules out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Fact, Ontology, Qualifiers, Span

Votes = dict[str, Claim]
"""Each extractor's strongest claim of one fact."""
Candidates = Mapping[Fact, list[tuple[str, Claim]]]
"""The claims of each fact with their extractors' names, the strongest first."""

_MOST_PLACES = 3
"""The passages of one document that are tried for one fact."""
_NEARLY_AS_SURE = 0.15


def candidates(analysis: Analysis, claims: Mapping[str, Iterable[Claim]], ontology: Ontology) -> Candidates:
    """The facts that the named extractors' claims put forward, and that the ontology allows."""
    found: defaultdict[Fact, list[tuple[str, Claim]]] = defaultdict(list)
    number = analysis.entity_number
    for extractor, own in claims.items():
        for claim in sorted(own, key=lambda claim: -claim.confidence):
            if relation := ontology.relations.get(claim.relation):
                subject, object_ = number[claim.subject], number[claim.object]
                if relation.symmetric and subject > object_:
                    claim = replace(claim, subject=claim.object, object=claim.subject)
                    subject, object_ = object_, subject
                found[Fact(subject, claim.relation, object_)].append((extractor, claim))
    return {fact: own for fact, own in found.items() if is_possible(analysis, fact, ontology)}


def votes(found: Candidates) -> dict[Fact, Votes]:
    return {fact: dict(reversed(own)) for fact, own in found.items()}


def statements(analysis: Analysis, own: Sequence[tuple[str, Claim]], confidence: float) -> list[Claim]:
    """A fact's claim in each of the places that state it most strongly. The first has the fact's
    `confidence`, and the others a share of it."""
    credited = tuple(sorted({extractor for extractor, _ in own}))
    places: dict[Span, Claim] = {}
    for claim in sorted((claim for _, claim in own), key=lambda claim: -claim.confidence):
        places.setdefault(analysis.evidence(claim), claim)
    strongest = list(places.values())[:_MOST_PLACES]
    scale = confidence / (strongest[0].confidence or 1)
    return [replace(c, confidence=min(scale * c.confidence, 1), extractors=credited) for c in strongest]


def distinct(analysis: Analysis, claims: Iterable[Claim]) -> list[Claim]:
    """The surest claim of each fact with each set of qualifiers, less those that only say part of another."""
    by_fact: defaultdict[Fact, list[Claim]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: -claim.confidence):
        kept = by_fact[analysis.fact(claim)]
        if not any(_qualifiers(claim) <= _qualifiers(surer) for surer in kept):
            kept.append(claim)
    return [
        claim
        for kept in by_fact.values()
        for claim in kept
        if not any(
            _qualifiers(claim) < _qualifiers(fuller)
            and claim.confidence - fuller.confidence < _NEARLY_AS_SURE
            for fuller in kept
        )
    ]


def is_possible(analysis: Analysis, fact: Fact, ontology: Ontology) -> bool:
    subject, object_ = analysis.entities[fact.subject], analysis.entities[fact.object]
    return (
        fact.subject != fact.object
        and (subject.iri is None or subject.iri != object_.iri)
        and (object_.type not in LITERAL_TYPES or object_.value is not None)
        and ontology.allows(subject.type, fact.relation, object_.type)
    )


def _qualifiers(claim: Claim) -> set[tuple[str, object]]:
    return {(name, value) for name in Qualifiers.__match_args__ if (value := getattr(claim.qualifiers, name))}
