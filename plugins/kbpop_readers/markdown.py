"""Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from kbpop.files import read_text
from kbpop.plugin import Document, Notice, Reader

from .html import blocks_of, parse
from .lines import joined_document, split_lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+ *[:=]).*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:|(\[\^[^\]\s]{1,40}\])", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")


@dataclass
class MarkdownReader(Reader):
    """Markdown, without its markup, front matter and code blocks."""

    name = "markdown"
    suffixes = (".md", ".markdown", ".mdown", ".mkd")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        source = yield from read_text(stream)
        source = _FRONT_MATTER.sub("", re.sub(r"\r{0,2}\n|\r", "\n", source))
        source = source.replace("\xa0", " ")  # or it would spoil the mark of a heading or an item
        source = _FOOTNOTE.sub(lambda note: "" if note[1] else "\n", source)
        blocks: list[str] = []
        title = ""
        tokens = _parser().parse(source)
        for at, token in enumerate(tokens):
            if token.type == "inline":
                text = _plain(token.children or [])
                blocks += split_lines(text)
                if tokens[at - 1].tag == "h1":
                    title = title or text
            elif token.type == "html_block":
                blocks += blocks_of(parse(token.content))
        yield joined_document(blocks, title)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _plain(tokens: "list[Token]") -> str:
    parts: list[str] = []
    struck = False
    bold_from_start = False
    for at, token in enumerate(tokens):
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type == "strong_open":
            bold_from_start = not any(parts)
        elif token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
        elif token.type == "hardbreak" or (
            token.type == "html_inline" and token.content[:3].lower() == "<br"
        ):
            parts.append("\n")
        elif token.type == "softbreak":
            # A first line wholly in bold is a heading, if a sentence starts after it.
            ends_bold = (
                "strong_close" in (tokens[at - 1].type, tokens[at - 2].type) and not tokens[at - 1].content
            )
            parts.append("\n" if bold_from_start and ends_bold else "\r")
            bold_from_start = False
    text = re.sub(r"(?<=\w-)\r", "", "".join(parts)).replace("\r", " ")
    return _CHECKBOX.sub("", _WIKI_LINK.sub(r"\1", text))
