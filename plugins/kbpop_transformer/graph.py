"""The layers as an ONNX graph: `layers.py` again, in onnxruntime's fused and quantised operators."""

from typing import Any

from onnx import TensorProto, helper

from .layers import EPSILON
from .network import Origin, Weights, in_layers


def layers_graph(arrays: Weights, origin: Origin) -> bytes:
    """Weights are only named, since the network hands them to the session."""
    nodes: list[Any] = []

    def node(
        operator: str, *inputs: str, domain: str = "com.microsoft", outputs: int = 1, **more: Any
    ) -> Any:
        names = [f"{operator}.{len(nodes)}.{n}" for n in range(outputs)]
        nodes.append(helper.make_node(operator, inputs, names, domain=domain, **more))
        return names if outputs > 1 else names[0]

    def linear(name: str, inputs: str) -> Any:
        return node(
            "DynamicQuantizeMatMul", inputs, f"{name}.weight", f"{name}.weight.scale", "", f"{name}.bias"
        )

    def normed(name: str, change: str, states: str) -> Any:
        summed = node("Add", change, states, domain="")
        return node(
            "LayerNormalization", summed, f"{name}.weight", f"{name}.bias", domain="", epsilon=EPSILON
        )

    states = "inputs"
    for layer in (f"layer{n}" for n in range(origin.layers)):
        parts = node("Split", linear(f"{layer}.attend", states), domain="", outputs=3, axis=2)
        heads = len(arrays[f"{layer}.mix.weight"]) // origin.head_width
        attended = node("MultiHeadAttention", *parts, num_heads=heads)
        states = normed(f"{layer}.mix_norm", linear(f"{layer}.mix", attended), states)
        widened = node("Gelu", linear(f"{layer}.widen", states))
        states = normed(f"{layer}.narrow_norm", linear(f"{layer}.narrow", widened), states)

    shape = [1, "pieces", len(arrays["layer0.mix.bias"])]
    inputs, outputs = (
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, shape)] for n in ("inputs", states)
    )
    named = [_external(name, array) for name, array in sorted(arrays.items()) if in_layers(name)]
    model = helper.make_model(
        helper.make_graph(nodes, "layers", inputs, outputs, named),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _external(name: str, array: Any) -> Any:
    tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.safetensors")
    return tensor
