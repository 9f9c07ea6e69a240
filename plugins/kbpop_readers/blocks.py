"""Blocks: finding them in plain text, and making a document from them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kbpop.plugin import Document, Span, tidy

MARKER = re.compile(
    r"(?:[-*+•◦▪●○■‣·–—\uf0a7\uf0b7]|#{1,6}|\(?\d{1,2}(?:\.\d{1,2})*[.)]|\(?[a-z]\))\s+(?=\S)"
)
"""A bullet, an item's number or a heading's sign."""
STOP = re.compile(r"[.!?…][\"'”’)\]]*(?:\[\d+\])*$")

_WIDEST_WRAP = 200
_LINE = re.compile(r"([^\r\n\v\x85\u2028\u2029]*)(?:\r{0,2}\n|[\r\v\x85\u2028\u2029]|\Z)")
_MAYBE_PROSE = re.compile(r"[-–—] |(?!1[.)])\(?[\d.]+[.)] ")
_RULE = re.compile(r"[-=*_~#+|. ─═]{3,}")
_BASE = re.compile(r"(?<![^\W\d])(?:[ck]?m|ft|mi)$|(?<!\d)10$")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NOTE_MARK = re.compile(r"[\d\s,–*∗†‡§-]+|[a-z]|(?:\[[^\[\]]*\]\s*)+")
_JOINERS = frozenset("a an and as at by for from in of on or the to with &".split())
_OPENERS = frozenset("After An He Her His In It Its On She The Their They This We When".split())
_TITLES = frozenset("Dr. Mr. Mrs. Ms. Prof. St.".split())


class Line(NamedTuple):
    text: str
    """Tidied, so that a line is as long in any normal form."""
    indent: float
    width: float
    """From the margin to its end, in characters."""


def plain_document(text: str, title: str = "", record: str = "") -> Document:
    """A document whose text is untouched, with blocks found from its lines."""
    blocks = []
    for lines, spans in _paragraphs(text):
        for block in unwrap(lines):
            first, last = spans[block[0]], spans[block[-1]]
            marker = MARKER.match(text, first.start, first.end)
            blocks.append(Span(marker.end() if marker else first.start, last.end))
    return Document(text, tuple(blocks), title, record)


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
    return not MARKER.match(following) and (
        (first[0].islower() and first.islower())
        or last in _JOINERS
        or last in _TITLES
        or last[-1] == ","
        or (last[-1] == "-" and last[-2:-1].isalpha())
    )


def superscript(before: str, raised: str) -> str:
    """Raised text as it reads in a sentence: a power stays, and a note's mark goes."""
    power = raised.strip()
    if power.isascii() and power.isdigit() and _BASE.search(before[-5:]):
        return raised.translate(_POWERS)
    return " " * raised[-1:].isspace() if _NOTE_MARK.fullmatch(power) else raised


def unwrap(lines: Sequence[Line], proportional: bool = False) -> Iterator[range]:
    """The lines of each block, in a run of lines with no space between them."""
    first = 0
    for at, (line, following) in enumerate(pairwise(lines)):
        if not _wraps(lines[first], line, following, lines[max(0, at - 3) : at + 5], proportional):
            yield range(first, at + 1)
            first = at + 1
    yield range(first, len(lines))


def _paragraphs(text: str) -> Iterator[tuple[list[Line], list[Span]]]:
    """The runs of lines between empty and ruled ones."""
    lines: list[Line] = []
    spans: list[Span] = []
    for match in _LINE.finditer(text):
        raw = match[1].rstrip()
        clean = tidy(raw)
        if clean and not _RULE.fullmatch(clean):
            indent = len(raw) - len(raw.lstrip())
            lines.append(Line(clean, indent, indent + len(clean)))
            spans.append(Span(match.start() + indent, match.start() + len(raw)))
        elif lines:
            yield lines, spans
            lines, spans = [], []
    if lines:
        yield lines, spans


def _wraps(first: Line, line: Line, following: Line, near: Sequence[Line], proportional: bool) -> bool:
    """Whether a line ends only for want of room. `first` is the first line of its block."""
    if first.text.startswith("#") and MARKER.match(first.text):
        return False
    if runs_on(line.text, following.text):
        return True
    if MARKER.match(following.text):
        if _starts_item(first, line, following, near):
            return False
    elif MARKER.match(first.text) and 1 < following.indent - first.indent < 8 and not STOP.search(line.text):
        return True  # an item's hanging indent
    word = following.text.split(" ", 1)[0]
    shouts = line.text.isupper() and not following.text.isupper()
    if line is first and (shouts or (word in _OPENERS and _is_heading(line.text))):
        return False
    width = max((other.width for other in near if " " in other.text), default=0)
    # Text wrapped by hand, or in a proportional font, leaves more room than the next word needs.
    full = line.width + 1 + len(word) > (0.85 * width if proportional or width >= 50 else width)
    if not full or line.width > _WIDEST_WRAP:
        return False
    if any(runs_on(a.text, b.text) for a, b in pairwise(near)):
        return True
    # Lines of like length that end no sentence, or that hold only names, are a list.
    return any(STOP.search(other.text) or ". " in other.text for other in near) and not (
        _is_heading(line.text) and _is_heading(following.text) and line is first
    )


def _starts_item(first: Line, line: Line, following: Line, near: Sequence[Line]) -> bool:
    """Whether a marker is one, and not a dash or a number that wrapping brought to a line's start."""
    if MARKER.match(first.text) or line.text[-1] in ":.!?" or not _MAYBE_PROSE.match(following.text):
        return True
    return following.text[0] not in "–—" and sum(bool(_MAYBE_PROSE.match(o.text)) for o in near) > 1


def _is_heading(line: str) -> bool:
    return all(not word[0].islower() or word in _JOINERS for word in line.split())
