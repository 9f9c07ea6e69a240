"""Fine-tuning the layers and heads together. This, and what it alone imports, needs torch and onnx."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, islice
from math import ceil
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from kbpop.plugin import Example, KbpopError, Ontology

from . import heads
from .graph import layers_graph
from .layers import encode
from .lessons import UNKNOWN, Bags, Lesson, choose_labels, fact_counts, joined, lessons
from .network import Network, in_layers, quantised
from .pairs import Pairs
from .pretrained import Pretrained
from .pruning import Pruner
from .start import starting_weights
from .windows import SHAPES

_log = logging.getLogger(__name__)

_BATCH_PIECES = 600
_FEWEST_STEPS, _MOST_EPOCHS = 200, 30
"""A small set is gone through more often than asked, until either is reached."""
_STEPS_PER_REPORT = 250
_WARM_UP = 0.05
_PRUNING_STARTS, _PRUNING_ENDS, _PRUNINGS = 0.15, 0.55, 60
"""Pruning waits until the heads show what they need, and leaves time to recover."""
_LAYER_DECAY = 0.87
"""A layer's learning rate, as a share of that of the layer above."""
_HEAD_BOOST = 5
_DROPOUT, _LAYER_DROPOUT = 0.1, 0.05
_HIDE = 0.06
"""The share of capitalised pieces that are masked, so that unseen names are read from their context."""
_NAME_WEIGHT, _TYPE_WEIGHT = 0.6, 0.3


@dataclass(frozen=True)
class Schedule:
    epochs: float
    max_steps: int
    learning_rate: float
    keep: float
    seed: int


def train(
    examples: Sequence[Example],
    ontology: Ontology,
    pretrained: Pretrained,
    base: Network | None,
    schedule: Schedule,
) -> Iterator[Network]:
    """The network as it stands from time to time. The last is the finished one."""
    torch.manual_seed(schedule.seed)
    trainer = _Trainer(examples, ontology, pretrained, base, np.random.default_rng(schedule.seed))
    per_epoch = sum(1 for _ in trainer.epoch())
    fewest = min(_FEWEST_STEPS, _MOST_EPOCHS * per_epoch)
    steps = min(max(ceil(schedule.epochs * per_epoch), fewest), schedule.max_steps)
    batches = (batch for _ in count() for batch in trainer.epoch())
    shares = {
        ceil(steps * (_PRUNING_ENDS - left * (_PRUNING_ENDS - _PRUNING_STARTS))): (
            schedule.keep + max(trainer.pruner.share - schedule.keep, 0) * left**2
        )
        for left in np.linspace(1, 0, _PRUNINGS)
    }
    losses = []
    for step, batch in enumerate(islice(batches, steps), 1):
        pace = min(step / (_WARM_UP * steps), (steps + 1 - step) / ((1 - _WARM_UP) * steps), 1)
        losses.append(trainer.step(batch, schedule.learning_rate * pace))
        if step in shares:
            trainer.pruner.prune(shares[step])
        if step % _STEPS_PER_REPORT == 0 or step == steps:
            _log.info("step %d of %d: loss %.2f on names, %.2f on facts", step, steps, *np.mean(losses, 0))
            losses = []
            yield trainer.network()


