"""Millions of strings in little more memory than their text takes. A list would need three times as much."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
CHUNK = 1 << 11
"""How many rows are made into Python objects at a time."""
_RECENT = 1 << 20


class PackedStrings:
    """A list that only grows. No string holds a line break."""

    def __init__(self) -> None:
        self.text = bytearray()
        self._offsets = array("Q", [0])

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.text[self._offsets[row] : self._offsets[row + 1] - 1].decode()

    def between(self, start: int, stop: int) -> list[str]:
        return self.text[self._offsets[start] : self._offsets[min(stop, len(self))]].decode().split("\n")[:-1]

    def initials(self) -> NDArray[np.uint8]:
        """The first byte of each."""
        return np.frombuffer(self.text, np.uint8)[np.frombuffer(self._offsets, np.int64)[:-1]]

    def extend(self, strings: Iterable[str]) -> None:
        text, ends = lines(strings)
        self._offsets.frombytes((ends + len(self.text)).tobytes())
        self.text += text


class Numbering(dict[str, int]):
    """Numbers strings in order of appearance. The dict has the recent ones, and a hash finds the rest."""

    def __init__(self) -> None:
        self.strings = PackedStrings()
        """All of them, by number, as of the last `pack`."""
        self._new: list[str] = []
        self._count = 0
        self._slots = np.empty(0, np.uint64)

    def __missing__(self, string: str) -> int:
        number = self._find_older(string) if self._slots.size else None
        if number is None:
            number = self._count
            self._count += 1
            self._new.append(string)
        self[string] = number
        return number

    def find(self, string: str) -> int | None:
        return self[string] if string in self else self._find_older(string)

    def pack(self) -> None:
        self.strings.extend(self._new)
        self._new.clear()
        if len(self) > _RECENT:
            self.shrink()

    def shrink(self) -> None:
        self.clear()
        first = len(self._slots)
        added = slots(hashes(self.strings.between(first, self._count)), first)
        self._slots = np.sort(np.concatenate((self._slots, added)), kind="stable")  # merges the two runs

    @classmethod
    def read(cls, path: Path) -> Self:
        """From a file that has a string on each line."""
        numbering = cls()
        with path.open(encoding="utf-8", newline="\n") as file:
            while some := file.readlines(1 << 22):
                for line in some:
                    numbering[line.removesuffix("\n")]
                numbering.pack()
        return numbering

    def _find_older(self, string: str) -> int | None:
        older, wanted = self._slots.data, crc32(string.encode())
        at = bisect_left(older, wanted << 32)
        while at < len(older) and older[at] >> 32 == wanted:
            if self.strings[number := older[at] & 0xFFFFFFFF] == string:
                return number
            at += 1
        return None


def lines(strings: Iterable[str]) -> tuple[bytes, Ids]:
    """The strings as lines of UTF-8, and the offset after each."""
    text = "\n".join([*strings, ""]).encode(errors="replace")
    return text, np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")).astype(np.int64) + 1


def hashes(strings: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, map(str.encode, strings)), np.uint32, len(strings))


def slots(hashed: NDArray[np.uint32], first: int = 0) -> NDArray[np.uint64]:
    """Each hash above its row's number, in one integer, sorted."""
    return np.sort(hashed.astype(np.uint64) << 32 | np.arange(first, first + len(hashed), dtype=np.uint64))


def chunks(count: int, size: int | None = None) -> Iterator[slice]:
    size = size or CHUNK
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def distinct(numbers: Ids) -> Ids:
    """Sorted, each once. Several times as fast as `np.unique`, which hashes."""
    numbers = np.sort(numbers)
    is_first = np.ones(len(numbers), bool)
    is_first[1:] = numbers[1:] != numbers[:-1]
    return np.compress(is_first, numbers)
