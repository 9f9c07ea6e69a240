"""Namespaces and the parts of an IRI."""

import re
from urllib.parse import quote

KB = "urn:kbpop:kb/"
"""Where a KB's plain names and relative IRIs go."""
KBP = "urn:kbpop:vocabulary#"
OBO = "http://purl.obolibrary.org/obo/"
OWL = "http://www.w3.org/2002/07/owl#"
PROV = "http://www.w3.org/ns/prov#"
OA = "http://www.w3.org/ns/oa#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SCHEMA = "http://schema.org/"
SCHEMAS = (SCHEMA, "https://schema.org/")
"""schema.org gives each of its terms both names."""
SH = "http://www.w3.org/ns/shacl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
WD = "http://www.wikidata.org/entity/"
WDT = "http://www.wikidata.org/prop/direct/"
XSD = "http://www.w3.org/2001/XMLSchema#"
YAGO = "http://yago-knowledge.org/resource/"

SENTENCE = KBP + "sentence"
COMMENTS = (SKOS + "definition", OBO + "IAO_0000115", RDFS + "comment")
"""The properties that explain a class or a relation, best first. The second is OBO's definition."""

_UNSAFE = re.compile(
    r'[\s\x00-\x1f\x7f-\x9f"#%<>\[\\\]^`{|}\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U000e0000-\U0010ffff]'
)


def local_name(iri: str) -> str:
    if iri.startswith(YAGO):  # its names can hold slashes
        return iri[len(YAGO) :]
    cut = max(iri.rfind("#"), iri.rfind("/"))
    return iri[cut + 1 :] if cut >= 0 else iri.rpartition(":")[2]


def http_schema(iri: str) -> str:
    """The IRI, with schema.org's https namespace changed to its http one."""
    return SCHEMA + iri.removeprefix(SCHEMAS[1]) if iri.startswith(SCHEMAS[1]) else iri


def iri_part(name: str) -> str:
    """A name, with all that an IRI cannot hold percent-encoded."""
    return _UNSAFE.sub(lambda found: quote(found[0], safe=""), name)


def node(iri: str) -> str:
    """An IRI as N-Triples writes it. Loading passes terms around in that form."""
    return f"<{iri}>"
