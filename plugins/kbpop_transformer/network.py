"""A trained network, as it is saved."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kbpop.plugin import KbpopError

from .pretrained import Pretrained, shared_pretrained

Weights = Mapping[str, Any]

FORMAT = 1
_LEVELS = 63
"""Seven bits. With eight, sums overflow on x86 processors that lack VNNI, and results differ by machine."""
_SMALLEST_QUANTISED = 4096
_BERT_NAMES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "narrow_norm": ("output.LayerNorm",),
}


@dataclass(frozen=True)
class Origin:
    """The pretrained model that the network was tuned from."""

    source: str
    digest: str
    layers: int
    head_width: int


@dataclass(frozen=True)
class Network:
    origin: Origin
    labels: Mapping[str, list[str]]
    """What the heads' outputs stand for."""
    arrays: Weights
    """A large matrix is in int8, with a factor for each column under its name and `.scale`. Layers that were
    tuned through adapters have only those: two thin matrices, `.down` and `.up`, for each of their own."""
    graph: bytes
    """The layers in ONNX, with their weights left out. A large network has none, and runs in torch."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        description = {"format": FORMAT, "origin": asdict(self.origin), "labels": self.labels}
        (folder / "weights.safetensors").write_bytes(save(dict(self.arrays)))
        (folder / "network.json").write_text(json.dumps(description | {"large": not self.graph}, indent=1))
        if self.graph:
            (folder / "layers.onnx").write_bytes(self.graph)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        try:
            description = json.loads((folder / "network.json").read_bytes())
            if description["format"] > FORMAT:
                raise KbpopError(f"the network in {folder} was made by a later kbpop. Upgrade to use it.")
            return cls(
                Origin(**description["origin"]),
                description["labels"],
                load((folder / "weights.safetensors").read_bytes()),
                b"" if description.get("large") else (folder / "layers.onnx").read_bytes(),
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise KbpopError(f"cannot read the network in {folder}: {error}") from error

    def pretrained(self, source: str = "") -> Pretrained:
        """The model that it was tuned from, or a copy of that."""
        pretrained = shared_pretrained(source or self.origin.source)
        if pretrained.digest != self.origin.digest:
            raise KbpopError(
                f"'{pretrained.source}' has other embeddings than those that the network was trained with, "
                f"from '{self.origin.source}'. Name a copy of those in the plugin's setting `pretrained`."
            )
        return pretrained

    def weights(self, layers: bool) -> Weights:
        """In float32, those of the layers or else those of the heads."""
        return {
            name: array * self.arrays.get(f"{name}.scale", np.float32(1))
            for name, array in self.arrays.items()
            if not name.endswith(".scale") and in_layers(name) == layers
        }

    @cached_property
    def heads(self) -> Weights:
        return self.weights(layers=False)


def pretrained_origin(pretrained: Pretrained) -> Origin:
    head_width = pretrained.width // pretrained.config["num_attention_heads"]
    return Origin(pretrained.source, pretrained.digest, pretrained.config["num_hidden_layers"], head_width)


def pretrained_layers(pretrained: Pretrained) -> Weights:
    return {
        f"layer{n}.{ours}.{part}": np.concatenate(
            [pretrained.tensor(f"encoder.layer.{n}.{name}.{part}") for name in theirs]
        ).T
        for n in range(pretrained.config["num_hidden_layers"])
        for ours, theirs in _BERT_NAMES.items()
        for part in ("weight", "bias")
    }


def in_layers(name: str) -> bool:
    return name.startswith("layer")


def quantised(weights: Weights) -> Weights:
    arrays = {}
    for name, array in weights.items():
        if array.ndim == 2 and (in_layers(name) or array.size >= _SMALLEST_QUANTISED):
            levels = _LEVELS if in_layers(name) else np.iinfo(np.int8).max
            scale = arrays[f"{name}.scale"] = np.abs(array).max(0).clip(min=1e-9) / levels
            arrays[name] = np.ascontiguousarray((array / scale).round(), np.int8)
        else:
            arrays[name] = array.copy()
    return arrays
