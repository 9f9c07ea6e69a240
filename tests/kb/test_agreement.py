"""What the KB says in other words, units or precision is neither new nor a conflict."""

import pytest

from kbpop.inference.values import implies, possible_values
from kbpop.ontology.bundled import bundled_ontology
from kbpop.ontology.terms import XSD, YAGO
from kbpop.plugin import Value
from kbpop.training.distant import Supervisor

EX = "http://example.org/"
YAGO_4_5 = "@prefix ys: <http://yago-knowledge.org/schema#> . yago:Mara_Voss schema:birthDate"
WIKIDATA = (
    '<http://www.wikidata.org/entity/Q1> rdfs:label "Mara Voss" ; <http://www.wikidata.org/prop/direct/P569>'
)


@pytest.mark.parametrize(
    ("kb", "status"),
    [
        (f'{YAGO_4_5} "1921-01-01"^^xsd:date .', "new"),
        (f'{WIKIDATA} "1921-01-01T00:00:00Z"^^xsd:dateTime .', "new"),
        (f'{YAGO_4_5} "1922-01-01"^^xsd:date .', "conflict"),
        (f'{YAGO_4_5} "1921-01-02"^^xsd:date .', "conflict"),
        ('yago:Mara_Voss yago:wasBornOnDate "1921-01-01"^^xsd:date .', "conflict"),
    ],
)
def test_a_true_birth_date_is_no_conflict_with_a_bare_year(world, kb, status):
    world.load(kb)
    world.write(a="Mara Voss was born on 9 April 1921.").ingest()
    assert [claim.status for claim in world.claims()] == [status]


@pytest.mark.parametrize(
    "area", [f'"250"^^<{XSD}decimal>', f'"+250"^^<{YAGO}Hectare>', f'"2.5"^^<{XSD}decimal>']
)
def test_an_equal_area_is_implied(area):
    values = possible_values(area, YAGO + "area", bundled_ontology("yago4.5"))
    assert [any(implies(v, f'"{km2}"^^<{YAGO}km2>') for v in values) for km2 in ("2.5", "2.6")] == [
        True,
        False,
    ]


OWN = f"""@prefix : <{EX}> .
:livesIn owl:equivalentProperty yago:livesIn ; owl:inverseOf :houses . :rentsIn rdfs:subPropertyOf :livesIn .
:Oslo :houses :Mara_Voss . :Ada_Quill :rentsIn :Lyon . :Ada_Quill :height 1.85 .
:height owl:equivalentProperty yago:hasHeight ."""


def test_a_fact_that_follows_from_an_inverse_or_a_subproperty_is_known(world):
    world.load(OWN)
    world.write(a="Mara Voss lives in Oslo. Ada Quill lives in Lyon. Ada Quill lives in Oslo.").ingest()
    statuses = {
        (c.subject.label, c.object.label): c.status for c in world.claims() if c.predicate == EX + "livesIn"
    }
    assert statuses == {
        ("Mara Voss", "Oslo"): "known",
        ("Ada Quill", "Lyon"): "known",
        ("Ada Quill", "Oslo"): "new",
    }


def test_supervision_sees_them_too(bench):
    ontology = bench.turtle(OWN).ontology
    with bench.store.read() as snapshot:
        supervisor = Supervisor(lambda query: [tuple(row) for row in snapshot.rdf.query(query)], ontology)
        known = supervisor.known([EX + "Mara_Voss", EX + "Ada_Quill"])
    assert known[EX + "Mara_Voss"] == {EX + "Oslo": {EX + "livesIn"}}
    assert known[EX + "Ada_Quill"][EX + "Lyon"] == {EX + "livesIn", EX + "rentsIn"}
    assert known[EX + "Ada_Quill"][Value("1.85", YAGO + "m")] == {EX + "height"}
