"""What reading a knowledge base yields."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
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
    written: bytes = b""
    """The triples as N-Triples, if that is at hand."""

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
        if self.written:
            return self.written
        parts = ["", " ", "", " ", "", " .\n"] * len(self.subjects)
        parts[::6], parts[2::6], parts[4::6] = self.subjects, self.predicates, self.objects
        return "".join(parts).encode()


class Rejected(NamedTuple):
    line: int
    cause: str


Statements = Iterator[Batch | Rejected | Notice]


def byte_blocks(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first. Every line ends in LF."""
    line, rest = 1, stream.read(len(BOM_UTF8)).removeprefix(BOM_UTF8)
    while more := stream.read(max(BLOCK, len(rest))):
        block = rest + more
        cut = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)  # a last CR may be half of CR LF
        block, rest = _with_lf(block[:cut]), block[cut:]
        yield line, block
        line += block.count(b"\n")
        check_length(rest, line)
    if rest:
        yield line, _with_lf(rest + b"\n")


def text_blocks(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """The same as text. Bytes that are not UTF-8 become surrogates."""
    return ((line, block.decode(errors="surrogateescape")) for line, block in byte_blocks(stream))


def _with_lf(lines: bytes) -> bytes:
    return lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in lines else lines


def check_length(text: str | bytes, line: int) -> None:
    if len(text) >= BLOCK + LONGEST_STATEMENT:
        raise KbpopError(f"a statement after line {line} is longer than {LONGEST_STATEMENT >> 20} MB.")
