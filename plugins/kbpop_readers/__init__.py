"""Readers for the formats that documents come in."""

from kbpop.plugin import Reader, hookimpl


@hookimpl
def kbpop_readers() -> list[type[Reader]]:
    from .docx import DocxReader
    from .html import HtmlReader
    from .markdown import MarkdownReader
    from .mediawiki import MediaWikiReader
    from .pdf import PdfReader
    from .records import CsvReader, JsonLinesReader, JsonReader
    from .text import TextReader

    return [
        CsvReader,
        DocxReader,
        HtmlReader,
        JsonLinesReader,
        JsonReader,
        MarkdownReader,
        MediaWikiReader,
        PdfReader,
        TextReader,
    ]
