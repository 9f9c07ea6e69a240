"""Picking the article out of a site's page, with trafilatura.

The library is the better judge of which paragraphs belong to an article. It leaves out much of what
structure says, so it is only asked about paragraphs and items, and they are still read from our own tree.
"""

import logging
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kbpop.plugin import name_key

from ..lines import STOP, starts_field
from ..structure import Element, Heading, Item, Paragraph

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_FEWEST_LINKS = 20
"""A page with fewer links is a document by itself, with no site around it."""
_MOST_ELEMENTS = 2000
"""A longer page is a report or a book, of which the library would take long to pick one part."""
_PHRASE = 3
"""In words."""


def article_of(page: "LexborHTMLParser", elements: Sequence[Element]) -> list[Element]:
    """The elements less teasers and notices, or all of them if the library misses half of the prose."""
    if len(elements) > _MOST_ELEMENTS or len(page.css("a[href]:not([href^='#'])")) < _FEWEST_LINKS:
        return list(elements)
    words = name_key(_extracted(page.html or "")).split()
    phrases = {tuple(words[at : at + n]) for n in range(1, _PHRASE + 1) for at in range(len(words))}
    kept: list[Element] = []
    prose = lost = 0
    introduced = False
    for element in elements:
        if isinstance(element, Paragraph | Item):
            text = element.text
            structured = (
                text.endswith(":") or starts_field(text) or (introduced and isinstance(element, Item))
            )
            belongs = structured or _is_among(text, phrases)
            size = len(text) * bool(STOP.search(text))
            prose, lost = prose + size, lost + size * (not belongs)
            if isinstance(element, Paragraph):
                introduced = text.endswith(":")
            if not belongs:
                continue
        elif isinstance(element, Heading):
            introduced = False
            _drop_empty_sections(kept, element.level)
        kept.append(element)
    _drop_empty_sections(kept, 2)
    return kept if 2 * lost < prose else list(elements)


def _extracted(source: str) -> str:
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import extract

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    return extract(source, fast=True, include_comments=False) or ""


def _is_among(text: str, phrases: set[tuple[str, ...]]) -> bool:
    words = name_key(text).split()
    own = [tuple(words[at : at + _PHRASE]) for at in range(max(1, len(words) - _PHRASE + 1))]
    return 2 * sum(phrase in phrases for phrase in own) >= len(own)


def _drop_empty_sections(kept: list[Element], level: int) -> None:
    while kept and isinstance(kept[-1], Heading) and kept[-1].level >= max(level, 2):
        kept.pop()
