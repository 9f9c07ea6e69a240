"""MediaWiki's XML dumps and exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO
from xml.parsers import expat

from kbpop.files import MAX_TEXT_BYTES, too_large
from kbpop.plugin import Document, KbpopError, Reader, Skipped

from .article import article
from .markup import page_title

_FIELDS = frozenset({"title", "ns", "model", "text"})
_REDIRECT = re.compile(r"\s*#redirect[\s:]*\[\[([^\]|#]+)", re.IGNORECASE)
_CHUNK_BYTES = 1 << 16


@dataclass
class MediaWikiReader(Reader):
    """A MediaWiki dump, streamed: a document for each article or redirect, in its last revision."""

    name = "mediawiki"
    suffixes = (".xml",)

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        others = 0
        for page in _Pages().read(stream):
            title, text = page.get("title", "").strip(), page.get("text", "")
            if page.get("ns", "0").strip() != "0" or page.get("model", "wikitext").strip() != "wikitext":
                others += 1
            elif target := page.get("redirect") or ((match := _REDIRECT.match(text)) and match[1]):
                yield Document("", title=title, record=title, redirect=page_title(target))
            else:
                try:
                    yield article(title, text)
                except KbpopError as error:
                    yield KbpopError(f"page '{title}': {error}")
        if others:
            yield Skipped(f"pages that are not articles, such as talk pages and templates: {others:,}.")


class _Pages:
    """The fields of each page, holding one page at a time."""

    def __init__(self) -> None:
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._root
        self._parser.EndElementHandler = self._end
        self._page: dict[str, str] = {}
        self._parts: list[str] = []
        self._done: list[dict[str, str]] = []
        self._count = 0
        self._last_element_at = 0

    def read(self, stream: BinaryIO) -> Iterator[dict[str, str]]:
        size = 0
        # read1, since read would drop the last bytes of a compressed file that is cut short
        while chunk := getattr(stream, "read1", stream.read)(_CHUNK_BYTES):
            size += len(chunk)
            try:
                self._parser.Parse(chunk)
            except expat.ExpatError as error:
                yield from self._done
                raise KbpopError(f"not well-formed XML: {error}. {self._progress()}") from None
            yield from self._done
            self._done.clear()
            if size - self._last_element_at > MAX_TEXT_BYTES:
                raise KbpopError(f"page '{self._page.get('title', '')}': {too_large(MAX_TEXT_BYTES)}")
        try:
            self._parser.Parse(b"", True)
        except expat.ExpatError:
            if self._parser.StartElementHandler == self._start:
                yield from self._done
                raise KbpopError(f"the dump is cut short. {self._progress()} Download it again.") from None
        yield from self._done

    def _progress(self) -> str:
        return f"Whole pages read before that: {self._count:,}."

    def _root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "mediawiki":
            raise Skipped(f"it is XML, but not a MediaWiki dump: its root is <{tag}>.")
        if (language := attributes.get("xml:lang", "en")).partition("-")[0] not in ("en", "simple"):
            raise Skipped(f"it is not in English (the wiki's language is '{language}').")
        self._parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._last_element_at = self._parser.CurrentByteIndex
        if tag in _FIELDS:
            self._parts = []
            self._parser.CharacterDataHandler = self._parts.append
        elif tag == "page":
            self._page = {}
        elif tag == "redirect":
            self._page[tag] = attributes.get("title", "")
        elif tag == "content":  # a revision's other slots follow its main text, and have a <text> too
            self._page["slot"] = "other"
        elif tag == "revision":
            self._page.pop("slot", None)

    def _end(self, tag: str) -> None:
        if tag in _FIELDS:
            self._parser.CharacterDataHandler = None
            if "slot" not in self._page:
                self._page[tag] = "".join(self._parts)
        elif tag == "page":
            self._done.append(self._page)
            self._count += 1
