"""What the API returns: lists that also convert to a pandas frame or an rdflib graph."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import pyoxigraph as ox

from kbpop.plugin import KbpopError
from kbpop.store.claims import TextClaim
from kbpop.store.vocabulary import RDFS, WRITTEN_PREFIXES, XSD
from kbpop.views.query import Term

if TYPE_CHECKING:
    import pandas
    import rdflib

_NUMBERS = {f"{XSD}integer": int, f"{XSD}decimal": float, f"{XSD}double": float, f"{XSD}float": float}


AnyClaim = TypeVar("AnyClaim", bound=TextClaim)


class Claims(list[AnyClaim]):
    def __init__(self, kind: type[AnyClaim], claims: Iterable[AnyClaim]) -> None:
        super().__init__(claims)
        self._kind = kind

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each claim, with columns such as `subject_label`, `predicate` and `evidence_text`."""
        paths = list(_field_paths(self._kind))
        columns = [path.replace(".", "_") for path in paths]
        return _pandas().DataFrame(map(attrgetter(*paths), self), columns=columns)

    def to_rdflib(self) -> "rdflib.Graph":
        """The triples that the claims state, with their entities' labels."""
        return _graph(triple for claim in self for triple in _triples(claim))


class Rows(list[Any]):
    """Named tuples. An IRI is a string, numbers and booleans are Python's, and an unbound value is None.

    Other literals are their text: years before 1 and dates without a day have no Python type.
    """

    def __init__(self, columns: Sequence[str], terms: Iterable[Sequence[Term | None]]) -> None:
        self.columns = list(columns)
        self.terms = list(terms)
        """The same rows as pyoxigraph's terms, with their datatypes and languages."""
        row = namedtuple("Row", self.columns, rename=True)  # type: ignore[misc]
        super().__init__(row._make(map(_value, terms)) for terms in self.terms)

    def __bool__(self) -> bool:
        """Whether there is a row or, for ASK, the answer."""
        return len(self) > 0 and (self.columns, self) != (["answer"], [(False,)])

    def to_pandas(self) -> "pandas.DataFrame":
        return _pandas().DataFrame(list(self), columns=self.columns)

    def to_rdflib(self) -> "rdflib.Graph":
        """For facts, CONSTRUCT, DESCRIBE and any other three columns that make triples."""
        try:
            return _graph([ox.Triple(*row) for row in self.terms])  # type: ignore[arg-type]
        except TypeError as error:
            raise KbpopError(f"the columns {', '.join(self.columns)} do not make triples.") from error


def _field_paths(kind: type, prefix: str = "") -> Iterator[str]:
    for field in fields(kind):
        if isinstance(field.type, type) and is_dataclass(field.type):
            yield from _field_paths(field.type, f"{field.name}.")
        else:
            yield prefix + field.name


def _value(term: Term | None) -> object:
    if not isinstance(term, ox.Literal):
        return term.value if isinstance(term, ox.NamedNode) else term and str(term)
    if term.datatype.value == f"{XSD}boolean":
        return term.value == "true"
    with suppress(ValueError):  # a KB may hold an ill-typed number
        return _NUMBERS.get(term.datatype.value, str)(term.value)
    return term.value


def _triples(claim: TextClaim) -> Iterator[ox.Triple]:
    subject, object_ = ox.NamedNode(claim.subject.iri or ""), claim.object
    if object_.iri:
        yield ox.Triple(subject, ox.NamedNode(claim.predicate), ox.NamedNode(object_.iri))
    else:
        value = ox.Literal(object_.label, datatype=ox.NamedNode(object_.datatype or ""))
        yield ox.Triple(subject, ox.NamedNode(claim.predicate), value)
    for end in claim.subject, object_:
        if end.iri:
            yield ox.Triple(
                ox.NamedNode(end.iri), ox.NamedNode(f"{RDFS}label"), ox.Literal(end.label, language="en")
            )


def _graph(triples: Iterable[ox.Triple]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in WRITTEN_PREFIXES.items():
        graph.bind(prefix, namespace)
    return graph.parse(data=ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES), format="nt")


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise KbpopError("frames need pandas: pip install pandas") from error
    return pandas
