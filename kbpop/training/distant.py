"""Distant supervision: labelling pairs of entities with what the KB says of them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pyoxigraph import Literal, NamedNode

from kbpop.ontology.literals import is_date, meanings
from kbpop.plugin import TIME, Analysis, Entity, Example, Fact, Ontology, Value

Select = Callable[[str], Iterable[Sequence[Any]]]
"""Runs a SPARQL SELECT query on the KB, and gives rows of RDF terms."""
Known = dict[str | Value, set[str]]
"""The relations in which one subject stands to each object."""

_BATCH = 500
_REMEMBERED = 200_000
_CHAIN = 3
"""How many further steps of a transitive relation are followed."""


class Supervisor:
    """Asks the KB about subjects, a batch at a time. Facts for which `hidden` holds are not seen."""

    def __init__(
        self,
        select: Select,
        ontology: Ontology,
        hidden: Callable[[str, str, str | Value], bool] | None = None,
    ) -> None:
        self._select, self.ontology, self._hidden = select, ontology, hidden
        self._transitive = {iri for iri, relation in ontology.relations.items() if relation.transitive}
        self._stated: dict[str, Known] = {}
        self._steps: dict[str, list[tuple[str, str]]] = {}
        """Each subject's stated facts of transitive relations."""
        self._known: dict[str, Known] = {}
        self._stating: dict[bool, dict[str, list[str]]] = {False: defaultdict(list), True: defaultdict(list)}
        """The relations that each of the KB's properties states: as it stands, and when turned round."""
        for relation in ontology.relations.values():
            for iri, turned in relation.stated_by:
                if not (turned and relation.symmetric) and any(
                    select(f"SELECT ?s {{ ?s {NamedNode(iri)} ?o }} LIMIT 1")
                ):
                    self._stating[turned][iri].append(relation.iri)
        self.scope = frozenset(
            iri for side in self._stating.values() for iris in side.values() for iri in iris
        )
        """The relations that the KB has facts for."""

    def known(self, subjects: Collection[str]) -> dict[str, Known]:
        """Each subject's facts, with those that follow by transitivity."""
        if len(self._stated) > _REMEMBERED:
            for remembered in self._stated, self._steps, self._known:
                remembered.clear()
        new = {subject for subject in subjects if subject not in self._known}
        self._fetch(new)
        known = {s: {o: set(relations) for o, relations in self._stated[s].items()} for s in new}
        frontier = {(s, r, o) for s in new for r, o in self._steps[s]}
        for _ in range(_CHAIN):
            self._fetch({middle for _, _, middle in frontier})
            frontier = {(s, r, o) for s, r, m in frontier for same, o in self._steps[m] if same == r}
            for subject, relation, object_ in frontier:
                known[subject].setdefault(object_, set()).add(relation)
        self._known |= known
        return {subject: self._known[subject] for subject in subjects}

    def label(self, examples: Sequence[Example]) -> list[Example]:
        """The examples, the distant ones with their facts."""
        known = self.known({e.iri for x in examples if x.distant for e in x.analysis.entities if e.iri})
        return [self._labelled(example, known) if example.distant else example for example in examples]

    def _labelled(self, example: Example, known: dict[str, Known]) -> Example:
        """A fact is stated only if its entities share a sentence. Elsewhere it may or may not be."""
        analysis = example.analysis
        together = set(pairs_in_sentences(analysis))
        topic = next((analysis.entity_number[m] for own in analysis.by_sentence for m in own), None)
        true: set[Fact] = set()
        doubted: set[Fact] = set()
        for s, subject in enumerate(analysis.entities):
            if not (own := known.get(subject.iri or "")):
                continue
            filled = set().union(*own.values())
            values = [(value, relations) for value, relations in own.items() if isinstance(value, Value)]
            for o, object_ in enumerate(analysis.entities):
                holding = _holding(object_, own, values) if o != s else set()
                true.update(Fact(s, relation, o) for relation in holding)
                true.update(Fact(o, r, s) for r in holding if self.ontology.relations[r].symmetric)
                if (object_.iri or object_.value) and ((s, o) in together or s == topic != o):
                    doubted.update(
                        Fact(s, r, o) for r in filled if self.ontology.allows(subject.type, r, object_.type)
                    )
        stated = frozenset(fact for fact in true if (fact.subject, fact.object) in together)
        return replace(
            example,
            facts=stated,
            unsure=frozenset(true - stated),
            doubted=frozenset(doubted - true),
            scope=self.scope,
        )

    def _fetch(self, subjects: Iterable[str]) -> None:
        missing = sorted({subject for subject in subjects if subject not in self._stated})
        for first in range(0, len(missing), _BATCH):
            batch = missing[first : first + _BATCH]
            found: dict[str, Known] = {subject: defaultdict(set) for subject in batch}
            for subject, relation, object_ in self._facts_of(batch):
                if not (self._hidden and self._hidden(subject, relation, object_)):
                    found[subject][object_].add(relation)
            for subject, own in found.items():
                self._stated[subject] = dict(own)
                self._steps[subject] = [
                    (r, o) for o in own if isinstance(o, str) for r in own[o] & self._transitive
                ]

    def _facts_of(self, subjects: Sequence[str]) -> Iterator[tuple[str, str, str | Value]]:
        given = f"VALUES ?s {{ {' '.join(str(NamedNode(subject)) for subject in subjects)} }}"
        for s, p, o in self._select(f"SELECT ?s ?p ?o {{ {given} ?s ?p ?o }}"):
            if (relations := self._stating[False].get(p.value)) and isinstance(o, Literal | NamedNode):
                objects = meanings(o, p.value, self.ontology) if isinstance(o, Literal) else [o.value]
                yield from ((s.value, relation, object_) for relation in relations for object_ in objects)
        for iri, relations in self._stating[True].items():
            for s, o in self._select(f"SELECT ?s ?o {{ {given} ?o {NamedNode(iri)} ?s }}"):
                yield from (
                    (s.value, relation, o.value) for relation in relations if isinstance(o, NamedNode)
                )


def pairs_in_sentences(analysis: Analysis) -> Iterator[tuple[int, int]]:
    """The ordered pairs of entities that are mentioned in one sentence, once for each such sentence."""
    for mentions in analysis.by_sentence:
        present = {analysis.entity_number[mention] for mention in mentions}
        yield from ((one, other) for one in present for other in present if one != other)


def _holding(entity: Entity, own: Known, values: list[tuple[Value, set[str]]]) -> set[str]:
    if entity.value is None:
        return own.get(entity.iri or "", set())
    agrees = _same_date if entity.type == TIME else _same_quantity
    return {relation for value, relations in values if agrees(entity.value, value) for relation in relations}


def _same_date(one: Value, other: Value) -> bool:
    """Dates agree as far as the less precise goes."""
    shorter, longer = sorted((one.lexical, other.lexical), key=len)
    return is_date(other) and longer.startswith(shorter)


def _same_quantity(one: Value, other: Value) -> bool:
    """Within half a percent, since text rounds. A bare number agrees with any unit."""
    bare = any("XMLSchema#" in value.datatype for value in (one, other))
    if is_date(other) or not (bare or one.datatype == other.datatype):
        return False
    try:
        return abs(float(one.lexical) - float(other.lexical)) <= 0.005 * abs(float(other.lexical))
    except ValueError:
        return one.lexical == other.lexical
