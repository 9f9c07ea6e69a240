"""Plain text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from kbpop.plugin import Document, Notice, Reader

from .blocks import plain_document
from .streams import read_text


@dataclass
class TextReader(Reader):
    """Plain text, kept as it is, so that offsets slice the file."""

    name = "text"
    suffixes = (".txt", ".text")

    def read(self, stream: BinaryIO) -> Iterator[Document | Notice]:
        text = yield from read_text(stream)
        yield plain_document(text)
