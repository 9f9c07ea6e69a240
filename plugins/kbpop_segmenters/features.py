"""Feature templates, and the keys that they give a text.

A template joins up to three attributes of `Context`. `word@head@-1` is the word before
the head. A segment's template has parts for its first token, its other tokens and its last token.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from .hashing import Keys, hashed, mix
from .scheme import Ints
from .text import EDGE, Text


class Templates(NamedTuple):
    tokens: Sequence[str]
    segments: Sequence[str]
    token_marks: Sequence[str]
    segment_marks: Sequence[str]
    """The dictionaries' features, as `marks` names them."""
    reach: float = 1e30
    """A segment's own features are skipped if its tokens alone leave it, or a start of it, this far behind
    "other", or leave it this far behind a shorter segment."""


def templates(features: str, dictionary: str, segmented: bool) -> Templates:
    """For the settings `features` and `dictionary`."""
    chosen = {"paper": _PAPER, "full": _FULL}[features]
    if not segmented:
        chosen = chosen._replace(segments=[], segment_marks=[])
    elif features == "paper":
        chosen = chosen._replace(token_marks=[])
    wanted = {"none": (), "binary": _BINARY, "distance": (*_BINARY, "distance")}[dictionary]
    return chosen._replace(
        token_marks=[mark for mark in chosen.token_marks if mark in wanted],
        segment_marks=[mark for mark in chosen.segment_marks if mark in wanted],
    )


def _listed(text: str) -> list[str]:
    return [template.strip() for template in text.split(",")]


def _whole(attribute: str) -> str:
    return f"{attribute} | {attribute} {attribute}@-1 |"


_BASIC = ("word", "cases", "pattern")
_LENGTH = "| bias |"
_BINARY = ("place", "listed_place", "inside", "entry", "prominence", "rival")

_PAPER = Templates(
    ["bias", *(f"{attribute}{at}" for attribute in _BASIC for at in ("@-1", "", "@1"))],
    [_LENGTH, *map(_whole, _BASIC)],
    ["place", "distance"],
    ["entry", "distance"],
)

_FULL = Templates(
    _listed("""
        bias, word, word case, pattern, suffix3 case, word@-1 case, word@1 case, word@-1 word, word word@1,
        pattern@-1 pattern pattern@1, tag case, tag@-1 tag, tag tag@1, dep tag, usage tag,
        cases@named, prefix3@named, suffix2@named, suffix4@named, word@named@-2, word@named@2,
        extent, phrase, word@start extent, word@end extent, word@start@-1, word@end@1,
        word@start@-2 word@start@-1, word@end@1 word@end@2, word@top@head dep@top,
        word@top@head word@top@head@head, word@kind, word@first@kind, word@first@pronoun,
        word@first@end, word@first@start, word@first@start@-1, extent@first extent,
        word@first@end@1 word@first@end@2, word@next@start@-1, word@next@end@1,
        word@next@top@head dep@next@top, word@first@sequel,
        trade@named, extent@first trade dep@top, word@start@-1 trade,
        extent@first genre trade, word@start@-1 genre extent, word@top@head genre extent@first
    """),
    [
        _LENGTH,
        *map(_whole, ("word", "pattern", "tag")),
        *_listed("word@-1 | | word@1, case@-1 case | | case case@1, word@-1 | | word, word | | case"),
    ],
    ["listed_place", "inside", "distance"],
    ["entry", "prominence", "rival", "distance"],
    30.0,
)


def token_keys(text: Text, templates: Sequence[str]) -> Keys:
    """A row for each token, with a key for each template, or 0 where it points nowhere."""
    attributes, routes, parts, salts = _plan(tuple(templates))
    pointers: dict[tuple[str, ...], Ints] = {(): text.here}
    for route in routes[1:]:
        *before, last = route
        pointers[route] = pointers[last,][pointers[tuple(before)]] if before else text.pointer(last)
    values = np.stack([text.attribute(name) for name in attributes])
    keys: Keys = _conjoin(values, np.stack(list(pointers.values())), parts, salts)
    return keys[:, :EDGE].T.copy()


def segment_keys(text: Text, templates: Sequence[str]) -> tuple[Keys, Keys]:
    """Openings and closings, whose sums are the segments' keys."""
    if not templates:
        return (np.empty((text.size, 0), np.uint32),) * 2
    parts = [
        f"{part} #{n} {template}" for template in templates for n, part in enumerate(template.split("|"))
    ]
    keys = token_keys(text, parts)
    has_middle = np.array([bool(template.split("|")[1].strip()) for template in templates])
    through = np.cumsum(keys[:, 1::3] * has_middle, axis=0, dtype=np.uint32)
    return keys[:, 0::3] - through, keys[:, 2::3] + through


@cache
def _plan(templates: tuple[str, ...]) -> tuple[list[str], list[tuple[str, ...]], Ints, Keys]:
    """The attributes and routes in use, each template's parts as positions in those, and its own key.

    A route comes after those that it is made of. What follows # only tells templates apart.
    """
    attributes: dict[str, int] = {}
    routes: dict[tuple[str, ...], int] = {(): 0}
    parts = np.full((len(templates), 3, 2), -1, np.int32)
    for n, template in enumerate(templates):
        for m, part in enumerate(template.partition("#")[0].split()):
            name, *route = part.split("@")
            for length, step in enumerate(route, 1):
                routes.setdefault((step,), len(routes))
                routes.setdefault(tuple(route[:length]), len(routes))
            parts[n, m] = attributes.setdefault(name, len(attributes)), routes[tuple(route)]
    return list(attributes), list(routes), parts, hashed(templates)


@njit(cache=True)
def _conjoin(attributes: Keys, pointers: Ints, parts: Ints, salts: Keys) -> Keys:
    keys = np.empty((len(parts), pointers.shape[1]), np.uint32)
    for n in range(len(parts)):
        row = keys[n]
        for token in range(len(row)):
            row[token] = salts[n]
        for part in range(3):
            attribute, route = parts[n, part, 0], parts[n, part, 1]
            values, targets = attributes[attribute], pointers[route]
            for token in range(len(row) if attribute >= 0 else 0):
                value = values[targets[token]]
                row[token] = mix(row[token], value) * (value != 0) * (row[token] != 0)
    return keys
