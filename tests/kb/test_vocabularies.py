"""KBs of terms, as MeSH, SKOS and OBO publish them, and the dumps of Wikidata and the later YAGOs."""

import zipfile

import pytest

from kbpop.kb.inflection import other_forms
from kbpop.ontology.terms import OBO, WD, WDT, YAGO

MESH = """
ex:induces rdfs:domain ex:Chemical ; rdfs:range ex:Disease .
ex:D1 a ex:Disease ; rdfs:label "Seizures" . ex:D2 a ex:Chemical ; rdfs:label "Acids, Borinic" .
ex:D3 a ex:Disease ; rdfs:label "Burns" . ex:D4 a ex:Disease ; rdfs:label "Burn" .
ex:D5 a schema:Person ; rdfs:label "William" . ex:D6 a skos:Concept ; skos:prefLabel "Crop Rotation" .
"""


def test_a_term_is_found_in_any_case_and_number(bench):
    bench.turtle(MESH)
    text = "A seizure, SEIZURES, borinic acid, a burn, burns, Williams, crop rotations, acids"
    assert [(text[s.start : s.end], [e.iri[-2:] for e in found]) for s, found in bench.kb.find(text)] == [
        ("seizure", ["D1"]),
        ("SEIZURES", ["D1"]),
        ("borinic acid", ["D2"]),
        ("burn", ["D4"]),
        ("burns", ["D3"]),
        ("crop rotations", ["D6"]),
    ]
    assert [bench.kb.is_term(f"http://example.org/D{n}") for n in (1, 5, 6, 7)] == [True, False, True, False]
    assert {key for key, _ in bench.kb.names("Disease")} == {"seizures", "burns", "burn"}


@pytest.mark.parametrize(
    ("singular", "plural"),
    [
        ("myopathy", "myopathies"),
        ("abscess", "abscesses"),
        ("virus", "viruses"),
        ("thrombus", "thrombi"),
        ("metastasis", "metastases"),
        ("disease", "diseases"),
        ("bacterium", "bacteria"),
        ("fistula", "fistulae"),
        ("head louse", "head lice"),
        ("fracture of bone", "fractures of bone"),
    ],
)
def test_forms_lead_to_each_other(singular, plural):
    assert plural in other_forms(singular.title()) and singular in other_forms(plural.title())


@pytest.mark.parametrize(("name", "word"), [("AIDS", "aid"), ("Wa", "was"), ("Gas", "ga"), ("Loss", "los")])
def test_symbols_and_acronyms_give_no_common_word(name, word):
    assert word not in other_forms(name)


@pytest.mark.parametrize("essential", [False, True])
def test_obos_classes_are_terms(bench, essential):
    bench.turtle(
        f"""@prefix obo: <{OBO}> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
        ex:treats rdfs:range obo:DOID_4 . obo:DOID_4 a owl:Class ; rdfs:label "disease" .
        obo:DOID_1826 a owl:Class ; rdfs:subClassOf obo:DOID_4 ; rdfs:label "epilepsy" ;
            oio:hasExactSynonym "falling sickness" ; oio:inSubset ex:slim ; oio:id "DOID:1826" .
        obo:DOID_0050703 a owl:Class ; rdfs:subClassOf obo:DOID_1826 ; rdfs:label "infantile epilepsy" .
        obo:DOID_9 a owl:Class ; rdfs:label "obsolete fit" ; owl:deprecated true .
        [] a owl:Axiom ; owl:annotatedSource obo:DOID_1826 ; rdfs:label "a note" .""",
        essential=essential,
    )
    assert bench.types() == dict.fromkeys(
        ["disease", "epilepsy", "falling sickness", "infantile epilepsy"], "DOID_4"
    )
    assert [entity.iri for entity in bench.kb.named("Epilepsies")] == [OBO + "DOID_1826"]
    assert bench.kb.ontology.class_of("DOID_4").label == "disease"
    assert [relation.name for relation in bench.kb.ontology.relations.values()] == ["treats"]


