"""The layers in torch, on a GPU if there is one: for training, and for running a large network."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from .inputs import Input, rows
from .network import Network, Origin, Weights, pretrained_layers
from .pretrained import Pretrained

EPSILON = 1e-12
_INPUTS_AT_ONCE = 128


class Packed(NamedTuple):
    """Inputs side by side in rows of one length, so that little time goes on padding."""

    pieces: Any
    positions: Any
    traits: Any
    owners: Any
    """The number of each piece's input, or -1 for padding."""
    wanted: Any
    """Counted through all the rows."""


def pack(inputs: Sequence[Input]) -> Packed:
    lengths = [len(one.pieces) for one in inputs]
    length = -(-max(lengths) // 8) * 8
    filled: list[int] = []
    starts = [0] * len(inputs)
    for n in sorted(range(len(inputs)), key=lambda n: -lengths[n]):
        row = next((row for row, used in enumerate(filled) if used + lengths[n] <= length), len(filled))
        filled += [0] * (row == len(filled))
        starts[n] = row * length + filled[row]
        filled[row] += lengths[n]
    positions = np.concatenate([np.arange(own) for own in lengths])
    places = np.repeat(starts, lengths) + positions

    def spread(values: Any, padding: int = 0) -> Any:
        table = np.full((len(filled) * length, *values.shape[1:]), padding)
        table[places] = values
        return table.reshape(len(filled), length, *values.shape[1:])

    return Packed(
        spread(np.concatenate([one.pieces for one in inputs])),
        spread(positions),
        spread(np.concatenate([one.traits for one in inputs])),
        spread(np.repeat(np.arange(len(inputs)), lengths), -1),
        np.concatenate([one.wanted + start for one, start in zip(inputs, starts, strict=True)]),
    )


class Layers:
    def __init__(self, origin: Origin, pretrained: Pretrained, weights: Weights) -> None:
        self.origin = origin
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # A GPU multiplies matrices many times as fast at half the precision, and some processors twice.
        halved = self.device == "cuda" or torch.cpu._is_avx512_bf16_supported()
        self._precision = torch.bfloat16 if halved else torch.float32
        torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles a kernel for each new shape
        torch.backends.cuda.matmul.allow_tf32 = True
        self.weights = {name: self.moved(array.copy()) for name, array in weights.items()}
        self._frozen = {}
        if "layer0.mix.up" in weights:
            for name, array in pretrained_layers(pretrained).items():
                self._frozen[name] = self.moved(array).to(
                    torch.float32 if "_norm" in name else self._precision
                )
        self._embeddings = self.moved(
            (pretrained.words, pretrained.positions, pretrained.gain, pretrained.shift)
        )

    def moved(self, value: Any) -> Any:
        """An array, or tuples of them, as tensors on the device."""
        if isinstance(value, tuple | list):
            return getattr(value, "_make", tuple)(map(self.moved, value))
        return value if value is None else torch.as_tensor(value).to(self.device, non_blocking=True)

    def states(self, packed: Packed, dropout: float = 0.0) -> Any:
        """The wanted states of the inputs, one after another."""
        weights = self._frozen | self.weights
        words, positions, gain, shift = self._embeddings
        states = functional.layer_norm(
            words[packed.pieces] + positions[packed.positions], gain.shape, gain, shift, EPSILON
        )
        chosen = states.new_zeros(*packed.pieces.shape, len(weights["traits.table"]))
        states = (states + chosen.scatter_(2, packed.traits, 1.0) @ weights["traits.table"]).flatten(0, 1)
        apart = packed.owners[:, None, :, None] != packed.owners[:, None, None, :]
        mask = torch.zeros_like(apart, dtype=self._precision).masked_fill(apart, -torch.inf)

        def linear(name: str, inputs: Any) -> Any:
            inputs = inputs.to(self._precision)
            bias, weight = (weights[f"{name}.{part}"].to(self._precision) for part in ("bias", "weight"))
            outputs = torch.addmm(bias, inputs, weight)
            if f"{name}.up" in weights:
                down, up = (weights[f"{name}.{part}"].to(self._precision) for part in ("down", "up"))
                outputs = outputs.addmm_(inputs @ down, up)
            return outputs

        def normed(name: str, change: Any, states: Any) -> Any:
            gain, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
            return functional.layer_norm(
                states + functional.dropout(change, dropout), gain.shape, gain, shift, EPSILON
            )

        for layer in (f"layer{n}" for n in range(self.origin.layers)):
            parts = linear(f"{layer}.attend", states).view(
                *packed.pieces.shape, 3, -1, self.origin.head_width
            )
            query, key, value = (part.transpose(1, 2) for part in parts.unbind(2))
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
            attended = attended.transpose(1, 2).reshape(len(states), -1)
            states = normed(f"{layer}.mix_norm", linear(f"{layer}.mix", attended), states)
            widened = functional.gelu(linear(f"{layer}.widen", states))
            states = normed(f"{layer}.narrow_norm", linear(f"{layer}.narrow", widened), states)
        return rows(states, packed.wanted)


class TorchRunner:
    def __init__(self, network: Network, pretrained: Pretrained) -> None:
        self._layers = Layers(network.origin, pretrained, {**network.weights(layers=True), **network.heads})

    @torch.no_grad()
    def __call__(self, inputs: Sequence[Input]) -> list[Any]:
        found: list[Any] = []
        for first in range(0, len(inputs), _INPUTS_AT_ONCE):
            some = inputs[first : first + _INPUTS_AT_ONCE]
            states = self._layers.states(self._layers.moved(pack(some))).cpu().numpy()
            found += np.split(states, list(accumulate(len(one.wanted) for one in some[:-1])))
        return found
