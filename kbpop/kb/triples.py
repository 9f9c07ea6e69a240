"""A compact copy of the KB's graph, kept as it streams by. The ontology and the name index are made from it.

Scanning the store instead would take half as long again as filling it.
"""

import hashlib
import json
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from kbpop.ontology.terms import XSD, node

from .batches import Batch
from .names import Label, gives_names, read_label

Ids = NDArray[np.int64]
LITERAL = 1 << 31
"""Objects from here up are literals: a hash, whose last two bits are its kind."""
TEXT, DATE, NUMBER = range(3)
_DATES = tuple(f"^^{node(XSD + name)}" for name in ("date", "dateTime", "gYear", "gYearMonth"))
_TEXTS = tuple(f"^^{node(XSD + name)}" for name in ("anyURI", "boolean", "string"))


def literal_id(term: str) -> int:
    kind = DATE if term.endswith(_DATES) else TEXT if term[-1] != ">" or term.endswith(_TEXTS) else NUMBER
    return LITERAL | crc32(term.encode()) & ~3 | kind


class _Numbering(dict[str, int]):
    def __missing__(self, term: str) -> int:
        if term[0] == '"' or term[1] == "<":
            return literal_id(term)
        self[term] = number = len(self)
        return number


class Triples:
    def __init__(self) -> None:
        self.ids = _Numbering()
        self.labels: list[Label] = []
        self.prefixes: dict[str, str] = {}
        self._digests: set[str] = set()
        self._pairs: defaultdict[int, list[Ids]] = defaultdict(list)

    def add(self, batch: Batch, ntriples: bytes) -> None:
        digest = hashlib.sha256(ntriples).hexdigest()[:32]
        if not ntriples or digest in self._digests:
            return
        self._digests.add(digest)
        self.__dict__.pop("terms", None)
        self.__dict__.pop("_by_predicate", None)
        subjects, predicates, objects = (
            np.fromiter(map(self.ids.__getitem__, column), np.int64, len(column))
            for column in (batch.subjects, batch.predicates, batch.objects)
        )
        pairs = subjects << 32 | objects
        for predicate in set(batch.predicates):
            rows = np.flatnonzero(predicates == self.ids[predicate])
            self._pairs[self.ids[predicate]].append(pairs[rows])
            if gives_names(predicate):
                for row, subject in zip(rows.tolist(), subjects[rows].tolist(), strict=True):
                    if label := read_label(subject, predicate, batch.objects[row]):
                        self.labels.append(label)

    @property
    def digest(self) -> str:
        return hashlib.sha256("".join(sorted(self._digests)).encode()).hexdigest()

    @cached_property
    def terms(self) -> list[str]:
        return list(self.ids)

    def iri(self, number: int) -> str:
        return self.terms[number][1:-1]

    @property
    def predicates(self) -> dict[str, int]:
        """The number of triples of each predicate."""
        return {iri: len(pairs) for iri, pairs in self._by_predicate.items()}

    def pairs(self, *predicates: str) -> tuple[Ids, Ids]:
        """The subjects and the objects of some predicates."""
        none = np.empty(0, np.int64)
        pairs = np.concatenate([none, *(self._by_predicate.get(iri, none) for iri in predicates)])
        return pairs >> 32, pairs & 0xFFFFFFFF

    def links(self, *predicates: str) -> tuple[Ids, Ids]:
        """The same, without literals."""
        subjects, objects = self.pairs(*predicates)
        return subjects[objects < LITERAL], objects[objects < LITERAL]

    @cached_property
    def _by_predicate(self) -> dict[str, Ids]:
        for parts in self._pairs.values():
            parts[:] = [distinct(np.concatenate(parts))]
        return dict(sorted((self.iri(predicate), parts[0]) for predicate, parts in self._pairs.items()))

    def save(self, folder: Path) -> None:
        folder.mkdir()
        about = {"digests": sorted(self._digests), "predicates": self.predicates, "prefixes": self.prefixes}
        (folder / "about.json").write_text(json.dumps(about))
        (folder / "terms.txt").write_bytes("\n".join(self.terms).encode())
        with (folder / "labels.tsv").open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{subject}\t{rank}\t{text}\n" for subject, rank, text in self.labels)
        with (folder / "pairs.bin").open("wb") as file:
            file.writelines(pairs.astype("<i8", copy=False).data for pairs in self._by_predicate.values())

    @staticmethod
    def prefixes_in(folder: Path) -> dict[str, str]:
        return dict(json.loads((folder / "about.json").read_text())["prefixes"])

    @classmethod
    def open(cls, folder: Path) -> Self:
        triples = cls()
        about = json.loads((folder / "about.json").read_text())
        triples._digests, triples.prefixes = set(about["digests"]), about["prefixes"]
        terms = filter(None, (folder / "terms.txt").read_bytes().decode().split("\n"))
        triples.ids.update((term, number) for number, term in enumerate(terms))
        with (folder / "labels.tsv").open(encoding="utf-8", newline="\n") as file:
            rows = (line[:-1].split("\t") for line in file)
            triples.labels = [(int(subject), int(rank), text) for subject, rank, text in rows]
        with (folder / "pairs.bin").open("rb") as file:
            for iri, count in about["predicates"].items():
                triples._pairs[triples.ids[node(iri)]].append(np.fromfile(file, "<i8", count))
        return triples


def distinct(numbers: Ids) -> Ids:
    """Sorted, each once. Several times as fast as `np.unique`, which hashes."""
    numbers = np.sort(numbers)
    return np.compress(np.diff(numbers, prepend=-1) != 0, numbers)
