"""Frozen linear layers in 8-bit integers, which a CPU multiplies about twice as fast as floats."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from hypotaxis.model.stage import blocks

# Seven bits keep sums from saturating on processors without VNNI.
_LARGEST_WEIGHT = 63
# A few features of a large encoder dwarf the others, and would leave them no bits.
# Those are multiplied as floats (Dettmers et al. 2022).
_OUTLIERS = 16
_ROWS_AT_ONCE = 16
_TINY = 1e-20
_PRODUCT = """
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
product (float[rows, features] inputs) => (float[rows, columns] outputs) {
    outputs = com.microsoft.DynamicQuantizeMatMul(inputs, weights, scales)
}
"""


def _largest(values: Tensor, axis: int) -> Tensor:
    return torch.maximum(values.amax(axis), -values.amin(axis)) + _TINY


class _Product:
    """Multiplies by one matrix. ONNX Runtime has the kernels; torch is dropping its own."""

    def __init__(self, weights: Tensor) -> None:
        # Large temporary arrays, between the ones that stay, would leave a gigabyte of holes in the heap.
        scales = _largest(weights, 0) / _LARGEST_WEIGHT
        rounded = torch.empty(weights.shape, dtype=torch.int8)
        for rows in blocks(len(weights), _ROWS_AT_ONCE):
            rounded[rows] = (weights[rows] / scales).round_()
        model = onnx.parser.parse_model(_PRODUCT)
        for name, values in (("weights", rounded), ("scales", scales)):
            model.graph.initializer.append(onnx.numpy_helper.from_array(values.numpy(), name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        # A session that is made from bytes keeps them.
        with TemporaryDirectory() as folder:
            onnx.save(model, path := str(Path(folder, "product.onnx")))
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, inputs: Tensor) -> Tensor:
        """Overwrites `inputs`. The runtime has one scale for all rows, so they are evened out first."""
        sizes = _largest(inputs, 1)[:, None]
        return torch.from_numpy(self._session.run(None, {"inputs": inputs.div_(sizes).numpy()})[0]).mul_(
            sizes
        )


class Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        # No copy: these are the pages of the encoder's file.
        self._weights = layer.weight.detach().T
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach().clone()
        self._product = _Product(self._weights)

    @cached_property
    def _transposed_product(self) -> _Product:
        return _Product(self._weights.T)

    def forward(self, inputs: Tensor) -> Tensor:
        function: Any = _Linear
        outputs: Tensor = function.apply(inputs.flatten(0, -2), self)
        return outputs.view(*inputs.shape[:-1], -1)

    def outputs(self, inputs: Tensor) -> Tensor:
        sizes = _largest(inputs, 0)
        outliers = sizes.topk(min(_OUTLIERS, len(sizes))).indices
        rest = self._product(inputs.index_fill(1, outliers, 0))
        return rest.addmm_(inputs[:, outliers], self._weights[outliers]).add_(self._bias)

    def input_gradients(self, gradients: Tensor) -> Tensor:
        return self._transposed_product(gradients.clone(memory_format=torch.contiguous_format))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        context.layer = layer
        return layer.outputs(inputs.detach())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.input_gradients(gradients[0]), None


def round_frozen_layers(encoder: nn.Module) -> None:
    for parent in [module for module in encoder.modules() if not isinstance(module, nn.Linear)]:
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and not child.weight.requires_grad:
                setattr(parent, name, Int8Linear(child))
