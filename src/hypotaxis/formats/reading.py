"""What a user may say about how inputs are read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    format: str | None = None
    encoding: str | None = None
    include: Sequence[str] | None = None
    """Patterns, of which a folder's files must match one."""
    text_column: str | None = None
    id_column: str | None = None
