"""From PDFium's glyphs to each page's fragments."""

import ctypes
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kbpop.plugin import KbpopError, tidy

from ..lines import superscript
from .fragments import Fragment, Page
from .rulings import Box, ruled_tables
from .tables import ruled_table

_AXES = (1 + 0j, 1j, -1 + 0j, -1j)
_WIDE_GAP = 1.1
"""In ems. A wider gap may be the gutter between columns."""
_STAMP_CHARACTERS = 25
"""A page that is one picture, with no more text than this, is a scan with a stamp on it."""
# PDFium spells a hyphen at a line's end as U+0002 or U+FFFE.
_SPELLED = str.maketrans(
    dict.fromkeys("\x02\ufffe\u00ad\u2010\u2011", "-")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# TeX's older fonts draw an accent as a glyph of its own, before its letter.
_LOOSE_ACCENT = re.compile("([´¨˜ˆˇ˚¸˘˙˝]|(?<=\\w)`) ?([aeiouyıcnszrgAEIOUYCNSZR])")
_COMBINING = dict(
    zip("´¨˜ˆˇ˚¸˘˙˝`", "\u0301\u0308\u0303\u0302\u030c\u030a\u0327\u0306\u0307\u030b\u0300", strict=True)
)


class _Run(NamedTuple):
    """A stretch of glyphs in one font on one baseline."""

    fragment: Fragment
    direction: complex
    cell: Box | None


def read_pages(data: bytes) -> tuple[dict[str, str], list[Page]]:
    """The metadata and the pages."""
    try:
        with pdfium.PdfDocument(data) as pdf:
            return pdf.get_metadata_dict(), [_page(page) for page in pdf]
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise KbpopError("it has a password. Save a copy without one.") from None
        raise KbpopError(f"it is damaged, cut short, or not a PDF: {error}") from None


def _page(page: Any) -> Page:
    tables = ruled_tables(page)
    runs = list(_runs(page.get_textpage(), [cell for cells in tables for cell in cells]))
    directions: Counter[complex] = Counter()
    for run in runs:  # prose counts before a table
        directions[run.direction] += len(run.fragment.text) if run.fragment.text.count(" ") > 4 else 1
    upright = max(directions, key=directions.__getitem__, default=1)
    found = {way: _in_direction(runs, way, tables) for way in {upright, *directions.keys() & _AXES}}
    fragments = found.pop(upright)
    # Slanted text is a watermark, and a line or two on its side a stamp in the margin.
    turned = [own for way in _AXES if (own := found.get(way)) and (way == 1 or own[2:] or own[-1].table)]
    left, low, right, high = page.get_bbox()
    top, bottom = sorted(-(complex(*corner) / upright).imag for corner in ((left, low), (right, high)))
    text = "".join(run.fragment.text for run in runs if run.direction == upright).translate(_SPELLED)
    garbled = (
        sum(unicodedata.category(c) in ("Cc", "Co", "Cn") or c == "\ufffd" for c in text) > len(text) / 5
    )
    # With no text at all, any picture will do. Beside a few words, it must fill the page.
    least = 0.7 * (right - left) * (high - low) if text else 0
    unreadable = garbled or (len(text) < _STAMP_CHARACTERS and _picture_area(page) > least)
    page.close()
    return Page([], top, bottom, True) if unreadable else Page(fragments, top, bottom, False, turned)


def _in_direction(runs: list[_Run], direction: complex, tables: list[list[Box]]) -> list[Fragment]:
    """The fragments that run one way, then one for each ruled table."""
    runs = [run for run in runs if run.direction == direction]
    by_cell: defaultdict[Box | None, list[Fragment]] = defaultdict(list)
    for run in runs:
        by_cell[run.cell].append(run.fragment)
    found, taken = [], set()
    for cells in tables:
        if table := ruled_table({cell: list(_fragments(by_cell[cell])) for cell in cells}, direction):
            found.append(table)
            taken.update(cells)
    rest = groupby((run for run in runs if run.cell not in taken), lambda run: run.cell)
    return [*(fragment for _, own in rest for fragment in _fragments([run.fragment for run in own])), *found]


def _picture_area(page: Any) -> float:
    bounds = (picture.get_bounds() for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    return float(sum((right - left) * (high - low) for left, low, right, high in bounds))


def _runs(text: Any, cells: list[Box]) -> Iterator[_Run]:
    """In the order in which they are drawn. None crosses from one cell to another."""
    box, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    name = ctypes.create_string_buffer(256)
    handle = text.raw
    run: Fragment | None = None
    cell: Box | None = None
    direction, band, space = 1 + 0j, None, ""
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            space = " "
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        low, high = complex(box.left, box.bottom), complex(box.right, box.top)
        a, b = low / direction, high / direction
        left, right = min(a.real, b.real), max(a.real, b.real)
        near = run and band == (a.imag, b.imag) and -run.size < left - run.right < run.size * _WIDE_GAP
        if run and near and (cell is None or cell.holds((low + high) / 2)):
            run.text += space + character
            run.right = right
        else:
            if run:
                yield _Run(run, direction, cell)
            cell = next((box for box in cells if box.holds((low + high) / 2)), None)
            raw.FPDFText_GetMatrix(handle, index, matrix)
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
            along = complex(matrix.a, matrix.b) or 1
            along /= abs(along)
            # A scan's recognised text is slightly askew.
            direction = next((d for d in _AXES if abs(along - d) < 0.1), along)
            a, b = low / direction, high / direction
            band = (a.imag, b.imag)
            run = Fragment(
                text=space + character,
                left=min(a.real, b.real),
                right=max(a.real, b.real),
                y=-(complex(x.value, y.value) / direction).imag,
                size=abs(raw.FPDFText_GetFontSize(handle, index) * complex(matrix.c, matrix.d)) or 1,
                bold=bool(re.search(rb"Bold|Black|Medi|CMBX|SFBX", name.value)),
            )
        space = ""
    if run:
        yield _Run(run, direction, cell)


def _fragments(runs: list[Fragment]) -> Iterator[Fragment]:
    line: list[Fragment] = []
    for run in runs:
        if line:
            last, size = line[-1], max(line[-1].size, run.size)
            if abs(run.y - last.y) > 0.7 * size or not -size < run.left - last.right < size * _WIDE_GAP:
                yield from _joined(line)
                line = []
        line.append(run)
    if line:
        yield from _joined(line)


def _joined(runs: list[Fragment]) -> Iterator[Fragment]:
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[run.size] += len(run.text)
    # The largest size that is not a mere initial, so that small capitals do not make a line small.
    size = max((s for s, count in sizes.items() if count > 1), default=runs[0].size)
    y = next(run.y for run in runs if run.size == size)
    text = ""
    raised = [run.size < 0.9 * size and y - run.y > 0.15 * size for run in runs]
    for run, is_raised in zip(runs, raised, strict=True):
        text += superscript(text, run.text.lstrip()) if is_raised else run.text
    text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("ı", "i") + _COMBINING[m[1]], text.translate(_SPELLED))
    # Some fonts give a character outside the basic plane as its two halves.
    if text := tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")):
        bold = all(run.bold for run, is_raised in zip(runs, raised, strict=True) if not is_raised)
        yield Fragment(text, runs[0].left, runs[-1].right, y, size, bold, raised[0])
