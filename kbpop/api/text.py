"""Extracting from strings. Nothing is stored."""

import io
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from kbpop.extraction.documents.language import keep_english
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import DEFAULT_THRESHOLD
from kbpop.ingestion.opening import reading
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Analysis, Document, Skipped
from kbpop.registry import Registry, Settings
from kbpop.store import Store
from kbpop.store.claims import Argument, Evidence, TextClaim, argument
from kbpop.store.records import End, record_of
from kbpop.store.vocabulary import DEFAULT_BASE, digest

from .arguments import Names, PathLike, as_path, as_setup
from .results import Claims

_BATCH = 64


class TextExtractor:
    """A model, loaded once. With a `store`, names link to its KB and relations are in its vocabulary."""

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        ner: str | None = None,
        relations: Names = (),
        preset: str | None = None,
        verifiers: Names = (),
        settings: Settings | None = None,
        min_confidence: float = DEFAULT_THRESHOLD,
        store: PathLike | None = None,
    ) -> None:
        self.min_confidence = min_confidence
        kb, self._base = empty_knowledge(), DEFAULT_BASE
        if path := as_path(store):
            with reading(Store(path)) as snapshot:
                kb, self._base = snapshot.knowledge, snapshot.state.base
        registry = Registry()
        self._reader = registry.create("reader", "text")
        self._pipeline = Pipeline(as_setup(model, ner, relations, settings, preset, verifiers), kb, registry)

    def __call__(self, text: str) -> Claims[TextClaim]:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[Claims[TextClaim]]:
        """Each text's claims, in order. It works in batches, and is much faster than a loop."""
        return map(self.claims, self.analyse(texts))

    def analyse(self, texts: Iterable[str]) -> Iterator[Analysis]:
        """Each text with its tokens, entities and claims, weak ones included."""
        if isinstance(texts, str):
            raise TypeError("give a list of texts, not one string")
        waiting = iter(texts)
        while batch := list(islice(waiting, _BATCH)):
            yield from self._pipeline.analyse([self._document(text) for text in batch])

    def claims(self, analysis: Analysis) -> Claims[TextClaim]:
        """Those that reach `min_confidence`, with the IRIs that a store would give them."""
        text = analysis.document.text
        record = record_of(analysis, digest(text))

        def named(end: End) -> Argument:
            entity = record.entities[end.entity]
            term = self._base + entity.term if entity.minted else entity.term
            return argument(term, entity.label, text, end.start, end.end)

        claims = (
            TextClaim(
                named(claim.subject),
                claim.relation,
                named(claim.object),
                Evidence(text[claim.start : claim.end], claim.start, claim.end),
                claim.confidence,
                claim.extractors,
                claim.qualifiers,
            )
            for claim in record.claims
        )
        return Claims(TextClaim, (claim for claim in claims if claim.confidence >= self.min_confidence))

    def _document(self, text: str) -> Document:
        """As a text file would be read. The byte-order mark tells the reader the encoding."""
        try:
            [document] = self._reader.read(io.BytesIO(text.encode("utf-8-sig", errors="replace")))
            return keep_english(document)
        except Skipped as error:
            warnings.warn(f"skipped {text[:40]!r}: {error}", stacklevel=2)
            return Document("")


def extract(text: str) -> Claims[TextClaim]:
    """The claims in a string, by the bundled model. `TextExtractor` has the options."""
    return _bundled()(text)


@cache
def _bundled() -> TextExtractor:
    return TextExtractor()
