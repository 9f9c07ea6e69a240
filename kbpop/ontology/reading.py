"""Reading an ontology from RDFS, OWL or SHACL."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from rdflib import OWL, RDF, RDFS, SH, Graph, Literal, URIRef
from rdflib.term import Node

from kbpop.plugin import Ontology, Relation

from . import annotations, sides
from .classes import Classes
from .sides import HAS_DOMAIN, HAS_RANGE, Side, members
from .terms import SENTENCE, http_schema

_KINDS = (
    RDF.Property,
    OWL.ObjectProperty,
    OWL.DatatypeProperty,
    OWL.FunctionalProperty,
    OWL.InverseFunctionalProperty,
    OWL.SymmetricProperty,
    OWL.TransitiveProperty,
)
_TOP = {OWL.topObjectProperty, OWL.topDataProperty}


def read_ontology(graph: Graph, name: str, known: Ontology | None = None) -> Ontology:
    """A relation takes what is left unsaid from its twin in `known`. One to free text is left out."""
    return _Reader(graph, known).ontology(name)


def with_wording(ontology: Ontology, graph: Graph) -> Ontology:
    """The ontology, with the sentences that a graph gives its relations."""
    given = {str(prop): annotations.sentence(graph, prop) for prop in graph.subjects(URIRef(SENTENCE))}
    relations = {
        iri: replace(r, sentence=given.get(iri) or r.sentence) for iri, r in ontology.relations.items()
    }
    return replace(ontology, relations=relations)


def declared_properties(graph: Graph) -> set[Node]:
    found = {prop for kind in _KINDS for prop in graph.subjects(RDF.type, kind)}
    found.update(graph.objects(None, SH.path), graph.subjects(HAS_DOMAIN | HAS_RANGE))
    return found


class _Reader:
    def __init__(self, graph: Graph, known: Ontology | None) -> None:
        self.graph = graph
        self.known = known.relations if known else {}
        self.links: defaultdict[str, set[tuple[str, bool]]] = defaultdict(set)
        """For each property, those that say the same, and whether each is the other way round."""
        for relation in self.known.values():
            for other in relation.equivalents | relation.inverses:
                self._link(relation.iri, other, other in relation.inverses)
        for iri in map(str, graph.all_nodes()):
            if http_schema(iri) != iri and (http_schema(iri) in self.links or http_schema(iri) in self.known):
                self._link(iri, http_schema(iri), False)
        self.foreign = {*self.links, *self.known}
        """The properties of other vocabularies."""
        for predicate in (OWL.equivalentProperty, OWL.inverseOf):
            for one, two in graph.subject_objects(predicate):
                if isinstance(one, URIRef) and isinstance(two, URIRef):
                    self._link(str(one), str(two), predicate == OWL.inverseOf)

    def ontology(self, name: str) -> Ontology:
        properties = self._properties()
        domains = {p: self._side(p, sides.domain, sides.range_) for p in properties}
        ranges = {p: self._side(p, sides.range_, sides.domain) for p in properties}
        to_literals = {p for p in properties if self._to_literals(p, ranges[p])}
        used = [*domains.values(), *(ranges[p] for p in properties if p not in to_literals)]
        classes = Classes(self.graph, {cls for side in used for cls in members(side)})
        relations = {}
        for prop in properties:
            if prop not in to_literals:
                objects = sides.mention_types(ranges[prop], classes)
            elif not (objects := sides.literal_types(ranges[prop])):
                continue
            relations[str(prop)] = self._completed(
                Relation(
                    str(prop),
                    annotations.label(self.graph, prop),
                    sides.mention_types(domains[prop], classes),
                    objects,
                    domain_classes=_named(domains[prop]),
                    range_classes=frozenset() if prop in to_literals else _named(ranges[prop]),
                )
            )
        return Ontology(name, relations, classes.by_type, classes.disjoint(), classes.taxonomy())

    def _link(self, one: str, other: str, inverse: bool) -> None:
        self.links[one].add((other, inverse))
        self.links[other].add((one, inverse))

    def _same(self, iri: str) -> list[tuple[str, bool]]:
        """The property and those that say the same, each with whether it is the other way round."""
        return self._reach(iri, lambda prop: [])

    def _broader(self, iri: str) -> list[tuple[str, bool]]:
        """The same, and all that follow from it, nearest first."""
        return self._reach(iri, lambda prop: list(self.graph.objects(prop, RDFS.subPropertyOf)))

    def _narrower(self, iri: str) -> list[tuple[str, bool]]:
        return self._reach(iri, lambda prop: list(self.graph.subjects(RDFS.subPropertyOf, prop)))

    def _reach(self, iri: str, step: Callable[[URIRef], list[Node]]) -> list[tuple[str, bool]]:
        found = [(iri, False)]
        for current, inverse in found:
            links = [*sorted(self.links[current]), *sorted((str(p), False) for p in step(URIRef(current)))]
            found += [link for other, turns in links if (link := (other, inverse != turns)) not in found]
        return found

    def _properties(self) -> list[URIRef]:
        graph = self.graph
        found = declared_properties(graph)
        if self.known:
            for pair in graph.subject_objects(OWL.equivalentProperty):
                if self.foreign.issuperset(map(str, found.intersection(pair))):
                    found.update([prop for prop in pair if str(prop) not in self.foreign][:1])
            linked = (prop for pair in graph.subject_objects(OWL.inverseOf) for prop in pair)
            nested = (
                above if str(below) in self.foreign else below
                for below, above in graph.subject_objects(RDFS.subPropertyOf)
            )
            found.update(prop for prop in (*linked, *nested) if str(prop) not in self.foreign)
        annotating = {*graph.subjects(RDF.type, OWL.AnnotationProperty), RDF.type, RDFS.label, RDFS.comment}
        found -= {
            below for prop in annotating for below in graph.transitive_subjects(RDFS.subPropertyOf, prop)
        }
        named = {str(prop) for prop in found - _TOP if isinstance(prop, URIRef)}
        # Editors declare another vocabulary's property when the user maps their own onto it.
        mapped = {other for iri in named - self.foreign for other, _ in self._same(iri)} & self.foreign
        mapped -= {str(prop) for prop in graph.subjects(HAS_DOMAIN)}
        return [URIRef(iri) for iri in sorted(named - mapped)]

    def _side(
        self, prop: URIRef, side: Callable[[Graph, Node], Side], other: Callable[[Graph, Node], Side]
    ) -> Side:
        """That of the property, or else of the nearest that follows from it. An inverse has the `other`."""
        found = (
            (other if turns else side)(self.graph, URIRef(iri)) for iri, turns in self._broader(str(prop))
        )
        return next(filter(None, found), [])

    def _to_literals(self, prop: URIRef, range_: Side) -> bool:
        if (prop, RDF.type, OWL.DatatypeProperty) in self.graph:
            return True
        return bool(range_) and all(map(sides.is_literal, members(range_)))

    def _completed(self, relation: Relation) -> Relation:
        """With its traits, and with what it takes from the properties that say the same or follow from it."""
        graph, iri = self.graph, relation.iri
        same, broader, narrower = self._same(iri), self._broader(iri), self._narrower(iri)
        twin, parent = (self._first_known(related) for related in (same, broader))

        def is_a(kind: URIRef, reversed_kind: URIRef, among: list[tuple[str, bool]]) -> bool:
            return any((URIRef(p), RDF.type, reversed_kind if turns else kind) in graph for p, turns in among)

        return replace(
            relation,
            domain=relation.domain or parent.domain,
            range=relation.range or parent.range,
            symmetric=is_a(OWL.SymmetricProperty, OWL.SymmetricProperty, same)
            or (iri, True) in same
            or twin.symmetric,
            single_valued=is_a(OWL.FunctionalProperty, OWL.InverseFunctionalProperty, broader)
            or Literal(1) in graph.objects(URIRef(iri), ~SH.path / SH.maxCount)
            or parent.single_valued,
            transitive=is_a(OWL.TransitiveProperty, OWL.TransitiveProperty, same) or twin.transitive,
            equivalents=frozenset(other for other, turns in same if not turns) - {iri},
            inverses=frozenset(other for other, turns in same if turns) - {iri},
            subproperties=frozenset(other for other, turns in {*narrower} - {*same} if not turns),
            inverse_subproperties=frozenset(other for other, turns in {*narrower} - {*same} if turns),
            comment=annotations.comment(graph, URIRef(iri)) or twin.comment,
            sentence=annotations.sentence(graph, URIRef(iri)) or twin.sentence,
        )

    def _first_known(self, related: list[tuple[str, bool]]) -> Relation:
        """The first of these that a bundled relation is, facing the same way. Else one that says nothing."""
        for iri, turns in related:
            if known := self.known.get(iri):
                return _inverse(known) if turns else known
        return Relation("", "")


def _named(side: Side) -> frozenset[str]:
    return frozenset(str(cls) for cls in members(side) if isinstance(cls, URIRef))


def _inverse(relation: Relation) -> Relation:
    return replace(
        relation,
        domain=relation.range,
        range=relation.domain,
        single_valued=False,
        comment="",
        sentence=annotations.turned(relation.sentence),
    )
