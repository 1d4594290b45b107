"""Hypotaxis, a discourse parser. The names in `__all__` are its public interface."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypotaxis.api.answers import find, outline, stats
    from hypotaxis.api.io import dumps, read, read_all, write
    from hypotaxis.api.parser import Parser, load, parse
    from hypotaxis.api.plain_data import to_dict
    from hypotaxis.api.uses import chunk, summarize
    from hypotaxis.document import Block, Document, Edu, Node, Relation, SecondaryEdge, Signal, Thread
    from hypotaxis.document.conversions import binarize, from_chain, from_constituents, to_dependencies
    from hypotaxis.errors import (
        HypotaxisError,
        HypotaxisWarning,
        InputError,
        MissingExtraError,
        ModelError,
        UsageError,
    )
    from hypotaxis.evaluation import compare, evaluate
    from hypotaxis.formats.json_document import from_dict
    from hypotaxis.uses.corrections import put_onto
    from hypotaxis.uses.excerpt import Excerpt
    from hypotaxis.uses.outline import Outline, OutlineEntry

# ONNX Runtime reports its use to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "Block",
    "Document",
    "Edu",
    "Excerpt",
    "HypotaxisError",
    "HypotaxisWarning",
    "InputError",
    "MissingExtraError",
    "ModelError",
    "Node",
    "Outline",
    "OutlineEntry",
    "Parser",
    "Relation",
    "SecondaryEdge",
    "Signal",
    "Thread",
    "UsageError",
    "binarize",
    "chunk",
    "compare",
    "dumps",
    "evaluate",
    "find",
    "from_chain",
    "from_constituents",
    "from_dict",
    "load",
    "outline",
    "parse",
    "put_onto",
    "read",
    "read_all",
    "stats",
    "summarize",
    "to_dependencies",
    "to_dict",
    "write",
]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "api.answers": "find outline stats",
    "api.io": "dumps read read_all write",
    "api.parser": "Parser load parse",
    "api.plain_data": "to_dict",
    "api.uses": "chunk summarize",
    "document": "Block Document Edu Node Relation SecondaryEdge Signal Thread",
    "document.conversions": "binarize from_chain from_constituents to_dependencies",
    "errors": "HypotaxisError HypotaxisWarning InputError MissingExtraError ModelError UsageError",
    "evaluation": "compare evaluate",
    "formats.json_document": "from_dict",
    "uses.corrections": "put_onto",
    "uses.excerpt": "Excerpt",
    "uses.outline": "Outline OutlineEntry",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"hypotaxis.{module}"), name)
    raise AttributeError(f"module 'hypotaxis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
