"""What a KB's own triples say of its ontology, outright or by use."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import rdflib
from rdflib import BNode, Graph, Literal, URIRef

from kbpop.ontology.terms import (
    KBP,
    OA,
    OBO,
    OWL,
    PROV,
    RDF,
    RDFS,
    SCHEMA,
    SCHEMAS,
    SENTENCE,
    SH,
    SKOS,
    WD,
    WDT,
    XSD,
    YAGO,
    node,
)
from kbpop.plugin import Ontology

from .names import ALIAS, PREFERRED, gives_names
from .packed import Ids, distinct
from .triples import DATE, LITERAL, NUMBER, Triples, literal_id

TYPING = (RDF + "type", WDT + "P31")
SUBCLASSING = (RDFS + "subClassOf", WDT + "P279")
DECLARING = (
    *(RDF + name for name in ("first", "rest")),
    *(RDFS + name for name in ("domain", "range", "subPropertyOf")),
    *(OWL + name for name in ("intersectionOf", "onDatatype", "imports")),
    *(OWL + name for name in ("equivalentProperty", "inverseOf", "disjointWith", "members", "unionOf")),
    *(SH + name for name in ("path", "property", "targetClass", "class", "node", "datatype", "or")),
    *(ns + side + "Includes" for ns in SCHEMAS for side in ("domain", "range")),
)
_INFRASTRUCTURE = (RDF, RDFS, OWL, SH, SKOS, "http://yago-knowledge.org/schema#", "http://wikiba.se/")
_NO_FACTS = {
    YAGO + "hasGloss",
    YAGO + "linksTo",
    *TYPING,
    *SUBCLASSING,
    *(schema + name for schema in SCHEMAS for name in ("description", "image")),
}
_YAGOS_OWN = (*_INFRASTRUCTURE, "http://yago-knowledge.org/", SCHEMA, "http://bioschemas.org/")
_PROVENANCE = (KBP, PROV, OA)
_MOST_CLASSES = 2000
"""Of a larger taxonomy, only the classes in domains and ranges, and those above them, shape the ontology."""
_MOST_UNDECLARED_CLASSES = 30


def is_fact(predicate: str) -> bool:
    """Whether it says something of the world, rather than of names and classes."""
    return not (
        predicate.startswith(_INFRASTRUCTURE)
        or predicate in _NO_FACTS
        or predicate in DECLARING
        or gives_names(node(predicate))
    )


def vocabulary_ids(triples: Triples) -> Ids:
    """The classes, properties and shapes."""
    members, classes = triples.links(RDF + "type")
    described = members[np.isin(classes, _meta_classes(triples))]
    used = [triples.number(iri) for iri in triples.predicates]
    linked = triples.links(RDFS + "subClassOf", *DECLARING)
    return distinct(np.concatenate((described, classes, np.array(used, np.int64), *linked)))


def class_terms(triples: Triples, ontology: Ontology) -> Ids:
    """The classes that are a vocabulary's terms: OBO's, and others with synonyms, unless obsolete."""
    members, kinds = triples.links(RDF + "type")
    declared = [members[kinds == triples.number(kind)] for kind in (OWL + "Class", RDFS + "Class")]
    classes = distinct(np.concatenate((*declared, triples.links(RDFS + "subClassOf")[0])))
    subjects, ranks = np.asarray(triples.labels.subjects), np.asarray(triples.labels.ranks)
    marked, marks = triples.pairs(OWL + "deprecated")
    obsolete = marked[marks != literal_id(f'"false"^^{node(XSD + "boolean")}')]
    classes = classes[np.isin(classes, subjects[ranks <= ALIAS]) & ~np.isin(classes, obsolete)]
    has_synonyms = np.isin(classes, subjects[ranks == ALIAS]).tolist()
    not_terms, types = (*_YAGOS_OWN, *SCHEMAS, WD), set(ontology.classes.values())
    wanted = [
        iri.startswith(OBO) or (synonyms and not iri.startswith(not_terms) and iri not in types)
        for iri, synonyms in zip(map(triples.iri, classes.tolist()), has_synonyms, strict=True)
    ]
    return np.compress(wanted, classes)


def labelled_entities(triples: Triples, ontology: Ontology) -> dict[str, str]:
    """The entities whose label no other has, by that label in folded case. YAGO has too many namesakes."""
    vocabulary = set(np.setdiff1d(vocabulary_ids(triples), class_terms(triples, ontology)).tolist())
    owners = defaultdict(set)
    for subject, rank, text in triples.labels:
        if rank < ALIAS and subject not in vocabulary and not triples.iri(subject).startswith(YAGO):
            owners[text.casefold()].add(triples.terms[subject])
    return {label: min(terms) for label, terms in owners.items() if len(terms) == 1 and min(terms)[0] == "<"}


def declared_graph(triples: Triples, is_yago: bool) -> Graph:
    """The KB's RDFS, OWL and SHACL. YAGO's own schema is left out, since a bundled ontology stands for it."""
    graph = Graph()
    rows = [row for row in _declarations(triples) if not (is_yago and _is_yagos(triples, *row))]
    for subject, predicate, object_ in rows:
        graph.add((_term(triples, subject), URIRef(predicate), _term(triples, object_)))
    subjects, counts = triples.pairs(SH + "maxCount")
    for shape in subjects[counts == literal_id(f'"1"^^{node(XSD + "integer")}')].tolist():
        graph.add((_term(triples, shape), rdflib.SH.maxCount, Literal(1)))
    return with_words(graph, triples)


def with_words(graph: Graph, triples: Triples) -> Graph:
    """Add the labels and comments of the classes and properties in a graph, and every `kbp:sentence`."""
    iris = {str(term) for term in graph.all_nodes() if isinstance(term, URIRef)}
    numbers = [number for number in map(triples.number, iris) if number is not None]
    for subject, rank, text in triples.labels.about(numbers):
        if rank < ALIAS:
            naming = rdflib.SKOS.prefLabel if rank == PREFERRED else rdflib.RDFS.label
            graph.add((_term(triples, subject), naming, Literal(text)))
    for (iri, predicate), text in triples.annotations.items():
        if iri in iris or predicate == SENTENCE:
            graph.add((URIRef(iri), URIRef(predicate), Literal(text)))
    return graph


def add_undeclared(graph: Graph, triples: Triples, is_yago: bool) -> None:
    """Declare the properties that the KB only uses, and the commonest such classes."""
    skipped = (*_PROVENANCE, *(_YAGOS_OWN if is_yago else _INFRASTRUCTURE))
    is_entity = triples.terms.initials() == ord("<")
    is_entity[vocabulary_ids(triples)] = False
    for iri in triples.predicates:
        has_range = set(graph.objects(URIRef(iri), rdflib.RDFS.range)) - {rdflib.RDFS.Literal}
        if not is_fact(iri) or iri.startswith(skipped) or has_range:
            continue
        subjects, objects = triples.pairs(iri)
        if not is_entity[subjects].any():
            continue  # it only annotates, as an ontology's author or a fact's date does
        kind = np.bincount(np.where(objects < LITERAL, 3, objects & 3)).argmax()
        graph.add((URIRef(iri), rdflib.RDF.type, rdflib.RDF.Property))
        if kind != 3:
            datatype = {DATE: "date", NUMBER: "decimal"}.get(int(kind), "string")
            graph.add((URIRef(iri), rdflib.RDFS.range, URIRef(XSD + datatype)))
    if not is_yago:
        classes, counts = np.unique(triples.links(RDF + "type")[1], return_counts=True)
        for cls in classes[np.argsort(-counts, kind="stable")][:_MOST_UNDECLARED_CLASSES].tolist():
            if triples.terms[cls][0] == "<" and not triples.iri(cls).startswith((*skipped, YAGO)):
                graph.add((_term(triples, cls), rdflib.RDF.type, rdflib.RDFS.Class))
    with_words(graph, triples)


def _declarations(triples: Triples) -> Iterator[tuple[int, str, int]]:
    used = set[int]()
    for predicate in DECLARING:
        for subject, object_ in _rows(*triples.links(predicate)):
            used.update((subject, object_))
            yield subject, predicate, object_
    parents = defaultdict(list)
    for predicate in (RDFS + "subClassOf", OWL + "equivalentClass"):
        for child, parent in _rows(*triples.links(predicate)):
            parents[child].append((predicate, parent))
    members, classes = triples.links(RDF + "type")
    meta = np.isin(classes, _meta_classes(triples))
    declared = list(_rows(members[meta], classes[meta]))
    all_classes = {*parents, *(member for member, cls in declared if triples.iri(cls).endswith("#Class"))}
    queue = sorted(used | all_classes if len(all_classes) <= _MOST_CLASSES else used)
    kept = set(queue)
    for child in queue:
        for predicate, parent in parents.get(child, ()):
            yield child, predicate, parent
            if parent not in kept:
                kept.add(parent)
                queue.append(parent)
    for member, cls in declared:
        if member in kept or member not in all_classes:
            yield member, RDF + "type", cls


def _is_yagos(triples: Triples, subject: int, predicate: str, object_: int) -> bool:
    links_properties = predicate in (OWL + "equivalentProperty", OWL + "inverseOf", RDFS + "subPropertyOf")
    ends = (subject, object_) if links_properties else (subject,)
    if predicate == SH + "path":
        ends = (object_,)
    return all(triples.iri(end).startswith(_YAGOS_OWN) for end in ends)


def _meta_classes(triples: Triples) -> list[int]:
    """Such as owl:Class and rdf:Property, whose members are vocabulary."""
    classes = distinct(triples.links(RDF + "type")[1]).tolist()
    of_entities = (OWL + "Thing", OWL + "NamedIndividual", RDFS + "Resource", RDF + "Statement")
    iris = ((cls, triples.iri(cls)) for cls in classes)
    return [cls for cls, iri in iris if iri.startswith((RDF, RDFS, OWL, SH)) and iri not in of_entities]


def _rows(subjects: Ids, objects: Ids) -> Iterator[tuple[int, int]]:
    return zip(subjects.tolist(), objects.tolist(), strict=True)


def _term(triples: Triples, number: int) -> URIRef | BNode:
    term = triples.terms[number]
    return URIRef(term[1:-1]) if term[0] == "<" else BNode(term[2:])
