"""Lines: which of them end a paragraph, a heading or an item, and which are only wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kbpop.plugin import Span, tidy

from .structure import Element, Item, Paragraph
from .structure.wording import is_label, is_sentence, label_and_value, sentences

MARKER = re.compile(
    r"(?:[-*+•◦▪●○■‣·–—\uf0a7\uf0b7]|#{1,6}|\(?\d{1,2}(?:\.\d{1,2})*[.)]|\(?[a-z]\))\s+(?=\S)"
)
"""A bullet, an item's number or a heading's sign."""
STOP = re.compile(r"[.!?…][\"'”’)\]]*(?:\[\d+\])*$")

_WIDEST_WRAP = 200
_LINE = re.compile(r"([^\r\n\v\x85\u2028\u2029]*)(?:\r{0,2}\n|[\r\v\x85\u2028\u2029]|\Z)")
_MAYBE_PROSE = re.compile(r"[-–—] |(?!1[.)])\(?[\d.]+[.)] ")
_RULE = re.compile(r"[-=*_~#+|. ─═]{3,}|[•◦▪●○■‣·]")
_BASE = re.compile(r"(?<![^\W\d])(?:[ck]?m|ft|mi)$|(?<!\d)10$")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NOTE_MARK = re.compile(r"[\d\s,–*∗†‡§-]+|[a-z]|(?:\[[^\[\]]*\]\s*)+")
_JOINERS = frozenset("a an and as at by for from in of on or the to with &".split())
_UNFINISHED = frozenset(
    "although because been but had has have her his if its nor than that their unless was were whether when "
    "where which while who whom whose".split()
)
"""Words that a heading hardly ever ends with."""
_OPENERS = frozenset("After An He Her His In It Its On She The Their They This We When".split())
_LEADING = frozenset("a an and as of or the &".split())
_SAYING = frozenset(
    "added announced because but if said says that told when where whether which while who".split()
)
_CLAUSE = re.compile(
    r"(?:After|Although|As|At|Before|By|During|He|If|In|It|On|She|Since|They|We|When|While) "
    r"|.*\b(?:was|were|had)\b"
)
"""How running prose starts, or what it holds, and a headline does not."""
_MAIL_LABELS = frozenset({"Sent", "Cc", "Re", "Reply-To"})
_TITLES = frozenset("Dr. Mr. Mrs. Ms. Prof. St.".split())


class Line(NamedTuple):
    text: str
    """Tidied, so that a line is as long in any normal form."""
    indent: float
    width: float
    """From the margin to its end, in characters."""


class TypedBlock(NamedTuple):
    start: int
    """After any marker."""
    end: int
    marker: str
    lines: list[str]
    text: str
    """Tidied, and without the marker."""


def typed_blocks(text: str) -> Iterator[TypedBlock]:
    """The paragraphs, headings and items of a text that has only line ends to show them."""
    for lines, spans in _paragraphs(text):
        for block in unwrap(lines):
            first, last = spans[block[0]], spans[block[-1]]
            marker = MARKER.match(text, first.start, first.end)
            start = marker.end() if marker else first.start
            own = [lines[at].text for at in block]
            if tidied := tidy(text[start : last.end]) if marker or own[1:] else own[0]:
                yield TypedBlock(start, last.end, text[first.start : start].strip(), own, tidied)


def typed_elements(text: str) -> list[Element]:
    """The paragraphs and items of a text that may have line breaks and bullets typed into it."""
    if "\n" not in text and not MARKER.match(text):
        return [Paragraph(tidied)] if (tidied := tidy(text)) else []
    return [
        Item(block.text) if block.marker.strip("#") else Paragraph(block.text) for block in typed_blocks(text)
    ]


def starts_field(line: str) -> bool:
    pair = label_and_value(line) if line[:1].isupper() else None
    return pair is not None and (is_label(pair[0]) or pair[0] in _MAIL_LABELS)


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence goes on from one line to the next."""
    first, last = following.split(None, 1)[0], line.rsplit(None, 1)[-1]
    return not MARKER.match(following) and (
        (first[0].islower() and first.islower())
        or first[0] in ",;)®™"
        or last in _JOINERS
        or last in _UNFINISHED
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
        near = lines[max(0, at - 3) : at + 5]
        if not _wraps(lines[first], line, following, near, proportional) or _is_apart(line, following, near):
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
    if starts_field(following.text) and (starts_field(first.text) or _is_heading(line.text)):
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


def _is_apart(line: Line, following: Line, near: Sequence[Line]) -> bool:
    """Whether a line is a headline or a paragraph, in text that has one to a line and shows no wrapping."""
    if any(b.text.split(" ", 1)[0].islower() and not MARKER.match(b.text) for b in near[1:]):
        return False
    last = line.text.rpartition(" ")[2]
    if last in _TITLES or last[-1] in ",-" or not following.text.lstrip("\"'“‘")[:1].isupper():
        return False
    if STOP.search(line.text):
        below = next((b for a, b in pairwise(near) if a is following), None)
        return bool(below and not STOP.search(following.text) and _is_apart(following, below, near))
    # A headline may end in a word such as "on". Only a long line after it shows that it is not wrapped.
    if last in _JOINERS:
        unwrapped = following.width > 1.5 * line.width and bool(STOP.search(following.text))
        return unwrapped and last not in _LEADING and is_sentence(sentences(following.text)[0])
    return (
        last not in _SAYING
        and not _CLAUSE.match(line.text)
        and len(sentences(line.text)) == 1
        and bool(STOP.search(following.text))
        and is_sentence(sentences(following.text)[0])
    )


def _starts_item(first: Line, line: Line, following: Line, near: Sequence[Line]) -> bool:
    """Whether a marker is one, and not a dash or a number that wrapping brought to a line's start."""
    if MARKER.match(first.text) or line.text[-1] in ":.!?" or not _MAYBE_PROSE.match(following.text):
        return True
    return following.text[0] not in "–—" and sum(bool(_MAYBE_PROSE.match(o.text)) for o in near) > 1


def _is_heading(line: str) -> bool:
    return all(not word[0].islower() or word in _JOINERS for word in line.split())
