"""A compact copy of the KB's graph, kept as it streams by. The ontology and the name index are made from it.

Scanning the store instead would take half as long again as filling it.
"""

import hashlib
import json
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np

from kbpop.ontology.literals import SCHEMA_DATES
from kbpop.ontology.terms import COMMENTS, OWL, RDFS, SENTENCE, XSD, YAGO, node

from .batches import Batch
from .names import Label, english_text, gives_names, read_label
from .packed import Ids, Numbering, PackedStrings, chunks, distinct

LITERAL = 1 << 31
"""Objects from here up are literals: a hash, whose last two bits are its kind."""
TEXT, DATE, NUMBER = range(3)
_DATES = tuple(f"^^{node(XSD + name)}" for name in ("date", "dateTime", "gYear", "gYearMonth"))
_DATES += tuple(f"^^{node(iri)}" for iri in SCHEMA_DATES)
_TEXTS = tuple(
    f"^^{node(XSD + name)}"
    for name in "anyURI boolean string token normalizedString language time duration dayTimeDuration".split()
)
_ANNOTATING = {node(iri) for iri in (*COMMENTS, SENTENCE)}
_OF_ONTOLOGIES = {node(iri) for iri in (RDFS + "domain", RDFS + "range", OWL + "inverseOf", SENTENCE)}
_MOST_ANNOTATIONS = 100_000
"""Which subjects are classes or properties is known only at the end. Past this many, it is guessed."""


def literal_id(term: str) -> int:
    kind = DATE if term.endswith(_DATES) else TEXT if term[-1] != ">" or term.endswith(_TEXTS) else NUMBER
    return LITERAL | crc32(term.encode()) & ~3 | kind


class _TermNumbering(Numbering):
    def __missing__(self, term: str) -> int:
        return literal_id(term) if term[0] == '"' or term[1] == "<" else Numbering.__missing__(self, term)


class Labels:
    """The names that triples give, as columns."""

    def __init__(self) -> None:
        self.subjects, self.ranks, self.texts = array("I"), array("B"), PackedStrings()

    def extend(self, labels: Sequence[Label]) -> None:
        if labels:
            subjects, ranks, texts = zip(*labels, strict=True)
            self.subjects.extend(subjects)
            self.ranks.extend(ranks)
            self.texts.extend(texts)

    def __iter__(self) -> Iterator[Label]:
        for rows in chunks(len(self.subjects)):
            yield from zip(
                self.subjects[rows], self.ranks[rows], self.texts.between(rows.start, rows.stop), strict=True
            )

    def about(self, subjects: Sequence[int]) -> Iterator[Label]:
        for row in np.flatnonzero(np.isin(self.subjects, subjects)).tolist():
            yield self.subjects[row], self.ranks[row], self.texts[row]


class Triples:
    def __init__(self) -> None:
        self.ids = _TermNumbering()
        self.labels = Labels()
        self.prefixes: dict[str, str] = {}
        self.seen: set[str] = set()
        """The predicates that this load has met, those that it did not keep included."""
        self.annotations: dict[tuple[str, str], str] = {}
        """The last English comment or sentence that was read for each subject and predicate."""
        self._digests: set[str] = set()
        self._pairs: defaultdict[str, list[Ids]] = defaultdict(list)

    def observe(self, batch: Batch) -> None:
        """Note what a batch says of the ontology, whether or not it is kept."""
        predicates = set(batch.predicates)
        self.seen.update(predicate[1:-1] for predicate in predicates)
        has_room = len(self.annotations) < _MOST_ANNOTATIONS or predicates & _OF_ONTOLOGIES
        if has_room and predicates & _ANNOTATING:
            for subject, predicate, term in compress(
                batch.triples, map(_ANNOTATING.__contains__, batch.predicates)
            ):
                is_wanted = predicate == node(SENTENCE) or not subject.startswith(("<" + YAGO, "_"))
                if is_wanted and (text := english_text(term)) is not None:
                    self.annotations[subject[1:-1], predicate[1:-1]] = text

    def add(self, batch: Batch, ntriples: bytes) -> None:
        digest = hashlib.sha256(ntriples).hexdigest()[:32]
        if not batch.subjects or digest in self._digests:
            return
        self._digests.add(digest)
        self.__dict__.pop("_by_predicate", None)
        subjects, predicates, objects = (
            np.fromiter(map(self.ids.__getitem__, column), np.int64, len(column))
            for column in (batch.subjects, batch.predicates, batch.objects)
        )
        pairs = subjects << 32 | objects
        for predicate in dict.fromkeys(batch.predicates):
            rows = np.flatnonzero(predicates == self.ids[predicate])
            self._pairs[predicate[1:-1]].append(pairs[rows])
            if gives_names(predicate):
                named = zip(rows.tolist(), subjects[rows].tolist(), strict=True)
                labels = (read_label(subject, predicate, batch.objects[row]) for row, subject in named)
                self.labels.extend(list(filter(None, labels)))
        self.ids.pack()

    @property
    def digest(self) -> str:
        return hashlib.sha256("".join(sorted(self._digests)).encode()).hexdigest()

    @property
    def terms(self) -> PackedStrings:
        """IRIs and blank nodes in N-Triples syntax, by number."""
        return self.ids.strings

    def iri(self, number: int) -> str:
        return self.terms[number][1:-1]

    def number(self, iri: str) -> int | None:
        return self.ids.find(node(iri))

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
        return {iri: parts[0] for iri, parts in sorted(self._pairs.items())}

    def save(self, folder: Path) -> None:
        folder.mkdir()
        about = {
            "digests": sorted(self._digests),
            "predicates": self.predicates,
            "prefixes": self.prefixes,
            "annotations": [[*key, text] for key, text in self.annotations.items()],
        }
        (folder / "about.json").write_text(json.dumps(about))
        (folder / "terms.txt").write_bytes(self.terms.text)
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
        triples.annotations = {(subject, iri): text for subject, iri, text in about.get("annotations", ())}
        triples.ids = _TermNumbering.read(folder / "terms.txt")
        with (folder / "labels.tsv").open(encoding="utf-8", newline="\n") as file:
            while lines := file.readlines(1 << 22):
                rows = (line[:-1].split("\t") for line in lines)
                triples.labels.extend([(int(subject), int(rank), text) for subject, rank, text in rows])
        with (folder / "pairs.bin").open("rb") as file:
            for iri, count in about["predicates"].items():
                triples._pairs[iri].append(np.fromfile(file, "<i8", count))
        return triples
