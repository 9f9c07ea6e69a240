"""The garden's ontology, from the first day to the first verdicts, with the real pretrained models."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from kbpop.api import review
from kbpop.api.loading import load
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document, Judgement, KbpopError, Ontology, OpenVerifier, Relation, hookimpl
from kbpop.registry import Registry
from kbpop.store import Store
from kbpop.training import train as training
from kbpop.training.fitting import Plan
from kbpop.training.source import open_source
from kbpop.training.train import Material, train
from kbpop.views import export
from kbpop_zeroshot.inference import InferenceModel

GARDEN = Path(__file__).parents[2] / "examples" / "garden"
ONTOLOGY = GARDEN / "ontology.ttl"
NOTES = GARDEN / "notes" / "spring.txt"
DAMAGES = "https://example.org/garden/damages"
SLUGS = "The beans were damaged by slugs."


def store_of(folder, kb=ONTOLOGY):
    load(folder / "store", [kb], ontology=str(ONTOLOGY))
    return folder / "store"


def found(kb, *texts, **setup):
    return [
        {
            (a.text(c.subject), c.relation.rpartition("/")[2], a.text(c.object)): c.confidence
            for c in a.claims
            if c.confidence >= 0.5
        }
        for a in Pipeline(Setup(**setup), kb).analyse([Document(text) for text in texts])
    ]


def of_people(*relations):
    classes = empty_knowledge().ontology.classes
    return empty_knowledge(Ontology("own", {relation.iri: relation for relation in relations}, classes))


def between_people(label, **more):
    return Relation(f"https://example.org/{label}", label, frozenset({"PER"}), frozenset({"PER"}), **more)


def test_the_ontology_alone_gives_facts_and_says_that_they_are_unchecked(tmp_path):
    store = Store(store_of(tmp_path))
    (tmp_path / "a.txt").write_text(f"{SLUGS}\n\nThe peas were not damaged by thrips.")
    report = ingest(store, [tmp_path / "a.txt"], workers=0)
    assert [relation.name for relation in report.unchecked] == ["controls", "damages", "repels"]
    assert report.unreachable == []
    with store.read() as snapshot:
        [claim] = export.claims(snapshot, ["new"])
    assert (claim.subject.text, claim.predicate, claim.object.text) == ("slugs", DAMAGES, "beans")
    assert claim.confidence <= 0.8


@pytest.mark.xfail(strict=True, reason="with only the classes' labels to go by, spinach is taken for a pest")
def test_a_crop_is_told_from_a_pest_by_its_meaning(tmp_path):
    with open_source(store_of(tmp_path)) as source:
        [analysis] = Pipeline(Setup(), source.knowledge).analyse([Document("We planted spinach.")])
    assert [entity.type for entity in analysis.entities] == ["Crop"]


def test_a_relation_is_read_by_its_own_sentence_whatever_else_is_in_the_batch():
    kb = of_people(between_people("r7", sentence="{subject} admires {object}"))
    texts = "Mara Voss has always admired Elio Marchetti.", "Mara Voss never met Elio Marchetti.", ""
    together = found(kb, *texts)
    assert [set(own) for own in together] == [{("Mara Voss", "r7", "Elio Marchetti")}, set(), set()]
    assert found(kb, texts[0]) == together[:1]


def test_only_a_shortlist_of_many_relations_is_read(monkeypatch):
    asked, answer = [], InferenceModel.answer
    monkeypatch.setattr(InferenceModel, "answer", lambda self, q: asked.append(q) or answer(self, q))
    others = [between_people(f"{verb} the {n} books of") for verb in ("sells", "prints") for n in range(40)]
    [claims] = found(of_people(between_people("admires"), *others), "Mara Voss admires Elio Marchetti.")
    assert ("Mara Voss", "admires", "Elio Marchetti") in claims
    assert len(asked) == 6


def test_nothing_is_added_for_yago_or_beside_other_extractors():
    assert not any(Pipeline(Setup(), empty_knowledge()).zero_shot.values())
    assert not any(Pipeline(Setup(preset="fast"), of_people(between_people("admires"))).zero_shot.values())
    with pytest.raises(KbpopError, match="runs by itself"):
        Setup(relations=("entailment",)).resolved()


def test_a_kb_and_text_teach_the_default_model(tmp_path):
    store = store_of(tmp_path, GARDEN / "kb.csv")
    trained = train(Material([NOTES]), tmp_path / "model", Plan(), store, workers=1)
    assert {"terms", "entailment"} <= trained.model.parts.keys()
    assert not {"smm", "large"} & trained.model.parts.keys()
    assert trained.tallies[DAMAGES].positives > 3
    assert trained.model.unchecked == ["entailment"]
    with open_source(store) as source:
        [claims] = found(source.knowledge, "Sawflies attacked the gooseberries.", model=tmp_path / "model")
    assert set(claims) == {("Sawflies", "damages", "gooseberries")}


def test_verdicts_alone_teach_it_and_measure_it(tmp_path):
    store = Store(store_of(tmp_path))
    with pytest.raises(KbpopError, match="nothing to learn from"):
        train(Material(), tmp_path / "model", Plan(), store.path)
    (tmp_path / "texts").mkdir()
    crops = "beans peas carrots onions leeks potatoes tomatoes cabbages radishes turnips".split()
    for crop in crops:
        text = f"The {crop} were damaged by slugs. Aphids damaged the {crop} only in my dreams."
        (tmp_path / "texts" / f"{crop}.txt").write_text(text)
    ingest(store, [tmp_path / "texts"], workers=0)
    with store.read() as snapshot:
        claims = list(export.claims(snapshot, ["new", "weak"]))
    for pest, decision in ("slugs", "accept"), ("Aphids", "reject"):
        review.judge(
            store, [c.id for c in claims if (c.subject.text, c.predicate) == (pest, DAMAGES)], decision
        )
    model = train(Material(), tmp_path / "model", Plan(), store.path, workers=1).model
    assert model.scores[DAMAGES]["precision"] == 100
    dream = "Aphids damaged the lettuce only in my dreams."
    with open_source(store.path) as source:
        assert found(source.knowledge, dream) != [{}]
        after = found(source.knowledge, dream, SLUGS, model=model.folder)
    assert [set(own) for own in after] == [set(), {("slugs", "damages", "beans")}]


def test_labelled_documents_teach_where_the_terms_are(tmp_path):
    def record(pest, crop):
        text = f"Yesterday {pest} ruined our {crop} behind the shed."
        entities = [
            {"id": type_, "type": type_, "mentions": [[text.index(name), text.index(name) + len(name)]]}
            for name, type_ in ((pest, "Pest"), (crop, "Crop"))
        ]
        facts = [{"subject": "Pest", "relation": "damages", "object": "Crop"}]
        return {"text": text, "entities": entities, "facts": facts, "complete": ["damages", "repels"]}

    pests, crops = (
        "slugs snails aphids moths mites thrips weevils".split(),
        "beans peas kale leeks figs oats".split(),
    )
    (tmp_path / "gold.jsonl").write_text("\n".join(json.dumps(record(p, c)) for p in pests for c in crops))
    store = store_of(tmp_path)
    model = train(
        Material(labelled=[tmp_path / "gold.jsonl"]), tmp_path / "model", Plan(), store, workers=1
    ).model
    assert model.scores[DAMAGES]["f1"] > 90
    assert model.unchecked == []
    with open_source(store) as source:
        [claims] = found(
            source.knowledge, "Yesterday voles ruined our quinces behind the shed.", model=model.folder
        )
    assert set(claims) == {("voles", "damages", "quinces")}
    assert min(claims.values()) > 0.8


@dataclass
class Sceptic(OpenVerifier):
    """Believes nothing. It stands in for the large verifier, which takes a second a claim."""

    name = "sceptic"

    def verify(self, batch, ontology):
        return [analysis.claims for analysis in batch]

    def judge(self, batch, ontology):
        return [[Judgement(claim, 0.0) for claim in analysis.claims] for analysis in batch]


class Sceptics:
    @hookimpl
    def kbpop_verifiers(self):
        return [Sceptic]


def test_the_careful_presets_verifier_labels_bare_text(tmp_path, monkeypatch):
    monkeypatch.setattr("kbpop.extraction.setup._CAREFUL_VERIFIER", Sceptic.name)
    monkeypatch.setattr(training, "Registry", lambda: Registry([Sceptics()]))
    store = store_of(tmp_path)
    model = train(Material([NOTES]), tmp_path / "model", Plan(), store, workers=1).model
    with open_source(store) as source:
        assert found(source.knowledge, SLUGS) != [{}]
        assert found(source.knowledge, SLUGS, model=model.folder) == [{}]
