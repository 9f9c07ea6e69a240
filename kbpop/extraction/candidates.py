"""Gathering what the extractors say of each fact, less what the ontology or the wording rules out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Fact, Ontology

from .assertion import Assertions

Votes = dict[str, Claim]
"""Each extractor's strongest claim of one fact."""


def candidates(
    analysis: Analysis, claims: Mapping[str, Iterable[Claim]], ontology: Ontology
) -> dict[Fact, Votes]:
    """The facts that the named extractors' claims put forward."""
    found: defaultdict[Fact, Votes] = defaultdict(dict)
    number, assertions = analysis.entity_number, Assertions(analysis)
    for extractor, own in claims.items():
        for claim in sorted(own, key=lambda claim: -claim.confidence):
            relation = ontology.relations.get(claim.relation)
            if relation is None:
                continue
            if relation.symmetric and number[claim.subject] > number[claim.object]:
                claim = replace(claim, subject=claim.object, object=claim.subject)
            fact = Fact(number[claim.subject], claim.relation, number[claim.object])
            if (
                extractor not in found.get(fact, ())
                and is_possible(analysis, fact, ontology)
                and assertions.holds(claim, relation)
            ):
                found[fact][extractor] = claim
    return dict(found)


def is_possible(analysis: Analysis, fact: Fact, ontology: Ontology) -> bool:
    subject, object_ = analysis.entities[fact.subject], analysis.entities[fact.object]
    return (
        fact.subject != fact.object
        and (subject.iri is None or subject.iri != object_.iri)
        and (object_.type not in LITERAL_TYPES or object_.value is not None)
        and ontology.allows(subject.type, fact.relation, object_.type)
    )
