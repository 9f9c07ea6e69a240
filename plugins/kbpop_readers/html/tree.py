"""A page's tree, from an HTML5 parser."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from kbpop.plugin import KbpopError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_DEPTH = 2048
_MOST_UNCLOSED = 20_000
"""Parsing takes the square of the depth in time, so a page that may be this deep is not parsed at all."""

_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:area|base|br|col|d[dt]|embed|hr|img|input|li|link|meta|option|p|param|source|t[dhr]|track|wbr)\b)"
    r"[a-z][^<>]*(?<!/)>",
    re.IGNORECASE,
)
_EMPTY_XML_TAG = re.compile(r"<(?!br\b)([a-z][\w:]*)(\s[^<>]*)?/>")


def parse(source: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    if source.lstrip().startswith("<?xml"):  # to HTML's rules, <script/> would swallow the rest
        source = _EMPTY_XML_TAG.sub(r"<\1\2></\1>", source)
    steps = (-1 if closing else 1 for closing in _NESTING_TAG.findall(source))
    if max(accumulate(steps, lambda depth, step: max(0, depth + step)), default=0) > _MOST_UNCLOSED:
        raise _too_deep()
    return LexborHTMLParser(source)


def walk(root: "LexborNode", enters: Callable[["LexborNode"], bool]) -> Iterator[tuple["LexborNode", bool]]:
    """Each node, and whether it starts. An element that `enters` accepts comes again when it ends."""
    above = [root]
    node = root.first_child
    while True:
        if node is None:
            ended = above.pop()
            if not above:
                return
            yield ended, False
            node = ended.next
        elif node.is_element_node and enters(node):
            if len(above) > MAX_DEPTH:
                raise _too_deep()
            yield node, True
            above.append(node)
            node = node.first_child
        else:
            if node.is_text_node:
                yield node, True
            node = node.next


def _too_deep() -> KbpopError:
    return KbpopError(
        f"the HTML cannot be read: its elements are nested over {MAX_DEPTH:,} deep, which is the limit."
    )
