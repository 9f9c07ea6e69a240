"""The asserted facts by entity: as a table with a row for each, and as a graph in GraphML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from html import escape
from itertools import groupby
from typing import Any, BinaryIO

from kbpop.plugin import Relation
from kbpop.store import Snapshot, facts, identities
from kbpop.store.facts import Fact
from kbpop.store.vocabulary import is_literal, shorten

from .browse import describe
from .selection import Selection

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OWN_COLUMNS = ("iri", "label", "type", "other_names")
_EDGE_KEYS = ("label", "relation", "status", "periods")


class EntityTable:
    """Only the entities' IRIs are held in memory."""

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        self._db = snapshot.db
        self._selection = selection
        self._describe = lru_cache(10_000)(partial(describe, snapshot))
        iris, relations, self._to_literals = set[str](), set[str](), set[str]()
        for fact in selection.facts(snapshot.db):
            iris.update(end for end in (fact.subject, fact.object) if not is_literal(end))
            relations.add(fact.predicate)
            if is_literal(fact.object):
                self._to_literals.add(fact.predicate)
        self._iris = sorted(iris)
        self._names = _column_names(relations)

    @property
    def columns(self) -> list[str]:
        return [*_OWN_COLUMNS, *self._names.values()]

    def rows(self, only_literals: bool = False) -> Iterator[dict[str, Any]]:
        """A relation's values are their labels, the surest first, each with its periods in brackets."""
        for iri in self._iris:
            entity = self._describe(iri)
            values: dict[str, list[str]] = defaultdict(list)
            for value, fact in facts.asserted_of(self._db, iri):
                if self._selection.takes(fact) and (is_literal(value) or not only_literals):
                    label, periods = self._describe(value).label, self._periods(fact)
                    values[self._names[fact.predicate]].append(f"{label} ({periods})" if periods else label)
            others = sorted(identities.spellings(self._db, iri) - {entity.label})
            yield dict(zip(_OWN_COLUMNS, (iri, entity.label, entity.type, others), strict=True)) | values

    def write_graphml(self, out: BinaryIO) -> None:
        out.writelines(_NOT_IN_XML.sub(" ", line).encode() for line in self._graphml())

    def _graphml(self) -> Iterator[str]:
        """Facts between entities are edges, and facts with a literal are attributes of their subject."""
        attributes = [*_OWN_COLUMNS[1:], *(self._names[relation] for relation in sorted(self._to_literals))]
        node_keys = {name: f"n{n}" if n else "label" for n, name in enumerate(attributes)}
        edge_keys = {name: f"e{n}" if n else "edgelabel" for n, name in enumerate(_EDGE_KEYS)}
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for kind, keys in (("node", node_keys), ("edge", edge_keys)):
            for name, key in keys.items():
                yield f'<key id="{key}" for="{kind}" attr.name="{escape(name)}" attr.type="string"/>\n'
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
        yield '<graph edgedefault="directed">\n'
        for row in self.rows(only_literals=True):
            data = _data((key, cell(row.get(name, ""))) for name, key in node_keys.items())
            yield f'<node id="{escape(row["iri"])}">{data}</node>\n'
        for n, fact in enumerate(self._selection.facts(self._db)):
            if not is_literal(fact.object):
                texts = (self._names[fact.predicate], fact.predicate, fact.status, self._periods(fact))
                data = _data([*zip(edge_keys.values(), texts, strict=True), ("weight", str(fact.confidence))])
                ends = f'source="{escape(fact.subject)}" target="{escape(fact.object)}"'
                yield f'<edge id="f{n}" {ends}>{data}</edge>\n'
        yield "</graph>\n</graphml>\n"

    def _periods(self, fact: Fact) -> str:
        return " / ".join(map(str, self._selection.periods(fact)))


def cell(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "; ".join(value)


def _data(values: Iterable[tuple[str, str]]) -> str:
    return "".join(f'<data key="{key}">{escape(text)}</data>' for key, text in values if text)


def _column_names(relations: Iterable[str]) -> dict[str, str]:
    """Each relation's own name, or its IRI where that name is taken."""
    names: dict[str, str] = {}
    for name, pairs in groupby(
        sorted((Relation(iri, "").name, iri) for iri in relations), lambda pair: pair[0]
    ):
        iris = [iri for _, iri in pairs]
        names |= {iri: name if len(iris) == 1 and name not in _OWN_COLUMNS else shorten(iri) for iri in iris}
    return names
