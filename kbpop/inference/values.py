"""Comparing literals by what they mean."""

import re
from functools import lru_cache

import pyoxigraph as ox

from kbpop.ontology.literals import is_date, meanings, to_value
from kbpop.plugin import Ontology, Value
from kbpop.store.vocabulary import is_literal, node, value_of


@lru_cache(100_000)
def _meaning(term: str) -> Value | None:
    literal = node(term) if is_literal(term) else None
    return to_value(literal) or value_of(term) if isinstance(literal, ox.Literal) else None


@lru_cache(100_000)
def date_parts(term: str) -> tuple[int, ...]:
    """Year, month and day, as far as they are given. Nothing if the term is no date."""
    value = _meaning(term)
    found = value and is_date(value) and re.fullmatch(r"(-?\d+)(?:-(\d+))?(?:-(\d+))?", value.lexical)
    return tuple(int(part) for part in found.groups() if part) if found else ()


def possible_values(term: str, predicate: str, ontology: Ontology) -> set[str]:
    """A term of the KB, and what else it may mean: a bare year for 1 January, or a number in another unit."""
    literal = node(term) if is_literal(term) else None
    others = meanings(literal, predicate, ontology)[1:] if isinstance(literal, ox.Literal) else []
    return {
        term,
        *(str(ox.Literal(value.lexical, datatype=ox.NamedNode(value.datatype))) for value in others),
    }


def implies(precise: str, rough: str) -> bool:
    """Whether a term says all that a literal does: 1921-04-09 implies 1921, and 2.0 implies 2."""
    if parts := date_parts(rough):
        return date_parts(precise)[: len(parts)] == parts
    return _meaning(precise) == _meaning(rough)
