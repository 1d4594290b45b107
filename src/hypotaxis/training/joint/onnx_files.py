"""Writing a torch module as a compact ONNX file, and getting its weights back out."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from hypotaxis.runtime.scorer import Array


def write_stage(module: nn.Module, inputs: Mapping[str, Tensor], path: Path, *, int8: bool) -> None:
    """Weights keep their torch names, so that `read_weights` can find them."""
    with torch.no_grad():
        outputs = [f"output{index}" for index in range(len(module.eval()(**inputs)))]
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, *outputs]}
    if "masks" in axes:
        axes["masks"][2] = "words_rows"
    if "weights" in axes:
        axes["weights"][1] = axes["output0"][1] = "weights_columns"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(path)
    if int8:
        _quantize(model, path)
    else:
        _store_as_float16(model)
        onnx.save(model, path)


def _quantize(model: onnx.ModelProto, path: Path) -> None:
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    # The quantiser takes only weights that feed a product directly.
    transposed = {}
    for node in [n for n in model.graph.node if n.op_type == "Transpose" and n.input[0] in weights]:
        tensor = weights[node.input[0]]
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).T, tensor.name))
        transposed[node.output[0]] = tensor.name
        model.graph.node.remove(node)
    for node in model.graph.node:
        node.input[:] = [transposed.get(name, name) for name in node.input]
    # A table has one scale for all its rows, which blurs positions. Only the largest is worth it.
    tables = [node for node in model.graph.node if node.op_type == "Gather" and node.input[0] in weights]
    largest = max((node.input[0] for node in tables), key=lambda name: weights[name].dims[0])
    # The quantiser logs advice to the root logger on every call.
    logging.disable(logging.WARNING)
    try:
        # Seven bits keep sums from saturating on processors without VNNI.
        quantize_dynamic(
            model,
            path,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=[node.name for node in tables if node.input[0] != largest],
        )
    finally:
        logging.disable(logging.NOTSET)


def _store_as_float16(model: onnx.ModelProto) -> None:
    """Halves the file. ONNX Runtime widens the weights again when it loads them."""
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            name = tensor.name
            tensor.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}_half")
            )
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )


def read_weights(path: Path) -> dict[str, Tensor]:
    graph = onnx.load(path).graph
    stored: dict[str, Array] = {
        t.name: numpy_helper.to_array(t).astype(np.float32) for t in graph.initializer
    }
    multiplied = {node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
    weights = {}
    for name, array in stored.items():
        plain = name.removesuffix("_half").removesuffix("_quantized").removesuffix("_Transposed")
        if name.endswith("_quantized"):
            array = (array - stored[name.replace("_quantized", "_zero_point")]) * stored[
                name.replace("_quantized", "_scale")
            ]
        weights[plain] = torch.tensor(array.T if name in multiplied else array)
    # The exporter stores equal weights once.
    copies = [node for node in graph.node if node.op_type == "Identity" and node.input[0] in weights]
    return weights | {node.output[0]: weights[node.input[0]] for node in copies}
