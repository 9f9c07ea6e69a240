"""`nlp.add_pipe("kbpop")`: entities in `doc.spans["kbpop"]`, and claims in `doc._.claims`.

spaCy imports this module whenever it makes a pipeline, so the rest of kbpop is imported only on use.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from kbpop.api import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from kbpop.api.records import TextClaim
    from kbpop.api.results import Claims

_KEY = "kbpop"


class Component:
    """It parses the text itself, as its models were trained, so it needs no other component."""

    def __init__(self, options: dict[str, Any]) -> None:
        from kbpop.api.text import TextExtractor

        self._options = options
        self._extractor = TextExtractor(**options)
        Doc.set_extension("claims", getter=_claims, force=True)

    def __reduce__(self) -> tuple[object, ...]:
        return Component, (self._options,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, analysis in zip(batch, self._extractor.analyse(doc.text for doc in batch), strict=True):
                spans = [
                    doc.char_span(m.start, m.end, entity.type, entity.iri or "", alignment_mode="expand")
                    for entity in analysis.entities
                    for m in entity.mentions
                    if m.kind == "name"
                ]
                doc.spans[_KEY] = sorted(span for span in spans if span)
                # As plain data, so that a Doc can still be saved, or sent between processes.
                doc.user_data[_KEY] = [asdict(claim) for claim in self._extractor.claims(analysis)]
                yield doc


@Language.factory(_KEY, assigns=["doc.spans", "doc._.claims"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    ner: str | None = None,
    relations: list[str] | None = None,
    settings: dict[str, dict[str, Any]] | None = None,
    min_confidence: float = DEFAULT_THRESHOLD,
    store: str | None = None,
    preset: str | None = None,
    verifiers: list[str] | None = None,
) -> Component:
    """The settings are those of `TextExtractor`."""
    return Component(
        {"model": model, "ner": ner, "relations": relations or (), "settings": settings}
        | {"min_confidence": min_confidence, "store": store, "preset": preset, "verifiers": verifiers or ()}
    )


def _claims(doc: Doc) -> "Claims[TextClaim]":
    from kbpop.api.records import Argument, Evidence, TextClaim
    from kbpop.api.results import Claims
    from kbpop.plugin import Qualifiers

    kinds = {"subject": Argument, "object": Argument, "evidence": Evidence, "qualifiers": Qualifiers}
    claims = (
        TextClaim(**claim | {field: kind(**claim.get(field, {})) for field, kind in kinds.items()})
        for claim in doc.user_data.get(_KEY, ())
    )
    return Claims(TextClaim, claims)
