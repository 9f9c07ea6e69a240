"""Parsing for training: on every core, and only once, since parses are kept in the user's cache."""

import hashlib
import json
import sys
import zlib
from collections.abc import Sequence
from contextlib import closing

from kbpop.cache import cache_folder
from kbpop.extraction.parser import REVISION, shared_parser
from kbpop.extraction.parser_model import chosen_model
from kbpop.plugin import Analysis, Document, Tokens
from kbpop.progress import SILENT, Progress
from kbpop.store.parse_cache import ParseCache

from .parallel import batches, spread

_COLUMNS = ("words", "tags", "deps", "starts", "ends", "heads", "bounds")


def parse_cached(documents: Sequence[Document], progress: Progress = SILENT) -> list[Analysis]:
    keys = [_key(document) for document in documents]
    with closing(ParseCache(cache_folder("parses") / "parses.sqlite")) as cache:
        missing = [document for document, key in zip(documents, keys, strict=True) if not cache.get(key)]
        progress.stage("Parsing", len(missing))
        for rows in spread(_parse, batches(missing, lambda document: len(document.text), 200_000)):
            cache.put(rows)
            progress.advance(len(rows))
        return [Analysis(d, _unpack(cache.get(key))) for d, key in zip(documents, keys, strict=True)]


def _key(document: Document) -> bytes:
    described = ascii((chosen_model(), REVISION, document.text, document.prose))
    return hashlib.sha256(described.encode()).digest()


def _parse(documents: list[Document]) -> list[tuple[bytes, bytes]]:
    return [
        (_key(a.document), zlib.compress(json.dumps([getattr(a.tokens, c) for c in _COLUMNS]).encode(), 1))
        for a in shared_parser().parse(documents)
    ]


def _unpack(packed: bytes) -> Tokens:
    columns = json.loads(zlib.decompress(packed))
    columns[:3] = [map(sys.intern, column) for column in columns[:3]]
    return Tokens(**{name: tuple(column) for name, column in zip(_COLUMNS, columns, strict=True)})
