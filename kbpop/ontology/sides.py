"""A property's domain and range, as RDFS, OWL, schema.org and SHACL declare them."""

from collections.abc import Iterator

from rdflib import OWL, RDF, RDFS, SH, XSD, Graph, URIRef
from rdflib.paths import MulPath, Path
from rdflib.term import Node

from kbpop.plugin import NUM, TIME

from .classes import EVERYTHING, Classes
from .terms import SCHEMAS

Side = list[list[Node]]
"""Groups of classes or datatypes. A subject or an object belongs to some member of every group."""


def _schema_org(*names: str) -> list[URIRef]:
    return [URIRef(schema + name) for name in names for schema in SCHEMAS]


_DOMAIN_INCLUDES, _RANGE_INCLUDES = (
    http | https for http, https in (_schema_org("domainIncludes"), _schema_org("rangeIncludes"))
)
HAS_DOMAIN, HAS_RANGE = RDFS.domain | _DOMAIN_INCLUDES, RDFS.range | _RANGE_INCLUDES
_DATES = {XSD.date, XSD.dateTime, XSD.dateTimeStamp, XSD.gYear, XSD.gYearMonth}
_DATES.update(_schema_org("Date", "DateTime"))
_NUMBERS = {
    OWL.real,
    OWL.rational,
    *_schema_org("Number", "Integer", "Float"),
    *(XSD[name] for name in "decimal float double integer long int short byte".split()),
    *(XSD[name + "Integer"] for name in "positive negative nonPositive nonNegative".split()),
    *(XSD["unsigned" + name] for name in "Long Int Short Byte".split()),
}
_OTHER_LITERALS = {RDF.langString, RDF.PlainLiteral, RDF.HTML, RDF.XMLLiteral, RDF.JSON}
_OTHER_LITERALS.update(_schema_org("Text", "URL", "Boolean", "Time", "Duration"))


def domain(graph: Graph, prop: Node) -> Side:
    shapes = graph.objects(prop, ~SH.path / ~SH.property)
    # A node shape that must also conform to another has that one's properties too.
    heirs = (heir for shape in shapes for heir in graph.subjects(MulPath(SH.node, "*"), shape))
    shaped = [cls for heir in heirs if (heir, SH.path, None) not in graph for cls in _targets(graph, heir)]
    return _side(graph, prop, RDFS.domain, _DOMAIN_INCLUDES, shaped)


def range_(graph: Graph, prop: Node) -> Side:
    shaped: list[Node] = []
    for shape in graph.subjects(SH.path, prop):
        for option in (shape, *_listed(graph, shape, SH["or"])):
            shaped += list(graph.objects(option, SH["class"] | SH.datatype)) or [
                cls for other in graph.objects(option, SH.node) for cls in _targets(graph, other)
            ]
    return _side(graph, prop, RDFS.range, _RANGE_INCLUDES, shaped)


def members(side: Side) -> list[Node]:
    return [cls for group in side for cls in group]


def mention_types(side: Side, classes: Classes) -> frozenset[str]:
    """Empty means any. Where no type is in every group, the author has meant one group or another."""
    groups = [frozenset(kind for cls in group for kind in classes.types(cls)) for group in side]
    if not (groups := list(filter(None, groups))):
        return frozenset()
    return frozenset.intersection(*groups) or frozenset.union(*groups)


def is_literal(datatype: Node) -> bool:
    known = datatype in _DATES | _NUMBERS | _OTHER_LITERALS or datatype == RDFS.Literal
    return known or str(datatype).startswith(str(XSD))


def literal_types(side: Side) -> frozenset[str]:
    """TIME, NUM, both, or neither for text, times of day and the like. A user's own datatype is a unit."""
    if not (datatypes := set(members(side)) - {RDFS.Literal}):
        return frozenset({TIME, NUM})
    dates = {TIME for datatype in datatypes if datatype in _DATES}
    return frozenset(
        dates | {NUM for datatype in datatypes if datatype in _NUMBERS or not is_literal(datatype)}
    )


def _side(graph: Graph, prop: Node, every: URIRef, any_of: Path, shaped: list[Node]) -> Side:
    required = [
        part
        for cls in graph.objects(prop, every)
        for part in list(_listed(graph, cls, OWL.intersectionOf)) or [cls]
    ]
    groups = [*([cls] for cls in required), list(graph.objects(prop, any_of)), shaped]
    groups = [[option for cls in group for option in _options(graph, cls)] for group in groups]
    return [group for group in groups if group and EVERYTHING.isdisjoint(group)]


def _options(graph: Graph, cls: Node) -> list[Node]:
    """The members of a union, the datatype that a user's own is made from, or else the class itself."""
    bases = graph.objects(cls, OWL.onDatatype | OWL.equivalentClass / OWL.onDatatype | OWL.equivalentClass)
    return list(_listed(graph, cls, OWL.unionOf)) or list(filter(is_literal, bases)) or [cls]


def _targets(graph: Graph, shape: Node) -> list[Node]:
    """A shape that names no class stands for one."""
    return list(graph.objects(shape, SH.targetClass | SH["class"] | SH.datatype)) or [shape]


def _listed(graph: Graph, node: Node, predicate: URIRef) -> Iterator[Node]:
    for first in graph.objects(node, predicate):
        yield from graph.items(first)
