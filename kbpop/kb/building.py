"""Writing the name index."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from kbpop.ontology.bundled import with_plugins
from kbpop.ontology.saving import to_json
from kbpop.ontology.terms import YAGO, local_name
from kbpop.plugin import UNTYPED, Ontology, name_key

from .arrays import NAME, PREFIX
from .declarations import TYPING, is_fact, vocabulary_ids
from .entity_types import entity_types
from .index import FORMAT, LONGEST_NAME, MANIFEST
from .names import ALIAS, PAGE, REDIRECT, identifier_name, page_title, short_name, without_qualifier
from .triples import Ids, Triples, distinct


def write_index(triples: Triples, ontology: Ontology, folder: Path, **notes: Any) -> None:
    """`notes` go into the manifest."""
    described, ontology = to_json(ontology), with_plugins(ontology)
    facts = [iri for iri in triples.predicates if iri in ontology.relations or is_fact(iri)]
    ends = np.concatenate((triples.pairs(*facts)[0], triples.links(*facts)[1]))
    prominence = np.bincount(ends, minlength=len(triples.terms))
    entities = _entities(triples, ontology, facts)
    entities = entities[np.argsort(-prominence[entities], kind="stable")]  # so that names list them in order
    numbers = np.full(len(triples.terms), -1)
    numbers[entities] = np.arange(len(entities))
    type_names = [UNTYPED, *sorted(ontology.classes)]
    iris = [triples.iri(entity) for entity in entities.tolist()]
    spelt = [identifier_name(iri) for iri in iris]
    types = entity_types(triples, ontology, type_names, entities, spelt)
    _write_table(folder / "iris", iris)
    _write(folder / "entities.types", types, "<u4")
    _write(folder / "entities.prominence", prominence[entities], "<u4")
    _write_names(folder, iris, spelt, [type_names[n] for n in types.tolist()], triples, numbers.tolist())
    subjects, objects = triples.links(*facts)
    _write_neighbours(folder, numbers[subjects], numbers[objects], len(entities))
    version = hashlib.sha256((triples.digest + json.dumps(described)).encode()).hexdigest()[:32]
    manifest = {"format": FORMAT, "version": version, "types": type_names, "ontology": described}
    (folder / MANIFEST).write_text(json.dumps(manifest | notes))


def _entities(triples: Triples, ontology: Ontology, facts: list[str]) -> Ids:
    """All that the KB describes, but for its classes and properties, and all in the ontology's relations."""
    wanted = np.zeros(len(triples.terms), bool)
    wanted[triples.pairs(*TYPING, *facts)[0]] = True
    wanted[[subject for subject, rank, _ in triples.labels if rank != PAGE]] = True
    wanted[vocabulary_ids(triples)] = False
    wanted[triples.pairs(*ontology.relations)[0]] = True
    wanted[triples.links(*ontology.relations)[1]] = True
    return np.array([n for n in np.flatnonzero(wanted).tolist() if triples.terms[n][0] == "<"], np.int64)


def _write_names(
    folder: Path, iris: list[str], spelt: list[str], types: list[str], triples: Triples, numbers: list[int]
) -> None:
    spelt = [without_qualifier(name) for name in spelt]
    given = sorted((numbers[subject], rank, text) for subject, rank, text in triples.labels if text)
    labels = [""] * len(iris)
    names, pages = set[tuple[str, int]](), set[tuple[str, int]]()

    def add(name: str, entity: int) -> None:
        names.add((name_key(name), entity))
        if short := short_name(name, types[entity]):
            names.add((name_key(short), entity))

    for entity, rank, text in given:
        if entity < 0:
            continue
        if rank >= REDIRECT:
            pages.add((page_title(text), entity))
        name = without_qualifier(text)
        add(name, entity)
        if rank < ALIAS and (not labels[entity] or name == spelt[entity]):
            labels[entity] = name
    for entity, name in enumerate(spelt):
        if name and (not labels[entity] or iris[entity].startswith(YAGO)):
            add(name, entity)
        labels[entity] = labels[entity] or name or local_name(iris[entity])

    _write_strings(folder / "labels", labels)
    usable = sorted(row for row in names if row[0] and row[0].count(" ") < LONGEST_NAME)
    write_name_table(folder, [key for key, _ in usable], [entity for _, entity in usable])
    titles = sorted(pages)
    _write_table(folder / "pages", [title for title, _ in titles])
    _write(folder / "pages.entities", [entity for _, entity in titles], "<u4")


def write_name_table(folder: Path, keys: list[str], entities: ArrayLike) -> None:
    """A row for each name of each entity. Rows with one key lie together."""
    _write_table(folder / "names", keys)
    _write(folder / "names.entities", entities, "<u4")
    prefixes = set[str]()
    for key in keys:
        while (key := key.rpartition(" ")[0]) and key not in prefixes:
            prefixes.add(key)
    marks = np.zeros(1 << min((8 * (len(keys) + len(prefixes))).bit_length(), 32), np.uint8)
    for mark, runs in ((NAME, keys), (PREFIX, list(prefixes))):
        marks[_hashes(runs) & (len(marks) - 1)] |= mark
    _write(folder / "names.marks", marks, "u1")


def _write_neighbours(folder: Path, subjects: Ids, objects: Ids, count: int) -> None:
    both = (subjects >= 0) & (objects >= 0)
    subjects, objects = subjects[both], objects[both]
    pairs = distinct(np.concatenate((subjects << 32 | objects, objects << 32 | subjects)))
    _write(folder / "neighbours.offsets", np.searchsorted(pairs, np.arange(count + 1) << 32), "<u8")
    _write(folder / "neighbours.entities", pairs & 0xFFFFFFFF, "<u4")


def _write_table(stem: Path, keys: Sequence[str]) -> None:
    _write_strings(stem, keys)
    slots = np.sort(_hashes(keys).astype(np.uint64) << 32 | np.arange(len(keys), dtype=np.uint64))
    hashes, bits = (slots >> 32).astype(np.int64), len(keys).bit_length()
    buckets = np.searchsorted(hashes >> (32 - bits), np.arange((1 << bits) + 1))
    for suffix, numbers in ((".buckets", buckets), (".hashes", hashes), (".rows", slots & 0xFFFFFFFF)):
        _write(stem.with_suffix(suffix), numbers, "<u4")


def _write_strings(stem: Path, strings: Sequence[str]) -> None:
    """None of them holds a line break."""
    text = "\n".join([*strings, ""]).encode(errors="replace")
    stem.with_suffix(".text").write_bytes(text)
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
    _write(stem.with_suffix(".offsets"), np.concatenate(([0], ends)), "<u8")


def _hashes(keys: Sequence[str]) -> Ids:
    return np.fromiter(map(crc32, map(str.encode, keys)), np.int64, len(keys))


def _write(path: Path, numbers: ArrayLike, dtype: str) -> None:
    path.write_bytes(np.ascontiguousarray(numbers, dtype).data)
