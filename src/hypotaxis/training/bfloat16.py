"""What a CPU needs, beside autocast, to gain from bfloat16."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def quick_products(encoder: Any) -> Iterator[None]:
    """Plain attention, since the fused kernel's gradient is slow in bfloat16, and rounder float products."""
    attention, precision = encoder.config._attn_implementation, torch.get_float32_matmul_precision()
    encoder.set_attn_implementation("eager")
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        encoder.set_attn_implementation(attention)
        torch.set_float32_matmul_precision(precision)


def store_in_bfloat16(frozen: torch.nn.Module) -> None:
    """Autocast would cast the weights anew for each window."""
    for layer in frozen.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.bfloat16()
