"""Facts with their dates, as YAGO writes facts about facts."""

from collections.abc import Iterator

import pyoxigraph as ox

from kbpop.kb.yago import tsv_line
from kbpop.ontology.terms import SCHEMA, YAGO
from kbpop.store.periods import Period
from kbpop.store.vocabulary import digest, node

from .provenance import date_literal


def tsv_lines(triple: ox.Triple, periods: list[Period]) -> Iterator[str]:
    """YAGO 3 gives a fact an identifier, which has one start and one end. So each period gets its own."""
    dated = dict.fromkeys((p.start or p.at, p.end or p.at) for p in periods if p.start or p.end or p.at)
    if not dated:
        yield tsv_line(*triple)
    for dates in dated:
        identifier = f"id_{digest(str(triple), dates)}"
        yield f"<{identifier}>{tsv_line(*triple)}"
        for relation, date in zip(("occursSince", "occursUntil"), dates, strict=True):
            if date:
                about = ox.NamedNode(YAGO + identifier), ox.NamedNode(YAGO + relation)
                yield tsv_line(*about, node(date_literal(date)))


def ntx_lines(triple: ox.Triple, periods: list[Period]) -> Iterator[str]:
    """YAGO 4's file of annotated facts, in RDF-star."""
    quoted = "\t".join(("<<", *map(str, triple), ">>"))
    dates = (
        (relation, date)
        for p in periods
        for relation, date in (
            (f"{SCHEMA}startDate", p.start),
            (f"{SCHEMA}endDate", p.end),
            (f"{YAGO}onDate", p.at),
        )
    )
    return (f"{quoted}\t<{name}>\t{date_literal(date)}\t.\n" for name, date in dict.fromkeys(dates) if date)
