"""BERT's layers in torch, for training."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from .heads import Weights
from .network import Origin
from .pretrained import Pretrained, fetch

EPSILON = 1e-12
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Such a processor multiplies matrices twice as fast at half the precision."""
_BERT_NAMES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "narrow_norm": ("output.LayerNorm",),
}


def pretrained_layers(pretrained: Pretrained) -> tuple[Origin, Weights]:
    config = json.loads(fetch(pretrained.source, "config.json").read_bytes())
    head_width = pretrained.width // config["num_attention_heads"]
    origin = Origin(pretrained.source, pretrained.digest, config["num_hidden_layers"], head_width)
    return origin, {
        f"layer{n}.{ours}.{part}": np.concatenate(
            [pretrained.tensor(f"encoder.layer.{n}.{name}.{part}") for name in theirs]
        ).T
        for n in range(origin.layers)
        for ours, theirs in _BERT_NAMES.items()
        for part in ("weight", "bias")
    }


def encode(weights: Weights, origin: Origin, states: Any, lengths: Sequence[int], dropout: float) -> Any:
    """The states of windows that stand one after another, so that no time goes on padding."""

    def linear(name: str, inputs: Any) -> Any:
        with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
            return torch.addmm(weights[f"{name}.bias"], inputs, weights[f"{name}.weight"])

    def normed(name: str, change: Any, states: Any) -> Any:
        gain, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
        return functional.layer_norm(
            states + functional.dropout(change, dropout), gain.shape, gain, shift, EPSILON
        )

    def attend(window: Any) -> Any:
        parts = window.view(1, len(window), 3, -1, origin.head_width).unbind(2)
        attended = functional.scaled_dot_product_attention(*(part.transpose(1, 2) for part in parts))
        return attended.transpose(1, 2).reshape(len(window), -1)

    for layer in (f"layer{n}" for n in range(origin.layers)):
        parts = linear(f"{layer}.attend", states).float()  # attention is slower in bfloat16
        attended = torch.cat([attend(w) for w in parts.split(lengths)])
        states = normed(f"{layer}.mix_norm", linear(f"{layer}.mix", attended), states)
        widened = functional.gelu(linear(f"{layer}.widen", states))
        states = normed(f"{layer}.narrow_norm", linear(f"{layer}.narrow", widened), states)
    return states
