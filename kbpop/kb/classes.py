"""Which mention type each class of an ontology stands for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, Graph, URIRef
from rdflib.term import Node

from .ontology import bundled_graph
from .terms import KBP, local_name

MENTION_TYPE = URIRef(KBP + "mentionType")
EVERYTHING = frozenset(
    {OWL.Thing, RDFS.Resource, URIRef("http://schema.org/Thing"), URIRef("https://schema.org/Thing")}
)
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
def well_known() -> dict[str, str]:
    """The mention type of the classes in classes.ttl."""
    graph = bundled_graph("classes")
    return {
        str(member): kind
        for kind, cls in standard_classes().items()
        for member in (
            cls,
            *graph.objects(URIRef(cls), OWL.equivalentClass),
            *graph.subjects(RDFS.subClassOf, URIRef(cls)),
        )
    }


class Classes:
    """A class is a person, an organisation or a place if it says so or is called so. Any other class in a
    domain or range, or with no such class above or below it, is a mention type of its own."""

    def __init__(self, graph: Graph, used: Iterable[Node]) -> None:
        self._graph = graph
        declared = {cls for kind in (OWL.Class, RDFS.Class) for cls in graph.subjects(RDF.type, kind)}
        named = {cls for cls in {*used, *declared} if isinstance(cls, URIRef)} - EVERYTHING
        self._above = {cls: self._ancestors(cls) for cls in sorted(named)}
        self.by_type = dict(standard_classes())
        self._types: dict[Node, str] = {}
        for cls in sorted(self._above, key=lambda cls: (cls not in declared, -len(self._above[cls]))):
            self._map_onto_standard(cls, cls in declared)
        own = sorted(named.intersection(used) - self._types.keys())
        covered = {above for cls in (*own, *self._types) for above in self._above[cls]}  # type: ignore[index]
        for cls in own + [cls for cls in self._above if cls not in covered and self._is_top(cls)]:
            self._add(cls)

    def types(self, cls: Node) -> frozenset[str]:
        """The mention types that the members of a class can have."""
        below = {kind for other, kind in self._types.items() if cls in self._above[other]}  # type: ignore[index]
        return frozenset(below)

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
            found += [above for above in self._parents(current) if above not in found]
        return found

    def _parents(self, cls: Node) -> Iterator[Node]:
        yield from sorted(
            {
                *self._graph.objects(cls, RDFS.subClassOf | OWL.equivalentClass),
                *self._graph.subjects(OWL.equivalentClass, cls),
            },
            key=str,
        )

    def _is_top(self, cls: URIRef) -> bool:
        return not any(
            isinstance(above, URIRef) and above not in EVERYTHING
            for above in self._graph.objects(cls, RDFS.subClassOf)
        )

    def _map_onto_standard(self, cls: URIRef, declared: bool) -> None:
        for above in self._above[cls]:
            if kind := self._standard_type(above):
                self._types[cls] = kind
                is_whole = self._standard_type(cls) or (cls, OWL.equivalentClass, above) in self._graph
                if declared and is_whole and self.by_type[kind] == standard_classes()[kind]:
                    self.by_type[kind] = str(cls)
                return

    def _standard_type(self, cls: Node) -> str | None:
        return well_known().get(str(cls)) or _BY_NAME.get(local_name(str(cls)).casefold())

    def _add(self, cls: URIRef) -> None:
        name = re.sub(r"\W+", "_", unquote(local_name(cls))) or "Class"
        while name in self.by_type or name in ("TIME", "NUM"):
            name += "_"
        self._types[cls] = name
        self.by_type[name] = str(cls)
