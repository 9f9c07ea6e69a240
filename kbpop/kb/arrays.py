"""The index's files: flat little-endian arrays, mapped into memory so that processes share them."""

import mmap
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal
from zlib import crc32

NAME, PREFIX = 1, 2
"""What the byte for a hash in the `marks` array says: some name has that hash, or begins with such a run."""
INFLECTED = 1 << 31
"""Added to the number of a name's entity, if the name is another form of one that the KB has."""


def mapped(path: Path, kind: Literal["B", "I", "Q"]) -> memoryview:
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""
    return memoryview(data).cast(kind)


class Strings:
    def __init__(self, stem: Path) -> None:
        self._text = mapped(stem.with_suffix(".text"), "B")
        self._offsets = mapped(stem.with_suffix(".offsets"), "Q")

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._text[self._offsets[row] : self._offsets[row + 1] - 1], "utf-8")

    def containing(self, letters: str) -> Iterator[int]:
        """The rows that have these letters in them. It reads all the text."""
        for found in re.finditer(re.escape(letters.encode(errors="replace")), self._text):
            yield bisect_right(self._offsets, found.start()) - 1


class Table:
    """Finds the numbers of a key. Rows are ordered by the key's hash, whose top bits pick a bucket."""

    def __init__(self, stem: Path) -> None:
        self.keys = Strings(stem)
        self._buckets = mapped(stem.with_suffix(".buckets"), "I")
        self._hashes = mapped(stem.with_suffix(".hashes"), "I")
        self._rows = mapped(stem.with_suffix(".rows"), "I")
        self._shift = 33 - (len(self._buckets) - 1).bit_length()

    def groups(self) -> Iterator[Iterator[int]]:
        """All the positions in `keys`. Those that hold one key are in one group."""
        for _, slots in groupby(range(len(self._rows)), self._hashes.__getitem__):
            yield map(self._rows.__getitem__, slots)

    def rows(self, key: str) -> Iterator[int]:
        """The positions in `keys` that hold the key, in order."""
        wanted = crc32(key.encode(errors="replace"))
        bucket = wanted >> self._shift
        for slot in range(self._buckets[bucket], self._buckets[bucket + 1]):
            if self._hashes[slot] == wanted and self.keys[self._rows[slot]] == key:
                yield self._rows[slot]
