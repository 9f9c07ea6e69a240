"""Reading an ontology from RDFS, OWL or SHACL."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rdflib import OWL, RDF, RDFS, SH, XSD, Graph, Literal, URIRef
from rdflib.paths import Path
from rdflib.term import Node

from kbpop.plugin import NUM, TIME, Ontology, Relation

from .classes import EVERYTHING, Classes
from .terms import SCHEMA, local_name

_KINDS = (
    RDF.Property,
    OWL.ObjectProperty,
    OWL.DatatypeProperty,
    OWL.FunctionalProperty,
    OWL.SymmetricProperty,
    OWL.TransitiveProperty,
)
_DOMAIN = RDFS.domain | URIRef(SCHEMA + "domainIncludes") | URIRef("https://schema.org/domainIncludes")
_RANGE = RDFS.range | URIRef(SCHEMA + "rangeIncludes") | URIRef("https://schema.org/rangeIncludes")
_DATES = {XSD.date, XSD.dateTime, XSD.dateTimeStamp, XSD.gYear, XSD.gYearMonth, URIRef(SCHEMA + "Date")}
_TEXTS = {XSD.string, XSD.anyURI, XSD.boolean, RDF.langString, URIRef(SCHEMA + "Text")}


def read_ontology(graph: Graph, name: str, known: Ontology | None = None) -> Ontology:
    """A relation takes what is left unsaid from its twin in `known`. One to free text is left out."""
    return _Reader(graph, known).ontology(name)


class _Reader:
    def __init__(self, graph: Graph, known: Ontology | None) -> None:
        self.graph = graph
        self.known = known.relations if known else {}
        self.links: defaultdict[str, set[tuple[str, bool]]] = defaultdict(set)
        """For each property, those that say the same, and whether each is the other way round."""
        for relation in self.known.values():
            for other in relation.equivalents | relation.inverses:
                self._link(relation.iri, other, other in relation.inverses)
        self.foreign = {*self.links, *self.known}
        for predicate in (OWL.equivalentProperty, OWL.inverseOf):
            for one, two in graph.subject_objects(predicate):
                if isinstance(one, URIRef) and isinstance(two, URIRef):
                    self._link(str(one), str(two), predicate == OWL.inverseOf)

    def ontology(self, name: str) -> Ontology:
        properties = self._properties()
        sides = {p: (list(self._domain(p)), list(self._range(p))) for p in properties}
        used = [c for p, (d, r) in sides.items() for c in (d if self._to_literals(p, r) else d + r)]
        classes = Classes(self.graph, set(used))
        relations = {}
        for prop, (domain, range_) in sides.items():
            if not self._to_literals(prop, range_):
                objects = _types(classes, range_)
            elif not (objects := _literal_types(range_)):
                continue
            relations[str(prop)] = self._relation(prop, _types(classes, domain), objects)
        return Ontology(name, relations, classes.by_type, classes.disjoint())

    def _link(self, one: str, other: str, inverse: bool) -> None:
        self.links[one].add((other, inverse))
        self.links[other].add((one, inverse))

    def _same(self, iri: str) -> list[tuple[str, bool]]:
        found = [(iri, False)]
        for current, inverse in found:
            linked = ((other, inverse != turns) for other, turns in sorted(self.links[current]))
            found += [link for link in linked if link not in found]
        return found

    def _properties(self) -> list[URIRef]:
        graph = self.graph
        found = {prop for kind in _KINDS for prop in graph.subjects(RDF.type, kind)}
        found.update(graph.objects(None, SH.path), graph.subjects(_DOMAIN | _RANGE))
        for pair in graph.subject_objects(OWL.equivalentProperty | OWL.inverseOf):
            if not found.intersection(pair) or self.foreign.issuperset(map(str, found.intersection(pair))):
                own = [prop for prop in pair if str(prop) not in self.foreign]
                found.update(own[:1] if self.known else ())
        found -= {*graph.subjects(RDF.type, OWL.AnnotationProperty), RDF.type, RDFS.label, RDFS.comment}
        named = {str(prop) for prop in found if isinstance(prop, URIRef)}
        # Editors declare another vocabulary's property when the user maps their own onto it.
        mapped = {other for iri in named - self.foreign for other, _ in self._same(iri)} & self.foreign
        mapped -= {str(prop) for prop in graph.subjects(_DOMAIN)}
        return [URIRef(iri) for iri in sorted(named - mapped)]

    def _domain(self, prop: URIRef) -> Iterator[Node]:
        yield from self._members(prop, _DOMAIN)
        for shape in self.graph.objects(prop, ~SH.path / ~SH.property):
            yield from list(self.graph.objects(shape, SH.targetClass)) or [shape]

    def _range(self, prop: URIRef) -> Iterator[Node]:
        yield from self._members(prop, _RANGE)
        for shape in self.graph.subjects(SH.path, prop):
            for option in (shape, *self._listed(shape, SH["or"])):
                yield from self.graph.objects(option, SH["class"] | SH.node | SH.datatype)

    def _members(self, prop: URIRef, side: Path) -> Iterator[Node]:
        for cls in self.graph.objects(prop, side):
            yield from list(self._listed(cls, OWL.unionOf)) or [cls]

    def _listed(self, node: Node, predicate: URIRef) -> Iterator[Node]:
        for first in self.graph.objects(node, predicate):
            yield from self.graph.items(first)

    def _to_literals(self, prop: URIRef, range_: list[Node]) -> bool:
        return (prop, RDF.type, OWL.DatatypeProperty) in self.graph or (
            bool(range_)
            and all(c in _DATES | _TEXTS or c == RDFS.Literal or str(c).startswith(str(XSD)) for c in range_)
        )

    def _relation(self, prop: URIRef, domain: frozenset[str], range_: frozenset[str]) -> Relation:
        iri, kinds = str(prop), set(self.graph.objects(prop, RDF.type))
        same = self._same(iri)
        twin = next(
            (_facing(self.known[o], turns) for o, turns in same if o in self.known), Relation(iri, "")
        )
        labels = (o for o in self.graph.objects(prop, RDFS.label) if isinstance(o, Literal))
        english = sorted(str(o) for o in labels if (o.language or "en").lower().startswith("en"))
        return Relation(
            iri,
            english[0] if english else _words(local_name(iri)),
            domain or twin.domain,
            range_ or twin.range,
            symmetric=OWL.SymmetricProperty in kinds or (iri, True) in same or twin.symmetric,
            single_valued=OWL.FunctionalProperty in kinds
            or Literal(1) in self.graph.objects(prop, ~SH.path / SH.maxCount)
            or twin.single_valued,
            transitive=OWL.TransitiveProperty in kinds or twin.transitive,
            equivalents=frozenset(other for other, turns in same if not turns) - {iri},
            inverses=frozenset(other for other, turns in same if turns) - {iri},
        )


def _types(classes: Classes, allowed: list[Node]) -> frozenset[str]:
    if EVERYTHING.intersection(allowed):
        return frozenset()
    return frozenset(kind for cls in allowed for kind in classes.types(cls))


def _literal_types(datatypes: list[Node]) -> frozenset[str]:
    if not datatypes or RDFS.Literal in datatypes:
        return frozenset({TIME, NUM})
    return frozenset(TIME if datatype in _DATES else NUM for datatype in datatypes if datatype not in _TEXTS)


def _facing(relation: Relation, turned: bool) -> Relation:
    if not turned:
        return relation
    return replace(relation, domain=relation.range, range=relation.domain, single_valued=False)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z](?![A-Z])", lambda first: " " + first[0].lower(), name).replace("_", " ")
