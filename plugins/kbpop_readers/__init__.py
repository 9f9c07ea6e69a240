"""Readers for the formats that documents come in."""

from kbpop.plugin import Reader, hookimpl


@hookimpl
def kbpop_readers() -> list[type[Reader]]:
    from .html import HtmlReader
    from .mail import MailboxReader, MailReader
    from .markdown import MarkdownReader
    from .mediawiki import MediaWikiReader
    from .office.docx import DocxReader
    from .office.xlsx import XlsxReader
    from .pdf import PdfReader
    from .records import CsvReader, JsonLinesReader, JsonReader
    from .text import TextReader

    return [
        CsvReader,
        DocxReader,
        HtmlReader,
        JsonLinesReader,
        JsonReader,
        MailboxReader,
        MailReader,
        MarkdownReader,
        MediaWikiReader,
        PdfReader,
        TextReader,
        XlsxReader,
    ]
