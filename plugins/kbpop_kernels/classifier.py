"""A trained set of SVMs: how it is learned from examples, makes claims, and is kept on disk."""

import json
import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar
from zipfile import BadZipFile

import numpy as np

from kbpop.plugin import Analysis, Claim, Example, KbpopError, Ontology

from .arrays import Array
from .kernel import Kernel
from .labels import Allowed, Candidates, Label, by_types, signed_costs
from .linear import LinearMachine
from .settings import Settings
from .svmlight import export
from .table import Table

if TYPE_CHECKING:
    from .exact import ExactMachine

FORMAT = 1
"""Raise it when a change to the features would spoil saved weights."""
_CHUNK_TOKENS, _CHUNK_PAIRS = 5000, 8000
"""Worked on at once. A pair's features take about 14 KB."""
_HOPELESS = -0.8
"""No claim is made below this margin. Most negative examples lie at -1."""
_EVEN, _SLOPE = -0.1, 4.0
"""The margin that gives a confidence of one half, and how fast its logit rises."""

_Item = TypeVar("_Item", Analysis, Example)


def _exact() -> "type[ExactMachine]":
    from .exact import ExactMachine  # it needs scipy, which is slow to import

    return ExactMachine


def _chunks(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    first = size = 0
    for stop, item in enumerate(items, 1):
        size += len((item.analysis if isinstance(item, Example) else item).tokens)
        if size >= _CHUNK_TOKENS or stop == len(items):
            yield items[first:stop]
            first, size = stop, 0


class Classifier:
    def __init__(
        self, kernel: Kernel, labels: Sequence[Label], machine: "LinearMachine | ExactMachine"
    ) -> None:
        self.kernel, self.labels, self.machine = kernel, labels, machine
        self._allowed: Allowed | None = None

    @classmethod
    def fit(cls, examples: Sequence[Example], ontology: Ontology, settings: Settings) -> Self:
        kernel = Kernel.of(settings)
        shuffled = [example for example in examples if len(example.analysis.entities) > 1]
        random.Random(0).shuffle(shuffled)
        groups = [shuffled] if settings.exact and shuffled else _chunks(shuffled)
        chunks = [c for group in groups if len((c := Candidates(group, settings.topic_pairs)).table)]
        labels = by_types({label for chunk in chunks for _, label, _ in chunk.stating}, ontology)
        if not labels:
            raise KbpopError("no example has a fact whose two entities are mentioned in one sentence.")
        allowed = Allowed(ontology, labels)
        data = [(chunk.table, chunk.targets(labels, allowed, settings)) for chunk in chunks]
        costs = signed_costs(settings, all(example.distant for example in shuffled))
        if settings.export:
            export(Path(settings.export), chunks, kernel)
        if settings.exact:
            [(table, targets)] = data
            return cls(kernel, labels, _exact().fit(kernel, table, costs[targets.matrix]))
        return cls(kernel, labels, LinearMachine.fit(kernel, data, costs, settings))

    def claims(
        self, batch: Sequence[Analysis], ontology: Ontology, single_winner: bool, topic_pairs: bool
    ) -> list[list[Claim]]:
        if self._allowed is None or self._allowed.ontology is not ontology:
            self._allowed = Allowed(ontology, self.labels)
        claims: list[list[Claim]] = []
        for chunk in _chunks(batch):
            found: list[list[Claim]] = [[] for _ in chunk]
            claims += found
            for table in Table(chunk, topic_pairs).slices(_CHUNK_PAIRS):
                for document, claim in self._claims(table, self._allowed(table), single_winner):
                    found[document].append(claim)
        return claims

    def _claims(self, table: Table, allowed: Array, single_winner: bool) -> Iterator[tuple[int, Claim]]:
        table.keep(possible := np.flatnonzero(allowed.any(axis=1)))
        if not len(table):
            return
        allowed = allowed[possible]
        margins = np.where(allowed, self.machine.margins(table, allowed), -np.inf)
        if single_winner:
            margins[np.arange(len(self.labels)) != margins.argmax(axis=1)[:, None]] = -np.inf
        pairs, columns = np.nonzero(margins > _HOPELESS)
        logits = np.minimum(_SLOPE * (margins[pairs, columns] - _EVEN), 15)
        confidences = 1 / (1 + np.exp(-logits, dtype=float))
        rows = (
            table.document[table.first[pairs]],
            table.first[pairs],
            table.second[pairs],
            columns,
            confidences,
        )
        for document, first, second, column, confidence in zip(*(r.tolist() for r in rows), strict=True):
            relation, backwards = self.labels[column]
            subject, object_ = (second, first) if backwards else (first, second)
            yield document, Claim(table.mentions[subject], relation, table.mentions[object_], confidence)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        exact = not isinstance(self.machine, LinearMachine)
        described = {"format": FORMAT, "exact": exact, "kernel": self.kernel._asdict(), "labels": self.labels}
        (folder / "classifier.json").write_text(json.dumps(described), encoding="utf-8")
        np.savez_compressed(folder / "weights.npz", allow_pickle=False, **self.machine.arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            described = json.loads((folder / "classifier.json").read_bytes())
            if described["format"] != FORMAT:
                raise KbpopError(f"the weights in {folder} are from a newer release of kbpop. Upgrade it.")
            kernel, labels = Kernel(**described["kernel"]), [Label(*label) for label in described["labels"]]
            with np.load(folder / "weights.npz") as arrays:
                return cls(
                    kernel, labels, (_exact() if described["exact"] else LinearMachine)(kernel, dict(arrays))
                )
        except (OSError, EOFError, BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
            raise KbpopError(f"cannot read the weights in {folder}: {error}") from error
