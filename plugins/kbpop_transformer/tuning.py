"""Fine-tuning the layers and a task's heads together. This needs torch and onnx."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import ceil
from typing import Any, Protocol

import numpy as np
import torch

from .graph import layers_graph
from .inputs import Input
from .layers import Layers, Packed, pack
from .network import Network, Origin, Weights, in_layers, pretrained_layers, pretrained_origin, quantised
from .pretrained import Pretrained
from .pruning import Pruner

_log = logging.getLogger(__name__)

_FEWEST_STEPS, _MOST_EPOCHS = 200, 30
"""A small set is gone through more often than asked, until either is reached."""
_STEPS_PER_REPORT = 250
_WARM_UP = 0.05
_PRUNING_STARTS, _PRUNING_ENDS, _PRUNINGS = 0.15, 0.55, 60
"""Pruning waits until the heads show what they need, and leaves time to recover."""
_LOWEST_LAYER_SHARE = 0.5
"""The first layer's learning rate, as a share of the last one's."""
_DROPOUT, _LAYER_DROPOUT = 0.1, 0.05
_WIDEST_SMALL = 768
"""A wider network is large. Its activations do not survive onnxruntime's eight bits."""
_MOST_FEEDERS = 6
"""The processes that prepare batches for a GPU."""


@dataclass(frozen=True)
class Schedule:
    epochs: float
    max_steps: int
    batch: int
    """The least number of word pieces in a step."""
    learning_rate: float
    head_rate: float
    keep: float
    seed: int


class Task(Protocol):
    """What a plugin teaches: numbered items, and the loss on a batch of them."""

    @property
    def labels(self) -> Mapping[str, list[str]]: ...

    @property
    def sizes(self) -> Sequence[int]:
        """About how many word pieces each item has."""

    def prepare(self, items: Sequence[int], random: np.random.Generator) -> tuple[Sequence[Input], Any]:
        """The inputs, and tuples of arrays that `loss` gets as tensors."""

    def loss(self, weights: Weights, states: Any, targets: Any) -> Any:
        """A tensor of the losses that are summed."""


def first_weights(pretrained: Pretrained, base: Network | None) -> tuple[Origin, dict[str, Any]]:
    """All those of the base, or with none the pretrained layers."""
    if base:
        return base.origin, {**base.weights(layers=True), **base.heads}
    return pretrained_origin(pretrained), dict(pretrained_layers(pretrained))


def adapters(layers: Weights, rank: int, random: np.random.Generator) -> dict[str, Any]:
    """Thin matrices whose product, at first zero, is added to each frozen one (Hu et al., 2021)."""
    found = {}
    for name, array in layers.items():
        if array.ndim == 2:
            (inputs, outputs), part = array.shape, name.removesuffix(".weight")
            found[f"{part}.down"] = random.normal(0, inputs**-0.5, (inputs, rank)).astype(np.float32)
            found[f"{part}.up"] = np.zeros((rank, outputs), np.float32)
    return found


class Tuner:
    def __init__(
        self, task: Task, origin: Origin, pretrained: Pretrained, weights: Weights, schedule: Schedule
    ) -> None:
        torch.manual_seed(schedule.seed)
        self._task, self._schedule = task, schedule
        self._layers = Layers(origin, pretrained, weights)
        self._weights = self._layers.weights
        self._is_small = pretrained.width <= _WIDEST_SMALL and "layer0.mix.weight" in weights
        groups = [
            {
                "params": [self._weights[n].requires_grad_() for n in names],
                "peak": peak,
                "weight_decay": decay,
            }
            for (peak, decay), names in groupby(sorted(weights, key=self._rates), self._rates)
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def run(self) -> Iterator[int]:
        """Train, and yield the step's number from time to time."""
        plan, keep = self._plan(), self._schedule.keep
        steps, shares, losses = len(plan), {}, []
        if keep < 1:
            pruner = Pruner(self._weights, self._layers.origin, self._optimiser)
            for left in np.linspace(1, 0, _PRUNINGS):
                step = ceil(steps * (_PRUNING_ENDS - left * (_PRUNING_ENDS - _PRUNING_STARTS)))
                shares[step] = keep + max(pruner.share - keep, 0) * left**2
        on_gpu = self._layers.device == "cuda"
        batches = torch.utils.data.DataLoader(
            list(enumerate(plan)),
            batch_size=None,
            collate_fn=self._prepared,
            num_workers=min(_MOST_FEEDERS, os.cpu_count() or 1) * on_gpu,
        )
        for step, batch in enumerate(batches, 1):
            packed, targets = self._layers.moved(batch)
            states = torch.nn.functional.dropout(self._layers.states(packed, _LAYER_DROPOUT), _DROPOUT)
            loss = self._task.loss(self._weights, states, targets)
            loss.sum().backward()
            losses.append(loss.detach())
            torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
            if step <= max(shares, default=0):
                pruner.observe()
            self._step(min(step / (_WARM_UP * steps), (steps + 1 - step) / ((1 - _WARM_UP) * steps), 1))
            if step in shares:
                pruner.prune(shares[step])
            if step % _STEPS_PER_REPORT == 0 or step == steps:
                _log.info("step %d of %d: losses %s", step, steps, torch.stack(losses).mean(0).cpu().numpy())
                losses = []
                yield step

    def network(self) -> Network:
        arrays = quantised({name: weight.detach().cpu().numpy() for name, weight in self._weights.items()})
        origin = self._layers.origin
        return Network(
            origin, self._task.labels, arrays, layers_graph(arrays, origin) if self._is_small else b""
        )

    def _plan(self) -> list[list[int]]:
        """The items of each step."""
        schedule, sizes = self._schedule, self._task.sizes
        random = np.random.default_rng(schedule.seed)

        def epoch() -> Iterator[list[int]]:
            batch, size = [], 0
            for n in random.permutation(len(sizes)).tolist():
                batch.append(n)
                size += sizes[n]
                if size >= schedule.batch:
                    yield batch
                    batch, size = [], 0
            if batch:
                yield batch

        plan = list(epoch())
        fewest = min(_FEWEST_STEPS, _MOST_EPOCHS * len(plan))
        steps = min(max(ceil(schedule.epochs * len(plan)), fewest), schedule.max_steps)
        while len(plan) < steps:
            plan += islice(epoch(), steps - len(plan))
        return plan[:steps]

    def _prepared(self, numbered: tuple[int, list[int]]) -> tuple[Packed, Any]:
        step, items = numbered
        inputs, targets = self._task.prepare(items, np.random.default_rng([self._schedule.seed, step]))
        return pack(inputs), targets

    def _rates(self, name: str) -> tuple[float, float]:
        """A weight's highest learning rate, and its decay."""
        decay = 0.02 * (self._weights[name].ndim == 2)
        if not in_layers(name):
            return self._schedule.head_rate * (2 if name.endswith(".table") else 1), decay
        last = self._layers.origin.layers - 1
        below_last = last - int(name.partition(".")[0].removeprefix("layer"))
        return self._schedule.learning_rate * _LOWEST_LAYER_SHARE ** (below_last / max(last, 1)), decay

    def _step(self, pace: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = pace * group["peak"]
        self._optimiser.step()
        self._optimiser.zero_grad()
