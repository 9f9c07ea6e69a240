"""Writing the index's files, which `arrays` reads, a few rows at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .arrays import NAME, PREFIX
from .packed import distinct, hashes, lines, slots


class StringsWriter:
    """Writes what `Strings` reads."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem
        stem.with_suffix(".text").write_bytes(b"")
        write_numbers(stem.with_suffix(".offsets"), [0], "<u8")

    def add(self, strings: Sequence[str]) -> None:
        text, ends = lines(strings)
        with self._stem.with_suffix(".text").open("ab") as file:
            append_numbers(self._stem.with_suffix(".offsets"), ends + file.tell(), "<u8")
            file.write(text)


class TableWriter(StringsWriter):
    """Writes what `Table` reads."""

    def __init__(self, stem: Path) -> None:
        super().__init__(stem)
        self._hashes = [hashes([])]

    def add(self, strings: Sequence[str]) -> None:
        super().add(strings)
        self._hashes.append(hashes(strings))

    def finish(self) -> None:
        ordered = slots(np.concatenate(self._hashes))
        hashed, bits = (ordered >> 32).astype(np.int64), len(ordered).bit_length()
        buckets = np.cumsum(np.bincount((hashed >> (32 - bits)) + 1, minlength=(1 << bits) + 1))
        for suffix, numbers in ((".buckets", buckets), (".hashes", hashed), (".rows", ordered & 0xFFFFFFFF)):
            write_numbers(self._stem.with_suffix(suffix), numbers, "<u4")


class NameTableWriter(TableWriter):
    """A row for each name of each entity, and the marks by which `find` tells that a run may be a name."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "names")
        self._stem.with_suffix(".entities").write_bytes(b"")
        self._prefixes = [hashes([])]

    def add_names(self, keys: Sequence[str], entities: ArrayLike) -> None:
        self.add(keys)
        append_numbers(self._stem.with_suffix(".entities"), entities, "<u4")
        prefixes = set[str]()
        for key in keys:
            while (key := key.rpartition(" ")[0]) and key not in prefixes:
                prefixes.add(key)
        self._prefixes.append(hashes(list(prefixes)))

    def finish(self) -> None:
        super().finish()
        names, prefixes = (
            distinct(np.concatenate(runs, dtype=np.int64)) for runs in (self._hashes, self._prefixes)
        )
        marks = np.zeros(1 << min((8 * (len(names) + len(prefixes))).bit_length(), 32), np.uint8)
        for mark, runs in ((NAME, names), (PREFIX, prefixes)):
            marks[runs & (len(marks) - 1)] |= mark
        write_numbers(self._stem.with_suffix(".marks"), marks, "u1")


def write_numbers(path: Path, numbers: ArrayLike, dtype: str) -> None:
    path.write_bytes(np.ascontiguousarray(numbers, dtype).data)


def append_numbers(path: Path, numbers: ArrayLike, dtype: str) -> None:
    with path.open("ab") as file:
        file.write(np.ascontiguousarray(numbers, dtype).data)
