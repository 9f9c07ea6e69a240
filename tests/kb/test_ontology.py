import json
from itertools import combinations

import pytest
from rdflib import Graph

from kbpop.extraction.vocabulary import translations
from kbpop.kb.index import empty_knowledge
from kbpop.ontology.bundled import BUNDLED, bundled_ontology, with_plugins
from kbpop.ontology.reading import read_ontology
from kbpop.ontology.saving import from_json, to_json
from kbpop.ontology.terms import SCHEMA, YAGO
from kbpop.plugin import KbpopError, PluginError
from tests.kb.conftest import Bench

EX = "http://example.org/"


def read(turtle):
    return read_ontology(
        Graph().parse(data=Bench.header + turtle, format="turtle"), "own", bundled_ontology()
    )


def says(name, target):
    return {
        (Bench.short(iri), turned) for iri, turned in translations(bundled_ontology(), target)[YAGO + name]
    }


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_relation_has_types_and_a_name_of_its_own(name):
    ontology = bundled_ontology(name)
    relations = ontology.relations.values()
    assert all(r.label and r.domain and r.range for r in relations)
    assert len({r.name for r in relations}) == len(relations)
    assert from_json(json.loads(json.dumps(to_json(ontology)))) == ontology
    assert translations(ontology, bundled_ontology()).keys() >= ontology.relations.keys()


def test_no_two_relations_of_yago3_are_said_to_be_the_same():
    names = [r.equivalents | r.inverses | {r.iri} for r in bundled_ontology().relations.values()]
    assert len(names) >= 52
    assert not any(one & other for one, other in combinations(names, 2))


def test_the_papers_relations_have_their_2008_names():
    relations = bundled_ontology().relations.values()
    names = {
        iri.removeprefix("http://www.mpii.de/yago/resource/")
        for r in relations
        for iri in r.equivalents | r.inverses
    }
    assert names >= {
        "bornOnDate",
        "locatedIn",
        "dealsWith",
        "created",
        "isAffiliatedTo",
        "hasCapital",
        "directed",
        "wrote",
    }


def test_yago3_is_written_in_the_later_editions():
    yago4, yago45 = bundled_ontology("yago4"), bundled_ontology("yago4.5")
    assert says("wasBornIn", yago4) == says("wasBornIn", yago45) == {("schema:birthPlace", False)}
    assert says("actedIn", yago4) == {("schema:actor", True)}
    assert says("isLeaderOf", yago45) == {("yago:leader", True)}
    located = [SCHEMA + "containedInPlace", SCHEMA + "location"]
    assert [[yago4.allows(kind, iri, "LOC") for iri in located] for kind in ("LOC", "ORG")] == [
        [True, False],
        [False, True],
    ]
    assert (
        yago4.relations[SCHEMA + "birthDate"].single_valued and yago4.relations[SCHEMA + "spouse"].symmetric
    )


def test_the_editions_properties_are_in_their_real_schemas(data):
    schema = Graph().parse(data / "formats/yago4.5/yago-schema.ttl")
    paths = {str(row[0]) for row in schema.query("SELECT ?p { ?s <http://www.w3.org/ns/shacl#path> ?p }")}
    assert bundled_ontology("yago4.5").relations.keys() <= paths
    yago3 = {
        YAGO + line.split("\t")[0] for line in (data / "formats/yago3-relations.txt").read_text().splitlines()
    }
    assert {iri for iri in bundled_ontology().relations if iri.startswith(YAGO)} - yago3 - paths == {
        YAGO + "produced"
    }


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(KbpopError, match=r"yago3, yago4, yago4\.5"):
        bundled_ontology("yago9")


