"""The manifest of a model folder."""

from typing import Any

from pydantic import BaseModel

MODEL_FORMAT = 2
MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: int = MODEL_FORMAT
    system: str
    stages: list[str] = []
    """Those of a joint model: the encoder's, and then each task's."""
    output_names: dict[str, dict[str, str]] = {}
    """By stage, the outputs that have another name in its ONNX file."""
    unused: tuple[str, ...] = ()
    """The stages whose weights the folder holds, but no task uses. Format 1 stored even untrained ones."""
    settings: dict[str, Any]
    checksums: dict[str, str]
    """The SHA-256 of each file that parsing reads."""
