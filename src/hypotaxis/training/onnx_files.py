"""Writing a torch module as a compact ONNX file, and getting its weights back out."""

import inspect
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from hypotaxis.model.stage import Axis, Stage, Wide, shapes_of
from hypotaxis.model.weights import Array

_TRACED_SIZE = 5


def _sample_size(axis: Axis, width: int) -> int:
    if isinstance(axis, Wide):
        return axis.times * width + axis.plus
    return axis if isinstance(axis, int) else _TRACED_SIZE


def write_stage(stage: Stage[Any, Any], module: nn.Module, width: int, path: Path) -> None:
    """It is traced on zeros. Weights keep their torch names, so that `read_weights` can find them."""
    takes, gives = shapes_of(stage.takes), shapes_of(stage.gives)
    inputs = {
        name: torch.from_numpy(np.zeros([_sample_size(axis, width) for axis in shape.axes], shape.dtype))
        for name, shape in takes.items()
    }
    axes = {
        name: {place: axis for place, axis in enumerate(shape.axes) if isinstance(axis, str)}
        for name, shape in (takes | gives).items()
    }
    arguments = list(inspect.signature(module.forward).parameters)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(inputs[name] for name in arguments),
            path,
            input_names=arguments,
            output_names=list(gives),
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(path)
    if stage.is_encoder:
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


def read_weights(path: Path) -> dict[str, Array]:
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
        weights[plain] = array.T if name in multiplied else array
    # The exporter stores equal weights once.
    copies = [node for node in graph.node if node.op_type == "Identity" and node.input[0] in weights]
    return weights | {node.output[0]: weights[node.input[0]] for node in copies}
