"""Choosing, of the relations that fit a pair's types, the few that will be read."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kbpop.plugin import Relation, sentence_for

from .embedding import Embedder, unit

_FILE = "contexts.json"
_TRUSTED_FROM = 2
"""With this many examples, their contexts count as much as the relation's wording."""


class Shortlist:
    """A relation is likely where the words that join a pair mean something like its own."""

    def __init__(self) -> None:
        self._learnt: dict[str, Any] = {}
        """For each relation, the direction of its examples' contexts, weighted by their number."""
        self._loaded: dict[str, Any] = {}
        self._meanings: dict[str, Any] = {}

    def nearness(self, context: str, relations: Sequence[Relation], embedder: Embedder) -> list[float]:
        for relation in relations:
            if relation.iri not in self._meanings:
                wording = sentence_for(relation).replace("{subject}", "").replace("{object}", "")
                vectors = embedder.phrases([text for text in (wording, relation.comment) if text])
                self._meanings[relation.iri] = unit(unit(vectors.sum(0)) + self._learnt.get(relation.iri, 0))
        meanings = np.array([self._meanings[relation.iri] for relation in relations])
        return list((meanings @ embedder.phrases([context])[0]).tolist())

    def fit(self, contexts: Mapping[str, Sequence[str]], embedder: Embedder) -> None:
        """`contexts` has those in which each relation is stated."""
        self._learnt, self._meanings = dict(self._loaded), {}
        for relation, own in contexts.items():
            self._learnt[relation] = unit(embedder.phrases(own).sum(0)) * min(len(own) / _TRUSTED_FROM, 2)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps({iri: own.tolist() for iri, own in self._learnt.items()}))

    def load(self, folder: Path) -> None:
        self._learnt = self._loaded = {
            iri: np.array(own) for iri, own in json.loads((folder / _FILE).read_bytes()).items()
        }
