"""Namespaces, and RDF terms as the catalogue writes them: a bare IRI, or a literal as in N-Triples."""

import json
import re
from hashlib import blake2b

import pyoxigraph as ox

from kbpop.ontology import terms
from kbpop.plugin import Value

PREFIXES = {
    "yago": terms.YAGO,
    "schema": terms.SCHEMA,
    "kbp": terms.KBP,
    "prov": terms.PROV,
    "oa": terms.OA,
    "rdf": terms.RDF,
    "rdfs": terms.RDFS,
    "owl": terms.OWL,
    "skos": terms.SKOS,
    "xsd": terms.XSD,
}
YAGO, KBP, PROV, OA, RDF, RDFS, XSD = (
    PREFIXES[p] for p in ("yago", "kbp", "prov", "oa", "rdf", "rdfs", "xsd")
)
WRITTEN_PREFIXES = {prefix: namespace for prefix, namespace in PREFIXES.items() if prefix != "yago"}
"""YAGO's names need escapes after a prefix, some of which rdflib cannot read."""
DEFAULT_BASE = "urn:kbpop:entity:"

EXTRACTED = ox.NamedNode(f"{KBP}extracted")
SUPPORT = ox.NamedNode(f"{KBP}support")
LABELS = ox.NamedNode(f"{KBP}labels")
ALIASES = ox.NamedNode(f"{KBP}aliases")
RUNS = ox.NamedNode(f"{KBP}runs")
VERDICTS = ox.NamedNode(f"{KBP}verdicts")
KB = ox.DefaultGraph()


def digest(*parts: object, size: int = 10) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=size).hexdigest()


def is_literal(term: str) -> bool:
    return term.startswith('"')


def value_of(term: str) -> Value:
    lexical, _, suffix = term.rpartition('"')
    return Value(json.loads(lexical + '"'), suffix[3:-1] if suffix.startswith("^^") else f"{XSD}string")


def node(term: str) -> ox.NamedNode | ox.Literal:
    if not is_literal(term):
        return ox.NamedNode(term)
    lexical, datatype = value_of(term)
    return ox.Literal(lexical, datatype=ox.NamedNode(datatype))


def term_of(found: object) -> str:
    return found.value if isinstance(found, ox.NamedNode) else str(found)


def written(term: str) -> str:
    """The term in N-Triples."""
    return term if is_literal(term) else f"<{term}>"


def shorten(iri: str) -> str:
    """For display: the IRI with a predeclared prefix, if one fits."""
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri[len(namespace) :]}"
    return iri


def as_sparql(iri: str) -> str:
    """The IRI as a query must have it: with a prefix and escapes if that can be done, else whole."""
    prefix, _, name = (short := shorten(iri)).partition(":")
    if short == iri or not re.fullmatch(r"[A-Za-z0-9À-ÖØ-öø-˿_~.!$&'()*+,;=/?#@%:-]*", name):
        return f"<{iri}>"
    return prefix + ":" + re.sub(r"[~!$&'()*+,;=/?#@%]|^[.-]|\.\Z", r"\\\g<0>", name)


def expand(name: str) -> str:
    """The IRI that a person means by `<iri>`, `prefix:name` or a bare IRI."""
    prefix, colon, rest = name.partition(":")
    return PREFIXES[prefix] + rest.replace("\\", "") if colon and prefix in PREFIXES else name.strip("<>")
