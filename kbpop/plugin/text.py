"""Documents and their tokens. Offsets count code points in `Document.text`, end exclusive."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import ne
from typing import Literal

MAX_DOCUMENT_CHARACTERS = 10_000_000
"""Three times War and Peace. Storing a document whole takes memory in proportion to its length."""

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_ACCENT = re.compile("[\u0300-\u036f]")
_WRAPPED_AT_HYPHEN = re.compile(r"(?<=\w)-[ \t]*[\r\n]\s*")
_WORD = re.compile(r"[^\W_]+")


def tidy(text: str) -> str:
    """The text on one line, composed (NFC), without invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join((_WRAPPED_AT_HYPHEN.sub("-", text) if "-" in text else text).split())


def name_key(name: str) -> str:
    """What spellings of one name share: its words, without case, accents or punctuation."""
    if not name.isascii():
        name = _ACCENT.sub("", unicodedata.normalize("NFKD", name.translate(_INVISIBLE)))
    return " ".join(_WORD.findall(name.casefold()))


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Link(Span):
    """A wiki link, with the title of the page that it points to."""

    target: str


BlockKind = Literal["heading", "item", "row", "field"]


@dataclass(frozen=True, slots=True)
class Block(Span):
    """A block that is no running prose, and is read as one sentence.

    A reader writes a list's item, a table's row and a label-value field so that each stands alone, after
    what it is about: `Board of Norvik Tools — Name: Mara Voss; Born: 1950`.
    """

    kind: BlockKind


@dataclass(frozen=True, slots=True)
class Document:
    """One unit of prose: a file, or a record in a file."""

    text: str
    blocks: tuple[Span, ...] = ()
    """In order: a `Span` for each paragraph, and a `Block` for each heading, item, row and field. No
    sentence crosses one, and text outside them is not read. With none, the whole text is one block."""
    title: str = ""
    record: str = ""
    """Tells apart the documents of one file. Empty if the file is one document."""
    links: tuple[Link, ...] = ()
    pages: tuple[int, ...] = ()
    """The offset at which each page starts."""
    redirect: str = ""
    """For a wiki page that only points to another, that page's title."""
    date: str = ""
    """When it was written, as an XSD date, month or year, if the document says. Never the file's time."""
    author: str = ""
    """Who says "I" in it, such as a mail's sender."""

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @property
    def prose(self) -> tuple[Span, ...]:
        return self.blocks or (Span(0, len(self.text)),)

    def word_cut_by(self, span: Span) -> str:
        """The word or number in whose middle a span starts or ends, if there is one."""
        for edge in span.start, span.end:
            pair = self.text[max(0, edge - 1) : edge + 1]
            if len(pair) == 2 and (pair.isdecimal() or (pair[0].isalpha() and pair[1].islower())):
                before, after = self.text[max(0, edge - 40) : edge], self.text[edge : edge + 40]
                return str(_WORD.findall(before)[-1] + _WORD.findall(after)[0])
        return ""


@dataclass(frozen=True)
class Tokens:
    """A parsed document, as columns with a row for each token. White space makes no token."""

    words: tuple[str, ...]
    """Tidied, with straight quotes, so a word may differ from its slice of the text."""
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    tags: tuple[str, ...]
    """Penn Treebank tags."""
    deps: tuple[str, ...]
    """spaCy's English dependency labels."""
    heads: tuple[int, ...]
    """Each token's head, within its sentence. A sentence has one root, which is its own head."""
    bounds: tuple[int, ...]
    """The first token of each sentence, then the number of tokens."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sentences(self) -> tuple[range, ...]:
        return tuple(range(first, stop) for first, stop in pairwise(self.bounds))

    @cached_property
    def spaced(self) -> tuple[bool, ...]:
        """Whether each token stands apart from the one before."""
        return tuple(map(ne, self.starts, (-1, *self.ends)))

    @cached_property
    def children(self) -> tuple[list[int], ...]:
        children: tuple[list[int], ...] = tuple([] for _ in self.heads)
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    def covering(self, span: Span) -> range:
        """The tokens that overlap a span."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    def span(self, tokens: range) -> Span:
        return Span(self.starts[tokens.start], self.ends[tokens.stop - 1])

    def sentence_at(self, offset: int) -> int:
        """The number of the sentence that holds the token at, or next after, an offset."""
        return bisect_right(self.bounds, bisect_right(self.ends, offset)) - 1

    def head(self, span: Span) -> int:
        """The token through which a span hangs in its sentence."""
        inside = self.covering(span)
        exits = [t for t in inside if self.heads[t] not in inside or self.heads[t] == t]
        return max(exits, key=lambda t: (self.deps[t] != "punct" and self.tags[t] != "POS", t))

    def ancestors(self, token: int) -> list[int]:
        """The token, its head, and so on up to the root."""
        path = [token]
        while self.heads[path[-1]] != path[-1]:
            path.append(self.heads[path[-1]])
        return path
