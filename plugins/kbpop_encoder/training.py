"""The encoder's task: its batches and its loss. This needs torch."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from kbpop.plugin import Example, KbpopError, Ontology
from kbpop_transformer.inputs import SHAPES, Input, rows
from kbpop_transformer.network import Network, Weights
from kbpop_transformer.pretrained import Pretrained
from kbpop_transformer.tuning import Schedule, Tuner

from . import heads
from .start import starting_weights
from .targets import UNKNOWN, Bags, choose_labels, fact_counts, joined, passages_of
from .windows import extent, window_input

_HIDE = 0.06
"""The share of capitalised pieces that are masked, so that unseen names are read from their context."""
_NAME_WEIGHT, _TYPE_WEIGHT = 0.6, 0.3
_PIECES_PER_TOKEN = 1.2


class _Targets(NamedTuple):
    previous: Any
    """The token before each, within its window."""
    boundaries: Any
    types: Any
    bags: Bags | None
    emphasis: Any
    """How much more a listed fact of each relation counts than a missing one."""


def tuner(
    examples: Sequence[Example],
    ontology: Ontology,
    pretrained: Pretrained,
    base: Network | None,
    schedule: Schedule,
) -> Tuner:
    labels = choose_labels(examples, ontology, heads.Labels(**base.labels) if base else None)
    task = _Task(examples, labels, pretrained)
    origin, weights = starting_weights(
        pretrained, base, labels, ontology, np.random.default_rng(schedule.seed)
    )
    return Tuner(task, origin, pretrained, weights, schedule)


class _Task:
    def __init__(self, examples: Sequence[Example], labels: heads.Labels, pretrained: Pretrained) -> None:
        self._labels, self._pretrained = labels, pretrained
        self._passages = [passage for example in examples for passage in passages_of(example, pretrained)]
        if not self._passages:
            raise KbpopError("the encoder has no text to learn from.")
        self.labels = labels._asdict()
        self.sizes = [2 + int(_PIECES_PER_TOKEN * len(extent(p.windows))) for p in self._passages]
        counts = fact_counts(examples)
        commonest = max(counts.values(), default=1)
        rarity = np.array([commonest / max(counts[relation], 1) for relation in labels.relations], np.float32)
        self._emphasis = (1.5 * rarity**0.15).clip(max=3)

    def prepare(self, items: Sequence[int], random: np.random.Generator) -> tuple[list[Input], _Targets]:
        passages = [self._passages[n] for n in items]
        inputs = [
            self._hidden(window_input(passage.example.analysis.tokens, window, self._pretrained), random)
            for passage in passages
            for window in passage.windows
        ]
        follows = np.concatenate([np.arange(len(one.wanted)) > 0 for one in inputs])
        boundaries, types = zip(*(passage.word_labels(self._labels) for passage in passages), strict=True)
        starts = accumulate(map(len, boundaries), initial=0)
        bags = [(at, own) for p, at in zip(passages, starts, strict=False) if (own := p.bags(self._labels))]
        return inputs, _Targets(
            np.arange(len(follows)) - follows,
            np.concatenate(boundaries),
            np.concatenate(types),
            joined(bags) if bags else None,
            self._emphasis,
        )

    def loss(self, weights: Weights, states: Any, targets: _Targets) -> Any:
        """On names, and on facts."""
        logits = heads.boundary_logits(weights, states, targets.previous)
        names = _NAME_WEIGHT * _cross_entropy(logits, targets.boundaries)
        if self._labels.types:
            names = names + _TYPE_WEIGHT * _cross_entropy(heads.type_logits(weights, states), targets.types)
        facts = torch.zeros_like(names)
        if bags := targets.bags:
            logits = _pooled(heads.relation_logits(weights, states, bags.pairs), bags)
            facts = listing_loss(logits, bags, targets.emphasis)
        return torch.stack([names, facts])

    def _hidden(self, window: Input, random: np.random.Generator) -> Input:
        hidden = (window.traits[:, 0] == SHAPES["title"]) & (random.random(len(window.pieces)) < _HIDE)
        return window._replace(pieces=np.where(hidden, self._pretrained.mask, window.pieces))


def listing_loss(logits: Any, bags: Bags, emphasis: Any) -> Any:
    """The likelihood of the lists, where a missing fact is either false or true and overlooked.

    So the more sure the network is of a missing fact, the less it is corrected, unless the list is complete.
    """
    true, false = functional.logsigmoid(logits), functional.logsigmoid(-logits)
    overlooked = true + (1 - bags.coverage).clamp(min=1e-9).log()
    return -torch.where(bags.listed, emphasis * true, torch.logaddexp(false, overlooked)).sum()


def _pooled(logits: Any, bags: Bags) -> Any:
    """The log-sum-exp over each bag: one pair of mentions that states a fact is enough."""
    empty, owners = torch.zeros_like(bags.coverage), bags.pairs.bags
    highest = empty.scatter_reduce(
        0, owners[:, None].expand_as(logits), logits.detach(), "amax", include_self=False
    )
    return highest + empty.index_add(0, owners, (logits - rows(highest, owners)).exp()).log()


def _cross_entropy(logits: Any, labels: Any) -> Any:
    return functional.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="sum")
