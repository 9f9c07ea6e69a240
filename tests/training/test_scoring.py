import random
from dataclasses import replace

import pytest

from kbpop.extraction.confidence import features, probability
from kbpop.extraction.pipeline import Proposal
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import Claim, Entity, Example, Fact, Mention
from kbpop.training.calibration import HeldOut, calibrate
from kbpop.training.scoring import Counts, Judge, Scorecard

BORN, DIED, LIVES = (
    f"http://yago-knowledge.org/resource/{name}" for name in ("wasBornIn", "diedIn", "livesIn")
)
ANA, LIMA, OSLO, ROME = (
    Mention(0, 8, "PER"),
    Mention(14, 18, "LOC"),
    Mention(23, 27, "LOC"),
    Mention(29, 33, "LOC"),
)


def with_mentions(analysis, *mentions):
    return replace(
        analysis, mentions=mentions, entities=tuple(Entity(analysis.text(m), m.type, (m,)) for m in mentions)
    )


@pytest.fixture
def gold(parse):
    return Example(
        with_mentions(parse("Ana Ruiz left Lima for Oslo. Rome came last."), ANA, LIMA, OSLO, ROME),
        facts=frozenset({Fact(0, BORN, 1), Fact(0, DIED, 3)}),
        unsure=frozenset({Fact(0, DIED, 2)}),
        complete=frozenset({BORN, DIED}),
    )


def scored(gold, analysis, claims, **options):
    card = Scorecard()
    card.add(Judge(gold, bundled_ontology(), **options), replace(analysis, claims=tuple(claims)))
    return card


def test_optional_facts_and_incomplete_relations_count_neither_way(gold):
    claims = [
        Claim(ANA, BORN, LIMA, 0.9),
        Claim(ANA, BORN, OSLO, 0.6),
        Claim(ANA, DIED, OSLO, 0.9),
        Claim(ANA, LIVES, OSLO, 0.9),
    ]
    card = scored(gold, gold.analysis, claims)
    assert card.overall(0.5) == Counts(right=1, wrong=1, missed=1)
    assert card.overall(0.7) == Counts(right=1, wrong=0, missed=1)
    assert card.calibration_error() == pytest.approx((0.1 + 0.6) / 2)
    assert scored(gold, gold.analysis, claims, one_sentence=True).overall(0.7).f1 == 100


@pytest.mark.parametrize(("end", "right"), [(4, 1), (3, 0)])
def test_a_name_must_overlap_by_half(gold, end, right):
    part = replace(ANA, end=end)
    card = scored(gold, with_mentions(gold.analysis, part, LIMA), [Claim(part, BORN, LIMA, 0.9)])
    assert card.overall(0.5)[:2] == (right, 1 - right)


def test_entities_are_scored_typed_and_untyped(gold):
    card = Scorecard()
    card.add_mentions(
        gold, with_mentions(gold.analysis, replace(ANA, type="ORG"), LIMA, replace(OSLO, end=28))
    )
    assert (card.entities(typed=True), card.entities(typed=False)) == (Counts(1, 2, 3), Counts(2, 1, 2))


def test_calibration_tempers_an_overconfident_extractor(gold):
    seeded, ontology = random.Random(0), bundled_ontology()
    votes = {Fact(0, BORN, 1): {"bold": Claim(ANA, BORN, LIMA, 0.99)}}
    documents = [
        HeldOut(
            Judge(gold if seeded.random() < 0.3 else replace(gold, facts=frozenset()), ontology),
            Proposal(gold.analysis, {fact: [*cast.items()] for fact, cast in votes.items()}),
        )
        for _ in range(600)
    ]
    [found] = features(gold.analysis, votes, ["bold"], ontology).values()
    assert probability(found, calibrate(documents, ["bold"], ontology)) == pytest.approx(0.3, abs=0.05)
