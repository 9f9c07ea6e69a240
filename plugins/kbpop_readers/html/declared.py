"""The date and the author that a page declares: in `meta` tags, microdata, JSON-LD or `time`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..metadata import person_name, written_date

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_DATE_NAME = re.compile(
    r"(?:(?:article|og):)?published_time|date-?published|pub(?:lish|lication)?[_-]?date|date|"
    r"dc(?:terms)?\.(?:date(?:\.issued)?|issued|created)|citation_(?:publication_)?date"
)
_AUTHOR_NAME = re.compile(r"(?:article:)?author|dc(?:terms)?\.creator")
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')
_LINKED_AUTHOR = re.compile(r'"author"\s*:\s*\[?\s*\{[^{}]{0,500}?"name"\s*:\s*"([^"\\]*)"')
_TIMES = "[itemprop=datePublished], time[pubdate], article > header time, .byline time, time.published"


def page_date(page: "LexborHTMLParser") -> str:
    times = (node.attributes.get("datetime") or node.text() for node in page.css(_TIMES)[:1])
    return next(filter(None, map(written_date, [*_declared(page, _DATE_NAME, _LINKED_DATE), *times])), "")


def page_author(page: "LexborHTMLParser") -> str:
    return next(filter(None, map(person_name, _declared(page, _AUTHOR_NAME, _LINKED_AUTHOR))), "")


def _declared(page: "LexborHTMLParser", name: re.Pattern[str], linked: re.Pattern[str]) -> Iterator[str]:
    for attributes in (meta.attributes for meta in page.css("meta[content]")):
        if any(
            name.fullmatch((attributes.get(key) or "").lower()) for key in ("name", "property", "itemprop")
        ):
            yield attributes["content"] or ""
    for script in page.css('script[type="application/ld+json"]'):
        yield from linked.findall(script.text())[:1]
