"""The extractor."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from kbpop.plugin import (
    Analysis,
    Claim,
    Entity,
    Example,
    Extractor,
    Fact,
    KbpopError,
    Knowledge,
    Ontology,
    Relation,
    Schema,
    ZeroShot,
)
from kbpop_transformer import MINILM_6
from kbpop_verifier.verifier import SmallVerifier

from .pairs import Pair, context, pairs
from .sides import fit

if TYPE_CHECKING:
    from .embedding import Embedder
    from .scoring import Option, Stage

_LOOSE_COST = 0.05
"""What a relation's nearness loses, in the shortlist, for each side that fits loosely."""
_DOUBTFUL = (-2.5, 4.0)
"""A claim whose logit lies between these is read again by any further verifier."""
_SECOND_OPINION, _SECOND_OPINION_ONCE_TRAINED = 0.7, 0.3
"""That verifier's share in the result."""

_Fitting = dict[str, list[tuple[bool, int]]]
"""For each relation that fits two entities: whether the first is its subject, and how loosely."""
_Labelled = tuple[Analysis, Pair, Mapping[Fact, float]]


@dataclass
class Entailment(Extractor, ZeroShot):
    """Relations that no model has learnt: the verifier reads whether the text entails their sentences."""

    name: ClassVar[str] = "entailment"

    shortlist: int = 3
    """The most relations that are read for one pair of entities."""
    budget: int = 2_500
    """The most pairs that training reads. Those with no true claim are sampled."""
    pretrained: str = MINILM_6
    """The sentence model's name on Hugging Face, or its folder."""

    def __post_init__(self) -> None:
        from .shortlist import Shortlist

        self._relations: dict[str, Relation] = {}
        self._shortlist = Shortlist()
        self._loaded: Sequence[Stage] = ()
        self._stages: Sequence[Stage] = ()
        self._fitting: dict[object, _Fitting] = {}

    def adopt(self, schema: Schema) -> None:
        verifier, *self._further = schema.verifiers
        if not isinstance(verifier, SmallVerifier) or min(self.shortlist, self.budget) < 1:
            raise KbpopError(
                "entailment needs one of kbpop's verifiers first, and a shortlist and budget above 0."
            )
        self._verifier, self._ontology = verifier, schema.kb.ontology
        self._relations = {relation.iri: relation for relation in schema.relations}
        self._kept: dict[object, tuple[float, Any]] | None = {} if schema.training else None

    @property
    def relations(self) -> Sequence[str]:
        return list(self._relations)

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        return [[claim for pair in self._pairs(a) for claim in self._claims(a, pair)] for a in batch]

    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None:
        """From the examples' `facts`, `doubted` and `judgements`. Any other claim teaches nothing.

        After `load`, this goes on from the loaded weights.
        """
        import numpy as np

        from .scoring import corrected, fitted, joined, option_rows

        stated: list[_Labelled] = []
        others: list[_Labelled] = []
        contexts = defaultdict(list)
        for example in examples:
            analysis, truths = example.analysis, _truths(example)
            for pair in self._pairs(analysis):
                place = pair.places[0]
                if own := truths.get(
                    frozenset(analysis.entity_number[m] for m in (place.first, place.second))
                ):
                    true = {fact.relation for fact, truth in own.items() if truth > 0.5}
                    (stated if true else others).append((analysis, pair, own))
                    for relation in true & self._relations.keys():
                        contexts[relation].append(context(analysis, place))
        self._shortlist.fit(contexts, self._embedder)

        parts, relations, labels = [], [], []
        for labelled in stated, others:
            room = max(self.budget // 2, self.budget - len(stated) - len(others) + len(labelled))
            sample = random.Random(0).sample(labelled, min(room, len(labelled)))
            for analysis, pair, own in sample:
                options = self._options(analysis, pair)
                parts.append(option_rows(analysis, pair, options))
                for fact in (analysis.fact(option.claim) for option in options):
                    relations.append(fact.relation)
                    labels.append((own.get(fact, 0.0), (fact in own) * len(labelled) / len(sample)))
        self._stages = self._loaded
        if any(weight for _, weight in labels):
            rows = corrected(joined(parts), relations, self._loaded)
            self._stages = [*self._loaded, fitted(rows, relations, *np.array(labels).T)]

    def save(self, folder: Path) -> None:
        from .regression import save

        save(self._stages, folder)
        self._shortlist.save(folder)

    def load(self, folder: Path) -> None:
        from .regression import load

        self._stages = self._loaded = load(folder)
        self._shortlist.load(folder)

    @property
    def _embedder(self) -> "Embedder":
        from .embedding import shared_embedder

        return shared_embedder(self.pretrained)

    def _pairs(self, analysis: Analysis) -> Iterator[Pair]:
        return pairs(analysis, lambda one, other: bool(self._fits(one, other)))

    def _fits(self, one: Entity, other: Entity) -> _Fitting:
        key = tuple((entity.type, not entity.iri, entity.label.islower()) for entity in (one, other))
        if key not in self._fitting:
            found: _Fitting = {}
            for iri, relation in self._relations.items():
                for forward, (subject, object_) in (True, (one, other)), (False, (other, one)):
                    as_subject = fit(subject, relation.domain, self._ontology)
                    as_object = fit(object_, relation.range, self._ontology)
                    if (
                        as_subject is not None
                        and as_object is not None
                        and not (relation.symmetric and iri in found)
                    ):
                        found.setdefault(iri, []).append((forward, as_subject + as_object))
            self._fitting[key] = found
        return self._fitting[key]

    def _options(self, analysis: Analysis, pair: Pair) -> list["Option"]:
        from .scoring import Option

        best: dict[Fact, Option] = {}
        for place in pair.places:
            fitting = self._fits(analysis.entity(place.first), analysis.entity(place.second))
            chosen = list(fitting)
            if len(chosen) > self.shortlist:
                relations = [self._relations[iri] for iri in chosen]
                nearness = self._shortlist.nearness(context(analysis, place), relations, self._embedder)
                costs = [_LOOSE_COST * min(loose for _, loose in fitting[iri]) for iri in chosen]
                ranked = sorted(zip(map(float.__sub__, nearness, costs), chosen, strict=True), reverse=True)
                chosen = [iri for _, iri in ranked[: self.shortlist]]
            for iri in chosen:
                for forward, looseness in fitting[iri]:
                    subject, object_ = (place.first, place.second) if forward else (place.second, place.first)
                    claim = Claim(subject, iri, object_, 0.0)
                    option, fact = (
                        Option(claim, place, looseness, *self._read(analysis, claim)),
                        analysis.fact(claim),
                    )
                    if fact not in best or option.logit > best[fact].logit:
                        best[fact] = option
        return list(best.values())

    def _read(self, analysis: Analysis, claim: Claim) -> tuple[float, Any]:
        kept = {} if self._kept is None else self._kept
        key = analysis.document, claim, analysis.entity(claim.subject), analysis.entity(claim.object)
        if key not in kept:
            [scored] = self._verifier.scored([(analysis, claim)], self._ontology)
            kept[key] = scored.logit, scored.states[0].copy()
        return kept[key]

    def _claims(self, analysis: Analysis, pair: Pair) -> list[Claim]:
        from .scoring import corrected, option_rows

        options = self._options(analysis, pair)
        claims = [option.claim for option in options]
        rows = option_rows(analysis, pair, options)
        logits = corrected(rows, [claim.relation for claim in claims], self._stages).logits @ (-1, 1)
        share = _SECOND_OPINION_ONCE_TRAINED if self._stages else _SECOND_OPINION
        for verifier in self._further:
            doubtful = [n for n, logit in enumerate(logits) if _DOUBTFUL[0] < logit < _DOUBTFUL[1]]
            [judged] = verifier.judge([analysis.with_claims(claims[n] for n in doubtful)], self._ontology)
            for n, judgement in zip(doubtful, judged, strict=True):
                logits[n] += share * (_logit(judgement.truth) - logits[n])
        return [
            replace(c, confidence=(1 + math.tanh(z / 2)) / 2) for c, z in zip(claims, logits, strict=True)
        ]


def _truths(example: Example) -> Mapping[frozenset[int], Mapping[Fact, float]]:
    """By pair of entities."""
    truths = dict.fromkeys(example.doubted, 0.0) | dict.fromkeys(example.facts, 1.0)
    truths |= {example.analysis.fact(judgement.claim): judgement.truth for judgement in example.judgements}
    by_pair: defaultdict[frozenset[int], dict[Fact, float]] = defaultdict(dict)
    for fact, truth in truths.items():
        by_pair[frozenset((fact.subject, fact.object))][fact] = truth
    return by_pair


def _logit(truth: float) -> float:
    return math.log((truth + 1e-4) / (1 - truth + 1e-4))
