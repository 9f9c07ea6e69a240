"""Ontologies and KBs as editors and web sites save them."""

import json

import pytest

from kbpop.ontology.terms import OWL, RDF, RDFS, SCHEMA
from kbpop.plugin import KbpopError

EX = "http://example.org/"


@pytest.mark.parametrize(
    "context",
    ["https://schema.org", "http://schema.org/", [{"ex": EX}, "https://schema.org/docs/jsonldcontext.json"]],
)
def test_schema_orgs_context_is_built_in(bench, context):
    person = {
        "@context": context,
        "id": EX + "ada",
        "type": "Person",
        "name": "Ada Quill",
        "birthDate": "1921",
    }
    person |= {
        "birthPlace": {"@id": EX + "lyon", "name": "Lyon"},
        "sameAs": "https://en.wikipedia.org/wiki/Ada_Q.",
    }
    report = bench.load(bench.write("ada.json", json.dumps([person])))
    assert not report.failed and bench.types() == {"ada quill": "PER", "ada q": "PER", "lyon": "LOC"}
    assert report.ontology.relations[SCHEMA + "birthDate"].range == {"TIME"}
    assert bench.kb.page("Ada Q.").iri == EX + "ada"


def test_another_context_on_the_web_is_not_fetched(bench, scripted):
    server = scripted((200, {}, b"{}"))
    with pytest.raises(KbpopError, match="no triple"):
        bench.load(bench.write("a.jsonld", json.dumps({"@context": server.url, "@id": EX, "name": "A"})))
    assert "Paste the context into the file" in bench.notes[0] and not server.requests


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "utf-8"])
@pytest.mark.parametrize("suffix", [".rdf", ".owl"])
def test_rdf_xml_is_read_in_the_encoding_that_it_declares(bench, encoding, suffix):
    xml = f"""<?xml version="1.0" encoding='{encoding}'?><rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}">
        <rdf:Description rdf:about="{EX}a"><rdfs:label>Århus</rdfs:label></rdf:Description></rdf:RDF>"""
    assert not bench.load(bench.write("kb" + suffix, xml.encode(encoding))).failed
    assert bench.triples() == {'ex:a rdfs:label "Århus"'}


@pytest.mark.parametrize(
    ("name", "content", "syntax"),
    [
        ("a.owl", f'<?xml version="1.0"?>\n<Ontology xmlns="{OWL}"\n ontologyIRI="{EX}RDF"/>', "OWL/XML"),
        (
            "a.owx",
            f'<Ontology xmlns="{OWL}"><Declaration><Class IRI="#A"/></Declaration></Ontology>',
            "OWL/XML",
        ),
        ("a.owl", f"Prefix(:=<{EX}>)\nOntology()", "functional syntax"),
        ("a.omn", f"Prefix: : <{EX}>\nOntology: <{EX}>", "Manchester syntax"),
        ("a.obo", "format-version: 1.2\n", "OBO format"),
    ],
)
def test_a_syntax_that_is_not_rdf_is_named(bench, name, content, syntax):
    with pytest.raises(KbpopError, match=f"{name}: it is in .*{syntax}.*Save it as Turtle"):
        bench.load(ontology=bench.write(name, content))


@pytest.mark.parametrize(
    "iri", ["parts/core.ttl", "https://example.org/onto/base", "urn:core", "file:parts/core.ttl"]
)
def test_local_imports_are_followed(bench, iri):
    core = bench.header + "[] owl:imports <deep.ttl> . ex:treats rdfs:domain ex:Drug ."
    core += "" if "base" in iri else "[] owl:imports <../main.ttl> ."
    bench.write("parts/core.ttl" if "base" not in iri else "base.ttl", core)
    bench.write(
        "parts/deep.ttl" if "base" not in iri else "deep.ttl", bench.header + "ex:kills a rdf:Property ."
    )
    bench.write(
        "catalog-v001.xml",
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        '<uri name="urn:core" uri="parts/core.ttl"/>'
        "</catalog>",
    )
    report = bench.load(ontology=bench.write("main.ttl", f"{bench.header} ex: owl:imports <{iri}> ."))
    assert report.ontology.relations.keys() == {EX + "treats", EX + "kills"}
    assert (len(report.accounts), bench.notes) == (3, [])


def test_what_has_no_effect_is_named(bench, scripted):
    server = scripted((200, {}, b""))
    bench.turtle(
        f"""ex: a owl:Ontology ; owl:imports <{server.url}>, ex: ; owl:versionInfo "2" .
        ex:uncle a owl:ObjectProperty, owl:IrreflexiveProperty ;
            owl:propertyChainAxiom (ex:parent ex:brother) .
        ex:Drug rdfs:subClassOf [ a owl:Restriction ; owl:onProperty ex:treats ;
            owl:someValuesFrom ex:Illness ] .
        ex:opensAt rdfs:range xsd:time . ex:code rdfs:range xsd:token . ex:name rdfs:range xsd:string .
        ex:owns rdfs:domain schema:Person, schema:Organization ."""
    )
    assert bench.notes == [
        f"The ontology imports <{server.url}>, which is not fetched. Load it too.",
        "These parts of the ontology have no effect on extraction: "
        "owl:IrreflexiveProperty, owl:propertyChainAxiom, owl:someValuesFrom.",
        "No facts are extracted for code, opensAt: values must be entities, dates or numbers.",
        "Nothing can be in all the domains of owns, so any one of them will do.",
    ]
    assert not server.requests


def test_a_kbs_values_settle_a_range_of_any_literal(bench):
    ontology = bench.turtle(
        """ex:motto rdfs:range rdfs:Literal . ex:staff rdfs:range rdfs:Literal .
        ex:opens a owl:DatatypeProperty .
        ex:a ex:motto "Onward" ; ex:staff 12 ; ex:opens "09:00:00"^^xsd:time ."""
    ).ontology
    assert {r.name: set(r.range) for r in ontology.relations.values()} == {"staff": {"NUM"}}
