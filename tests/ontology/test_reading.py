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
from kbpop.plugin import KbpopError, OntologyClass, PluginError, Relation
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


def sides(ontology):
    return {r.name: (set(r.domain), set(r.range)) for r in ontology.relations.values()}


def test_a_subproperty_takes_what_it_leaves_unsaid_from_above():
    ontology = read("""
        ex:affects a owl:FunctionalProperty ; rdfs:domain ex:Drug ; rdfs:range ex:Disease .
        ex:treats rdfs:subPropertyOf ex:affects . ex:cures rdfs:subPropertyOf ex:treats ; rdfs:range ex:Cold .
        ex:bornAtHomeIn rdfs:subPropertyOf schema:birthPlace . ex:nick rdfs:subPropertyOf rdfs:label .
    """)
    assert sides(ontology) == {
        "affects": ({"Drug"}, {"Disease"}),
        "treats": ({"Drug"}, {"Disease"}),
        "cures": ({"Drug"}, {"Cold"}),
        "bornAtHomeIn": ({"PER"}, {"LOC"}),
    }
    assert ontology.relations[EX + "cures"].single_valued
    assert ontology.relations[EX + "affects"].stated_by == [
        (EX + name, False) for name in ("affects", "cures", "treats")
    ]
    assert says("wasBornIn", ontology) == set()


def test_the_bundled_model_writes_a_property_that_is_above_its_own():
    ontology = read("""
        schema:birthPlace rdfs:subPropertyOf ex:tiedTo . yago:diedIn rdfs:subPropertyOf ex:tiedTo .
        ex:hosts owl:inverseOf ex:tiedTo .
    """)
    assert (
        says("wasBornIn", ontology) == says("diedIn", ontology) == {("ex:tiedTo", False), ("ex:hosts", True)}
    )


def test_own_inverses_share_their_types_and_traits():
    ontology = read("""
        ex:contains a owl:InverseFunctionalProperty, owl:TransitiveProperty ;
            rdfs:domain ex:Kit ; rdfs:range ex:Tool ; owl:inverseOf ex:partOf .
    """)
    assert sides(ontology) == {"contains": ({"Kit"}, {"Tool"}), "partOf": ({"Tool"}, {"Kit"})}
    part_of = ontology.relations[EX + "partOf"]
    assert part_of.single_valued and part_of.transitive
    assert not ontology.relations[EX + "contains"].single_valued
    assert part_of.stated_by == [(EX + "partOf", False), (EX + "contains", True)]


@pytest.mark.parametrize(
    ("declared", "types"),
    [
        ("ex:Drug, ex:Antibiotic", {"Antibiotic"}),
        ("[ owl:intersectionOf (ex:Drug ex:Antibiotic) ]", {"Antibiotic"}),
        ("owl:Thing, schema:Person", {"PER"}),
        ("[ owl:unionOf (schema:Person schema:Place) ], schema:Place", {"LOC"}),
        ("[ owl:unionOf (owl:Thing schema:Place) ]", set()),
        ("schema:Person, schema:Organization", {"PER", "ORG"}),
    ],
)
def test_several_domains_all_hold_unless_nothing_could_have_them_all(declared, types):
    ontology = read(f"ex:Antibiotic rdfs:subClassOf ex:Drug . ex:p rdfs:domain {declared} .")
    assert ontology.relations[EX + "p"].domain == types


def test_a_shape_stands_for_its_target_class():
    ontology = read("""
        ex:DrugShape sh:targetClass ex:Drug ; sh:property [ sh:path ex:maker ; sh:node ex:FirmShape ] .
        ex:VaccineShape sh:targetClass ex:Vaccine ; sh:node ex:DrugShape .
        ex:FirmShape sh:targetClass schema:Organization ;
            sh:property [ sh:path ex:sells ; sh:node ex:DrugShape ] .
    """)
    assert sides(ontology) == {"maker": ({"Drug", "Vaccine"}, {"ORG"}), "sells": ({"ORG"}, {"Drug"})}
    assert not any("Shape" in name for name in ontology.classes)


