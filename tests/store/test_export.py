import csv
import io
import json
import re
from importlib.resources import files

import pyshacl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from kbpop.api.review import judge, merge, undo
from kbpop.store.catalogue import STATUSES
from kbpop.store.vocabulary import KBP
from kbpop.views.spreadsheet import guard_tsv, read_csv, write_csv

AWKWARD = '=cmd() "a" \\ } <b> \x1b[31m \U0001f600 and Mara Voss was born\r\nin Lyon.'
NAME = '=1+1 "q" {x}'
ONTOLOGIES = files("kbpop.ontologies")


@pytest.fixture
def filled(world):
    world.load("yago:Ivo_Brandt yago:wasBornIn <http://yago-knowledge.org/resource/Oslo,_N.Y.> .")
    (world.docs / "pages.paged").write_text(
        "A first page.\n\fIvo Brandt lives in Oslo since 2001. He died in 44 BC."
    )
    (world.docs / "rows.jsonl").write_text(
        json.dumps({"id": "r1", "title": "T", "date": "2019-05", "text": "Ada Lind lives in Turin (30)."})
    )
    world.write(**{NAME: AWKWARD}).ingest()
    judge(world.store, [world.claim("44 BC").id], "accept", reviewer="Kim", note="checked")
    merge(world.store, world.claim("Ada").subject.iri, world.claim("Mara").subject.iri)
    undo(world.store)
    return world


def merged_graph(text, format):
    graph = rdflib.Graph()
    for *triple, _ in rdflib.Dataset().parse(data=text, format=format).quads():
        graph.add(triple)
    return graph


def test_spans_slice_back_and_no_path_is_absolute(filled):
    lines = [json.loads(line) for line in filled.exported("jsonl").splitlines()]
    assert [(line["document"], line["evidence"].get("page")) for line in lines] == [
        (f"{NAME}.txt", None),
        *[("pages.paged", 2)] * 2,
    ]
    for line in lines:
        text = (filled.docs / line["document"]).read_bytes().decode()
        for part in map(line.get, ("subject", "object", "evidence")):
            assert text[part["start"] : part["end"]] == part["text"]
    assert lines[-1]["object"]["value"] == "-0043"
    for format in ("jsonl", "csv", "trig"):
        assert str(filled.folder) not in filled.exported(format, statuses=STATUSES)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdf_exports_agree_in_rdflib_and_pass_the_shapes(filled):
    formats = {"turtle": "turtle", "trig": "trig", "nquads": "nquads", "jsonld": "json-ld", "ntriples": "nt"}
    graph, *others = (
        merged_graph(filled.exported(f, statuses=STATUSES, notes=True), name) for f, name in formats.items()
    )
    assert all(set(other) == set(graph) for other in others)
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.RDF.Statement))) == 4
    assert rdflib.Literal(AWKWARD) in set(graph.objects())

    shapes, vocabulary = (
        rdflib.Graph().parse(data=(ONTOLOGIES / f"{n}.ttl").read_bytes()) for n in ("shapes", "provenance")
    )
    conforms, _, explanation = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, explanation
    used = {term for triple in graph for term in triple if term.startswith(KBP)}
    assert used <= set(vocabulary.subjects())
    graph.remove((None, rdflib.URIRef("http://www.w3.org/ns/oa#exact"), None))
    assert not pyshacl.validate(graph, shacl_graph=shapes)[0]


def test_facts_alone_have_no_provenance(filled):
    for format in ("turtle", "nquads", "jsonld", "jsonl", "csv", "tsv"):
        text = filled.exported(format, facts=True)
        assert "Mara Voss" in text
        assert not re.search("confidence|Ada Lind|extracted", text)
    assert '\t<Ivo_Brandt>\t<diedOnDate>\t"-44-##-##"^^xsd:date\t\n' in filled.exported("tsv", facts=True)


def test_csv_keeps_formulas_as_text_and_years_as_they_are(filled):
    first, _, last = csv.DictReader(io.StringIO(filled.exported("csv"), newline=""))
    assert (first["document"], first["evidence_text"]) == (f"'{NAME}.txt", f"'{AWKWARD}")
    assert last["object_value"] == "-0043"
    assert guard_tsv('"=a"\t"-0043"^^<y>\t"b=c"\t"-x"\n') == '"\'=a"\t"-0043"^^<y>\t"b=c"\t"\'-x"\n'


@given(st.lists(st.text('=+-@\t\r\n ",;a1'), min_size=2))
def test_no_csv_cell_starts_a_formula(cells):
    write_csv([cells], out := io.BytesIO())
    [row] = read_csv(io.StringIO(out.getvalue().decode(), newline=""))
    for cell, written in zip(cells, row, strict=True):
        assert written.replace("'", "") == cell
        for part in re.split("[;\t\r\n]", written):  # as a spreadsheet that expects semicolons cuts it
            assert not part.lstrip(' "').startswith(tuple("=+-@")) or re.fullmatch(r"-[\d-]+", part)


def test_qualifiers_make_claims_of_one_fact_distinct_and_are_exported(world):
    text = "Mara Voss lives in Oslo since 2001. Mara Voss lives in Oslo since 2015."
    (world.docs / "a.jsonl").write_text(json.dumps({"text": text, "date": "2019-05-04"}))
    world.ingest()
    lines = [json.loads(line) for line in world.exported("jsonl").splitlines()]
    assert [line["qualifiers"] for line in lines] == [{"start": "2001"}, {"start": "2015"}]
    assert [row["qualifiers_start"] for row in csv.DictReader(io.StringIO(world.exported("csv")))] == [
        "2001",
        "2015",
    ]
    world.kb.reject(lines[0]["id"])
    query = """SELECT (YEAR(?start) AS ?year) ?date {
        GRAPH ?document { ?claim kbp:status 'new' ; kbp:start ?start . ?document kbp:date ?date } }"""
    assert world.kb.query(query) == [(2015, "2019-05-04")]
