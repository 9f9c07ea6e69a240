"""The blocks of text in an HTML tree."""

import re
from collections.abc import Iterator
from typing import Any

from .blocks import split_lines

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd mark nobr q samp small span strong "  # noqa: SIM905
    "sub sup time tt u var wbr img del s strike br".split()
)
_UNREAD = frozenset(
    "button del head iframe math noscript object rt s script select strike style svg template textarea".split()  # noqa: SIM905
)
_NOTE_MARK = re.compile(r"\s*(\[[^\]]*\]\s*)+")


def parse(source: str) -> Any:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return html.document_fromstring(b"<html>" + source.encode(), parser)


def fragment_blocks(source: str) -> list[str]:
    return list(blocks_of(parse(source)))


def blocks_of(root: Any) -> Iterator[str]:
    from lxml import etree

    parts: list[str] = []
    events = etree.iterwalk(root, events=("start", "end"))
    for event, element in events:
        if element.tag not in _INLINE and parts:
            yield from split_lines("".join(parts))
            parts = []
        if event == "end":
            text = element.tail if element is not root else ""
        elif element.tag in _UNREAD or _is_note_mark(element):
            events.skip_subtree()
            continue
        elif element.tag == "pre":
            events.skip_subtree()
            parts.append(element.text_content())
            continue
        else:
            text = element.text
            if element.tag == "br":
                parts.append("\n")
        if text:
            parts.append(re.sub(r"[\r\n]+", " ", re.sub(r"(?<=\w-)\r?\n\s*", "", text)))


def _is_note_mark(element: Any) -> bool:
    return element.tag == "sup" and bool(
        element.find("a") is not None or _NOTE_MARK.fullmatch(element.text_content())
    )
