"""Which module loads which system's folders. Each is imported only when it is needed."""

from importlib import import_module

from hypotaxis.errors import ModelError, require_extra
from hypotaxis.runtime.folder import ModelFolder
from hypotaxis.systems.base import System

_LOADERS = {
    "joint": "joint.loading",
    "adapted": "adapted",
    "memory": "jia2018.neural",
    "stack-lstm": "jia2018.neural",
    "perceptron": "jia2018.perceptron",
    "mst": "jia2018.mst",
    "senses": "dai2018.system",
}


def load_system(folder: ModelFolder, threads: int) -> System:
    kind = folder.manifest.system
    if kind not in _LOADERS:
        raise ModelError(f"{folder.path}: the system {kind!r} is not known. Upgrade Hypotaxis.")
    if kind == "adapted":
        require_extra("accurate", "torch", "transformers", "safetensors")
    elif kind != "joint":
        require_extra("train", "torch", "spacy", "safetensors")
    system: System = import_module(f"hypotaxis.systems.{_LOADERS[kind]}").load(folder, threads)
    return system
