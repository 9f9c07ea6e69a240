"""From lines to elements, in which a sentence runs on across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..lines import MARKER, STOP, Line, runs_on, starts_field, unwrap
from ..structure import Element, Heading, Item, Paragraph
from .fragments import Fragment, Page
from .layout import Column, body_size, columns, split_notes, without_running_lines

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![\w-])[\w-]+-$")
_COMPOUND = re.compile(
    r"(?:self|well|half|non|vice)-.*|co-(?:found|auth|wr|star|prod|dir|own|creat|edit).*|"
    r"...+-(?:based|born|known|owned|winning|speaking|selling|built|made|year|old|century|time|term|led)"
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{4}[.!?]) (?=[A-Z])")


class PagedElement(NamedTuple):
    element: Element
    lines: list[tuple[int, int]]
    """Each line's page, and its offset in the element's text."""


class _Placed(NamedTuple):
    fragment: Fragment
    margin: float
    page: int


class _Piece(NamedTuple):
    """A line's text, ready to be set end to end with the next."""

    text: str
    page: int
    starts_block: bool
    fragment: Fragment | None = None
    marked: bool = False
    """Whether a bullet or a number stood before it."""


def blocks(pages: Sequence[Page]) -> Iterator[PagedElement]:
    size = body_size(fragment for page in pages for fragment in page.fragments)
    words = {word for page in pages for f in page.fragments for word in _WORD.findall(f.text.lower())}
    main: list[_Placed] = []
    notes: list[list[_Placed]] = []
    for number, (body, apart) in enumerate(without_running_lines(pages)):
        notes.append([placed for line in apart for placed in _placed([line], number)])
        own_size = size if any(abs(f.size - size) < 0.07 * size for f in body) else body_size(body)
        for column in columns(body):
            lines, small = split_notes(column, pages[number], own_size)
            main += _placed(lines, number)
            notes[-1] += _placed(small, number)
        for column in (column for turned in pages[number].turned for column in columns(turned)):
            notes[-1] += _placed(column, number)
    for before, line, after in zip(main, main[1:], main[2:], strict=False):
        if line.fragment.table and not STOP.search(before.fragment.text) and after.fragment.text[0].islower():
            notes[line.page].append(line)  # it floats in the middle of a sentence
    floating = {id(line) for own in notes for line in own}
    by_page: list[list[_Piece]] = [[] for _ in pages]
    for piece in _pieces([line for line in main if id(line) not in floating], words):
        by_page[piece.page].append(piece)
    for number, own in enumerate(by_page):
        runs_over = number + 1 < len(pages) and not all(p.starts_block for p in by_page[number + 1][:1])
        _insert_notes(own, list(_pieces(notes[number], words)), runs_over)
    pieces = [piece for own in by_page for piece in own]
    starts = [at for at, piece in enumerate(pieces) if piece.starts_block]
    for start, end in pairwise([*starts, len(pieces)]):
        yield _element(pieces[start:end], size)


def _element(pieces: Sequence[_Piece], size: float) -> PagedElement:
    first, text = pieces[0].fragment, "".join(piece.text for piece in pieces).rstrip()
    lines = [piece.fragment for piece in pieces if piece.fragment]
    stands_out = bool(lines) and all(line.size > 1.1 * size or line.bold for line in lines)
    element: Element = Item(text) if pieces[0].marked else Paragraph(text)
    if first and first.table:
        element = first.table
    elif first and stands_out and len(text) < 150 and text[-1] not in ".:" and not starts_field(text):
        element = Heading(text, max(1, round(200 - 2 * first.size)))  # the larger, the higher
    offsets = accumulate((len(piece.text) for piece in pieces), initial=0)
    return PagedElement(element, [(piece.page, at) for piece, at in zip(pieces, offsets, strict=False)])


def _placed(column: Column, page: int) -> list[_Placed]:
    margin = min((line.left for line in column), default=0)
    return [_Placed(line, margin, page) for line in column]


