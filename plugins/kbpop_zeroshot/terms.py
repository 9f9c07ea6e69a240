"""The recogniser."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import LITERAL_TYPES, Analysis, Example, Knowledge, Mention, Recogniser, Schema, ZeroShot
from kbpop_transformer import MINILM_6

from .phrases import known_terms, noun_phrases, without_overlap
from .sides import STANDARD_TYPES, sought_types

if TYPE_CHECKING:
    from .classes import Classes
    from .embedding import Embedder
    from .regression import Regression, Rows

_FEWEST_MENTIONS = 30
"""A type with fewer labelled mentions is still found by its class's wording."""
_MOST_WORDS = 100_000
_STIFFNESS = 1.5


@dataclass
class Terms(Recogniser, ZeroShot):
    """The members of an ontology's own classes: the KB's names, and phrases that mean something near."""

    name: ClassVar[str] = "terms"

    pretrained: str = MINILM_6
    """The sentence model's name on Hugging Face, or its folder."""

    def __post_init__(self) -> None:
        self._sought: set[str] = set()
        self._learnt: list[str] = []
        """The types that the tagger finds."""
        self._tagger: Mapping[str, Regression] = {}
        self._kept: dict[object, Rows] | None = None

    def adopt(self, schema: Schema) -> None:
        self._kb, self._sought = schema.kb, sought_types(schema)
        self._kept = {} if schema.training else None

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Mention]]:
        return [self._mentions(a) if self._own and len(a.tokens) else a.mentions for a in batch]

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        """From the documents whose mentions are all marked."""
        import numpy as np

        from .regression import Regression, Rows
        from .tagger import word_targets

        marked = [e.analysis for e in examples if e.analysis.mentions and not (e.unmarked or e.distant)]
        marked = marked[: 1 + np.searchsorted(np.cumsum([len(a.tokens) for a in marked]), _MOST_WORDS)]
        types = [mention.type for analysis in marked for mention in analysis.mentions]
        if learnt := [type_ for type_ in self._own if types.count(type_) >= _FEWEST_MENTIONS]:
            self._learnt = learnt
            vectors, features, logits = zip(*map(self._rows, marked), strict=True)
            rows = Rows(np.concatenate(vectors), [*chain(*features)], np.concatenate(logits))
            targets = np.concatenate([word_targets(analysis, learnt) for analysis in marked])
            self._tagger = {"words": Regression.fit(rows, targets, _STIFFNESS)}

    def save(self, folder: Path) -> None:
        from .regression import save

        save([self._tagger], folder)
        (folder / "types.json").write_text(json.dumps(self._learnt))

    def load(self, folder: Path) -> None:
        from .regression import load

        [self._tagger], self._learnt = load(folder), json.loads((folder / "types.json").read_bytes())

    @property
    def _own(self) -> list[str]:
        return sorted(self._sought - STANDARD_TYPES)

    @property
    def _embedder(self) -> "Embedder":
        from .embedding import shared_embedder

        return shared_embedder(self.pretrained)

    @cached_property
    def _classes(self) -> "Classes":
        from .classes import Classes

        return Classes(self._own, self._kb, self._embedder)

    def _mentions(self, analysis: Analysis) -> list[Mention]:
        """A guess gives way to a known term, a tagged one, or a name that some relation can take."""
        usable = [mention for mention in analysis.mentions if mention.type in self._sought | LITERAL_TYPES]
        longest_first = sorted(
            chain(known_terms(analysis, self._kb, self._own), self._tagged(analysis), usable),
            key=lambda mention: mention.start - mention.end,
        )
        found = chain(longest_first, self._guessed(analysis), analysis.mentions)
        return without_overlap(found, len(analysis.document.text))

    def _tagged(self, analysis: Analysis) -> Iterable[Mention]:
        from .tagger import tagged

        if not self._tagger:
            return ()
        found = tagged(analysis.tokens, self._tagger["words"].logits(self._rows(analysis)), self._learnt)
        return (mention for mention in found if mention.type in self._sought)

    def _guessed(self, analysis: Analysis) -> Iterable[Mention]:
        if set(self._own) <= set(self._learnt):
            return ()
        spans = (Mention(span.start, span.end) for span in noun_phrases(analysis.tokens))
        phrases = without_overlap(spans, len(analysis.document.text))
        types = self._classes.of([analysis.text(phrase) for phrase in phrases])
        typed = zip(phrases, types, strict=True)
        return (replace(phrase, type=type_) for phrase, type_ in typed if type_ and type_ not in self._learnt)

    def _rows(self, analysis: Analysis) -> "Rows":
        from .tagger import word_rows

        kept, key = {} if self._kept is None else self._kept, (analysis.document, len(self._learnt))
        if key not in kept:
            known = without_overlap(known_terms(analysis, self._kb, self._own), len(analysis.document.text))
            kept[key] = word_rows(analysis, known, self._learnt, self._embedder)
        return kept[key]
