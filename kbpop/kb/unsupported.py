"""Telling the user which parts of an ontology have no effect."""

from collections.abc import Iterable, Iterator

from rdflib import Graph, URIRef
from rdflib.namespace import OWL as OWL_TERMS

from kbpop.ontology import sides
from kbpop.ontology.reading import declared_properties
from kbpop.ontology.terms import OWL, RDF, SH, local_name, node
from kbpop.plugin import Ontology

from .declarations import DECLARING
from .names import gives_names
from .packed import distinct
from .triples import Triples

_PREFIXES = {OWL: "owl:", SH: "sh:", "http://www.w3.org/2003/11/swrl#": "swrl:"}
_UNDERSTOOD = {
    *DECLARING,
    *(OWL + name for name in "equivalentClass deprecated sameAs Class Ontology AllDisjointClasses".split()),
    *(
        OWL + kind + "Property"
        for kind in "Object Datatype Annotation Functional Symmetric Transitive".split()
    ),
    *(OWL + name for name in ("InverseFunctionalProperty", "Thing", "NamedIndividual")),
    *(SH + name for name in ("maxCount", "NodeShape", "PropertyShape")),
}
_ONLY_DESCRIBING = {
    *(OWL + name for name in "versionIRI versionInfo priorVersion Axiom Restriction onProperty".split()),
    *(OWL + "annotated" + part for part in ("Source", "Property", "Target")),
    *(SH + name for name in "name description message severity order group".split()),
}
_SHOWN = 10


def unsupported(triples: Triples, graph: Graph, ontology: Ontology) -> Iterator[str]:
    """Notes on the load that has just been read. `graph` has the KB's declarations."""
    if not triples.seen.intersection(DECLARING):
        return
    kinds = map(triples.iri, distinct(triples.links(RDF + "type")[1]).tolist())
    terms = {*triples.seen, *kinds} - _UNDERSTOOD - _ONLY_DESCRIBING
    if ignored := [
        prefix + local_name(iri) for ns, prefix in _PREFIXES.items() for iri in terms if iri.startswith(ns)
    ]:
        yield f"These parts of the ontology have no effect on extraction: {', '.join(sorted(ignored))}."
    named = {iri for relation in ontology.relations.values() for iri, _ in relation.stated_by}
    left_out = [
        local_name(prop)
        for prop in declared_properties(graph)
        if isinstance(prop, URIRef) and str(prop) not in named and not gives_names(node(prop))
        if not sides.literal_types(sides.range_(graph, prop))
        if (prop, URIRef(RDF + "type"), OWL_TERMS.AnnotationProperty) not in graph
    ]
    if left_out:
        yield f"No facts are extracted for {_listed(left_out)}: values must be entities, dates or numbers."
    either = [
        relation.name
        for relation in ontology.relations.values()
        if len(sides.domain(graph, URIRef(relation.iri))) > 1 and len(relation.domain) > 1
        if any(not ontology.compatible(one, other) for one in relation.domain for other in relation.domain)
    ]
    if either:
        yield f"Nothing can be in all the domains of {_listed(either)}, so any one of them will do."


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:_SHOWN]) + (f" and {len(ordered) - _SHOWN:,} more" if ordered[_SHOWN:] else "")
