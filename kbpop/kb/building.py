"""Writing the name index, a chunk of entities at a time."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbpop.ontology.bundled import with_plugins
from kbpop.ontology.saving import to_json
from kbpop.ontology.terms import SKOS, YAGO, local_name
from kbpop.plugin import UNTYPED, Ontology, name_key

from .array_writers import NameTableWriter, StringsWriter, TableWriter, append_numbers, write_numbers
from .arrays import INFLECTED
from .declarations import TYPING, class_terms, is_fact, vocabulary_ids
from .entity_types import entity_types
from .index import FORMAT, LONGEST_NAME, MANIFEST
from .inflection import other_forms
from .names import (
    ALIAS,
    PAGE,
    REDIRECT,
    head_word,
    identifier_name,
    page_title,
    short_name,
    without_qualifier,
)
from .packed import Ids, PackedStrings, chunks, distinct, hashes
from .triples import Triples

_OF_PROPER_NAMES = ("PER", "ORG", "LOC")


def write_index(triples: Triples, ontology: Ontology, folder: Path, **notes: Any) -> None:
    """`notes` go into the manifest."""
    described, ontology = to_json(ontology), with_plugins(ontology)
    facts = [iri for iri in triples.predicates if iri in ontology.relations or is_fact(iri)]
    prominence = np.bincount(triples.pairs(*facts)[0], minlength=len(triples.terms))
    prominence += np.bincount(triples.links(*facts)[1], minlength=len(triples.terms))
    classes = class_terms(triples, ontology)
    entities = _entities(triples, ontology, facts, classes)
    entities = entities[np.argsort(-prominence[entities], kind="stable")]  # so that names list them in order
    write_numbers(folder / "entities.prominence", prominence[entities], "<u4")
    numbers = np.full(len(triples.terms), -1)
    numbers[entities] = np.arange(len(entities))
    _write_neighbours(folder, numbers, *triples.links(*facts))

    spelt, heads = _write_iris(folder, triples, entities)
    type_names = [UNTYPED, *sorted(ontology.classes)]
    types = entity_types(triples, ontology, type_names, entities, heads, classes)
    write_numbers(folder / "entities.types", types, "<u4")
    members, kinds = triples.links(*TYPING)
    concepts = np.isin(
        entities, np.concatenate((classes, members[kinds == triples.number(SKOS + "Concept")]))
    )

    names = _NamesWriter(folder)
    for rows, given in _given_names(triples, numbers, len(entities)):
        iris = map(triples.iri, entities[rows].tolist())
        columns = (spelt.between(rows.start, rows.stop), types[rows].tolist(), concepts[rows].tolist())
        names.add(
            [
                _named(iri, name, type_names[kind], is_concept, given.get(number, ()))
                for number, (iri, name, kind, is_concept) in enumerate(
                    zip(iris, *columns, strict=True), rows.start
                )
            ]
        )
    names.finish()
    version = hashlib.sha256((triples.digest + json.dumps(described)).encode()).hexdigest()[:32]
    manifest = {"format": FORMAT, "version": version, "types": type_names, "ontology": described}
    (folder / MANIFEST).write_text(json.dumps(manifest | notes))


def _entities(triples: Triples, ontology: Ontology, facts: list[str], classes: Ids) -> Ids:
    """What the KB describes, less its schema; the `classes` that are terms; and all in its relations."""
    wanted = np.zeros(len(triples.terms), bool)
    wanted[triples.pairs(*TYPING, *facts)[0]] = True
    wanted[np.asarray(triples.labels.subjects)[np.asarray(triples.labels.ranks) != PAGE]] = True
    wanted[vocabulary_ids(triples)] = False
    wanted[classes] = True
    wanted[triples.pairs(*ontology.relations)[0]] = True
    wanted[triples.links(*ontology.relations)[1]] = True
    return np.flatnonzero(wanted & (triples.terms.initials() == ord("<")))


def _write_iris(folder: Path, triples: Triples, entities: Ids) -> tuple[PackedStrings, NDArray[np.uint32]]:
    """Returns the name that each IRI spells out, and the hash of that name's head word."""
    table, spelt, heads = TableWriter(folder / "iris"), PackedStrings(), np.zeros(len(entities), np.uint32)
    for rows in chunks(len(entities)):
        table.add(iris := list(map(triples.iri, entities[rows].tolist())))
        spelt.extend(names := list(map(identifier_name, iris)))
        heads[rows] = hashes(list(map(head_word, names)))
    table.finish()
    return spelt, heads


