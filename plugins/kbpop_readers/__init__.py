"""Readers for the formats that documents come in."""

from kbpop.plugin import Reader, hookimpl


@hookimpl
def kbpop_readers() -> list[type[Reader]]:
    from .markdown import MarkdownReader
    from .mediawiki import MediaWikiReader
    from .records import CsvReader, JsonLinesReader, JsonReader
    from .text import TextReader

    return [CsvReader, JsonLinesReader, JsonReader, MarkdownReader, MediaWikiReader, TextReader]
