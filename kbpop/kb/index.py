"""The name index: what recognisers and linkers know of the KB.

It is a folder of arrays that is never changed. Opening it reads none of them, and each process keeps only
a bounded cache of its own, so neither start-up time nor private memory grows with the KB.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from kbpop.ontology.bundled import bundled_ontology, with_plugins
from kbpop.ontology.saving import from_json
from kbpop.ontology.terms import YAGO
from kbpop.plugin import KbpopError, Knowledge, KnownEntity, Ontology, Span, name_key

from .arrays import INFLECTED, NAME, PREFIX, Strings, Table, mapped
from .names import identifier_name, page_title, without_qualifier

FORMAT = 2
MANIFEST = "index.json"
LONGEST_NAME = 20
"""In words."""
_CACHED = 1 << 15
_FOREIGN = re.compile(re.escape(YAGO) + "[a-z]{2,3}/")
_WORD = re.compile(r"[^\W_]++(?:[\u0300-\u036f\u00ad\u200b\u2060\ufeff]++[^\W_]*+)*")


class NameIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        except ValueError as error:
            raise KbpopError(f"{folder / MANIFEST}: the name index is damaged ({error}).") from error
        if self.manifest["format"] > FORMAT:
            raise KbpopError(f"{folder}: the name index was made by a newer kbpop. Upgrade it.")
        self._iris, self._names, self._pages = (Table(folder / stem) for stem in ("iris", "names", "pages"))
        self._labels = Strings(folder / "labels")
        self._types = mapped(folder / "entities.types", "I")
        self._prominence = mapped(folder / "entities.prominence", "I")
        self._terms = mapped(folder / "entities.terms", "B") if self.manifest["format"] > 1 else None
        self._name_owners = mapped(folder / "names.entities", "I")
        self._page_owners = mapped(folder / "pages.entities", "I")
        self._marks = mapped(folder / "names.marks", "B")
        self._neighbour_offsets = mapped(folder / "neighbours.offsets", "Q")
        self._neighbours = mapped(folder / "neighbours.entities", "I")
        self._by_key = lru_cache(_CACHED)(self._look_up)
        self._number = lru_cache(_CACHED)(lambda iri: next(self._iris.rows(iri), None))

    def __reduce__(self) -> tuple[Any, ...]:
        return NameIndex, (self.folder,)

    def __len__(self) -> int:
        return len(self._labels)

    @property
    def version(self) -> str:
        return str(self.manifest["version"])

    @cached_property
    def ontology(self) -> Ontology:
        return with_plugins(from_json(self.manifest["ontology"]))

    def named(self, name: str) -> Sequence[KnownEntity]:
        return self._by_key(name_key(name))

    def find(self, text: str) -> Sequence[tuple[Span, Sequence[KnownEntity]]]:
        # A run's hash grows word by word, and its mark says whether to look it up and whether to go on.
        words = list(_WORD.finditer(text))
        keys = [_word_key(word[0]) for word in words]
        marks, mask, count = self._marks, len(self._marks) - 1, len(words)
        found: list[tuple[Span, Sequence[KnownEntity]]] = []
        for first, key in enumerate(keys):
            last = first
            while mark := marks[crc32(key) & mask]:
                if mark & NAME and (entities := self._by_key(key.decode())):
                    found.append((Span(words[first].start(), words[last].end()), entities))
                last += 1
                if not mark & PREFIX or last == count or last - first == LONGEST_NAME:
                    break
                key += b" " + keys[last]
        return found

    def entity(self, iri: str) -> KnownEntity | None:
        number = self._number(iri)
        return None if number is None else self._entity(number)

    def is_term(self, iri: str) -> bool:
        return bool(self._terms and (number := self._number(iri)) is not None and self._terms[number])

    def page(self, title: str) -> KnownEntity | None:
        title = page_title(title)
        for row in self._pages.rows(title):
            return self._entity(self._page_owners[row])
        named = self.named(without_qualifier(title))
        for entity in named:
            if page_title(identifier_name(entity.iri)) == title and not _FOREIGN.match(entity.iri):
                return entity
        # YAGO's identifiers are titles. Another KB has only its labels to go by.
        only = named[0] if len(named) == 1 else None
        return only if only and only.label == title and not only.iri.startswith(YAGO) else None

    def neighbours(self, iri: str, among: Collection[str]) -> Collection[str]:
        number = self._number(iri)
        if number is None:
            return []
        near = self._neighbours[self._neighbour_offsets[number] : self._neighbour_offsets[number + 1]]
        return [
            other
            for other in among
            if (wanted := self._number(other)) is not None
            and (at := bisect_left(near, wanted)) < len(near)
            and near[at] == wanted
        ]

    def names(self, type: str | None = None) -> Iterable[tuple[str, str]]:
        types = self.manifest["types"]
        for rows in self._names.groups():
            owners = ((row, owner) for row in rows if (owner := self._name_owners[row]) < INFLECTED)
            kinds = ((row, types[self._types[owner]]) for row, owner in owners)
            yield from dict.fromkeys(
                (self._names.keys[row], kind) for row, kind in kinds if type in (None, kind)
            )

    def containing(self, letters: str) -> Iterable[tuple[str, KnownEntity]]:
        """The name keys that have these letters in them, each with its entity."""
        for row in self._names.keys.containing(letters):
            if (owner := self._name_owners[row]) < INFLECTED:
                yield self._names.keys[row], self._entity(owner)

    def _look_up(self, key: str) -> tuple[KnownEntity, ...]:
        owners = [self._name_owners[row] for row in self._names.rows(key)]
        exact = [owner for owner in owners if owner < INFLECTED]
        return tuple(map(self._entity, exact or [owner - INFLECTED for owner in owners]))

    def _entity(self, number: int) -> KnownEntity:
        kind = self.manifest["types"][self._types[number]]
        return KnownEntity(self._iris.keys[number], self._labels[number], kind, self._prominence[number])


@lru_cache(_CACHED)
def _word_key(word: str) -> bytes:
    return name_key(word).encode()


class _NoEntities:
    version = "empty"

    def __init__(self, ontology: Ontology | None) -> None:
        self._given = ontology

    @cached_property
    def ontology(self) -> Ontology:
        return self._given or with_plugins(bundled_ontology())

    def named(self, name: str) -> Sequence[KnownEntity]:
        return ()

    def find(self, text: str) -> Sequence[tuple[Span, Sequence[KnownEntity]]]:
        return ()

    def entity(self, iri: str) -> KnownEntity | None:
        return None

    def is_term(self, iri: str) -> bool:
        return False

    def page(self, title: str) -> KnownEntity | None:
        return None

    def neighbours(self, iri: str, among: Collection[str]) -> Collection[str]:
        return ()

    def names(self, type: str | None = None) -> Iterable[tuple[str, str]]:
        return ()


def empty_knowledge(ontology: Ontology | None = None) -> Knowledge:
    """An ontology with no entities. By default it is that of a new store."""
    return _NoEntities(ontology)