class _Trainer:
    def __init__(
        self,
        examples: Sequence[Example],
        ontology: Ontology,
        pretrained: Pretrained,
        base: Network | None,
        random: np.random.Generator,
    ) -> None:
        self.pretrained, self.random = pretrained, random
        self.labels = choose_labels(examples, ontology, base.labels if base else None)
        self.lessons = [
            lesson for example in examples for lesson in lessons(example, self.labels, pretrained)
        ]
        if not self.lessons:
            raise KbpopError("the encoder has no text to learn from.")
        self.origin, start = starting_weights(pretrained, base, self.labels, ontology, random)
        self.weights = {name: torch.tensor(a.copy(), requires_grad=True) for name, a in start.items()}
        counts = fact_counts(examples)
        commonest = max(counts.values(), default=1)
        rarity = torch.tensor([commonest / max(counts[r], 1) for r in self.labels.relations])
        self.emphasis = (1.5 * rarity**0.15).clamp(max=3)
        """How much more a listed fact of each relation counts than a missing one."""
        groups = [
            {"params": [weight], "share": self._share(name), "weight_decay": 0.02 * (weight.ndim == 2)}
            for name, weight in self.weights.items()
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.pruner = Pruner(self.weights, self.origin, self.optimiser)

    def epoch(self) -> Iterator[list[Lesson]]:
        batch, size = [], 0
        for n in self.random.permutation(len(self.lessons)):
            batch.append(self.lessons[n])
            size += batch[-1].size
            if size >= _BATCH_PIECES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def step(self, batch: Sequence[Lesson], rate: float) -> tuple[float, float]:
        words = functional.dropout(self._words(batch), _DROPOUT)
        names, facts = self._name_loss(batch, words), self._fact_loss(batch, words)
        (names + facts).backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.pruner.observe()
        for group in self.optimiser.param_groups:
            group["lr"] = rate * group["share"]
        self.optimiser.step()
        self.optimiser.zero_grad()
        return names.item(), facts.item()

    def network(self) -> Network:
        arrays = quantised({name: weight.detach().numpy() for name, weight in self.weights.items()})
        return Network(self.origin, self.labels, arrays, layers_graph(arrays, self.origin))

    def _share(self, name: str) -> float:
        if not in_layers(name):
            return _HEAD_BOOST * (2 if name.endswith(".table") else 1)
        return _LAYER_DECAY ** (self.origin.layers - 1 - int(name.partition(".")[0].removeprefix("layer")))

    def _words(self, batch: Sequence[Lesson]) -> Any:
        windows = [window for lesson in batch for window in lesson.windows]
        embedded = []
        for window in windows:
            hidden = (window.traits[:, 0] == SHAPES["title"]) & (
                self.random.random(len(window.pieces)) < _HIDE
            )
            embedded.append(self.pretrained.embed(np.where(hidden, self.pretrained.mask, window.pieces)))
        lengths = [len(window.pieces) for window in windows]
        inputs = heads.with_traits(
            self.weights, _stacked(embedded), _stacked([w.traits for w in windows]).long()
        )
        firsts = [w.firsts + start for w, start in zip(windows, accumulate(lengths, initial=0), strict=False)]
        return encode(self.weights, self.origin, inputs, lengths, _LAYER_DROPOUT)[_stacked(firsts)]

    def _name_loss(self, batch: Sequence[Lesson], words: Any) -> Any:
        previous = (
            torch.arange(len(words))
            - _stacked(
                [np.arange(len(window.tokens)) > 0 for lesson in batch for window in lesson.windows]
            ).long()
        )
        logits = heads.boundary_logits(self.weights, words, previous)
        loss = _NAME_WEIGHT * _cross_entropy(logits, [lesson.boundaries for lesson in batch])
        if self.labels.types:
            logits = heads.type_logits(self.weights, words)
            loss = loss + _TYPE_WEIGHT * _cross_entropy(logits, [lesson.types for lesson in batch])
        return loss

    def _fact_loss(self, batch: Sequence[Lesson], words: Any) -> Any:
        starts = accumulate((len(lesson.boundaries) for lesson in batch), initial=0)
        parts = [
            (start, bags)
            for lesson, start in zip(batch, starts, strict=False)
            if (bags := lesson.bags(self.labels))
        ]
        if not parts:
            return torch.zeros(())
        bags = joined(parts)
        pairs = Pairs(*map(torch.from_numpy, bags.pairs))
        logits = _pooled(heads.relation_logits(self.weights, words, pairs), pairs.bags)
        return listing_loss(logits, bags, self.emphasis)


def listing_loss(logits: Any, bags: Bags, emphasis: Any) -> Any:
    """The likelihood of the lists, where a missing fact is either false or true and overlooked.

    So the more sure the network is of a missing fact, the less it is corrected, unless the list is complete.
    """
    true, false = functional.logsigmoid(logits), functional.logsigmoid(-logits)
    overlooked = true + torch.from_numpy(1 - bags.coverage).clamp(min=1e-9).log()
    return -torch.where(
        torch.from_numpy(bags.listed), emphasis * true, torch.logaddexp(false, overlooked)
    ).sum()


def _pooled(logits: Any, bags: Any) -> Any:
    """The log-sum-exp over each bag: one pair of mentions that states a fact is enough."""
    empty = logits.new_zeros(int(bags[-1]) + 1, logits.shape[1])
    highest = empty.scatter_reduce(
        0, bags[:, None].expand_as(logits), logits.detach(), "amax", include_self=False
    )
    return highest + empty.index_add(0, bags, (logits - highest[bags]).exp()).log()


def _cross_entropy(logits: Any, labels: Sequence[Any]) -> Any:
    return functional.cross_entropy(logits, _stacked(labels), ignore_index=UNKNOWN, reduction="sum")


def _stacked(arrays: Sequence[Any]) -> Any:
    return torch.from_numpy(np.concatenate(arrays))
