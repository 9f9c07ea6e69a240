"""The extractor."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import (
    Analysis,
    Claim,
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
from kbpop_transformer import MINILM_6, MINILM_NLI

from .pairs import Pair, Place, context, pairs
from .sides import Fitting, Sides

if TYPE_CHECKING:
    from .embedding import Embedder
    from .inference import Question
    from .scoring import Option, Stage

_LOOSE_COST = 0.05
"""What a relation's nearness loses, in the shortlist, for each side that fits loosely."""
_DOUBTFUL = (-1.5, 2.5)
"""A claim whose logit lies between these is read again by the run's open verifiers."""
_SECOND_OPINION, _SECOND_OPINION_ONCE_TRAINED = 0.5, 0.25
"""Such a verifier's share in the result."""

_Labelled = tuple[Analysis, Pair, Mapping[Fact, float]]


@dataclass
class Entailment(Extractor, ZeroShot):
    """Relations that no model has learnt: whether the text entails each one's sentence."""

    name: ClassVar[str] = "entailment"

    shortlist: int = 3
    """The most relations that are read for one pair of entities."""
    budget: int = 2_500
    """The most pairs that training reads. Those with no true claim are sampled."""
    model: str = MINILM_NLI
    """The inference model's name on Hugging Face, or the folder of a copy."""
    pretrained: str = MINILM_6
    """The sentence model's name on Hugging Face, or its folder."""

    def __post_init__(self) -> None:
        from .shortlist import Shortlist

        self._relations: dict[str, Relation] = {}
        self._shortlist = Shortlist()
        self._loaded: Sequence[Stage] = ()
        self._stages: Sequence[Stage] = ()

    def adopt(self, schema: Schema) -> None:
        if min(self.shortlist, self.budget) < 1:
            raise KbpopError("entailment: shortlist and budget must be above 0.")
        self._verifiers, self._ontology = schema.verifiers, schema.kb.ontology
        self._sides = Sides(schema)
        self._relations = {relation.iri: relation for relation in schema.relations}
        self._kept: dict[Question, float] | None = {} if schema.training else None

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
        return pairs(analysis, lambda one, other: bool(self._sides.fitting(one, other)))

    def _options(self, analysis: Analysis, pair: Pair) -> list["Option"]:
        from .scoring import Option

        best: dict[Fact, Option] = {}
        for place in pair.places:
            fitting = self._sides.fitting(analysis.entity(place.first), analysis.entity(place.second))
            for iri, remoteness in self._shortlisted(analysis, place, fitting).items():
                for forward, looseness in fitting[iri]:
                    subject, object_ = (place.first, place.second) if forward else (place.second, place.first)
                    claim = Claim(subject, iri, object_, 0.0)
                    fact, logit = analysis.fact(claim), self._read(analysis, claim)
                    if fact not in best or logit > best[fact].logit:
                        best[fact] = Option(claim, place, looseness, remoteness, logit)
        return list(best.values())

    def _shortlisted(self, analysis: Analysis, place: Place, fitting: Fitting) -> dict[str, float]:
        """Each with how much farther its meaning is from the place's words than the nearest one's."""
        if len(fitting) <= self.shortlist:
            return dict.fromkeys(fitting, 0.0)
        relations = [self._relations[iri] for iri in fitting]
        nearness = self._shortlist.nearness(context(analysis, place), relations, self._embedder)
        merits = {
            iri: near - _LOOSE_COST * min(looseness for _, looseness in ways)
            for near, (iri, ways) in zip(nearness, fitting.items(), strict=True)
        }
        chosen = sorted(merits, key=merits.__getitem__, reverse=True)[: self.shortlist]
        return {iri: merits[chosen[0]] - merits[iri] for iri in chosen}

    def _read(self, analysis: Analysis, claim: Claim) -> float:
        from .inference import question, shared_inference_model

        kept = {} if self._kept is None else self._kept
        if (asked := question(analysis, claim, self._relations[claim.relation])) not in kept:
            kept[asked] = shared_inference_model(self.model).answer(asked)
        return kept[asked]

    def _claims(self, analysis: Analysis, pair: Pair) -> list[Claim]:
        from .scoring import corrected, option_rows

        options = self._options(analysis, pair)
        claims = [option.claim for option in options]
        rows = option_rows(analysis, pair, options)
        logits = corrected(rows, [claim.relation for claim in claims], self._stages).logits @ (-1, 1)
        share = _SECOND_OPINION_ONCE_TRAINED if self._stages else _SECOND_OPINION
        for verifier in self._verifiers:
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
