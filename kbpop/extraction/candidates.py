"""Gathering what the extractors say of each fact, less what the ontology or the wording rules out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Fact, Ontology

from .assertion import Assertions

Votes = dict[str, Claim]
"""Each extractor's strongest claim of one fact."""
Candidates = Mapping[Fact, list[tuple[str, Claim]]]
"""The claims of each fact with their extractors' names, the strongest first."""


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


def unchecked_votes(found: Candidates) -> dict[Fact, Votes]:
    return {fact: dict(reversed(own)) for fact, own in found.items()}


def asserted_votes(analysis: Analysis, found: Candidates, ontology: Ontology) -> dict[Fact, Votes]:
    """The votes of the claims that the text asserts."""
    assertions = Assertions(analysis)
    votes: defaultdict[Fact, Votes] = defaultdict(dict)
    for fact, own in found.items():
        for extractor, claim in own:
            if extractor not in votes.get(fact, ()) and assertions.holds(
                claim, ontology.relations[fact.relation]
            ):
                votes[fact][extractor] = claim
    return dict(votes)


def is_possible(analysis: Analysis, fact: Fact, ontology: Ontology) -> bool:
    subject, object_ = analysis.entities[fact.subject], analysis.entities[fact.object]
    return (
        fact.subject != fact.object
        and (subject.iri is None or subject.iri != object_.iri)
        and (object_.type not in LITERAL_TYPES or object_.value is not None)
        and ontology.allows(subject.type, fact.relation, object_.type)
    )
