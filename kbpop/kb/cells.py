"""What the cells of a table of triples mean."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from pyoxigraph import Literal, NamedNode, RdfFormat, parse
from rdflib import Graph, URIRef
from rdflib.namespace import OWL as OWL_TERMS
from rdflib.namespace import RDF as RDF_TERMS
from rdflib.namespace import RDFS as RDFS_TERMS

from kbpop.ontology.terms import KB, OWL, RDF, RDFS, SCHEMA, SKOS, XSD, YAGO, iri_part, local_name, node
from kbpop.plugin import LITERAL_TYPES, NUM, TIME, Ontology, name_key

from .names import gives_names

_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "schema": SCHEMA, "skos": SKOS, "xsd": XSD, "yago": YAGO}
_PREFIXES |= {"wd": "http://www.wikidata.org/entity/", "wdt": "http://www.wikidata.org/prop/direct/"}
_TYPE, _SUBCLASS, _LABEL = RDF + "type", RDFS + "subClassOf", RDFS + "label"
_STANDARD = {
    **dict.fromkeys(("a", "type", "isa", "isan", "instanceof", "hastype", "class"), _TYPE),
    **dict.fromkeys(("subclassof", "kindof", "isakindof"), _SUBCLASS),
    **dict.fromkeys(("label", "name"), _LABEL),
    **dict.fromkeys(("alias", "alsoknownas", "aka", "synonym", "altlabel"), SKOS + "altLabel"),
    **dict.fromkeys(("comment", "description", "note"), RDFS + "comment"),
}
_ABSOLUTE = re.compile(r"<\w+:\S*>|(https?://|urn:)\S+")
_PREFIXED = re.compile(r"([a-z][\w-]*|):(\S+)")
_WRITTEN_LITERAL = re.compile(r'".*"(@[\w-]+|\^\^\S+)')
_OF_TIME = re.compile(r"date|year|born|birth|died|death|found|establish|since|until|opened|released", re.I)
_LOOKS_LIKE_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_LAST_YEAR = 2200
_DATE_FORMS = {
    "date": ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y"),
    "gYearMonth": ("%Y-%m", "%B %Y", "%b %Y"),
}


class Cells:
    """Plain predicates and classes are matched to the ontology's by name or label, in any spelling. A plain
    name is one entity in any letter case: one of `entities`, else a new one, which gets a label."""

    def __init__(
        self, ontology: Ontology, declared: Graph, prefixes: Mapping[str, str], entities: Mapping[str, str]
    ) -> None:
        self.decimal_comma = False
        self._relations = ontology.relations
        self._prefixes = {**_PREFIXES, **prefixes}
        self._classes = {_key(local_name(iri)): iri for iri in ontology.classes.values()}
        self._properties = dict(_STANDARD)
        self._textual = {RDFS + "comment"}
        for iri, relation in ontology.relations.items():
            self._properties.update(dict.fromkeys((_key(relation.label), _key(relation.name)), iri))
        for term in sorted(term for term in declared.subjects(unique=True) if isinstance(term, URIRef)):
            self._learn(str(term), declared)
        self._entities = dict(entities)
        self._labels: list[tuple[str, str, str]] = []

    def triple(self, subject: str, predicate: str, object_: str) -> tuple[str, str, str]:
        """Raises ValueError, with the cause."""
        iri = self._vocabulary(predicate, self._properties, _camel_case(predicate))
        if iri in (_TYPE, _SUBCLASS):
            value = node(self._class(object_))
        else:
            value = self._literal(object_, iri) or self._entity(object_)
        return node(self._class(subject)) if iri == _SUBCLASS else self._entity(subject), node(iri), value

    def take_labels(self) -> list[tuple[str, str, str]]:
        """Those of the entities that were first named since the last call."""
        labels, self._labels = self._labels, []
        return labels

    def _learn(self, iri: str, declared: Graph) -> None:
        kinds = set(declared.objects(URIRef(iri), RDF_TERMS.type))
        is_class = (
            kinds & {OWL_TERMS.Class, RDFS_TERMS.Class}
            or (URIRef(iri), RDFS_TERMS.subClassOf, None) in declared
        )
        names = (local_name(iri), *map(str, declared.objects(URIRef(iri), RDFS_TERMS.label)))
        if is_class:
            self._classes.update(dict.fromkeys(map(_key, names), iri))
        elif iri not in self._relations and (
            OWL_TERMS.DatatypeProperty in kinds or (URIRef(iri), RDFS_TERMS.range, None) in declared
        ):
            self._properties.update(dict.fromkeys(map(_key, names), iri))
            self._textual.add(iri)

    def _class(self, cell: str) -> str:
        name = _camel_case(cell)
        return self._vocabulary(cell, self._classes, name[:1].upper() + name[1:])

    def _vocabulary(self, cell: str, known: dict[str, str], new_name: str) -> str:
        if iri := self._iri(cell):
            return iri
        if not (key := _key(cell.rpartition(":")[2])):
            raise ValueError(f"'{cell}' is not the name of a relation or a class")
        return known.setdefault(key, KB + iri_part(new_name))

    def _iri(self, cell: str) -> str | None:
        if _ABSOLUTE.fullmatch(cell):
            iri = cell.strip("<>")
        elif (found := _PREFIXED.fullmatch(cell)) and found[1] in self._prefixes:
            iri = self._prefixes[found[1]] + found[2]
        else:
            return None
        try:
            return NamedNode(iri).value
        except ValueError as error:
            raise ValueError(f"'{cell}' is not a valid IRI: {error}") from None

    def _entity(self, cell: str) -> str:
        if iri := self._iri(cell):
            return node(iri)
        name = " ".join(
            (found[2] if (found := _PREFIXED.fullmatch(cell)) else cell).replace("_", " ").split()
        )
        if name.casefold() not in self._entities:
            self._entities[name.casefold()] = term = node(KB + iri_part(name.replace(" ", "_")))
            self._labels.append((term, node(_LABEL), str(Literal(name))))
        return self._entities[name.casefold()]

    def _literal(self, cell: str, predicate: str) -> str | None:
        """None for the name of an entity."""
        if _WRITTEN_LITERAL.fullmatch(cell):
            try:
                (quad,) = parse(f"@prefix xsd: <{XSD}> . <s:> <p:> {cell} .", RdfFormat.TURTLE)
            except SyntaxError:
                raise ValueError(f"{cell} is not a valid literal") from None
            return str(quad.object)
        if predicate in self._textual or (gives_names(node(predicate)) and not self._iri(cell)):
            return str(Literal(cell))
        allowed = self._relations[predicate].range if predicate in self._relations else frozenset()
        if allowed and not allowed & LITERAL_TYPES:
            return None
        years = allowed == {TIME} or bool(_OF_TIME.search(local_name(predicate)))
        value = (allowed != {NUM} and _date(cell, years)) or (allowed != {TIME} and self._number(cell))
        if value:
            return str(Literal(value[0], datatype=NamedNode(XSD + value[1])))
        if allowed == {TIME}:
            raise ValueError(f"'{cell}' is not a date. Write it as 1921-04-09, 1921-04 or 1921")
        if allowed == {NUM} and not predicate.lower().endswith("isbn"):
            raise ValueError(f"'{cell}' is not a number. Write it as 1037.5, with no unit")
        return str(Literal(cell)) if allowed else None

    def _number(self, cell: str) -> tuple[str, str] | None:
        cell = cell.replace("−", "-")
        if self.decimal_comma and re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", cell):
            raise ValueError(
                f"the mark in '{cell}' may be a decimal one or may part thousands. Write it as 1037 or 1.0370"
            )
        for group, point in ((", '’", "."), (". '’", ",")):
            whole = rf"[+-]?(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)"
            if re.fullmatch(rf"{whole}(\{point}\d+)?", cell, re.A):
                plain = re.sub(f"[{group}]", "", cell).replace(point, ".")
                return plain, "decimal" if "." in plain else "integer"
        return (cell, "double") if re.fullmatch(r"[+-]?\d(\.\d+)?[eE][+-]\d+", cell) else None


def _date(cell: str, years: bool) -> tuple[str, str] | None:
    if not re.search(r"\d", cell):
        return None
    if years and re.fullmatch(r"\d{3,4}(\.0)?", cell, re.A):
        if float(cell) > _LAST_YEAR:
            raise ValueError(f"'{cell}' may be a spreadsheet's count of days. Write it as year-month-day")
        return cell.removesuffix(".0").zfill(4), "gYear"
    text = re.sub(r"[T ]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)\b|,|(?<=[a-z])\.", "", cell)
    if found := _DAY_AND_MONTH.fullmatch(text):
        month, day = sorted((int(found[1]), int(found[3])))
        if month < day <= 12:
            raise ValueError(f"the day and month of '{cell}' could be swapped. Write it as year-month-day")
        text = f"{found[4]}-{month}-{day}"
    for datatype, forms in _DATE_FORMS.items():
        for form in forms:
            with suppress(ValueError):
                date = datetime.strptime(text, form).date().isoformat()
                return date if datatype == "date" else date[:7], datatype
    if _LOOKS_LIKE_DATE.fullmatch(text):
        raise ValueError(f"'{cell}' is not a whole, real date. Write it as year-month-day")
    return None


def _key(name: str) -> str:
    return name_key(name).replace(" ", "")


def _camel_case(cell: str) -> str:
    words: list[str] = re.findall(r"[^\W_]+", cell.rpartition(":")[2])
    first, *rest = words or [""]
    if first.isalpha():
        first = first.lower() if first.isupper() else first[0].lower() + first[1:]
    return first + "".join(word.capitalize() for word in rest)
