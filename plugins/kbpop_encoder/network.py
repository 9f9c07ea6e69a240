"""A trained network, as it is saved and as it runs."""

import json
import os
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kbpop.plugin import KbpopError

from .heads import Weights

FORMAT = 1
_LEVELS = 63
"""Seven bits. With eight, sums overflow on x86 processors that lack VNNI, and results differ by machine."""
_SMALLEST_QUANTISED = 4096


@dataclass(frozen=True)
class Labels:
    types: list[str]
    relations: list[str]
    literals: list[str]
    """The literal types that an object may have."""


@dataclass(frozen=True)
class Origin:
    """The pretrained encoder that the network was tuned from."""

    source: str
    digest: str
    layers: int
    head_width: int


@dataclass(frozen=True)
class Network:
    origin: Origin
    labels: Labels
    arrays: Weights
    """A large matrix is in int8, with a factor for each column under its name and `.scale`."""
    graph: bytes
    """The layers in ONNX, with their weights left out."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        description = {"format": FORMAT, "origin": asdict(self.origin), "labels": asdict(self.labels)}
        (folder / "weights.safetensors").write_bytes(save(dict(self.arrays)))
        (folder / "network.json").write_text(json.dumps(description, indent=1))
        (folder / "layers.onnx").write_bytes(self.graph)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        try:
            description = json.loads((folder / "network.json").read_bytes())
            if description["format"] > FORMAT:
                raise KbpopError(f"the encoder in {folder} was made by a later kbpop. Upgrade to use it.")
            return cls(
                Origin(**description["origin"]),
                Labels(**description["labels"]),
                load((folder / "weights.safetensors").read_bytes()),
                (folder / "layers.onnx").read_bytes(),
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise KbpopError(f"cannot read the encoder in {folder}: {error}") from error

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

    def run(self, inputs: Any) -> Any:
        """The last layer's states for one window. Activations are scaled for each run, so a run that held
        several windows would make each depend on the others."""
        return self._session.run(None, {"inputs": inputs[None]})[0][0]

    @cached_property
    def _session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # else it reports its use to Microsoft
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is fused already, and onnxruntime's fused layer norm is the slower one.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        names = [name for name in self.arrays if in_layers(name)]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(self.arrays[name]) for name in names]
        options.add_external_initializers(names, values)
        try:
            return onnxruntime.InferenceSession(self.graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no common base
            raise KbpopError(
                f"the encoder's layers.onnx is damaged, or is another model's: {error}"
            ) from error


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
