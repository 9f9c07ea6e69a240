"""From a tree of HTML to paragraphs, headings, items, fields and tables."""

import re
from typing import TYPE_CHECKING

from kbpop.plugin import tidy

from ..lines import STOP, superscript, typed_elements
from ..structure import Element, Field, Heading, Item, Paragraph
from ..structure.layout import Box, bold_heading, table_or_layout, text_of
from ..structure.wording import holds_name, is_label, is_sentence
from .tree import walk

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main menu nav ol p pre section summary table "
    "td th tr ul".split()
).union(_HEADINGS)
_UNREAD = frozenset(
    "button del head iframe math noembed noframes noscript object rp rt s script select strike style svg "
    "template textarea title".split()
)
_UNREAD_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_BOXES = frozenset({"td", "th", "caption", "dt", "dd"})
"""Elements whose content is gathered apart, as the table or list that holds them decides what it is."""
_ELSEWHERE = re.compile(
    r"\b(?:also|related|more|links?|popular|latest|recent|trending|follow|tags)\b", re.IGNORECASE
)


def elements_of(root: "LexborNode", menus: bool = False) -> list[Element]:
    """With `menus`, a block that is only links is taken for a menu, and left out."""
    reader = _Elements(menus)
    for node, starts in walk(root, reader.enters):
        if node.is_text_node:
            reader.add(node.text_content or "")
        elif starts:
            reader.start(node)
        else:
            reader.end(node)
    reader.end_block()
    return reader.boxes[0]