def _given_names(
    triples: Triples, numbers: Ids, count: int
) -> Iterator[tuple[slice, dict[int, list[tuple[int, str]]]]]:
    """Each chunk of entities, with the rank and text of the labels of each."""
    labels = triples.labels
    owners = numbers[np.asarray(labels.subjects)]
    order = np.argsort(owners, kind="stable")
    owners = owners[order]
    for rows in chunks(count):
        own = slice(*np.searchsorted(owners, (rows.start, rows.stop)))
        given = defaultdict(list)
        for owner, row in zip(owners[own].tolist(), order[own].tolist(), strict=True):
            given[owner].append((labels.ranks[row], labels.texts[row]))
        yield rows, given


class _Named(NamedTuple):
    label: str
    keys: set[str]
    inflected: set[str]
    pages: set[str]
    is_term: bool


def _named(iri: str, spelt: str, type: str, is_concept: bool, given: Sequence[tuple[int, str]]) -> _Named:
    label, spelt, names, pages = "", without_qualifier(spelt), set(), set()
    for rank, text in sorted(given):
        if rank >= REDIRECT and text:
            pages.add(page_title(text))
        names.add(name := without_qualifier(text))
        if rank < ALIAS and name and (not label or name == spelt):
            label = name
    is_yagos = iri.startswith(YAGO)
    if is_yagos or not label:
        names.add(spelt)
    label = label or spelt or local_name(iri)
    is_term = not (is_yagos or type in _OF_PROPER_NAMES) and (
        is_concept or type not in (UNTYPED, "MISC") or label[:1].islower()
    )
    if is_term:
        keys = set(map(name_key, names))
        return _Named(label, keys, set().union(*map(other_forms, names)) - keys, pages, True)
    names.update([short for name in names if (short := short_name(name, type))])
    return _Named(label, set(map(name_key, names)), set(), pages, False)


class _NamesWriter:
    """Takes the entities in the order of their numbers."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._count = folder, 0
        self._labels, self._pages = StringsWriter(folder / "labels"), TableWriter(folder / "pages")
        self._names = NameTableWriter(folder)
        for name in ("pages.entities", "entities.terms"):
            (folder / name).write_bytes(b"")

    def add(self, entities: list[_Named]) -> None:
        numbered = list(enumerate(entities, self._count))
        self._count += len(entities)
        self._labels.add([entity.label for entity in entities])
        append_numbers(self._folder / "entities.terms", [entity.is_term for entity in entities], "u1")
        rows = [(key, number) for number, entity in numbered for key in sorted(entity.keys)]
        rows += [
            (key, number | INFLECTED) for number, e in numbered if e.is_term for key in sorted(e.inflected)
        ]
        rows = [row for row in rows if row[0] and row[0].count(" ") < LONGEST_NAME]
        self._names.add_names([key for key, _ in rows], [number for _, number in rows])
        pages = [(title, number) for number, entity in numbered for title in sorted(entity.pages)]
        self._pages.add([title for title, _ in pages])
        append_numbers(self._folder / "pages.entities", [number for _, number in pages], "<u4")

    def finish(self) -> None:
        self._names.finish()
        self._pages.finish()


def _write_neighbours(folder: Path, numbers: Ids, subjects: Ids, objects: Ids) -> None:
    subjects, objects, count = numbers[subjects], numbers[objects], numbers.max(initial=-1) + 1
    both = (subjects >= 0) & (objects >= 0)
    subjects, objects = subjects[both], objects[both]
    pairs = distinct(np.concatenate((subjects << 32 | objects, objects << 32 | subjects)))
    write_numbers(folder / "neighbours.offsets", np.searchsorted(pairs, np.arange(count + 1) << 32), "<u8")
    write_numbers(folder / "neighbours.entities", pairs & 0xFFFFFFFF, "<u4")
