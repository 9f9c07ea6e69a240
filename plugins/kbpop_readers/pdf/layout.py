"""A page's layout: its running headers and footers, its columns, and what stands outside the main text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..lines import MARKER, STOP
from .fragments import Fragment, Page, rows_of

Column = list[Fragment]
"""Lines from top to bottom. Words that stand far apart in a row are lines of their own."""

_MOST_SPLITS = 3
_PAGE_NUMBER = re.compile(
    r"[\W_]*(?:(?:[Pp]age|PAGE|p\.) )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[\s\])–—-]*"
)
_PRINT_MARK = re.compile(r"about:\S+|(?:https?|file)://\S+|[\d/.]{6,10},? \d\d?:\d\d(?: [AP]M)?")
"""What a browser prints in a page's margins."""
_NOTE_START = re.compile(r"(?:\[?\d{1,3}[.)\]]?|[*∗†‡¹²³⁴⁵⁶⁷⁸⁹]+) ?(?=[A-Z\"“])")


def body_size(fragments: Iterable[Fragment]) -> float:
    """The size that most of the text has."""
    sizes: Counter[float] = Counter()
    for fragment in fragments:
        sizes[round(fragment.size, 1)] += len(fragment.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def without_running_lines(pages: Sequence[Page]) -> Iterator[tuple[list[Fragment], list[Fragment]]]:
    """Each page's body, and lines that look like a header or footer but stand on this page alone.

    Page numbers, and lines that recur at the same height, are dropped.
    """
    edges = [list(_edge_rows(page)) for page in pages]
    heights = defaultdict(list)
    for page, rows in zip(pages, edges, strict=True):
        for fragment in (fragment for row in rows for fragment in row):
            heights[_wording(fragment)].append(round(page.depth(fragment.y) * 100))
    counts = {wording: Counter(found) for wording, found in heights.items()}
    size = body_size(fragment for page in pages for fragment in page.fragments)
    for page, rows in zip(pages, edges, strict=True):
        dropped, apart = [], []
        for row in rows:
            depth = page.depth(row[0].y)
            in_margin = not 0.085 < depth < 0.92
            numbered = any(_PAGE_NUMBER.fullmatch(fragment.text) for fragment in row)
            for fragment in row:
                recurs = sum(counts[_wording(fragment)][round(depth * 100) + step] for step in (-1, 0, 1)) > 1
                sentence = STOP.search(fragment.text) and fragment.size > 0.95 * size
                printed = in_margin and _PRINT_MARK.fullmatch(fragment.text)
                if _PAGE_NUMBER.fullmatch(fragment.text) or printed or (recurs and not sentence):
                    dropped.append(fragment)
                elif numbered or recurs or (in_margin and not sentence and len(fragment.text) < 70):
                    apart.append(fragment)
        outside = {id(fragment) for fragment in (*dropped, *apart)}
        yield [fragment for fragment in page.fragments if id(fragment) not in outside], apart


def columns(fragments: list[Fragment], splits: int = _MOST_SPLITS) -> Iterator[Column]:
    """The columns in reading order. Lines that cross a gutter cut the page into bands."""
    gutter = _gutter(fragments) if splits else None
    if gutter is None:
        if fragments:
            yield _column(rows_of(fragments))
        return
    for crosses, rows in groupby(rows_of(fragments), lambda row: any(f.left < gutter < f.right for f in row)):
        band = [fragment for row in rows for fragment in row]
        sides = [band] if crosses else [[f for f in band if (f.left >= gutter) == right] for right in (0, 1)]
        for side in sides:
            yield from columns(side, splits - 1)


def split_notes(column: Column, page: Page, size: float) -> tuple[Column, Column]:
    """The main text, and the footnotes, captions and other small print that interrupt it."""
    main: Column = []
    notes: Column = []
    at_foot = False
    for line in column:
        mark = _NOTE_START.match(line.text)
        if main and page.depth(line.y) > 0.6 and line.y - main[-1].y > 1.7 * line.size:
            at_foot |= line.noted or bool(
                mark and not STOP.search(main[-1].text) and not _is_item(line, main)
            )
        if not line.table and (at_foot or line.size < 0.93 * size):
            starts_note = mark and (not notes or STOP.search(notes[-1].text))
            notes.append(
                replace(line, text=line.text[mark.end() :], noted=True) if mark and starts_note else line
            )
        else:
            main.append(line)
    return main, notes


def _is_item(line: Fragment, above: Column) -> bool:
    """Whether a numbered line is a heading or goes on a list, and so is no footnote."""
    return line.bold or line.size > 1.05 * above[-1].size or bool(MARKER.match(above[-1].text))


def _wording(fragment: Fragment) -> str:
    return re.sub(r"\d+", "#", fragment.text)


def _edge_rows(page: Page) -> Iterator[list[Fragment]]:
    """Up to three rows at the top, and at the bottom, that a gap sets apart from the rest."""
    rows = rows_of(page.fragments)
    for inwards, edge in ((rows, 0), (rows[::-1], 1)):
        apart = 0
        for count, row in enumerate(inwards[:3], 1):
            if abs(page.depth(row[0].y) - edge) > 0.17 or any(fragment.table for fragment in row):
                break
            gap = abs(inwards[count][0].y - row[0].y) if count < len(inwards) else 0
            if gap > 1.9 * row[0].size:
                apart = count
        yield from inwards[:apart]


def _gutter(fragments: list[Fragment]) -> float | None:
    """Of the gaps beside lines of prose, the one that the fewest lines cross."""
    ordered = sorted(fragments, key=lambda fragment: fragment.y)
    starts: Counter[int] = Counter()
    for at, left in enumerate(ordered):
        if left.right - left.left > 7 * left.size:
            for right in ordered[max(0, at - 6) : at + 7]:
                beside = abs(right.y - left.y) < left.size and right.left - left.right > 0.5 * left.size
                if beside and " " in left.text:
                    starts[int(right.left - 0.3 * left.size)] += 1
    return min(
        (x for x, _ in starts.most_common(8)),
        key=lambda x: sum(f.left < x < f.right for f in fragments),
        default=None,
    )


def _column(rows: list[list[Fragment]]) -> Column:
    return [line for at, row in enumerate(rows) for line in _lines(row, rows[max(0, at - 2) : at + 3])]


def _is_justified(row: list[Fragment], near: list[list[Fragment]]) -> bool:
    """Whether the row was stretched to match a whole line near it, so that its gaps are only spaces."""
    return all(fragment.text.count(" ") == 0 for fragment in row) and any(
        len(other) == 1 and abs(other[0].left - row[0].left) + abs(other[0].right - row[-1].right) < 2
        for other in near
    )


def _lines(row: list[Fragment], near: list[list[Fragment]]) -> Iterator[Fragment]:
    """The row as one line, or as several if it is a table's."""
    line = row[0]
    for fragment in row[1:]:
        gap = fragment.left - line.right
        if not line.table and fragment.text == line.text and abs(fragment.left - line.left) < line.size:
            continue  # drawn twice, to look bold
        if line.table or fragment.table or (gap > 3 * line.size and not _is_justified(row, near)):
            yield line
            line = fragment
        else:
            text = line.text + " " * (gap > 0.1 * line.size) + fragment.text
            line = replace(
                max(line, fragment, key=lambda f: len(f.text)),
                text=text,
                left=line.left,
                right=fragment.right,
            )
    yield line
