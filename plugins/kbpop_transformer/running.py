"""Running a trained network's layers: a small one's in onnxruntime, and a large one's in torch."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from kbpop.plugin import KbpopError

from .inputs import Input
from .network import Network, in_layers
from .pretrained import Pretrained

Runner = Callable[[Sequence[Input]], list[Any]]
"""Gives the wanted states of each input."""


def runner(network: Network, pretrained: Pretrained) -> Runner:
    if network.graph:
        return _OnnxRunner(network, pretrained)
    try:
        from .layers import TorchRunner
    except ModuleNotFoundError as error:
        raise KbpopError(f"a large network needs {error.name}. Install kbpop's careful extra.") from error
    return TorchRunner(network, pretrained)


class _OnnxRunner:
    def __init__(self, network: Network, pretrained: Pretrained) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # else it reports its use to Microsoft
        import onnxruntime

        self._network, self._pretrained = network, pretrained
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is fused already, and onnxruntime's fused layer norm is the slower one.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        names = [name for name in network.arrays if in_layers(name)]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(network.arrays[name]) for name in names]
        options.add_external_initializers(names, values)
        try:
            self._session = onnxruntime.InferenceSession(
                network.graph, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors have no common base
            raise KbpopError(f"a network's layers.onnx is damaged, or is another model's: {error}") from error

    def __call__(self, inputs: Sequence[Input]) -> list[Any]:
        """One at a time: activations are scaled for each run, so inputs that shared one would affect each
        other."""
        return [self._states(one) for one in inputs]

    def _states(self, one: Input) -> Any:
        embedded = self._pretrained.embed(one.pieces) + self._network.heads["traits.table"][one.traits].sum(1)
        return self._session.run(None, {"inputs": embedded[None]})[0][0][one.wanted]