@pytest.mark.parametrize(
    ("datatype", "types"),
    [
        *((f"xsd:{name}", None) for name in ("token", "normalizedString", "language", "time", "duration")),
        *((name, None) for name in ("rdf:HTML", "<https://schema.org/Text>", "schema:URL", "schema:Time")),
        ("[ owl:onDatatype xsd:string ]", None),
        ("ex:code . ex:code owl:equivalentClass [ owl:onDatatype xsd:string ]", None),
        ("[ owl:onDatatype xsd:int ]", {"NUM"}),
        ("xsd:unsignedByte", {"NUM"}),
        ("<https://schema.org/Number>", {"NUM"}),
        ("schema:DateTime", {"TIME"}),
        ("[ owl:unionOf (xsd:date xsd:string) ]", {"TIME"}),
    ],
)
@pytest.mark.parametrize("kind", ["owl:DatatypeProperty", "rdf:Property"])
def test_only_dates_and_numbers_are_literal_ranges(kind, datatype, types):
    relations = read(f"ex:p a {kind} ; rdfs:range {datatype} .").relations
    assert {iri: set(r.range) for iri, r in relations.items()} == ({EX + "p": types} if types else {})


def test_schema_org_is_known_by_its_https_names(bench):
    sdo = "@prefix sdo: <https://schema.org/> . "
    ontology = read(
        sdo + "ex:cradle owl:equivalentProperty sdo:birthPlace . ex:runs rdfs:range sdo:Corporation ."
    )
    assert says("wasBornIn", ontology) == {("ex:cradle", False)}
    assert ontology.relations[EX + "runs"].range == {"ORG"}
    ontology = bench.turtle(sdo + "ex:Ada sdo:birthPlace ex:Lyon ; sdo:image ex:Photo .").ontology
    assert says("wasBornIn", ontology) == {("https://schema.org/birthPlace", False)}
    assert bench.types() == {"ada": "PER", "lyon": "LOC"}


WORDED = """
ex:Company rdfs:subClassOf ex:Business ; rdfs:label "company" ; rdfs:comment "A firm."@en, "Une firme."@fr .
ex:Business rdfs:subClassOf schema:Organization . ex:StockExchange a owl:Class .
ex:leads rdfs:domain schema:Person ; rdfs:range ex:Company ; rdfs:comment "Added in May." ;
    skos:definition '''The person heads
        the company.''' ; kbp:sentence "{subject} is the leader of {object}" .
ex:tradedOn rdfs:range ex:StockExchange ; rdfs:comment "Its shares are listed there." .
"""


@pytest.mark.parametrize("essential", [False, True])
def test_a_loaded_ontology_keeps_its_words(bench, essential):
    bench.turtle(WORDED, essential=essential)
    bench.load(bench.write("more.csv", "Ada,leads,Norvik"), replace=True)
    ontology = bench.kb.ontology
    leads, traded = ontology.relations[EX + "leads"], ontology.relations[EX + "tradedOn"]
    assert (leads.comment, leads.sentence) == (
        "The person heads the company.",
        "{subject} is the leader of {object}",
    )
    assert (traded.comment, traded.sentence) == ("Its shares are listed there.", "")
    assert (leads.range, leads.range_classes) == ({"ORG"}, {EX + "Company"})
    assert ontology.taxonomy[EX + "Company"] == OntologyClass(
        EX + "Company", "company", "A firm.", (EX + "Business", SCHEMA + "Organization")
    )
    assert [ontology.class_of(type).label for type in ("StockExchange", "PER")] == [
        "Stock exchange",
        "Person",
    ]


def test_the_sentence_that_was_loaded_last_holds_even_for_yago(bench):
    bench.turtle("yago:Ada yago:wasBornIn yago:Lyon .")
    for sentence in (
        "{subject} hails from {object}",
        "{object} bore {subject}",
        "{subject} hails from {object}",
    ):
        ontology = bench.turtle(f'yago:wasBornIn kbp:sentence "{sentence}" .').ontology
        assert ontology.relations[YAGO + "wasBornIn"].sentence == sentence
    assert ontology.relations.keys() == bundled_ontology().relations.keys()


@pytest.mark.parametrize(
    "sentence", ["{subject} leads", "{subject} leads {0}", "{subject} {object}", "{subject} {x} {object}"]
)
def test_a_bad_sentence_is_refused(bench, sentence):
    with pytest.raises(KbpopError, match=r"kbp:sentence of <http://example\.org/leads>.*once each"):
        bench.turtle(f'ex:leads a owl:ObjectProperty ; kbp:sentence "{sentence}" .')


def test_an_ontology_saved_in_format_1_opens():
    relation = {"iri": EX + "p", "label": "p", "symmetric": False, "single_valued": True, "transitive": False}
    relation |= {"domain": ["Drug"], "range": [], "equivalents": [], "inverses": []}
    ontology = from_json(
        {"name": "own", "classes": {"Drug": EX + "Drug"}, "disjoint": [], "relations": [relation]}
    )
    assert ontology.relations == {EX + "p": Relation(EX + "p", "p", frozenset({"Drug"}), single_valued=True)}
    assert ontology.class_of("Drug") == OntologyClass(EX + "Drug", "Drug")
