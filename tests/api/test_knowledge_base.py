"""`KnowledgeBase`, and what its results convert to."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

import kbpop
from kbpop import KbpopError, KnowledgeBase

YAGO = rdflib.Namespace("http://yago-knowledge.org/resource/")
GARDEN = Path(__file__).parents[2] / "examples" / "garden"


def objects(claims):
    return [claim.object.label for claim in claims]


def test_importing_is_light_and_every_name_is_there():
    script = "import sys; from kbpop import KnowledgeBase; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "numba", "numpy", "rdflib", "pandas", "starlette"} & set(imported)
    assert [getattr(kbpop, name).__name__ for name in dir(kbpop)] == kbpop.__all__
    assert not hasattr(kbpop, "Knowledgebase")


def test_from_a_users_schema_to_facts_and_scores(tmp_path, caplog):
    kb, model, examples = KnowledgeBase(tmp_path / "store"), tmp_path / "model", tmp_path / "examples.jsonl"
    assert not kb.load(GARDEN / "kb.csv", ontology=GARDEN / "ontology.ttl").failed
    assert kb.train(str(GARDEN / "notes"), out=model, export=examples, workers=1).documents == 3
    assert kb.evaluate(examples, model=model).overall(0.5).f1 > 80
    report = kb.ingest([GARDEN / "new", tmp_path / "absent.txt"], model=model, workers=0)
    assert (report.documents, report.failed) == (1, 1)
    assert "absent.txt" in caplog.text
    assert kb.status().facts["new"] == len(kb.search(status="new")) > 0
    assert kb.forget(GARDEN / "new") == 1
    assert kb.claims("all") == []


def test_rows_hold_python_values_and_convert(kb):
    rows = kb.query("""SELECT ?status ?confidence ?born (?confidence > 0.85 AS ?sure) {
        VALUES ?object { yago:Lyon "1918"^^xsd:gYear }
        ?claim rdf:object ?object ; rdf:subject ?who ; kbp:status ?status ; kbp:confidence ?confidence
        OPTIONAL { ?who yago:wasBornOnDate ?born } } ORDER BY ?status""")
    assert rows == [("known", 0.9, None, True), ("new", 0.9, "1918", True)]
    assert rows[0].status == "known"
    assert rows.to_pandas().confidence.sum() == pytest.approx(1.8)
    with pytest.raises(KbpopError, match="do not make triples"):
        rows.to_rdflib()
    nothing = kb.query("SELECT ?a ?b { ?a yago:owns ?b }")
    assert (bool(nothing), list(nothing.to_pandas().columns)) == (False, ["a", "b"])
    assert kb.query("ASK { ?a yago:diedIn ?b }")
    assert not kb.query("ASK { ?a yago:owns ?b }")
    built = kb.query("CONSTRUCT WHERE { ?a yago:wasBornIn ?b }").to_rdflib()
    assert set(built) == {(YAGO.Mara_Voss, YAGO.wasBornIn, YAGO.Lyon)}


def test_facts_and_claims_convert_and_export(kb, tmp_path):
    kb.export(tmp_path / "facts.ttl", facts=True)
    graph = kb.facts().to_rdflib()
    assert set(graph) == set(rdflib.Graph().parse(tmp_path / "facts.ttl"))
    assert rdflib.Literal("1918", datatype=rdflib.XSD.gYear) in graph.objects(None, YAGO.wasBornOnDate)
    assert set(kb.search("Tom Rile").to_rdflib()) < set(graph)

    frame = kb.claims().to_pandas()
    assert list(frame.object_label) == ["Lyon", "Turin", "Tomas Reyle", "1918"]
    assert list(kb.claims("rejected").to_pandas().columns) == list(frame.columns)
    kb.export(target := tmp_path / "claims.jsonl", status="weak")
    with pytest.raises(KbpopError, match="no place for provenance"):
        kb.export(target, "tsv")
    assert json.loads(target.read_text())["object"]["label"] == "Oslo"


def test_searching_and_explaining(kb):
    assert objects(kb.search(entity="Mara Voss", min_confidence=0.7)) == ["Lyon", "Turin"]
    assert objects(kb.search(relation="wasBornIn", document="rumour.txt", status="all")) == ["Paris"]
    [doubted] = kb.explain("Voss", "wasBornIn", "Paris")
    assert (doubted.fact.status, objects(doubted.against)) == ("conflict", ["Lyon"])
    assert kb.explain(doubted.claims[0].id) == [doubted]
    [loaded] = kb.explain("yago:Mara_Voss", "isCitizenOf")
    assert (loaded.fact.object.label, loaded.claims) == ("France", [])


def test_verdicts_outlast_a_new_ingest(kb, world):
    conflict, married, weak, *_ = kb.queue()
    assert objects([conflict, married, weak]) == ["Paris", "Tomas Reyle", "Oslo"]
    kb.reject(conflict, married.id, note="gossip")
    kb.accept(weak)
    kb.merge("Tom Rile", "Tomas Reyle")
    assert kb.undo(kb.relink(weak, "object", "Lyon")).decision == "link"
    world.write(rumour=f"It is said. {(world.docs / 'rumour.txt').read_text()}").ingest()
    assert objects(kb.claims("rejected")) == ["Tomas Reyle", "Paris"]
    assert "tomas_reyle livesIn oslo" in world.facts()
    credited = kb.query("SELECT ?who { ?verdict kbp:note 'gossip' ; kbp:reviewer ?who }")
    assert credited == [("Ann",), ("Ann",)]


def test_mistakes_are_named(kb, tmp_path):
    for mistake, words in (
        (lambda: KnowledgeBase(tmp_path / "none").status(), "no store"),
        (lambda: kb.claims("true"), "'true' is no status"),
        (lambda: kb.search(relation="bornIn"), "no relation named 'bornIn'"),
        (lambda: kb.queue(document="lief.txt"), "'lief.txt'"),
        (lambda: kb.explain("Nobody"), "no entity named"),
        (lambda: kb.explain("Mara Voss", "owns"), "no fact like"),
        (lambda: kb.export(tmp_path / "claims.xls"), "give a format"),
        (lambda: kb.export(tmp_path / "none" / "claims.csv"), "no folder"),
        (lambda: kb.evaluate([], folds=1), "two folds"),
        (lambda: kb.evaluate([], hide=0), "between 0 and 1"),
    ):
        with pytest.raises(KbpopError, match=words):
            mistake()
