"""What the claims add up to: each fact's combined confidence, and whether it stands."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cache

import pyoxigraph as ox

from kbpop.plugin import Knowledge, Relation
from kbpop.store import facts, periods
from kbpop.store.catalogue import Catalogue, Status
from kbpop.store.facts import Fact, Triple
from kbpop.store.vocabulary import KB, is_literal, node, term_of

from .times import at_different_times, can_change, gather, period_of
from .values import date_parts, implies, possible_values

FAR_STRONGER = 2.5
"""How many times the weight of each rival a fact needs in order to stand."""
_PASSAGES = 200
"""Further passages add nothing to a fact, so a well-known one costs no more than this."""


def combine(confidences: Iterable[float]) -> float:
    """A noisy-or, strongest first, in which each passage counts half as much as the one before.

    A model repeats its mistakes, so no number of poor readings should add up to certainty.
    """
    return round(1 - math.prod((1 - c) ** 0.5**n for n, c in enumerate(confidences)), 4)


def claim_status(decision: str, confidence: float, threshold: float, fact: Status) -> Status:
    if decision == "reject":
        return "rejected"
    return fact if decision == "accept" or confidence >= threshold else "weak"


def weigh(db: Catalogue, fact: Fact, threshold: float) -> Fact | None:
    """The fact with its confidence and weight, each passage and document counted once, and its periods.

    None if it is unclaimed.
    """
    claimed = (period_of(*found) for found in facts.qualifiers(db, fact.id, threshold))
    fact = fact._replace(written_periods=periods.written(gather(claimed)))
    confirmed = fact._replace(confidence=1.0, weight=math.inf)
    passages: set[int] = set()
    documents: set[int] = set()
    counted: list[float] = []
    for claim in facts.support(db, fact.id):
        if claim.decision == "accept":
            return confirmed
        if not claim.decision and claim.passage not in passages and claim.document not in documents:
            counted.append(claim.confidence)
            passages.add(claim.passage)
        documents.add(claim.document)
        if len(counted) == _PASSAGES:
            if facts.is_confirmed(db, fact.id):
                return confirmed
            break
    weight = sum(max(c * c, 1e-9) for c in counted if c >= threshold)
    return fact._replace(confidence=combine(counted), weight=weight) if documents else None


class Judge:
    """Decides statuses for one state of the weights. No decision depends on another, or on their order.

    The default graph of `rdf` is the KB. Those of its triples that are `overruled` stand against nothing.
    """

    def __init__(self, db: Catalogue, rdf: ox.Store, kb: Knowledge, overruled: Collection[Triple]) -> None:
        relations = kb.ontology.relations.values()
        self._db = db
        self._rdf = rdf
        self._kb = kb
        self._overruled = overruled
        self._single = {r.iri for r in relations if r.single_valued}
        self._changing = {r.iri for r in relations if r.single_valued and can_change(r)}
        self._within = {r.iri for r in relations if r.transitive and not r.symmetric}
        self._rivals = cache(lambda *group: facts.rivals(db, *group))
        self._stating = cache(self._properties_stating)
        self._enclosing: dict[str, set[str]] = {}
        self.consulted: set[tuple[str, int]] = set()
        """(place, fact): the fact's status rests on what the place lies in."""

    def affected(self, changes: Iterable[tuple[Fact, Fact]]) -> set[int]:
        """The facts whose status may change with the weights of these, given as they were and are."""
        groups, places = set[tuple[str, str, bool]](), set[str]()
        for old, new in changes:
            if (old.weight, old.periods) != (new.weight, new.periods) and new.predicate in self._single:
                groups.update((subject, new.predicate, new.symmetric) for subject, _ in new.directions)
            if bool(old.weight) != bool(new.weight) and new.predicate in self._within:
                places.add(new.subject)
        nested = {number for place in places for number in facts.resting_on(self._db, place)}
        return nested | {rival.id for group in groups for _, rival in self._rivals(*group)}

    def resting_on(self, loaded: Iterable[Triple]) -> set[int]:
        """The facts whose status may change when these of the KB's triples are overruled, or restored."""
        return {
            fact.id
            for subject, predicate, object_ in loaded
            for relation in self._kb.ontology.relations.values()
            for stating, turned in relation.stated_by
            if stating == predicate
            for _, fact in self._rivals(object_ if turned else subject, relation.iri, relation.symmetric)
        }

    def status(self, fact: Fact) -> Status:
        if not fact.weight:
            return "weak"
        if self._known(fact):
            return "conflict" if fact.weight < math.inf and self.is_overruled(fact.triple) else "known"
        if fact.subject == fact.object:  # only a merge or a corrected link brings this about
            return "conflict"
        if fact.weight < math.inf and any(self.clashes(fact)):
            return "conflict"
        return "new"

    def clashes(self, fact: Fact) -> Iterator[tuple[str, str | Fact]]:
        """The KB's values, and the facts, that keep a fact from standing, each with its subject."""
        for subject, value in fact.directions if fact.predicate in self._single else ():
            known = self._kb_values(subject, fact.predicate)
            known = {
                v: meant for v, meant in known.items() if not self.is_overruled((subject, fact.predicate, v))
            }
            if date_parts(value):  # only a date contradicts a date: YAGO has values such as 19##-##-##
                known = {term: meant for term, meant in known.items() if date_parts(term)}
            loaded = set[str]().union(*known.values())
            if not self._fits(value, loaded, fact) and not self._in_turn(fact):
                yield from ((subject, term) for term in sorted(known))
            for other, rival in self._rivals(subject, fact.predicate, fact.symmetric):
                if fact.weight >= FAR_STRONGER * rival.weight:
                    break
                if self._in_turn(fact, rival) or self._fits(value, [other], fact):
                    continue
                if rival.weight == math.inf or self._in_turn(rival) or self._fits(other, loaded, fact):
                    yield subject, rival

    def agree(self, one: str, other: str, fact: Fact) -> bool:
        """Whether two values of a fact's relation can both be true, as a town and its country can."""
        return self._fits(one, [other], fact)

    def loaded(self, triple: Triple) -> list[Triple]:
        """The KB's triples that state this one, in their own vocabulary."""
        return [
            (subject, predicate, object_)
            for subject, predicate, object_ in self._spellings(triple)
            if not is_literal(subject)
            and ox.Quad(ox.NamedNode(subject), ox.NamedNode(predicate), node(object_), KB) in self._rdf
        ]

    def is_overruled(self, triple: Triple) -> bool:
        return bool(self._overruled) and any(found in self._overruled for found in self._spellings(triple))

    def _spellings(self, triple: Triple) -> Iterator[Triple]:
        subject, predicate, object_ = triple
        for stating, turned in self._stating(predicate):
            yield (object_, stating.value, subject) if turned else (subject, stating.value, object_)

    def _in_turn(self, fact: Fact, rival: Fact | None = None) -> bool:
        """Whether one value is said to have replaced the other. The KB's, with no `rival`, holds now."""
        changing = fact.predicate in self._changing and not date_parts(fact.object)
        return changing and at_different_times(fact.periods, rival.periods if rival else ())

    def _known(self, fact: Fact) -> bool:
        if is_literal(fact.object):
            known = self._kb_values(fact.subject, fact.predicate)
            return any(implies(value, fact.object) for meant in known.values() for value in meant)
        if not self._kb.neighbours(fact.subject, [fact.object]):
            return False
        subject, object_ = ox.NamedNode(fact.subject), ox.NamedNode(fact.object)
        return any(
            (ox.Quad(object_, stating, subject, KB) if turned else ox.Quad(subject, stating, object_, KB))
            in self._rdf
            for stating, turned in self._stating(fact.predicate)
        )

    def _kb_values(self, subject: str, predicate: str) -> dict[str, set[str]]:
        """Each value that the KB gives a subject, with all that it may mean."""
        if not self._kb.entity(subject):  # the index answers ten times as fast
            return {}
        entity, matches = ox.NamedNode(subject), self._rdf.quads_for_pattern
        values = {}
        for stating, turned in self._stating(predicate):
            for quad in matches(None, stating, entity, KB) if turned else matches(entity, stating, None, KB):
                term = term_of(quad.subject if turned else quad.object)
                values[term] = possible_values(term, stating.value, self._kb.ontology)
        return values

    def _properties_stating(self, predicate: str) -> list[tuple[ox.NamedNode, bool]]:
        """Those of the KB's properties whose triples are facts of a relation, and whether turned round."""
        relation = self._kb.ontology.relations.get(predicate) or Relation(predicate, "")
        stating = ((ox.NamedNode(iri), turned) for iri, turned in relation.stated_by)
        return [
            (p, turned) for p, turned in stating if next(self._rdf.quads_for_pattern(None, p, None, KB), None)
        ]

    def _fits(self, value: str, others: Collection[str], fact: Fact) -> bool:
        """Whether a value agrees with one of the others, or there are none."""
        if not others or value in others:
            return True
        if is_literal(value):
            return any(implies(value, v) or implies(v, value) for v in others if is_literal(v))
        around = {v: self._places_around(v) for v in (value, *others) if _is_iri(v)}
        self.consulted.update((place, fact.id) for places in around.values() for place in places)
        return any(v in around[value] or value in around.get(v, ()) for v in others)

    def _places_around(self, place: str) -> set[str]:
        """The place, and all that the KB or a supported claim puts it inside."""
        if place not in self._enclosing:
            found, queue = {place}, [place]
            for inner in queue:
                for relation in self._within:
                    claimed = (value for value, _ in self._rivals(inner, relation, False))
                    outer = set(filter(_is_iri, (*self._kb_values(inner, relation), *claimed)))
                    queue += outer - found
                    found |= outer
            self._enclosing[place] = found
        return self._enclosing[place]


def _is_iri(term: str) -> bool:
    return not term.startswith(('"', "_:", "<"))