def _pieces(lines: Sequence[_Placed], words: set[str]) -> Iterator[_Piece]:
    written = [line.fragment for line in lines if not line.fragment.table]
    em = sum((f.right - f.left) / f.size for f in written) / (sum(len(f.text) for f in written) or 1) or 1
    for paragraph in _paragraphs(lines):
        measured = [
            Line(f.text, (f.left - margin) / (em * f.size), (f.right - margin) / (em * f.size))
            for f, margin, _ in paragraph
        ]
        for block in unwrap(measured, proportional=True):
            for at in block:
                text = measured[at].text
                if marker := MARKER.match(text) if at == block[0] else None:
                    text = text[marker.end() :]
                if at != block[-1]:
                    text = _line_end(text, measured[at + 1].text, words)
                yield _Piece(text, paragraph[at].page, at == block[0], paragraph[at].fragment, bool(marker))


def _paragraphs(lines: Sequence[_Placed]) -> Iterator[Sequence[_Placed]]:
    """The runs of lines that neither space nor a change of type divides."""
    steps = Counter(
        round((b.y - a.y) / a.size, 1) for (a, _, _), (b, _, _) in pairwise(lines) if b.y - a.y > 0.8 * a.size
    )
    # The tightest spacing that is common, since paragraphs of one line may outnumber the others.
    leading = min((step for step, count in steps.items() if count * 5 >= max(steps.values())), default=1.2)
    first = 0
    for at, (above, below) in enumerate(pairwise(lines), 1):
        if _divided(above, below, min(leading, 2.4)):
            yield lines[first:at]
            first = at
    if lines:
        yield lines[first:]


def _divided(above: _Placed, below: _Placed, leading: float) -> bool:
    a, b = above.fragment, below.fragment
    if abs(a.size - b.size) > 0.08 * a.size or b.noted or a.table or b.table:
        return True
    stopped = bool(STOP.search(a.text))
    if not stopped and runs_on(a.text, b.text):
        return False
    if a.bold != b.bold and (a.bold or stopped):
        return True
    step = (b.y - a.y) / a.size
    same_column = above.page == below.page and b.left < a.right
    if above.page == below.page and above.margin == below.margin and abs(step) < 0.4:
        return True  # far apart in one row
    return same_column and (step > 1.3 * leading or (stopped and b.left - a.left > 0.8 * a.size))


def _line_end(line: str, following: str, words: set[str]) -> str:
    """The line with what joins it to the next. The document's own spelling tells if a hyphen stays."""
    if re.search(r"\S[–—/]$|\d-$", line[-2:]):
        return line
    broken, rest = _BROKEN.search(line), _WORD.match(following)
    if not broken:
        return line + " "
    if not rest or (rest[0][0].isupper() and not (broken[0].isupper() and rest[0].isupper())):
        return line
    compound = (broken[0] + rest[0]).lower()
    whole = (broken[0][:-1] + rest[0]).lower()
    if rest[0] in ("and", "or") and whole not in words and following.count("-"):
        return line + " "  # as in "pre- and post-war"
    stays = whole not in words and (compound in words or _COMPOUND.fullmatch(compound))
    return line if stays else line[:-1]


def _insert_notes(page: list[_Piece], notes: list[_Piece], runs_over: bool) -> None:
    """Notes stay on their page, but before any paragraph, or at least sentence, that runs over its end."""
    if not notes:
        return
    starts = [at for at, piece in enumerate(page) if piece.starts_block] if runs_over else [len(page)]
    if starts:
        page[starts[-1] : starts[-1]] = notes
        return
    for at in reversed(range(len(page))):
        text, number = page[at].text, page[at].page
        ahead = page[at + 1].text[:1] if at + 1 < len(page) else ""
        behind = page[at - 1].text[-5:] if at else ""
        if ends := [
            m.end() - len(behind)
            for m in _SENTENCE_END.finditer(behind + text + ahead)
            if m.end() > len(behind)
        ]:
            page[at : at + 1] = [
                _Piece(text[: ends[-1]], number, False),
                *notes,
                _Piece(text[ends[-1] :], number, True),
            ]
            return
    page += notes