class _Elements:
    def __init__(self, menus: bool) -> None:
        self.boxes: list[list[Element]] = [[]]
        """The page's elements, then those of each open cell."""
        self._menus = menus
        self._parts: list[str] = []
        self._links = self._bold = self._lists = 0
        """How many of each are open."""
        self._letters = self._linked_letters = self._bold_letters = 0
        self._level = 0
        self._starts_item = False
        self._tables: list[list[list[Box]]] = []
        self._captions: list[str] = []
        self._term = ""

    def enters(self, node: "LexborNode") -> bool:
        """Whether an element's children are read one by one. If not, any text that it has is added here."""
        attributes = node.attributes
        if (
            node.tag in _UNREAD
            or "hidden" in attributes
            or _UNREAD_STYLE.search(attributes.get("style") or "")
        ):
            if node.tag in ("td", "th") and "line-through" in (attributes.get("style") or ""):
                self._add_cell(node, [])
            elif node.tag in _BLOCKS:
                self.end_block()
        elif node.tag == "pre":
            self.end_block()
            if not node.css_first("code"):
                self.boxes[-1] += typed_elements(node.text())
        elif node.tag == "sup":
            self.add(superscript("".join(self._parts[-2:]), node.text()))
        elif node.tag == "br":
            self._parts.append("\n")
        else:
            return True
        return False

    def add(self, text: str) -> None:
        # A line end in the source is a space, except where a word was wrapped at its hyphen.
        self._parts.append(
            re.sub(r"[\r\n]+", " ", re.sub(r"(?<=\w-)[\r\n]\s*", "", text)) if "\n" in text else text
        )
        letters = sum(map(str.isalnum, text))
        self._letters += letters
        self._linked_letters += letters * bool(self._links)
        self._bold_letters += letters * bool(self._bold)

    def start(self, node: "LexborNode") -> None:
        tag = node.tag or ""
        self._count(node, 1)
        if tag in _BOXES:
            self.boxes.append([])
        elif tag in _HEADINGS:
            self._level = _HEADINGS[tag]
        elif tag == "li":
            self._starts_item = True
        elif tag == "table":
            self._tables.append([])
            self._captions.append("")
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag == "span" and node.prev and node.prev.tag == "span":
            self._part_spans(node.text()[:1])

    def _part_spans(self, following: str) -> None:
        """Spans with no space between them, as in "Born" and "1950", are set apart by a style sheet."""
        before = self._parts[-1] if self._parts else ""
        if (before[-1:].islower() or before.endswith(":")) and (following.isupper() or following.isdigit()):
            self._parts.append(": " if is_label(before) and before[-1] != ":" else " ")

    def end(self, node: "LexborNode") -> None:
        tag = node.tag or ""
        self._count(node, -1)
        if tag in _BOXES:
            self._end_box(node, self.boxes.pop())
        elif tag in _HEADINGS:
            self._level = 0
        elif tag == "li":
            self._starts_item = False
        elif tag == "dl":
            self._term = ""
        elif tag == "table":
            for_layout = node.attributes.get("role") == "presentation"
            self.boxes[-1] += table_or_layout(self._tables.pop(), self._captions.pop(), for_layout)

    def _count(self, node: "LexborNode", step: int) -> None:
        tag = node.tag or ""
        if tag in _BLOCKS or "-" in tag:
            self.end_block()
        self._lists += step * (tag in ("ul", "ol"))
        self._bold += step * (tag in ("b", "strong"))
        self._links += step * (tag == "a" and "href" in node.attributes)

    def _end_box(self, node: "LexborNode", content: list[Element]) -> None:
        if node.tag == "dt":
            self._term = tidy(text_of(content)).rstrip(": ")
            if holds_name(self._term) or is_sentence(self._term) or self._term.endswith("?"):
                self.boxes[-1] += content
                self._term = ""
        elif node.tag == "dd":
            is_field = (
                self._term and content and all(isinstance(e, Paragraph | Item | Heading) for e in content)
            )
            self.boxes[-1] += [Field(self._term, text_of(content))] if is_field else _as_items(content)
        elif node.tag == "caption" and self._captions:
            self._captions[-1] = tidy(text_of(content))
        else:
            self._add_cell(node, content)

    def _add_cell(self, node: "LexborNode", content: list[Element]) -> None:
        if self._tables and self._tables[-1]:
            header = node.tag == "th" or bool(
                node.parent and node.parent.parent and node.parent.parent.tag == "thead"
            )
            self._tables[-1][-1].append(Box(content, header, _span(node, "colspan"), _span(node, "rowspan")))

    def end_block(self) -> None:
        text = "".join(self._parts).strip()
        if text and not self._is_menu(text):
            self.boxes[-1] += self._block(text)
            self._starts_item = False
        self._parts = []
        self._letters = self._linked_letters = self._bold_letters = 0

    def _block(self, text: str) -> list[Element]:
        if self._level:
            return [Heading(tidy(text).rstrip("¶# "), self._level)]
        elements = typed_elements(text)
        if self._starts_item:
            return _as_items(elements[:1], max(1, self._lists)) + _as_items(elements[1:], self._lists + 1)
        return bold_heading(elements) if self._bold_letters == self._letters else elements

    def _is_menu(self, text: str) -> bool:
        if not self._menus or not self._linked_letters or self._linked_letters < 0.9 * self._letters:
            return False
        if len(self.boxes) > 1 or (STOP.search(text) and self._linked_letters < self._letters):
            return False
        # A linked name may head a section, or stand in a list that the text introduces.
        if text.count(" ") > 6 or is_sentence(text) or not text[0].isupper():
            return True
        above = next((e for e in reversed(self.boxes[0][-50:]) if not isinstance(e, Item)), None)
        leads = isinstance(above, Heading) or (isinstance(above, Paragraph) and above.text.endswith(":"))
        listed = self._starts_item and leads and not _ELSEWHERE.search(text_of([above] if above else []))
        return not (listed or (self._level and holds_name(text)))


def _as_items(elements: list[Element], depth: int = 1) -> list[Element]:
    return [Item(e.text, depth) if isinstance(e, Paragraph | Item) else e for e in elements]


def _span(cell: "LexborNode", attribute: str) -> int:
    found = re.match(r"\s*(\d{1,5})", cell.attributes.get(attribute) or "")
    return int(found[1]) if found else 1
