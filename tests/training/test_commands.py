"""`train` and `evaluate`, from the user's side, on the worked example of a schema that is not YAGO's."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from kbpop.api import review
from kbpop.api.loading import load
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.model import Model
from kbpop.plugin import Analysis, Document, Example, KbpopError
from kbpop.store import Store
from kbpop.training.anchors import anchor
from kbpop.training.evaluate import cross_validate, recover_hidden
from kbpop.training.fitting import Plan
from kbpop.training.source import open_source
from kbpop.training.train import Material, hold_out, read_examples, train
from kbpop.views import export

GARDEN = Path(__file__).parents[2] / "examples" / "garden"
NOTES = Material(corpus=[GARDEN / "notes"])
SEED = Plan("smm", ("csk",))
DAMAGES = "https://example.org/garden/damages"


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garden")
    load(folder / "store", [GARDEN / "kb.csv"], ontology=str(GARDEN / "ontology.ttl"))
    train(NOTES, folder / "model", SEED, folder / "store", export=folder / "examples.jsonl", workers=1)
    return folder


def facts(model, store, text):
    with open_source(store) as source:
        [analysis] = Pipeline(Setup(model), source.knowledge).analyse([Document(text)])
    return {
        (analysis.text(c.subject), c.relation.rpartition("/")[2], analysis.text(c.object))
        for c in analysis.claims
        if c.confidence >= 0.5
    }


def test_the_worked_example(kbpop):
    kbpop("load", GARDEN / "kb.csv", "--ontology", GARDEN / "ontology.ttl")
    trained = kbpop("train", GARDEN / "notes", "--out", "model", "--ner", "smm", "--relations", "csk")
    assert "damages" in trained.stdout
    assert "Too few examples (under 20) for: controls, repels" in trained.stderr
    kbpop("ingest", GARDEN / "new", "--model", "model")
    claims = map(json.loads, kbpop("export", "--format", "jsonl").stdout.splitlines())
    assert {
        (c["subject"]["text"], c["predicate"].rpartition("/")[2], c["object"]["text"]) for c in claims
    } == {
        ("sawflies", "damages", "gooseberries"),
        ("thrips", "damages", "peas"),
        ("lacewings", "controls", "mealybugs"),
    }


@pytest.mark.parametrize(
    ("ner", "extractor"), [("hmm-vp1", "ck1"), ("hmm-vp4", "csk"), ("crf", "ck1"), ("dictionary", "csk")]
)
def test_every_plugin_trains_and_extracts(garden, tmp_path, ner, extractor):
    train(NOTES, tmp_path / "model", Plan(ner, (extractor,)), garden / "store", workers=1)
    found = facts(tmp_path / "model", garden / "store", "The beans were damaged by slugs.")
    assert found == {("slugs", "damages", "beans")}


def test_a_base_models_other_parts_are_carried_over(garden, tmp_path):
    plan = Plan(relations=("ck1",), base=garden / "model", keep=("smm",))
    model = train(NOTES, tmp_path / "model", plan, garden / "store", workers=1).model
    assert (set(model.parts), list(model.relations)) == ({"smm", "csk", "ck1"}, ["ck1"])
    for file in (garden / "model" / "smm").iterdir():
        assert (model.folder / "smm" / file.name).read_bytes() == file.read_bytes()


def test_a_bad_document_is_named_and_the_rest_are_used(garden, tmp_path):
    (tmp_path / "broken.jsonl").write_text("{")
    material = Material(corpus=[GARDEN / "notes", tmp_path / "broken.jsonl"])
    trained = train(material, tmp_path / "model", SEED, garden / "store", workers=1)
    assert ["broken.jsonl" in failure for failure in trained.failures] == [True]
    assert trained.model.name == Model.open(garden / "model").name


def test_other_files_are_never_overwritten(garden, tmp_path):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    with pytest.raises(KbpopError, match="something other than a model"):
        train(NOTES, tmp_path, SEED, garden / "store")
    assert (tmp_path / "thesis.txt").exists()


def test_a_corpus_that_the_kb_knows_nothing_of(garden, tmp_path):
    (tmp_path / "other.txt").write_text("The train to Oslo was late again this morning.")
    with pytest.raises(KbpopError, match="nothing to learn from"):
        train(Material(corpus=[tmp_path / "other.txt"]), tmp_path / "model", SEED, garden / "store")


def test_verdicts_reach_the_next_training(garden, tmp_path):
    store = Store(tmp_path / "store")
    load(store.path, [GARDEN / "kb.csv"], ontology=str(GARDEN / "ontology.ttl"))
    ingest(store, [GARDEN / "new"], Setup(garden / "model"), workers=0)
    before = train(NOTES, tmp_path / "model", SEED, store.path, workers=1).tallies[DAMAGES].positives
    with store.read() as snapshot:
        [claim] = [c for c in export.claims(snapshot, ["new"]) if c.object.text == "peas"]
    review.judge(store, [claim.id], "accept")
    after = train(NOTES, tmp_path / "model", SEED, store.path, workers=1).tallies[DAMAGES].positives
    assert after == before + 1


def test_evaluate_prints_scores_and_plots(garden, kbpop, tmp_path):
    options = ["--model", garden / "model", "--store", garden / "store", "--plot", "curve.png"]
    rows = kbpop("evaluate", garden / "examples.jsonl", *options).stdout.splitlines()
    [overall] = [row for row in rows if row.startswith("all relations")]
    assert float(overall.split()[-1]) > 90
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_cross_validation_and_hidden_facts(garden):
    with open_source(garden / "store") as source:
        examples = read_examples(garden / "examples.jsonl", source.knowledge.ontology)
        card = cross_validate(examples, 3, SEED, source.knowledge, entities_given=True)
        assert card.overall(0.5).n == sum(len(example.facts) for example in examples)
        assert card.overall(0.5).f1 > 50
        hidden = recover_hidden([GARDEN / "notes"], 0.2, SEED, source).overall(0.3)
        assert 0 < hidden.right <= hidden.n < card.overall(0.5).n / 2


def test_confidences_that_no_label_has_checked_are_never_sure(garden):
    assert Model.open(garden / "model").unchecked == ["csk"]
    with open_source(garden / "store") as source:
        pipeline = Pipeline(Setup(garden / "model"), source.knowledge)
        pipeline.model = replace(pipeline.model, calibrations={"csk": {"bias": 9.0}})
        text = [Document("The beans were damaged by slugs.")]
        assert max(claim.confidence for claim in pipeline.analyse(text)[0].claims) == 0.8
        pipeline.model = replace(pipeline.model, unchecked=())
        assert max(claim.confidence for claim in pipeline.analyse(text)[0].claims) == 1


def test_the_bundled_model_can_be_named_as_a_base(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Model.open(Path("bundled")) == Model.open()


@pytest.mark.parametrize("title", ["", "Notes"])
def test_a_tenth_is_held_out_of_300_documents_though_only_some_give_examples(parse, title):
    tokens = parse("Slugs eat beans.").tokens
    examples = [Example(Analysis(Document(str(n), title=title), tokens), distant=True) for n in range(120)]
    assert hold_out(examples, 299)[1] == []
    kept, held = hold_out(examples, 300)
    assert len(kept) + len(held) == 120
    assert 6 <= len(held) <= 20


def test_a_vocabularys_terms_supervise_in_any_case_and_number(tmp_path):
    (tmp_path / "kb.ttl").write_text(
        """@prefix : <https://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :Drug a owl:Class . :Illness a owl:Class .
        :causes a owl:ObjectProperty ; rdfs:domain :Drug ; rdfs:range :Illness .
        :d a :Drug ; rdfs:label "Velotrine" ; :causes :i . :i a :Illness ; rdfs:label "Headaches" .
        :s a :Illness ; rdfs:label "Severe Ear Evil" ; skos:altLabel "SEE" ."""
    )
    load(tmp_path / "store", [tmp_path / "kb.ttl"], ontology=str(tmp_path / "kb.ttl"))
    document = Document("We see that velotrine gave her a headache, but not SEE.")
    with open_source(tmp_path / "store") as source:
        found = anchor(document, source.knowledge, {}).mentions
    assert [document[mention] for mention in found] == ["velotrine", "headache", "SEE"]
