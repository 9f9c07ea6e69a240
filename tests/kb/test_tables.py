from io import BytesIO

import pytest
from rdflib import Graph

from kbpop.kb.cells import Cells
from kbpop.kb.table import read_table
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import KbpopError
from tests.kb.test_syntax import outcome

ROWS = 'Zoë Marsh,was born in,"Paris, Texas"\nZoë Marsh,wasBornOnDate,1921-04-19\n'
CLEAN = "subject,predicate,object\n" + ROWS


def table(content):
    data = content if isinstance(content, bytes) else content.encode()
    return outcome(read_table(BytesIO(data), Cells(bundled_ontology(), Graph(), {}, {})))


def test_a_guessed_encoding_is_never_silent(bench):
    assert not bench.load(bench.write("kb.csv", "Dvořák,livesIn,Plzeň".encode("cp1250"))).failed
    assert ["kb.csv: it is not UTF-8" in note for note in bench.notes] == [True]


def test_plain_names_become_labelled_entities_and_relations_are_matched():
    assert table(CLEAN) == (
        [
            "kb:Zoë_Marsh yago:wasBornIn kb:Paris,_Texas",
            'kb:Zoë_Marsh yago:wasBornOnDate "1921-04-19"^^xsd:date',
            'kb:Paris,_Texas rdfs:label "Paris, Texas"',
            'kb:Zoë_Marsh rdfs:label "Zoë Marsh"',
        ],
        {},
    )


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        "My facts, as of May\n\n" + ROWS,
        "My facts,,\n,,\n" + CLEAN + ",,\n\n",
        CLEAN + "# the end\nsubject,predicate,object\n",
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ë", "e\u0308").replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nHead ; RELATION ; Tail\nZoë Marsh; Was Born In; Paris, Texas\n"
        "ZOË MARSH;was_born_on_date;19.04.1921\n",
        "Zoë_Marsh\twasBornIn\tParis,_Texas\nZoë_Marsh\tyago:wasBornOnDate\tApril 19th, 1921\n",
        'Source,Object,Relation,Subject\nbook,"Paris, Texas",wasBornIn,Zoë Marsh\n'
        ",4/19/1921 0:00,wasBornOnDate,Zoë Marsh\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    assert table(content) == table(CLEAN)


@pytest.mark.parametrize(
    ("row", "triple"),
    [
        ("Ada,founded,1921", 'kb:Ada kb:founded "1921"^^xsd:gYear'),
        ("Ada,STAFF COUNT,1921", 'kb:Ada kb:staffCount "1921"^^xsd:integer'),
        ('Ada,hasPages,"1,037"', 'kb:Ada yago:hasPages "1037"^^xsd:integer'),
        ("Ada;hasHeight;1,85", 'kb:Ada yago:hasHeight "1.85"^^xsd:decimal'),
        ("Ada,created,1984", "kb:Ada yago:created kb:1984"),
        ("Ada,is a,jazz band", "kb:Ada rdf:type kb:JazzBand"),
        ("Ada,also known as,1984", 'kb:Ada skos:altLabel "1984"'),
        ("<http://example.org/a>,wdt:P19,https://example.com/b", "ex:a wdt:P19 https://example.com/b"),
        ('Ada,motto,"""Excelsior""@la"', 'kb:Ada kb:motto "Excelsior"@la'),
        ("Star Wars: {1},sequel,=SUM(A1)", "kb:Star_Wars:_%7B1%7D kb:sequel kb:=SUM(A1)"),
    ],
)
def test_cells(row, triple):
    assert table(row)[0][0] == triple


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ada;diedOnDate;01/02/1990", "could be swapped"),
        ("Ada;diedOnDate;31/02/1990", "not a whole, real date"),
        ("Ada;diedOnDate;last spring", "not a date"),
        ("Ada;diedOnDate;7780", "count of days"),
        ("Ada;hasPages;1.037", "may part thousands"),
        ("Ada;hasHeight;6 ft", "not a number"),
        ("Ada;livesIn;", "no object"),
        ("Ada;livesIn;Paris;Texas", "4 cells, not 3"),
        ('Ada;livesIn;"Paris\nBo;livesIn;Lyon\nCy;livesIn;Oslo', "left open"),
        ('Ada;livesIn;"Paris\nBo;livesIn;"Lyon"', "left open"),
    ],
)
def test_a_doubtful_row_is_rejected_with_its_cause(row, cause):
    triples, rejected = table(f"s;p;o\n\nIvo;livesIn;Lyon\n{row}\n")
    assert triples[0] == "kb:Ivo yago:livesIn kb:Lyon"
    assert cause in rejected.pop(4) and not rejected
    assert not any("Ada" in triple for triple in triples)


@pytest.mark.parametrize(
    "content", ["name,born,town,job\nAda,1921,Lyon,poet\n", "name,born,town\nAda,1921,Lyon\nBo,1930,Oslo\n"]
)
def test_a_table_of_records_is_refused(content):
    with pytest.raises(KbpopError, match="not a table of triples"):
        table(content)
