"""Namespaces and the parts of an IRI."""

import re
from urllib.parse import quote

KB = "urn:kbpop:kb/"
"""Where a KB's plain names and relative IRIs go."""
KBP = "urn:kbpop:vocabulary#"
OWL = "http://www.w3.org/2002/07/owl#"
PROV = "http://www.w3.org/ns/prov#"
OA = "http://www.w3.org/ns/oa#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SCHEMA = "http://schema.org/"
SH = "http://www.w3.org/ns/shacl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
YAGO = "http://yago-knowledge.org/resource/"

_UNSAFE = re.compile(
    r'[\s\x00-\x1f\x7f-\x9f"#%<>\[\\\]^`{|}\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U000e0000-\U0010ffff]'
)


def local_name(iri: str) -> str:
    if iri.startswith(YAGO):  # its names can hold slashes
        return iri[len(YAGO) :]
    cut = max(iri.rfind("#"), iri.rfind("/"))
    return iri[cut + 1 :] if cut >= 0 else iri.rpartition(":")[2]


def iri_part(name: str) -> str:
    """A name, with all that an IRI cannot hold percent-encoded."""
    return _UNSAFE.sub(lambda found: quote(found[0], safe=""), name)


def node(iri: str) -> str:
    """An IRI as N-Triples writes it. Loading passes terms around in that form."""
    return f"<{iri}>"
