"""Markdown. It is rendered and read as HTML, which it may also hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO

from kbpop.files import read_text
from kbpop.plugin import Document, Notice, Reader

from .html import elements_of, parse
from .lines import starts_field
from .metadata import dated, person_name, written_date
from .structure import Heading, structured_document

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*"
    r"(?=[\"'\[]?[\w.-][\w. -]{0,40}(?:[\"']? *[:=]|\]\n))(?P<fields>(?s:.*?))\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_SETTING = re.compile(r"^(\w+) *[:=] *[\"']?(.*?)[\"']?$", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:(.*(?:\n+(?:    |\t).*)*)", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_CHECKBOX = re.compile(r"(<li>\s*(?:<p>)?)\[[ xX]\] ")
_SWALLOWING_TAG = re.compile(
    r"</?(?:title|textarea|style|xmp|iframe|script|plaintext|select|template)\b", re.IGNORECASE
)


@dataclass
class MarkdownReader(Reader):
    """Markdown, without its markup, front matter and code blocks."""

    name = "markdown"
    suffixes = (".md", ".markdown", ".mdown", ".mkd")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        source = yield from read_text(stream)
        # A no-break space would spoil the mark of a heading or an item.
        source = re.sub(r"\r{0,2}\n|\r", "\n", source).replace("\xa0", " ")
        settings = {}
        if front := _FRONT_MATTER.match(source):
            settings = {key.lower(): value for key, value in _SETTING.findall(front["fields"])}
            source = source[front.end() :]
        source = _FOOTNOTE.sub(lambda note: "\n" + re.sub(r"\n(?:    |\t)", "\n", note[1].lstrip()), source)
        source = _WIKI_LINK.sub(r"\1", _FOOTNOTE_MARK.sub("", source))
        root = parse(_CHECKBOX.sub(r"\1", _renderer().render(source))).root
        elements = elements_of(root) if root else []
        titles = (element.text for element in elements if isinstance(element, Heading) and element.level == 1)
        document = dated(structured_document(elements, next(titles, settings.get("title", ""))), elements)
        yield replace(
            document,
            date=written_date(settings.get("date", "")) or document.date,
            author=person_name(settings.get("author", "")) or document.author,
        )


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    renderer.add_render_rule("softbreak", _line_end)
    renderer.add_render_rule("html_inline", _inline_tag)
    return renderer


def _line_end(renderer: Any, tokens: "Sequence[Token]", at: int, *_: Any) -> str:
    """A line end is only a wrap, unless a field follows or the line is a heading in bold."""
    following = "".join(token.content for token in tokens[at + 1 : at + 6])
    if starts_field(following):
        return "<br>"
    before = [token.type for token in tokens[:at] if token.type != "text" or token.content] if at < 6 else []
    is_bold = before == ["strong_open", "text", "strong_close"]
    return "</p><p>" if is_bold and following[:1].isupper() else "\n"


def _inline_tag(renderer: Any, tokens: "Sequence[Token]", at: int, *_: Any) -> str:
    """As on GitHub, a tag that would swallow the rest of the page has no effect inside a paragraph."""
    return "" if _SWALLOWING_TAG.match(tokens[at].content) else tokens[at].content
