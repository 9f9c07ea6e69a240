"""Labels, and the exports that go by entity."""

import csv
import json

import networkx
import pytest

from kbpop import KbpopError


@pytest.fixture
def filled(world):
    world.load("""
        yago:Mara_Voss yago:wasBornIn yago:Lyon .
        yago:Turin rdfs:label "Torino"@en, "Turin"@en ; yago:isLocatedIn yago:Italy .
    """)
    world.write(
        a="Mara Voss was born in Lyon. She lives in Turin [start=2001]. She lives in Oslo (80).",
        b="Ivo Brandt married Mara Voss. IVO BRANDT was born in 1960. Ada Lind lives in Paris (30).",
        c="IVO BRANDT lives in Oslo [role==1+1 <b>\x1b].",
    ).ingest()
    return world


def test_every_entity_in_a_fact_has_a_label_and_its_other_spellings(filled):
    labels = [row.label for row in filled.kb.query("SELECT ?label { ?entity rdfs:label ?label }")]
    assert sorted(labels) == ["Ivo Brandt", "Lyon", "Mara Voss", "Oslo", "Torino", "Turin"]
    others = "SELECT ?label ?other { ?entity rdfs:label ?label ; skos:altLabel ?other }"
    assert filled.kb.query(others) == [("Ivo Brandt", "IVO BRANDT")]
    filled.contents()
    filled.kb.forget([filled.docs / "a.txt", filled.docs / "c.txt"])
    assert not filled.kb.query(others)
    assert not filled.kb.query("ASK { yago:Lyon rdfs:label ?label }")


def test_labels_follow_small_changes_as_a_rebuild_would(filled):
    filled.kb.reject(filled.claim("born in Lyon"))
    filled.write(c="Ivo Brandt lives in Oslo.", d="MARA VOSS lives in Oslo.").ingest()
    followed = filled.contents()
    filled.kb.rebuild()
    assert filled.contents() == followed


def test_the_table_has_a_row_for_each_entity(filled, tmp_path):
    filled.kb.export(tmp_path / "entities.csv", entities=True)
    with (tmp_path / "entities.csv").open(newline="") as lines:
        rows = {row["label"]: row for row in csv.DictReader(lines)}
    assert len(rows) == 5
    assert rows["Mara Voss"]["livesIn"] == "Turin (from 2001); Oslo"
    assert (rows["Mara Voss"]["isMarriedTo"], rows["Ivo Brandt"]["isMarriedTo"]) == (
        "Ivo Brandt",
        "Mara Voss",
    )
    assert (rows["Ivo Brandt"]["other_names"], rows["Ivo Brandt"]["wasBornOnDate"]) == ("IVO BRANDT", "1960")
    filled.kb.export(tmp_path / "entities.jsonl", entities=True, as_of=1999, relation="livesIn")
    lines = map(json.loads, (tmp_path / "entities.jsonl").read_text().splitlines())
    assert [line["livesIn"] for line in lines if line["label"] == "Mara Voss"] == [["Oslo"]]
    with pytest.raises(KbpopError, match="csv or jsonl"):
        filled.kb.export(tmp_path / "entities.ttl", entities=True)


def test_networkx_opens_the_graph(filled, tmp_path):
    filled.kb.export(tmp_path / "facts.graphml")
    graph = networkx.read_graphml(tmp_path / "facts.graphml")
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert (len(graph), graph.number_of_edges()) == (5, 5)
    assert graph.nodes["Ivo Brandt"]["wasBornOnDate"] == "1960"
    edge = graph.edges["Mara Voss", "Turin"]
    assert (edge["label"], edge["periods"], edge["weight"]) == ("livesIn", "from 2001", 0.9)
    assert graph.edges["Ivo Brandt", "Oslo"]["periods"] == "as =1+1 <b> "
