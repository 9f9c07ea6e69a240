"""Web pages: parsed as a browser parses them, cut to their main text, and read as elements."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO

from kbpop.files import decode, read_bytes
from kbpop.plugin import Document, Notice, Reader, tidy

from ..metadata import dated
from ..structure import structured_document
from .article import article_of
from .content import main_content
from .declared import page_author, page_date
from .elements import elements_of
from .tree import parse

__all__ = ["HtmlReader", "elements_of", "parse"]


@dataclass
class HtmlReader(Reader):
    """A web page's main text, without menus, side bars, comments and hidden parts."""

    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        from charset_normalizer.utils import any_specified_encoding

        data = read_bytes(stream)
        declared = any_specified_encoding(data)
        if declared == "latin_1":  # browsers read it as Windows-1252
            declared = "cp1252"
        elif declared and declared.startswith(("ascii", "utf")):  # saving a page often leaves it stale
            declared = None
        source, notices = decode(data, declared)
        yield from notices
        page = parse(source)
        title = page.css_first("title:not(svg *)")
        date, author = page_date(page), page_author(page)
        elements = elements_of(main_content(page), menus=True)
        document = dated(
            structured_document(article_of(page, elements), tidy(title.text()) if title else ""), elements
        )
        yield replace(document, date=date or document.date, author=author or document.author)
