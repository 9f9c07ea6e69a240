"""Namespaces and the parts of an IRI."""

KBP = "urn:kbpop:vocabulary#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SCHEMA = "http://schema.org/"
SH = "http://www.w3.org/ns/shacl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
YAGO = "http://yago-knowledge.org/resource/"


def local_name(iri: str) -> str:
    if iri.startswith(YAGO):  # its names can hold slashes
        return iri[len(YAGO) :]
    cut = max(iri.rfind("#"), iri.rfind("/"))
    return iri[cut + 1 :] if cut >= 0 else iri.rpartition(":")[2]
