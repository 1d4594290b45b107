"""A frozen encoder in 8-bit arithmetic, for labelling much text on a CPU."""

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

_ZERO = 128
# Seven bits keep sums from saturating on processors without VNNI.
_LARGEST_WEIGHT = 63


class Int8Linear(nn.Module):
    """Each row of weights and each subword has a scale of its own."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        scales = _scales(layer.weight.detach(), _LARGEST_WEIGHT)
        self._product = _integer_product((layer.weight.detach() / scales).round().to(torch.int8).T)
        self.scales, self.layer = scales.T, layer

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        # A few dimensions are large for every subword, and would leave the others few levels.
        mean = rows.mean(0)
        rows = rows - mean
        scales = _scales(rows, _ZERO - 1)
        whole = rows.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)
        products = torch.from_numpy(self._product.run(None, {"rows": whole.numpy()})[0]) * scales
        return torch.addcmul(self.layer(mean), products, self.scales).unflatten(0, inputs.shape[:-1])


def use_int8(encoder: nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))


def _scales(rows: Tensor, largest: int) -> Tensor:
    return rows.abs().amax(1, keepdim=True).clamp(min=1e-8) / largest


def _integer_product(weights: Tensor) -> onnxruntime.InferenceSession:
    """Torch's own is 25 times slower than floats on processors without AVX-512."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weights", "zero"], ["products"])],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("products", TensorProto.INT32, None)],
        [
            numpy_helper.from_array(weights.numpy(), "weights"),
            numpy_helper.from_array(np.array(_ZERO, np.uint8), "zero"),
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
