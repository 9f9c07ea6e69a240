"""The main text of a web page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from kbpop.files import MAX_TEXT_BYTES, decode, read_bytes
from kbpop.plugin import Document, KbpopError, Notice, Reader

from .lines import STOP, joined_document, split_lines, superscript

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd mark nobr o:p q rt ruby s "
    "samp script small span strike strong sub sup time tt u var wbr".split()
)
_UNREAD = frozenset(
    "button del head iframe math noscript object rt s script select strike style svg template textarea "
    "title".split()
)
_SURROUNDS = frozenset({"nav", "aside", "footer", "dialog", "menu", "figcaption"})
_SURROUND_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
_SURROUND_NAME = re.compile(
    r"(?:^|[\s_-])(?:ads?|advert\w*|breadcrumbs?|comments|consent|cookies?|editsection|footer|hatnote|infobox|"
    r"menu|nav|navbar|navbox|navigation|newsletter|promo|reflist|references|related|share|sidebar|"
    r"social|subscribe|toc)(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@dataclass
class HtmlReader(Reader):
    """A web page's main text, without menus, side bars, comments and hidden parts."""

    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        from charset_normalizer.utils import any_specified_encoding

        data = read_bytes(stream, MAX_TEXT_BYTES)
        declared = any_specified_encoding(data)
        if declared == "latin_1":  # browsers read it as Windows-1252
            declared = "cp1252"
        elif declared and declared.startswith(("ascii", "utf")):  # saving a page often leaves it stale
            declared = None
        source, notices = decode(data, declared)
        yield from notices
        page = parse(source)
        title = page.findtext(".//title") or ""
        yield joined_document(blocks_of(_content(page)), title)


def parse(source: str) -> Any:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows these end tags, and the parser would drop it.
    source = re.sub(r"(?i)</(?:body|html)\s*>", "", source)
    page = html.document_fromstring(b"<html>" + source.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise KbpopError(f"the HTML cannot be read past line {fatal[0].line}: {fatal[0].message}")
    return page


def blocks_of(root: Any) -> Iterator[str]:
    """The text of each paragraph, heading, item and cell, but for those that are only links."""
    from lxml import etree

    parts: list[str] = []
    in_link = linked = 0
    events = etree.iterwalk(root, events=("start", "end"))
    for event, element in events:
        if parts and (element.tag not in _INLINE or element is root):
            block = "".join(parts).strip()
            if linked < 0.9 * _letters(block) or (STOP.search(block) and linked < _letters(block)):
                yield from split_lines(block)
            parts, linked = [], 0
        if element.tag == "a" and element.get("href"):
            in_link += 1 if event == "start" else -1
        if event == "end":
            text = _flowed(element.tail) if element is not root else ""
        elif (whole := _whole_text(element, parts[-1] if parts else "")) is not None:
            events.skip_subtree()
            text = whole
        else:
            text = _flowed(element.text)
        if text:
            parts.append(text)
            linked += _letters(text) if in_link else 0


def _whole_text(element: Any, before: str) -> str | None:
    """The text of an element whose children are not read one by one."""
    if element.tag in _UNREAD or "hidden" in element.attrib or _HIDDEN_STYLE.search(element.get("style", "")):
        return ""
    if element.tag == "pre":
        return "" if element.find("code") is not None else str(element.text_content())
    if element.tag == "sup":
        return superscript(before, element.text_content())
    return "\n" if element.tag == "br" else None


def _flowed(text: str | None) -> str:
    """A line end in the source is a space, except where a word was wrapped at its hyphen."""
    return re.sub(r"[\r\n]+", " ", re.sub(r"(?<=\w-)[\r\n]\s*", "", text or ""))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _content(page: Any) -> Any:
    """The element that the page marks as its content, or else all of it, less what surrounds the text."""
    from lxml import etree

    etree.strip_elements(page, "script", "style", with_tail=False)
    content = next((m for m in page.xpath("//main|//*[@role='main']") if m.text_content().strip()), page)
    holders = {above for heading in content.iter("h1") for above in heading.iterancestors()}
    half = len(content.text_content()) / 2
    surrounds = []
    events = etree.iterwalk(content, events=("start",))
    for _, element in events:
        if element is not content and _surrounds_text(element, element in holders, half):
            events.skip_subtree()
            surrounds.append(element)
    for element in surrounds:
        element.clear(keep_tail=True)
    return content


def _surrounds_text(element: Any, holds_heading: bool, half: float) -> bool:
    if element.tag in _SURROUNDS or element.get("role") in _SURROUND_ROLES:
        return True
    if element.tag == "header":
        return not holds_heading and next(element.iterancestors("article", "main", "section"), None) is None
    # Wrappers of the content have such names too, as in class="has-sidebar", and so may its headings.
    if holds_heading or element.tag in ("body", "article", "a", "h1", "h2", "h3", "h4", "h5", "h6"):
        return False
    name = _SURROUND_NAME.search(f"{element.get('class', '')} {element.get('id', '')}")
    return bool(name) and (
        "comments" in (element.get("id"), element.get("class")) or len(element.text_content()) < half
    )
