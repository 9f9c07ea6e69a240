"""Blocks: finding them in plain text, and making a document from them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from kbpop.plugin import Document, Span, tidy

MARKER = re.compile(
    r"(?:[-*+•◦▪●○■‣·–—\uf0a7\uf0b7]|#{1,6}|\(?\d{1,2}(?:\.\d{1,2})*[.)]|\(?[a-z]\))\s+(?=\S)"
)
"""A bullet, an item's number or a heading's sign."""
STOP = re.compile(r"[.!?…][\"'”’)\]]*(?:\[\d+\])*$")

_WIDEST_WRAP = 200
_LINE = re.compile(r"([^\r\n\v\x85\u2028\u2029]*)(?:\r*\n|[\r\v\x85\u2028\u2029]|\Z)")
_RULE = re.compile(r"[-=*_~#+|. ─═]{3,}")
_JOINERS = frozenset("a an and as at by for from in of on or the to with &".split())  # noqa: SIM905
_OPENERS = frozenset("After An He Her His In It Its On She The Their They This We When".split())  # noqa: SIM905
_TITLES = frozenset("Dr. Mr. Mrs. Ms. Prof. St.".split())  # noqa: SIM905


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    """Tidied, so that a line is as long in any normal form."""
    width: int


def plain_document(text: str, title: str = "", record: str = "") -> Document:
    """A document whose text is untouched, with blocks found from its lines."""
    return Document(
        text, tuple(block for lines in _paragraphs(text) for block in _blocks(text, lines)), title, record
    )


def joined_document(blocks: Iterable[str], title: str = "") -> Document:
    """A document of the given blocks, each tidied, with an empty line between them."""
    texts = [text for text in map(tidy, blocks) if text]
    spans, at = [], 0
    for text in texts:
        spans.append(Span(at, at + len(text)))
        at += len(text) + 2
    return Document("\n\n".join(texts), tuple(spans), tidy(title))


def split_lines(text: str) -> list[str]:
    """The blocks of a paragraph that has line breaks typed into it."""
    if "\n" not in text:
        return [text]
    document = plain_document(text)
    return [document[block] for block in document.blocks]


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence goes on from one line to the next."""
    first, last = following.split(None, 1)[0], line.rsplit(None, 1)[-1]
    return (
        (first[0].islower() and first.islower() and not MARKER.match(following))
        or last in _JOINERS
        or last in _TITLES
        or (last[-1] == "," and not MARKER.match(following))
        or (last[-1] == "-" and last[-2:-1].isalpha())
    )


def _paragraphs(text: str) -> Iterator[list[_Line]]:
    """The runs of lines between empty and ruled ones."""
    lines: list[_Line] = []
    for match in _LINE.finditer(text):
        raw = match[1].rstrip()
        clean = tidy(raw)
        if clean and not _RULE.fullmatch(clean):
            indent = len(raw) - len(raw.lstrip())
            lines.append(_Line(match.start() + indent, match.start() + len(raw), clean, indent + len(clean)))
        elif lines:
            yield lines
            lines = []


def _blocks(text: str, lines: list[_Line]) -> Iterator[Span]:
    first = lines[0]
    for at, (line, following) in enumerate(pairwise(lines)):
        if not _wraps(first, line, following, lines[max(0, at - 3) : at + 5]):
            yield _span(text, first, line)
            first = following
    yield _span(text, first, lines[-1])


def _span(text: str, first: _Line, last: _Line) -> Span:
    marker = MARKER.match(text, first.start, first.end)
    return Span(marker.end() if marker else first.start, last.end)


def _wraps(first: _Line, line: _Line, following: _Line, near: list[_Line]) -> bool:
    """Whether a line ends only for want of room. `first` is the first line of its block."""
    if first.text.startswith("#") and MARKER.match(first.text):
        return False
    if runs_on(line.text, following.text):
        return True
    word = following.text.split(" ", 1)[0]
    if MARKER.match(following.text) and (
        MARKER.match(first.text)
        or line.text[-1] in ":.!?"
        or word in ("1.", "1)")
        or word[0] not in "-–—(0123456789"
        or sum(bool(MARKER.match(other.text)) for other in near) > 1
    ):
        return False
    shouts = line.text.isupper() and not following.text.isupper()
    if line is first and (shouts or (word in _OPENERS and _is_heading(line.text))):
        return False
    width = max((other.width for other in near if " " in other.text), default=0)
    # Text wrapped by hand, or in a proportional font, leaves more room than the next word needs.
    full = line.width + 1 + len(word) > (0.85 * width if width >= 50 else width)
    if not full or line.width > _WIDEST_WRAP:
        return False
    if any(runs_on(a.text, b.text) for a, b in pairwise(near)):
        return True
    # Lines of like length that end no sentence, or that hold only names, are a list.
    return any(STOP.search(other.text) or ". " in other.text for other in near) and not (
        _is_heading(line.text) and _is_heading(following.text) and line is first
    )


def _is_heading(line: str) -> bool:
    return all(not word[0].islower() or word in _JOINERS for word in line.split())
