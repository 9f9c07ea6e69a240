import json
import re
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.extraction.vocabulary import translations
from kbpop.kb.index import empty_knowledge
from kbpop.model import Model
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import (
    Claim,
    Document,
    Extractor,
    KbpopError,
    Mention,
    Ontology,
    PluginError,
    Recogniser,
    Relation,
    hookimpl,
)
from kbpop.registry import Registry

YAGO = "http://yago-knowledge.org/resource/"
BORN, MARRIED = YAGO + "wasBornIn", YAGO + "isMarriedTo"
TYPES = {"Ana Ruiz": "PER", "Bo Lund": "PER", "Lima": "LOC", "2004 Games": "MISC", "March": "LOC"}


@dataclass
class Listed(Recogniser):
    name = "listed"
    shift: int = 0

    def recognise(self, batch, kb):
        return [
            [
                Mention(found.start(), found.end() + self.shift, TYPES[found[0]])
                for found in re.finditer("|".join(TYPES), analysis.document.text)
            ]
            for analysis in batch
        ]


@dataclass
class Everything(Extractor):
    """Claims both relations of every two mentions."""

    name = "everything"
    relations = (BORN, MARRIED)
    confidence: float = 0.6

    def extract(self, batch, ontology):
        return [
            [
                Claim(s, r, o, self.confidence)
                for s in a.entity_number
                for o in a.entity_number
                for r in self.relations
            ]
            for a in batch
        ]


@dataclass
class Surer(Everything):
    name = "surer"
    confidence: float = 0.9


class Plugins:
    @hookimpl
    def kbpop_recognisers(self):
        return [Listed]

    @hookimpl
    def kbpop_extractors(self):
        return [Everything, Surer]


@pytest.fixture(scope="module")
def registry():
    return Registry([Plugins()])


@pytest.fixture
def setup(tmp_path):
    return Setup(Model(tmp_path, ner="listed", relations=("everything",)).save(bundled_ontology()).folder)


@pytest.fixture
def analyse(setup, registry):
    def run(text, ontology=None, **choices):
        return Pipeline(replace(setup, **choices), empty_knowledge(ontology), registry).analyse(
            [Document(text)]
        )[0]

    return run


def triples(analysis):
    return sorted(
        (analysis.entity(c.subject).label, c.relation.removeprefix(YAGO), analysis.entity(c.object).label)
        for c in analysis.claims
    )


def test_the_ontology_is_enforced_and_each_fact_is_claimed_once(analyse):
    assert triples(analyse("Ana Ruiz married Bo Lund in Lima. Ana Ruiz loves Lima.")) == [
        ("Ana Ruiz", "isMarriedTo", "Bo Lund"),
        ("Ana Ruiz", "wasBornIn", "Lima"),
        ("Bo Lund", "wasBornIn", "Lima"),
    ]


def test_what_is_denied_is_not_claimed(analyse):
    assert triples(analyse("Ana Ruiz was not born in Lima.")) == []


def test_every_extractor_is_credited_and_the_surest_counts(analyse):
    [claim] = analyse("Ana Ruiz was born in Lima.", relations=("surer", "everything")).claims
    assert (claim.extractors, claim.confidence) == (("everything", "surer"), 0.9)


def test_a_calibration_changes_the_confidence(analyse, setup):
    calibrations = {"everything": {"everything": 0.0, f"relation {BORN}": 2.0}}
    replace(Model.open(setup.model), calibrations=calibrations).save(bundled_ontology())
    assert [claim.confidence for claim in analyse("Ana Ruiz was born in Lima.").claims] == [0.881]


def test_a_literal_replaces_only_a_name_that_it_covers(analyse):
    analysis = analyse("The 2004 Games recalled 3 March 1851.")
    assert [(analysis.text(m), m.type) for m in analysis.mentions] == [
        ("2004 Games", "MISC"),
        ("3 March 1851", "TIME"),
    ]


def test_claims_are_written_in_the_stores_vocabulary(analyse, setup, registry):
    cradle = Relation("http://example.org/cradleOf", "cradle of", inverses=frozenset({BORN}))
    likes = Relation("http://example.org/likes", "likes")
    own = Ontology("own", {cradle.iri: cradle, likes.iri: likes}, {})
    assert triples(analyse("Ana Ruiz was born in Lima.", own)) == [("Lima", cradle.iri, "Ana Ruiz")]
    assert setup.unreachable(own, registry) == [likes]


def test_relations_that_share_an_equivalent_translate():
    shared = frozenset({"http://www.wikidata.org/prop/direct/P19"})
    own = Ontology("own", {"urn:from": Relation("urn:from", "from", equivalents=shared)}, {})
    assert translations(bundled_ontology(), own)[BORN] == [("urn:from", False)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"listed": {"shift": 99}}, "'listed' failed.*covers no word"),
        ({"listed": {"shift": 5}}, "'listed' failed.*past the end of its sentence"),
        ({"everything": {"confidence": 7}}, "'everything' failed.*not between 0 and 1"),
    ],
)
def test_a_broken_contract_names_the_plugin(analyse, settings, message):
    with pytest.raises(PluginError, match=message):
        analyse("We met Ana Ruiz. She likes Lima very much.", settings=settings)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"ner": "smn"}, "no recogniser is named 'smn'. Installed: .*smm"),
        ({"ner": "smm"}, "no weights for 'smm'"),
        ({"settings": {"listed": {"shfit": 1}}}, "no setting 'shfit'. It has: shift"),
        ({"settings": {"listed": {"shift": "far"}}}, "takes a value like 0"),
        ({"settings": {"nobody": {}}}, "no such plugin"),
    ],
)
def test_a_wrong_choice_is_explained(setup, registry, choices, message):
    with pytest.raises(KbpopError, match=message):
        replace(setup, **choices).resolved(registry)


def test_the_fingerprint_follows_settings_and_extractors(setup, registry):
    variants = [
        setup,
        replace(setup, relations=("surer",)),
        replace(setup, settings={"listed": {"shift": 1}}),
    ]
    assert len({variant.fingerprint(registry) for variant in variants}) == 3
    assert replace(setup, ner="listed").fingerprint(registry) == setup.fingerprint(registry)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [(json.dumps({"format": 99}), "Upgrade kbpop"), ("{", "damaged"), ("[]", "damaged")],
)
def test_an_unreadable_model_is_refused(tmp_path, manifest, message):
    (tmp_path / "model.json").write_text(manifest)
    with pytest.raises(KbpopError, match=message):
        Model.open(tmp_path)


def test_a_package_that_fails_leaves_the_others_working(monkeypatch):
    from importlib.metadata import EntryPoint, entry_points

    misspelt = SimpleNamespace(kbpop_extracters=hookimpl(lambda: ()))
    installed = [
        *entry_points(group="kbpop"),
        EntryPoint("absent", "kbpop_absent", "kbpop"),
        SimpleNamespace(
            name="misspelt", value="a", dist=None, load=lambda: type("Misspelt", (), vars(misspelt))
        ),
    ]
    monkeypatch.setattr("importlib.metadata.entry_points", lambda group: installed)
    registry = Registry()
    assert set(registry.failures) == {"absent", "misspelt"}
    assert "csk" in registry.classes("extractor")
    with pytest.raises(KbpopError, match="Package 'absent' failed to load"):
        registry.find("extractor", "theirs")
