"""An entity's dated facts, in order of time."""

from typing import NamedTuple

from kbpop.inference.times import first_date, parts
from kbpop.ontology.literals import is_date
from kbpop.plugin import Value
from kbpop.store import Snapshot
from kbpop.store.catalogue import ASSERTED
from kbpop.store.periods import Period

from .browse import Edge, get_entity

_MOST_FACTS = 10_000


class Event(NamedTuple):
    date: str
    """The first date of the period, or the fact's value. Empty for a fact that ended at an unknown time."""
    fact: Edge
    period: Period | None
    """None where the fact's value is the date, as for a birth."""


def timeline(snapshot: Snapshot, iri: str) -> list[Event]:
    """An event for each period of an asserted fact, and for each date that a fact or the KB gives."""
    entity = get_entity(snapshot, iri, _MOST_FACTS)
    events = []
    for edge in (*(edge for edge in entity.extracted if edge.status in ASSERTED), *entity.loaded):
        if is_date(Value(edge.object.label, edge.object.datatype or "")):
            events.append(Event(edge.object.label, edge, None))
        else:
            events += (Event(first_date(p), edge, p) for p in edge.periods if first_date(p) or p.ended)
    return sorted(events, key=lambda e: (not e.date, parts(e.date), e.fact.predicate, e.fact.object.label))
