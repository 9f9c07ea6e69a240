"""`train` and `evaluate`, from the user's side, on the worked example of a schema that is not YAGO's."""

import json
from pathlib import Path

import pytest

from kbpop.api import review
from kbpop.api.loading import load
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.model import Model
from kbpop.plugin import Document, KbpopError
from kbpop.store import Store
from kbpop.training.evaluate import cross_validate, recover_hidden
from kbpop.training.fitting import Plan
from kbpop.training.source import open_source
from kbpop.training.train import Material, read_examples, train
from kbpop.views import export

GARDEN = Path(__file__).parents[2] / "examples" / "garden"
NOTES = Material(corpus=[GARDEN / "notes"])
DAMAGES = "https://example.org/garden/damages"


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garden")
    load(folder / "store", [GARDEN / "kb.csv"], ontology=str(GARDEN / "ontology.ttl"))
    train(NOTES, folder / "model", Plan(), folder / "store", export=folder / "examples.jsonl", workers=1)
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
    trained = kbpop("train", GARDEN / "notes", "--out", "model")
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
    trained = train(material, tmp_path / "model", Plan(), garden / "store", workers=1)
    assert ["broken.jsonl" in failure for failure in trained.failures] == [True]
    assert trained.model.name == Model.open(garden / "model").name


def test_other_files_are_never_overwritten(garden, tmp_path):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    with pytest.raises(KbpopError, match="something other than a model"):
        train(NOTES, tmp_path, Plan(), garden / "store")
    assert (tmp_path / "thesis.txt").exists()


def test_a_corpus_that_the_kb_knows_nothing_of(garden, tmp_path):
    (tmp_path / "other.txt").write_text("The train to Oslo was late again this morning.")
    with pytest.raises(KbpopError, match="nothing to learn from"):
        train(Material(corpus=[tmp_path / "other.txt"]), tmp_path / "model", Plan(), garden / "store")


def test_verdicts_reach_the_next_training(garden, tmp_path):
    store = Store(tmp_path / "store")
    load(store.path, [GARDEN / "kb.csv"], ontology=str(GARDEN / "ontology.ttl"))
    ingest(store, [GARDEN / "new"], Setup(garden / "model"), workers=0)
    before = train(NOTES, tmp_path / "model", Plan(), store.path, workers=1).tallies[DAMAGES].positives
    with store.read() as snapshot:
        [claim] = [c for c in export.claims(snapshot, ["new"]) if c.object.text == "peas"]
    review.judge(store, [claim.id], "accept")
    after = train(NOTES, tmp_path / "model", Plan(), store.path, workers=1).tallies[DAMAGES].positives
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
        card = cross_validate(examples, 3, Plan(), source.knowledge, entities_given=True)
        assert card.overall(0.5).n == sum(len(example.facts) for example in examples)
        assert card.overall(0.5).f1 > 50
        hidden = recover_hidden([GARDEN / "notes"], 0.2, Plan(), source).overall(0.3)
        assert 0 < hidden.right <= hidden.n < card.overall(0.5).n / 2
