"""The weights of the models that do not run in ONNX, as safetensors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from hypotaxis.model.folder import ModelFolder

Array = NDArray[Any]
_WEIGHTS = "weights.safetensors"


def save_weights(folder: Path, weights: Mapping[str, Array]) -> None:
    """The library's own `save_file` makes a file that other users cannot read."""
    arrays = {name: np.ascontiguousarray(array) for name, array in weights.items()}
    (folder / _WEIGHTS).write_bytes(save(arrays))


def load_weights(folder: ModelFolder) -> dict[str, Array]:
    return load_file(folder.file(_WEIGHTS))


def sparse(name: str, table: Array) -> dict[str, Array]:
    """Most of a hashed table is zero."""
    places = np.flatnonzero(table)
    return {
        f"{name}.places": places,
        f"{name}.values": table.ravel()[places],
        f"{name}.shape": np.array(table.shape),
    }


def dense(name: str, weights: Mapping[str, Array]) -> Array:
    table = np.zeros(weights[f"{name}.shape"], weights[f"{name}.values"].dtype)
    table.ravel()[weights[f"{name}.places"]] = weights[f"{name}.values"]
    return table
