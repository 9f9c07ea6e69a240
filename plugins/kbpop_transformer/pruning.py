"""Removing the attention heads and feed-forward units that the task needs least, while it is learnt.

A part's worth is the running mean of the squared gradient of a gate on its output (Molchanov et al., 2019).
"""

from typing import Any, NamedTuple

import torch

from .network import Origin

_MEMORY = 0.98
_HEAD_COST = 105
"""The time that a head takes in use, in feed-forward units."""
_SLACK = 0.005
"""What rounding may leave over the share, so that a pruned network is not pruned again."""
_UNITS_AT_ONCE = 16
"""A layer keeps a multiple of this, which suits the processor's vectors."""


class _Block(NamedTuple):
    """Half of a layer: the map into its parts, and the map out of them."""

    into: str
    out_of: str
    copies: int
    """The outputs of `into` for each input of `out_of`: a query, a key and a value, or just one."""
    part_width: int
    part_cost: int
    at_once: int


class Pruner:
    """Shrinks the weights themselves, and the optimiser's state, so that training speeds up too."""

    def __init__(self, weights: dict[str, Any], origin: Origin, optimiser: Any) -> None:
        self._weights, self._optimiser = weights, optimiser
        blocks = [
            block
            for layer in (f"layer{n}" for n in range(origin.layers))
            for block in (
                _Block(f"{layer}.attend", f"{layer}.mix", 3, origin.head_width, _HEAD_COST, 1),
                _Block(f"{layer}.widen", f"{layer}.narrow", 1, 1, 1, _UNITS_AT_ONCE),
            )
        ]
        outputs = {block: weights[f"{block.out_of}.weight"].detach() for block in blocks}
        self._worth = {block: own.new_zeros(len(own) // block.part_width) for block, own in outputs.items()}
        width = len(weights["layer0.mix.bias"])
        self._full_cost = origin.layers * (width // origin.head_width * _HEAD_COST + 4 * width)

    @property
    def share(self) -> float:
        """What the layers cost now, against an unpruned BERT."""
        return sum(len(worth) * block.part_cost for block, worth in self._worth.items()) / self._full_cost

    @torch.no_grad()
    def observe(self) -> None:
        """Call after each backward pass."""
        for block, worth in self._worth.items():
            weight = self._weights[f"{block.out_of}.weight"]
            worth.lerp_((weight * weight.grad).reshape(len(worth), -1).sum(1) ** 2, 1 - _MEMORY)

    @torch.no_grad()
    def prune(self, share: float) -> None:
        """Keep the parts of most worth for their cost, until `self.share` is about `share`."""
        if self.share <= share + _SLACK:
            return
        values = torch.cat([worth / block.part_cost for block, worth in self._worth.items()])
        costs = torch.cat([torch.full_like(worth, block.part_cost) for block, worth in self._worth.items()])
        order = values.argsort(descending=True)
        chosen = torch.zeros_like(values, dtype=torch.bool)
        chosen[order] = costs[order].cumsum(0) <= share * self._full_cost
        sizes = [len(worth) for worth in self._worth.values()]
        for (block, worth), own in zip(list(self._worth.items()), chosen.split(sizes), strict=True):
            count = max(round(int(own.sum()) / block.at_once), 1) * block.at_once
            if count < len(worth):
                self._keep(block, worth.topk(count).indices.sort().values)

    def _keep(self, block: _Block, parts: Any) -> None:
        inputs = torch.arange(len(self._worth[block]) * block.part_width, device=parts.device)
        rows = inputs.view(-1, block.part_width)[parts].flatten()
        columns = torch.cat([rows + copy * len(inputs) for copy in range(block.copies)])
        self._worth[block] = self._worth[block][parts]
        self._select(f"{block.out_of}.weight", 0, rows)
        self._select(f"{block.into}.weight", 1, columns)
        self._select(f"{block.into}.bias", 0, columns)

    def _select(self, name: str, axis: int, kept: Any) -> None:
        old = self._weights[name]
        new = self._weights[name] = old.index_select(axis, kept).requires_grad_()
        self._optimiser.state[new] = {
            key: value.index_select(axis, kept) if value.ndim else value
            for key, value in self._optimiser.state.pop(old).items()
        }
        for group in self._optimiser.param_groups:
            group["params"] = [new if weight is old else weight for weight in group["params"]]