def test_own_classes_become_mention_types_unless_they_are_people_organisations_or_places():
    ontology = read("""
        ex:Drug rdfs:subClassOf ex:Concept ; owl:disjointWith ex:Disease .
        ex:Antibiotic rdfs:subClassOf ex:Drug .
        ex:Person a owl:Class . ex:Chemist rdfs:subClassOf ex:Person .
        ex:Maker rdfs:subClassOf schema:Organization .
        ex:Concept a owl:Class . ex:Trial a owl:Class .
        ex:treats rdfs:domain ex:Drug ; rdfs:range ex:Disease ; rdfs:label "soigne"@fr, "is used against"@en .
        ex:killsGerm rdfs:domain ex:Antibiotic .
        ex:madeBy rdfs:range [ owl:unionOf (ex:Chemist ex:Maker) ] .
    """)
    assert ontology.classes.keys() == {"PER", "ORG", "LOC", "MISC", "Drug", "Antibiotic", "Disease", "Trial"}
    assert (ontology.classes["PER"], ontology.classes["ORG"]) == (EX + "Person", SCHEMA + "Organization")
    treats = ontology.relations[EX + "treats"]
    assert (treats.label, treats.domain, treats.range) == (
        "is used against",
        {"Drug", "Antibiotic"},
        {"Disease"},
    )
    assert ontology.relations[EX + "madeBy"].range == {"PER", "ORG"}
    assert ontology.relations[EX + "killsGerm"].label == "kills germ"
    assert not ontology.allows("Disease", EX + "treats", "Disease")
    assert not ontology.compatible("Antibiotic", "Disease")
    assert ontology.allows("Trial", EX + "treats", "Disease")


def test_classes_under_one_type_do_not_make_it_disjoint_from_others():
    ontology = read("""
        ex:Pilot rdfs:subClassOf schema:Person . ex:flies rdfs:domain ex:Pilot ; rdfs:range ex:Plane .
        ex:sails rdfs:domain ex:Sailor .
        [] a owl:AllDisjointClasses ; owl:members (ex:Pilot ex:Plane ex:Sailor) .
    """)
    assert ontology.compatible("PER", "Sailor") and not ontology.compatible("Plane", "Sailor")


def test_equivalences_map_the_bundled_relations_onto_own_ones():
    ontology = read("""
        ex:birthTown owl:equivalentProperty schema:birthPlace .
        yago:worksAt a owl:ObjectProperty ; owl:inverseOf ex:employs .
        ex:wed a owl:ObjectProperty ; owl:equivalentProperty wdt:P26 .
    """)
    assert ontology.relations.keys() == {EX + "birthTown", EX + "employs", EX + "wed"}
    assert says("wasBornIn", ontology) == {("ex:birthTown", False)}
    assert says("worksAt", ontology) == {("ex:employs", True)}
    assert says("diedIn", ontology) == set()
    assert ontology.relations[EX + "employs"].range == {"PER"}
    assert ontology.relations[EX + "wed"].symmetric


def test_literal_ranges_and_shapes():
    ontology = read("""
        ex:approved rdfs:range xsd:gYear .
        ex:dose a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:range ex:mg .
        ex:note rdfs:range xsd:string . ex:editor a owl:AnnotationProperty ; rdfs:domain ex:Drug .
        ex:DrugShape sh:targetClass ex:Drug ;
            sh:property [ sh:path ex:maker ; sh:class ex:Firm ; sh:maxCount 1 ] .
    """)
    found = {r.name: (set(r.domain), set(r.range), r.single_valued) for r in ontology.relations.values()}
    assert found == {
        "approved": (set(), {"TIME"}, False),
        "dose": (set(), {"NUM"}, True),
        "maker": ({"Drug"}, {"Firm"}, True),
    }


def test_a_plugins_ontology_adds_relations_to_any_store(bench, monkeypatch):
    added = bench.write(
        "plugin.ttl", bench.header + "ex:mentors rdfs:domain schema:Person ; rdfs:range schema:Person ."
    )
    bench.turtle("yago:Ada schema:birthPlace yago:Lyon .")
    monkeypatch.setattr("kbpop.registry.Registry.ontologies", lambda registry: [added])
    for ontology, own in (
        (bench.kb.ontology, SCHEMA + "birthPlace"),
        (empty_knowledge().ontology, YAGO + "wasBornIn"),
    ):
        assert ontology.relations[EX + "mentors"].range == {"PER"} and own in ontology.relations
    with pytest.raises(PluginError, match=r"broken\.ttl"):
        with_plugins(bundled_ontology(), [bench.write("broken.ttl", "ex:a")])
