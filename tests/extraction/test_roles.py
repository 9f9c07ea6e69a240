"""Verifiers, joint extractors and presets, as the pipeline runs them."""

from dataclasses import dataclass, replace

import pytest

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.kb.index import empty_knowledge
from kbpop.model import Model
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import (
    Document,
    JointExtractor,
    KbpopError,
    Pass,
    PluginError,
    Qualifiers,
    Relation,
    Verifier,
    hookimpl,
    sentence_for,
)
from kbpop.registry import Registry
from tests.extraction.test_pipeline import BORN, Everything, Listed, Plugins

BORN_IN_LIMA = "Ana Ruiz was born in Lima."


@dataclass
class Doubter(Verifier):
    name = "doubter"
    confidence: float = 0.3
    relation: str = BORN
    start: str = ""

    def verify(self, batch, ontology):
        changes = {"confidence": self.confidence, "relation": self.relation}
        return [[replace(c, **changes, qualifiers=Qualifiers(self.start)) for c in a.claims] for a in batch]


@dataclass
class Dater(Verifier):
    """Gives a claim the year that ends its sentence as its start."""

    name = "dater"

    def verify(self, batch, ontology):
        def dated(analysis, claim):
            year = analysis.text(analysis.evidence(claim))[-5:-1]
            return replace(claim, qualifiers=Qualifiers(year if year.isdigit() else ""))

        return [[dated(a, claim) for claim in a.claims] for a in batch]


@dataclass
class Joint(JointExtractor):
    name = "joint"
    relations = Everything.relations

    def __post_init__(self):
        self.reads = 0

    def read(self, batch):
        self.reads += len(batch)
        return [Both(analysis) for analysis in batch]


@dataclass
class Both(Pass):
    parsed: object

    def mentions(self):
        return Listed().recognise([self.parsed], None)[0]

    def claims(self, analysis, ontology):
        return Everything().extract([analysis], ontology)[0]


class More:
    @hookimpl
    def kbpop_verifiers(self):
        return [Doubter, Dater]

    @hookimpl
    def kbpop_recognisers(self):
        return [Joint]

    @hookimpl
    def kbpop_extractors(self):
        return [Joint]


REGISTRY = Registry([Plugins(), More()])


@pytest.fixture
def pipeline(tmp_path):
    def make(model=(), **choices):
        Model(tmp_path, ner="listed", relations=("everything",), **dict(model)).save(bundled_ontology())
        return Pipeline(Setup(tmp_path, **choices), empty_knowledge(), REGISTRY)

    return make


def claims(pipeline, text=BORN_IN_LIMA):
    return pipeline.analyse([Document(text)])[0].claims


def test_a_verifier_sets_the_confidence_and_the_qualifiers(pipeline):
    [claim] = claims(pipeline(verifiers=("doubter",), settings={"doubter": {"start": "2019-05"}}))
    assert (claim.confidence, claim.qualifiers, claim.extractors) == (
        0.3,
        Qualifiers("2019-05"),
        ("everything",),
    )


def test_a_claim_that_a_verifier_finds_unlikely_is_dropped(pipeline):
    assert claims(pipeline(verifiers=("doubter",), settings={"doubter": {"confidence": 0.1}})) == ()


def test_a_calibrated_verifier_is_weighed_against_the_extractors(pipeline):
    model = {"calibrations": {"doubter": {"before": 1.0, "verifier": 1.0}}}
    [claim] = claims(pipeline(model, verifiers=("doubter",)))
    assert claim.confidence == round(0.6 * 0.3 / (0.6 * 0.3 + 0.4 * 0.7), 3)


@pytest.mark.parametrize("setting", [{"relation": "urn:other"}, {"start": "last May"}, {"confidence": 2.0}])
def test_a_verifier_that_breaks_its_contract_is_named(pipeline, setting):
    with pytest.raises(PluginError, match="doubter"):
        claims(pipeline(verifiers=("doubter",), settings={"doubter": setting}))


def test_other_qualifiers_make_another_claim_and_none_add_nothing(pipeline):
    text = f"{BORN_IN_LIMA} Ana Ruiz was born in Lima in 1990. Ana Ruiz was born in Lima in 1995."
    found = claims(pipeline(verifiers=("dater",)), text)
    assert [claim.qualifiers.start for claim in found] == ["1990", "1995"]


def test_a_fact_that_one_sentence_denies_rests_on_the_one_that_states_it(pipeline):
    denial = "Ana Ruiz was not born in Lima."
    [claim] = claims(pipeline(), f"{denial} {BORN_IN_LIMA}")
    assert claim.object.start > len(denial)


def test_a_withheld_relation_stays_weak_unless_a_rule_finds_it(pipeline):
    learnt = {"withheld": [BORN], "learnt": {"everything": [BORN]}}
    assert [claim.confidence for claim in claims(pipeline(learnt))] == [0.49]
    assert [claim.confidence for claim in claims(pipeline({"withheld": [BORN]}))] == [0.6]


def test_a_joint_extractor_reads_a_document_once_for_both_roles(pipeline):
    both = pipeline(ner="joint", relations=("joint",))
    assert [claim.extractors for claim in claims(both)] == [("joint",)]
    assert both.recognisers[0].reads == 1
    assert claims(pipeline(ner="joint")) and claims(pipeline(relations=("joint",)))


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, ("encoder", ("encoder",), ("verifier",))),
        ({"preset": "fast"}, ("smm", ("csk",), ("none",))),
        ({"ner": "smm", "relations": ("csk",)}, ("smm", ("csk",), ("none",))),
        ({"preset": "careful"}, ("encoder", ("encoder",), ("verifier", "large"))),
        ({"relations": ("encoder", "csk")}, ("encoder", ("encoder", "csk"), ("verifier",))),
        ({"preset": "fast", "verifiers": ("verifier",)}, ("smm", ("csk",), ("verifier",))),
    ],
)
def test_a_preset_fills_in_what_is_left_out(tmp_path, choices, expected):
    parts = {name: {} for name in ("csk", "encoder", "large", "smm", "verifier")}
    Model(tmp_path, "", "encoder", ("encoder",), parts, verifiers=("verifier",)).save(bundled_ontology())
    setup = Setup(tmp_path, **choices).resolved()
    assert (setup.ner, setup.relations, setup.verifiers) == expected
    assert setup.resolved() == setup


def test_an_unknown_preset_is_refused_with_the_choices():
    with pytest.raises(KbpopError, match="fast, default, careful"):
        Setup(preset="quick").resolved()


@pytest.mark.parametrize(
    ("label", "sentence"),
    [
        ("works for", "A works for B"),
        ("supplies", "A supplies B"),
        ("isMentorOf", "A is mentor of B"),
        ("acquired by", "A is acquired by B"),
        ("part_of", "A is part of B"),
        ("founded", "A founded B"),
        ("wrote", "A wrote B"),
        ("home address", "The home address of A is B"),
        ("species", "The species of A is B"),
    ],
)
def test_a_label_is_read_as_a_sentence(label, sentence):
    assert sentence_for(Relation("urn:r", label)).format(subject="A", object="B") == sentence
