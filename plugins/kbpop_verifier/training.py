"""The verifier's task: its batches and its loss. This needs torch."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from kbpop.plugin import Example, KbpopError, Ontology, Qualifiers
from kbpop_transformer.inputs import Input, rows
from kbpop_transformer.network import Network, Weights
from kbpop_transformer.pretrained import Pretrained
from kbpop_transformer.tuning import Schedule, Tuner, adapters, first_weights

from . import heads
from .evidence import TRAITS, evidence

_PIECES_PER_CLAIM = 56
_SLOT_WEIGHT, _ENDED_WEIGHT = 0.4, 0.5
_FEW_SLOTS = -5.0
"""The logit that a slot starts from, since few words fill one."""
_QUALIFIED_SHARE = 0.04
"""A relation takes qualifiers if this share of its true claims has some."""


class _Targets(NamedTuple):
    wholes: Any
    """Where the state of each whole input stands among those of the batch."""
    claims: Any
    claim_weights: Any
    slots: Any
    slot_weights: Any


def tuner(
    examples: Sequence[Example],
    ontology: Ontology,
    pretrained: Pretrained,
    base: Network | None,
    rank: int,
    schedule: Schedule,
) -> Tuner:
    """With a `rank`, the pretrained layers stay as they are, and adapters of that rank learn."""
    random = np.random.default_rng(schedule.seed)
    origin, weights = first_weights(pretrained, base)
    if not base:
        weights = (adapters(weights, rank, random) if rank else weights) | _first_heads(pretrained, random)
    return Tuner(_Task(examples, ontology, pretrained, base), origin, pretrained, weights, schedule)


def _first_heads(pretrained: Pretrained, random: np.random.Generator) -> dict[str, Any]:
    """A model that was trained for entailment starts with its own classifier."""
    width = pretrained.width
    weights = {
        "traits.table": np.zeros((TRAITS, width)),
        "pool.weight": random.normal(0, width**-0.5, (width, width)),
        "pool.bias": np.zeros(width),
        "claim.weight": random.normal(0, 0.01, (width, 2)),
        "claim.bias": np.zeros(2),
        "slot.weight": random.normal(0, 0.01, (width, len(heads.SLOTS))),
        "slot.bias": np.full(len(heads.SLOTS), _FEW_SLOTS),
    }
    if {"ENTAILMENT", "NEUTRAL"} <= (classes := pretrained.config.get("label2id", {})).keys():
        weights["pool.weight"] = pretrained.tensor("classifier.dense.weight").T
        weights["pool.bias"] = pretrained.tensor("classifier.dense.bias")
        outputs = pretrained.tensor("classifier.out_proj.weight")
        weights["claim.weight"][:, heads.TRUE] = (
            outputs[classes["ENTAILMENT"]] - outputs[classes["NEUTRAL"]]
        ) / 2
    return {name: array.astype(np.float32) for name, array in weights.items()}


class _Task:
    def __init__(
        self, examples: Sequence[Example], ontology: Ontology, pretrained: Pretrained, base: Network | None
    ) -> None:
        self._ontology, self._pretrained = ontology, pretrained
        self._items = [(e.analysis, judgement) for e in examples for judgement in e.judgements]
        if not self._items:
            raise KbpopError("the verifier has no judged claims to learn from.")
        self.sizes = [_PIECES_PER_CLAIM] * len(self._items)
        true = [judgement for _, judgement in self._items if judgement.complete]
        seen = Counter(j.claim.relation for j in true)
        qualified = Counter(
            j.claim.relation for j in true if j.qualifiers or j.claim.qualifiers != Qualifiers()
        )
        timeless = {relation for relation, n in seen.items() if qualified[relation] < _QUALIFIED_SHARE * n}
        self.labels = {
            "relations": sorted({*seen, *(base.labels["relations"] if base else ())}),
            "timeless": sorted({*timeless, *(base.labels["timeless"] if base else ())}),
        }

    def prepare(self, items: Sequence[int], random: np.random.Generator) -> tuple[list[Input], _Targets]:
        inputs, claims, claim_weights, slots, slot_weights = [], [], [], [], []
        for analysis, judgement in (self._items[n] for n in items):
            claim = judgement.claim
            read = evidence(analysis, claim, self._ontology.relations[claim.relation], self._pretrained)
            filled = np.zeros((1 + len(read.tokens), len(heads.SLOTS)), np.float32)
            for slot, span in judgement.qualifiers:
                covered = analysis.tokens.covering(span)
                filled[1:, heads.SLOTS.index(slot)] += [token in covered for token in read.tokens]
            known = np.maximum(filled.any(1, keepdims=True), judgement.complete, dtype=np.float32)
            known[0] = 0
            inputs.append(read.input)
            claims.append((judgement.truth, claim.qualifiers.ended))
            claim_weights.append((1, _ENDED_WEIGHT * judgement.complete))
            slots.append(filled.clip(max=1))
            slot_weights.append(_SLOT_WEIGHT * known)
        lengths = np.array([len(own) for own in slots])
        return inputs, _Targets(
            lengths.cumsum() - lengths,
            np.array(claims, np.float32),
            np.array(claim_weights, np.float32),
            np.concatenate(slots),
            np.concatenate(slot_weights),
        )

    def loss(self, weights: Weights, states: Any, targets: _Targets) -> Any:
        """On whether claims are stated, on whether they have ended, and on their slots."""
        of_claims, of_slots = (
            functional.binary_cross_entropy_with_logits(logits, wanted, weight, reduction="none")
            for logits, wanted, weight in (
                (
                    heads.claim_logits(weights, rows(states, targets.wholes)),
                    targets.claims,
                    targets.claim_weights,
                ),
                (heads.slot_logits(weights, states), targets.slots, targets.slot_weights),
            )
        )
        return torch.cat([of_claims.sum(0), of_slots.sum()[None]])
