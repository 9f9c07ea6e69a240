"""Which of an ontology's own classes a phrase belongs to, by the nearness of their meanings."""

import heapq
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import Knowledge

from .embedding import Embedder, unit
from .sides import is_well_listed

_OTHER_KINDS = (
    "people, men and women, group, place, time, day, year, amount, number, level, increase, effect, result, "
    "reason, way, case, fact, example, part, use, study, report, paper, thing, event, animal, body part"
).split(", ")
"""What common nouns often stand for. A term must be about as near to its class as to any of these."""
_SAMPLE = 200
"""So many of the KB's names stand for a class."""
_LEAD, _LEAD_IF_LISTED = -0.1, 0.2


class _Class(NamedTuple):
    type: str
    vectors: Any
    lead: float
    """By how much a phrase must be nearer to one of the vectors than to the other kinds."""


class Classes:
    def __init__(self, types: Sequence[str], kb: Knowledge, embedder: Embedder) -> None:
        self._embedder = embedder
        self._others = embedder.phrases(_OTHER_KINDS)
        self._classes = [self._described(type_, kb) for type_ in types]

    def of(self, phrases: Sequence[str]) -> list[str | None]:
        """Each phrase's type, if it has one."""
        vectors = self._embedder.phrases(phrases)
        nearness = np.stack([(vectors @ cls.vectors.T).max(1) for cls in self._classes], axis=1)
        leads = nearness.max(1) - (vectors @ self._others.T).max(1)
        nearest = (self._classes[n] for n in nearness.argmax(1))
        return [cls.type if lead > cls.lead else None for cls, lead in zip(nearest, leads, strict=True)]

    def _described(self, type_: str, kb: Knowledge) -> _Class:
        """By the KB's names of it, and by its own wording and that of the classes below it."""
        names = heapq.nsmallest(_SAMPLE, (key for key, _ in kb.names(type_)), key=_lot)
        members = self._embedder.phrases(names)
        vectors = [*members, unit(members.mean(0))] if names else []
        if is_well_listed(type_, kb):
            return _Class(type_, np.array(vectors), _LEAD_IF_LISTED)
        top = kb.ontology.class_of(type_)
        classes = [top, *(cls for cls in kb.ontology.taxonomy.values() if top.iri in cls.superclasses)]
        wordings = [text for cls in classes[:_SAMPLE] for text in (cls.label, cls.comment) if text]
        return _Class(type_, np.array([*vectors, *self._embedder.phrases(wordings)]), _LEAD)


def _lot(name: str) -> int:
    return zlib.crc32(name.encode())