WIKIDATA = f"""
@prefix wd: <{WD}> . @prefix p: <http://www.wikidata.org/prop/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
@prefix ps: <http://www.wikidata.org/prop/statement/> . @prefix s: <{WD}statement/> .
<https://www.wikidata.org/wiki/Special:EntityData/Q1> a schema:Dataset ; schema:about wd:Q1 ;
    schema:version 7 .
wd:Q1 a wikibase:Item ; rdfs:label "Ada Quill"@en ; wdt:P31 wd:Q5 ; wdt:P19 wd:Q2 ;
    p:P19 s:Q1-a ; wdt:P1532 wd:Q2 ;
    wdt:P18 <http://commons.wikimedia.org/wiki/Special:FilePath/Ada.jpg> ; wdt:P214 "1234" .
s:Q1-a a wikibase:Statement ; ps:P19 wd:Q2 ; wikibase:rank wikibase:NormalRank .
wd:Q2 rdfs:label "Lyon"@en .
<https://en.wikipedia.org/wiki/Ada_Quill_(poet)> a schema:Article ; schema:about wd:Q1 ;
    schema:inLanguage "en" ;
    schema:isPartOf <https://en.wikipedia.org/> ; schema:name "Ada Quill (poet)"@en .
<https://fr.wikisource.org/wiki/Auteur:Ada> a schema:Article ; schema:about wd:Q1 ; schema:name "Ada"@fr .
<https://en.wikipedia.org/> wikibase:wikiGroup "wikipedia" .
wd:P1532 a wikibase:Property ; rdfs:label "country for sport"@en ; wikibase:directClaim wdt:P1532 ;
    schema:description "country that a person represents"@en ; wdt:P1647 wd:P17 .
p:P19 a owl:ObjectProperty . wdt:P31 a owl:ObjectProperty . wdt:P18 a owl:ObjectProperty .
<http://www.wikidata.org/prop/novalue/P19> a owl:Class .
"""


@pytest.mark.parametrize("essential", [False, True])
def test_wikidatas_dump_gives_only_its_items_and_their_direct_facts(bench, essential):
    report = bench.turtle(WIKIDATA, essential=essential)
    assert bench.types() == {"ada quill": "PER", "lyon": "LOC"}
    assert (report.entities, report.facts) == (2, 2)
    assert bench.kb.page("Ada Quill (poet)").iri == WD + "Q1"
    relations = {iri: r for iri, r in report.ontology.relations.items() if "wikidata" in iri}
    assert relations.keys() == {WDT + "P19", WDT + "P1532"}
    sport = relations[WDT + "P1532"]
    assert (sport.label, sport.comment) == ("country for sport", "country that a person represents")
    assert report.ontology.classes.keys() == {"PER", "ORG", "LOC", "MISC"}
    assert any("statement/" in triple for triple in bench.triples()) != essential


@pytest.mark.parametrize(
    "turtle",
    [
        "<http://yago-knowledge.org/schema#p> <http://yago-knowledge.org/schema#fromProperty> wdt:P19 ."
        "yago:Ada a yago:Poet .",
        "yago:Ada a yago:Poet ; schema:gender yago:Female ; yago:academicDegree yago:PhD .",
        "@prefix ys: <http://yago-knowledge.org/schema#> . yago:Ada a yago:Poet .",
    ],
)
def test_essential_still_tells_the_edition(bench, turtle):
    assert bench.turtle(turtle, essential=True).ontology.name == "yago4.5"


def test_yago_4_6_loads_a_part_at_a_time(bench):
    parts = {
        "labels": 'yago:Ada__U0028_poet_U0029_\trdfs:label\t"Адa"@ru\t.',
        "taxonomy": "yago:Poet\trdfs:subClassOf\tschema:Person\t.",
        "facts": "yago:Ada__U0028_poet_U0029_\trdf:type\tyago:Poet\t.\n"
        'yago:Ada__U0028_poet_U0029_\tschema:url\t"https://en.wikipedia.org/wiki/Ada_Q."^^xsd:anyURI\t.',
        "meta": '<<\tyago:Ada\tschema:spouse\tyago:Bo\t>>\tschema:startDate\t"1977"^^xsd:gYear',
    }
    header = bench.header + "@prefix ys: <http://yago-knowledge.org/schema#> .\n"
    for name, turtle in parts.items():
        with zipfile.ZipFile(path := bench.folder / f"yago-4.6-{name}.zip", "w") as archive:
            archive.writestr(f"yago-{name}.ttl", f"{header}{turtle}\n")
        report = bench.load(path)
        assert (report.ontology.name, report.failed) == ("yago4.5", False)
    assert bench.kb.named("Ada")[0][:3] == (YAGO + "Ada__U0028_poet_U0029_", "Ada", "PER")
    assert bench.kb.page("Ada Q.") == bench.kb.named("Ada")[0]
