"""Which ontology a store gets."""

import numpy as np
from rdflib import Graph

from kbpop.ontology.bundled import DEFAULT, bundled_ontology, extended
from kbpop.ontology.reading import read_ontology, with_wording
from kbpop.ontology.terms import RDF, RDFS, SCHEMA, YAGO
from kbpop.plugin import Ontology

from .declarations import add_undeclared, declared_graph
from .packed import distinct
from .triples import Triples

OWN = "own"
"""In place of an edition: the KB's ontology alone."""
_YAGO_SCHEMA = "http://yago-knowledge.org/schema#"
"""Every file of YAGO 4.5 and 4.6 declares this namespace. The two share one bundled ontology."""


def yago_edition(triples: Triples) -> str | None:
    """The edition of YAGO that a KB is, if most of what it describes is YAGO's."""
    predicates = triples.predicates
    if any(iri.startswith(_YAGO_SCHEMA) for iri in (*predicates, *triples.seen)):
        return "yago4.5"
    subjects = distinct(triples.pairs(*predicates)[0])
    sample = [triples.terms[n] for n in subjects[:: len(subjects) // 1000 + 1].tolist()]
    if 2 * sum(term.startswith("<" + YAGO) for term in sample) <= sum(term[0] == "<" for term in sample):
        return None
    if _YAGO_SCHEMA in triples.prefixes.values():
        return "yago4.5"
    met = {*predicates, *triples.seen}
    in_schema = sum(predicates.get(iri, 1) for iri in met if iri.startswith(SCHEMA))
    classes = np.concatenate((triples.links(RDF + "type")[1], triples.links(RDFS + "subClassOf")[1]))
    in_schema += sum(triples.iri(cls).startswith(SCHEMA) for cls in distinct(classes).tolist())
    only_older = bundled_ontology().relations.keys() - bundled_ontology("yago4.5").relations.keys()
    if in_schema <= sum(predicates.get(iri, 0) for iri in only_older if iri.startswith(YAGO)):
        return DEFAULT
    return (
        "yago4.5"
        if any(iri.startswith(YAGO) or iri == SCHEMA + "mainEntityOfPage" for iri in met)
        else "yago4"
    )


def declares_relations(graph: Graph) -> bool:
    return bool(read_ontology(graph, OWN, bundled_ontology()).relations)


def store_ontology(triples: Triples, edition: str | None) -> Ontology:
    """An edition's relations, with any others that the KB declares or uses.

    With no edition, YAGO 3's relations stand in where the KB declares none or uses theirs.
    """
    is_yago = edition not in (None, OWN)
    graph = declared_graph(triples, is_yago)
    declares = declares_relations(graph)
    uses_yago3 = any(iri.startswith(YAGO) for iri in triples.predicates)
    add_undeclared(graph, triples, is_yago)
    own = read_ontology(graph, OWN, bundled_ontology())
    if edition == OWN or (edition is None and declares and not uses_yago3):
        return own
    base = bundled_ontology(edition or DEFAULT)
    return with_wording(extended(base, own, keep=base.relations if is_yago else triples.predicates), graph)
