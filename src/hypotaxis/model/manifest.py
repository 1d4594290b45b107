"""The manifest of a model folder."""

from typing import Any

from pydantic import BaseModel

MODEL_FORMAT = 2
MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: int = MODEL_FORMAT
    system: str
    settings: dict[str, Any]
    checksums: dict[str, str]
    """The SHA-256 of each file that parsing reads."""
