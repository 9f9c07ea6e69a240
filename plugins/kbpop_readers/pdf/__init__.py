"""PDF: glyphs make fragments of lines, fragments are put in reading order, and lines make elements."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from kbpop.files import MAX_PACKAGE_BYTES, read_bytes
from kbpop.plugin import Document, KbpopError, Reader, Skipped


@dataclass
class PdfReader(Reader):
    """A PDF's text layer in reading order, without running headers, and with footnotes set apart."""

    name = "pdf"
    suffixes = (".pdf",)

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        from .document import document
        from .glyphs import read_pages

        metadata, pages = read_pages(read_bytes(stream, MAX_PACKAGE_BYTES))
        unread = [str(number) for number, page in enumerate(pages, 1) if page.unreadable]
        cause = "scanned, or in fonts that hide their letters. Run OCR on it first."
        if unread and not any(page.fragments for page in pages):
            raise Skipped(f"it has no text layer: it is {cause}")
        yield document(pages, metadata)
        if unread:
            listed = ", ".join(unread[:10]) + (f" and {len(unread) - 10} more" if len(unread) > 10 else "")
            yield Skipped(f"some pages ({listed}) have no text layer: they are {cause}")
