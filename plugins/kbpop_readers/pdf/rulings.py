"""The cells of tables that are drawn with lines, found by pdfplumber among the lines that PDFium gives."""

import ctypes
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2.raw as raw

_TOLERANCE = 3
"""In points. Lines this near are one line."""
_MOST_PATHS = 5000
_MOST_LINES = 400
"""A page with more is a drawing."""

_Edge = dict[str, Any]
"""As pdfplumber has it. Here its `top` and `bottom` are the lower and the higher y of the page."""


class Box(NamedTuple):
    left: float
    low: float
    right: float
    high: float

    def holds(self, point: complex) -> bool:
        return self.left <= point.real < self.right and self.low <= point.imag < self.high


def ruled_tables(page: Any) -> list[list[Box]]:
    """Each table's cells, in the page's coordinates."""
    edges = list(_edges(page))
    if len({edge["orientation"] for edge in edges}) < 2:
        return []
    from pdfplumber import table

    edges = table.merge_edges(edges, _TOLERANCE, _TOLERANCE, _TOLERANCE, _TOLERANCE)
    if len(edges) > _MOST_LINES:
        return []
    corners = table.edges_to_intersections([*edges, *_missing_borders(edges)], _TOLERANCE, _TOLERANCE)
    return [
        [Box(*cell) for cell in cells]
        for cells in table.cells_to_tables(table.intersections_to_cells(corners))
    ]


def _edge(left: float, low: float, right: float, high: float) -> _Edge:
    way = "h" if right - left > high - low else "v"
    return {
        "x0": left,
        "top": low,
        "x1": right,
        "bottom": high,
        "width": right - left,
        "height": high - low,
        "orientation": way,
    }


def _edges(page: Any) -> Iterator[_Edge]:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in islice(page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_PATHS):
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        if not stroke.value:  # a thin filled bar is a line, and a wide one only a background
            left, low, right, high = path.get_bounds()
            if high - low < _TOLERANCE < right - left:
                yield _edge(left, low, right, low)
            elif right - left < _TOLERANCE < high - low:
                yield _edge(left, low, left, high)
            continue
        matrix, last = path.get_matrix(), (0.0, 0.0)
        for at in range(min(raw.FPDFPath_CountSegments(path), _MOST_PATHS)):
            segment = raw.FPDFPath_GetPathSegment(path, at)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                (left, right), (low, high) = sorted((last[0], point[0])), sorted((last[1], point[1]))
                if high - low < 1 < right - left:
                    yield _edge(left, low, right, low)
                elif right - left < 1 < high - low:
                    yield _edge(left, low, left, high)
            last = point


def _missing_borders(edges: list[_Edge]) -> Iterator[_Edge]:
    """A frame around each set of crossing lines, since many tables are open at the sides."""
    across = [edge for edge in edges if edge["orientation"] == "h"]
    upright = [edge for edge in edges if edge["orientation"] == "v"]
    frames = set()
    for down in upright:
        crossed = [
            edge
            for edge in across
            if edge["x0"] + _TOLERANCE < down["x0"] < edge["x1"] - _TOLERANCE
            and down["top"] - _TOLERANCE <= edge["top"] <= down["bottom"] + _TOLERANCE
        ]
        if crossed:
            left, right = min(edge["x0"] for edge in crossed), max(edge["x1"] for edge in crossed)
            frames.add((left, down["top"], right, down["bottom"]))
    for left, low, right, high in frames:
        for side in (_edge(left, low, left, high), _edge(right, low, right, high)):
            if not any(
                abs(e["x0"] - side["x0"]) < _TOLERANCE and e["top"] < high and low < e["bottom"]
                for e in upright
            ):
                yield side
        for y in low, high:
            if not any(abs(e["top"] - y) < _TOLERANCE and e["x0"] < right and left < e["x1"] for e in across):
                yield _edge(left, y, right, y)
