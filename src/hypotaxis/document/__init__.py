"""The one immutable document that readers make, systems fill, and writers and metrics see."""

from hypotaxis.document.layers import Block, Edu, Relation, SecondaryEdge, Signal, Thread
from hypotaxis.document.model import MAX_CHARACTERS, Document
from hypotaxis.document.nodes import Node
from hypotaxis.document.spans import Span

__all__ = [
    "MAX_CHARACTERS",
    "Block",
    "Document",
    "Edu",
    "Node",
    "Relation",
    "SecondaryEdge",
    "Signal",
    "Span",
    "Thread",
]
