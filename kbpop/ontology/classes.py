"""Which mention type each class of an ontology stands for."""

import re
from functools import cache
from itertools import combinations, product
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, Graph, URIRef
from rdflib.term import Node

from kbpop.plugin import OntologyClass

from . import annotations
from .bundled import bundled_graph
from .terms import KBP, SCHEMAS, http_schema, local_name

MENTION_TYPE = URIRef(KBP + "mentionType")
EVERYTHING = frozenset({OWL.Thing, RDFS.Resource, *(URIRef(schema + "Thing") for schema in SCHEMAS)})
_EQUAL = OWL.equivalentClass | ~OWL.equivalentClass
_BY_NAME = {
    "person": "PER",
    "human": "PER",
    "organisation": "ORG",
    "organization": "ORG",
    "place": "LOC",
    "location": "LOC",
}


@cache
def standard_classes() -> dict[str, str]:
    """The class of PER, ORG, LOC and MISC, where an ontology has none of its own."""
    return {str(kind): str(cls) for cls, kind in bundled_graph("classes").subject_objects(MENTION_TYPE)}


@cache
def _listed(*links: URIRef) -> dict[str, str]:
    """The mention types of the standard classes, and of those that classes.ttl links to them."""
    graph = bundled_graph("classes")
    return {
        str(member): kind
        for kind, cls in standard_classes().items()
        for link in links
        for member in (cls, *graph.objects(URIRef(cls), link | ~link))
    }


def standard_type(iri: str, whole: bool = False) -> str | None:
    """PER, ORG, LOC or MISC, if a class is known to be part of one, or all of it, or is called so."""
    listed = _listed(OWL.equivalentClass) if whole else _listed(OWL.equivalentClass, RDFS.subClassOf)
    return listed.get(http_schema(iri)) or _BY_NAME.get(local_name(iri).casefold())


def _is_named(cls: Node) -> bool:
    return isinstance(cls, URIRef) and cls not in EVERYTHING


class Classes:
    """A class is a person, an organisation or a place if it says so or is called so. Any other class in a
    domain or range, or with no such class above or below it, is a mention type of its own."""

    def __init__(self, graph: Graph, used: set[Node]) -> None:
        self._graph = graph
        declared = {cls for kind in (OWL.Class, RDFS.Class) for cls in graph.subjects(RDF.type, kind)}
        named = set(filter(_is_named, {*used, *declared}))
        self._above: dict[Node, list[Node]] = {cls: self._ancestors(cls) for cls in sorted(named, key=str)}
        self.by_type = dict(standard_classes())
        self._types: dict[Node, str] = {}
        for cls in sorted(self._above, key=lambda cls: (cls not in declared, -len(self._above[cls]))):
            self._map_onto_standard(cls, cls in declared)
        own = [cls for cls in self._above if cls in used and cls not in self._types]
        covered = {above for cls in (*own, *self._types) for above in self._above[cls]}
        for cls in own + [cls for cls in self._above if cls not in covered and self._is_top(cls)]:
            self._add(cls)

    def types(self, cls: Node) -> frozenset[str]:
        """The mention types that the members of a class can have."""
        return frozenset(kind for other, kind in self._types.items() if cls in self._above[other])

    def taxonomy(self) -> dict[str, OntologyClass]:
        wanted = {*map(URIRef, self.by_type.values()), *self._above}
        wanted.update(cls for pair in self._graph.subject_objects(RDFS.subClassOf | _EQUAL) for cls in pair)
        return {str(cls): self._described(cls) for cls in sorted(filter(_is_named, wanted), key=str)}

    def _described(self, cls: Node) -> OntologyClass:
        graph = self._graph if (cls, None, None) in self._graph else bundled_graph("classes")
        above = tuple(map(str, filter(_is_named, self._ancestors(cls)[1:])))
        return OntologyClass(str(cls), annotations.label(graph, cls), annotations.comment(graph, cls), above)

    def disjoint(self) -> frozenset[frozenset[str]]:
        pairs = list(self._graph.subject_objects(OWL.disjointWith))
        for group in self._graph.subjects(RDF.type, OWL.AllDisjointClasses):
            for members in self._graph.objects(group, OWL.members):
                pairs += combinations(self._graph.items(members), 2)
        found = set(combinations(standard_classes(), 2))
        for one, other in pairs:
            found.update(product(self._wholly(one), self._wholly(other)))
        return frozenset(frozenset(pair) for pair in found if pair[0] != pair[1])

    def _wholly(self, cls: Node) -> set[str]:
        """The mention types all of whose members are in a class."""
        return {kind for kind, iri in self.by_type.items() if cls in self._ancestors(URIRef(iri))}

    def _ancestors(self, cls: Node) -> list[Node]:
        """The class and those above or equal to it, nearest first."""
        found = [cls]
        for current in found:
            found += sorted({*self._graph.objects(current, RDFS.subClassOf | _EQUAL)} - {*found}, key=str)
        return found

    def _is_top(self, cls: Node) -> bool:
        return not any(map(_is_named, self._graph.objects(cls, RDFS.subClassOf)))

    def _map_onto_standard(self, cls: Node, declared: bool) -> None:
        if kind := next(filter(None, (standard_type(str(above)) for above in self._above[cls])), None):
            self._types[cls] = kind
            equal = (cls, *self._graph.objects(cls, _EQUAL))
            is_whole = any(standard_type(str(other), whole=True) for other in equal)
            if declared and is_whole and self.by_type[kind] == standard_classes()[kind]:
                self.by_type[kind] = str(cls)

    def _add(self, cls: Node) -> None:
        name = re.sub(r"\W+", "_", unquote(local_name(str(cls)))) or "Class"
        while name in self.by_type or name in ("TIME", "NUM"):
            name += "_"
        self._types[cls] = name
        self.by_type[name] = str(cls)
