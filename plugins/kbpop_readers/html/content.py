"""Telling a page's main text from what surrounds it."""

import re
from typing import TYPE_CHECKING

from kbpop.plugin import name_key

from .tree import walk

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_SURROUNDS = frozenset({"nav", "aside", "footer", "dialog", "menu", "figcaption"})
_SURROUND_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
_NEVER_BY_NAME = frozenset("a article body h1 h2 h3 h4 h5 h6 td th tr".split())
_FURNITURE = frozenset(
    "advert advertisement breadcrumb breadcrumbs editsection footer hatnote nav navbar navbox promo reflist "
    "sidebar toc".split()
)
"""Words that, in a class or an id, name what surrounds a text."""
_MAYBE_FURNITURE = frozenset(
    "ad ads comment comments consent cookie cookies menu navigation newsletter references related share "
    "sharing social subscribe".split()
)
"""Words that may also be what a section is about, as in `share-capital`."""
_LAYOUT = frozenset(
    "area article articles banner bar block body bottom box btn button buttons container content footer form "
    "header icon icons inner item items js left link links list main media module mw notice page panel popup "
    "post posts primary right section signup site slot stories story text thread title tools top unit widget "
    "wrap wrapper".split()
)
_WORD = re.compile(r"[A-Za-z][a-z]*")
_HEADINGS = "h1, h2, h3, h4, h5, h6"


def main_content(page: "LexborHTMLParser") -> "LexborNode":
    """The element that the page marks as its content, or else all of it, less what surrounds the text."""
    page.strip_tags(["script", "style"])
    marked = (main for main in page.css("main, [role=main]") if main.text().strip())
    content = next(marked, page.body or page.root)
    assert content is not None
    holders = {node.mem_id for heading in content.css("h1")[:100] for node in _ancestors(heading)}
    half = len(content.text()) / 2
    surrounds = []

    def holds_text(node: "LexborNode") -> bool:
        if found := _surrounds_text(node, node.mem_id in holders, half):
            surrounds.append(node)
        elif _is_misnamed(node):  # or trafilatura would go by the name
            node.attrs["id"] = node.attrs["class"] = ""
        return not found

    for _ in walk(content, holds_text):
        pass
    for node in surrounds:
        node.attrs["hidden"] = ""
    return content


def _is_misnamed(node: "LexborNode") -> bool:
    """Whether it is a section of the text, with a name that might be furniture's."""
    names = f"{node.id} {node.attributes.get('class')}"
    return (
        node.tag in ("section", "div")
        and not _MAYBE_FURNITURE.isdisjoint(_WORD.findall(names.lower()))
        and (node.tag == "section" or any(child.tag in _HEADINGS.split(", ") for child in node.iter()))
    )


def _ancestors(node: "LexborNode") -> list["LexborNode"]:
    found = []
    while node.parent is not None:
        node = node.parent
        found.append(node)
    return found


def _surrounds_text(node: "LexborNode", holds_heading: bool, half: float) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    if "infobox" in names or (node.tag == "figcaption" and node.parent and node.parent.css_first("table")):
        return False
    if node.tag in _SURROUNDS or attributes.get("role") in _SURROUND_ROLES:
        return True
    if node.tag == "header":
        return not holds_heading and not any(
            a.tag in ("article", "main", "section") for a in _ancestors(node)
        )
    # Wrappers of the content have such names too, as in class="has-sidebar", and so may its headings.
    if holds_heading or node.tag in _NEVER_BY_NAME:
        return False
    return "comments" in names.split() or (
        any(_names_furniture(name, node) for name in names.split()) and len(node.text()) < half
    )


def _names_furniture(name: str, node: "LexborNode") -> bool:
    words = {word.lower() for word in _WORD.findall(name)}
    if words.isdisjoint(_FURNITURE) and words.isdisjoint(_MAYBE_FURNITURE):
        return False
    if 3 * sum(len(link.text(strip=True)) for link in node.css("a[href]")) > len(node.text(strip=True)):
        return True
    heading = node.css_first(_HEADINGS)
    if heading and words <= set(name_key(heading.text()).split()) and "references" not in words:
        return False  # a section that is named after its heading
    return not words.isdisjoint(_FURNITURE) or words <= _MAYBE_FURNITURE | _LAYOUT
