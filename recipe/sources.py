"""The data folder's unlabelled text, which our labels point into and the teachers read."""

import bz2
import hashlib
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kbpop.plugin import Block, Document, Span
from kbpop_readers.mediawiki import MediaWikiReader
from kbpop_readers.text import plain_document

from .files import read_lines

PROSE = ("wikinews", "press-releases", "filings", "masc")
ARTICLES = ("articles-1", "articles-2", "articles-3")
"""The fourth dump holds a dev set, and is never read."""
LEADS = "leads"
_LEADS_READ, _BLOCKS_READ, _FIELDS_READ = 7_000, 5, 8
_NAME = re.compile(r"[a-z,:] [A-Z][a-z]")


def is_audited(document: str) -> bool:
    """A seventh of the documents are kept from labelling and training, for audits."""
    return zlib.crc32(document.encode()) % 7 == 0


def is_held_out(document: str) -> bool:
    """A tenth of the labelled documents are kept from training, for calibration."""
    return zlib.crc32(document.encode()) % 10 == 0


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def documents(data: Path, source: str) -> Iterator[Document]:
    """Each has its id or its title as its `record`."""
    if source in ARTICLES:
        with bz2.open(data / "wikipedia" / f"{source}.xml.bz2") as dump:
            yield from (page for page in MediaWikiReader().read(dump) if isinstance(page, Document))
    elif source == LEADS:
        for lead in random.Random(0).sample(read_lines(data / "wikipedia" / "leads.jsonl.gz"), _LEADS_READ):
            yield Document(lead["text"], record=lead["title"])
    else:
        for record in read_lines(data / "prose" / f"{source}.jsonl.gz"):
            yield plain_document(record["text"], record=record["id"])


def unlabelled(data: Path, source: str) -> Iterator[Document]:
    """What the teachers read of a source: blocks that may hold names, and only part of a long article."""
    for document in documents(data, source):
        if not is_audited(document.record) and not is_held_out(document.record):
            blocks = [block for block in document.prose if _NAME.search(document[block])]
            if source in ARTICLES and blocks:
                yield _excerpt(document, blocks)
            elif blocks:
                yield replace(document, blocks=tuple(blocks))


def _excerpt(article: Document, blocks: list[Span]) -> Document:
    """The first block, and a run each of paragraphs and of fields, rows and items."""
    draw = random.Random(article.record)

    def run(among: list[Span], length: int) -> list[Span]:
        first = draw.randrange(max(1, len(among) - length))
        return among[first : first + length]

    chosen = run([b for b in blocks[1:] if not isinstance(b, Block)], _BLOCKS_READ)
    chosen += run([b for b in blocks[1:] if isinstance(b, Block)], _FIELDS_READ)
    return joined([(article[block], block) for block in (blocks[0], *chosen)])


def joined(parts: list[tuple[str, Span]]) -> Document:
    """A document of texts, each a block of the same kind as the one that it came from."""
    blocks, at = [], 0
    for text, block in parts:
        blocks.append(replace(block, start=at, end=at + len(text)))
        at += len(text) + 2
    return Document("\n\n".join(text for text, _ in parts), tuple(blocks))
