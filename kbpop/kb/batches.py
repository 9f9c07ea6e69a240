"""What reading a knowledge base yields."""

from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper
from itertools import compress
from typing import IO, NamedTuple, Self

from kbpop.plugin import KbpopError, Notice

BLOCK = 1 << 20
LONGEST_STATEMENT = 64 << 20


class Batch(NamedTuple):
    """Valid triples, as columns of terms in N-Triples syntax."""

    subjects: Sequence[str]
    predicates: Sequence[str]
    objects: Sequence[str]
    implied: bool = False
    """Whether they spell out what other triples say, so that they do not count as read."""

    @classmethod
    def of(cls, triples: Iterable[Sequence[str]], implied: bool = False) -> Self:
        subjects, predicates, objects = list(zip(*triples, strict=True)) or [(), (), ()]
        return cls(subjects, predicates, objects, implied)

    @property
    def triples(self) -> Iterator[tuple[str, str, str]]:
        return zip(self.subjects, self.predicates, self.objects, strict=True)

    def where(self, wanted: Iterable[bool]) -> Self:
        return self.of(compress(self.triples, wanted), self.implied)

    def ntriples(self) -> bytes:
        parts = ["", " ", "", " ", "", " .\n"] * len(self.subjects)
        parts[::6], parts[2::6], parts[4::6] = self.subjects, self.predicates, self.objects
        return "".join(parts).encode()


class Rejected(NamedTuple):
    line: int
    cause: str


Statements = Iterator[Batch | Rejected | Notice]


def text_blocks(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with the number of its first. Bytes that are not UTF-8 become surrogates."""
    text = TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
    line = 1
    while block := text.read(BLOCK):
        block += text.readline(LONGEST_STATEMENT)
        check_length(block, line)
        yield line, block if block.endswith("\n") else block + "\n"
        line += block.count("\n")


def check_length(text: str, line: int) -> None:
    if len(text) >= BLOCK + LONGEST_STATEMENT:
        raise KbpopError(f"a statement after line {line} is longer than {LONGEST_STATEMENT >> 20} MB.")
