"""Results as plain dictionaries and lists."""

from typing import Any

from hypotaxis.document import Document
from hypotaxis.formats import json_document
from hypotaxis.uses.excerpt import Excerpt
from hypotaxis.uses.outline import Outline


def to_dict(document: Document | Excerpt | Outline) -> dict[str, Any]:
    """A document as JSON format 1, or a chunk, summary or outline as its command prints it."""
    return json_document.to_dict(document) if isinstance(document, Document) else document.to_dict()
