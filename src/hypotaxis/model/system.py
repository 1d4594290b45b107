"""What every parser is asked, and what it offers."""

from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from hypotaxis.document import Document
from hypotaxis.errors import UsageError
from hypotaxis.progress import Report, ignore

Keep = Literal["edus", "arguments"]
Leaves = Literal["edus", "sentences"]
Only = Literal["edus", "tree", "relations"]


@dataclass(frozen=True, slots=True)
class Request:
    keep: Keep | None = None
    units: Leaves = "edus"
    only: Only | None = None
    report: Report = ignore
    scheme: str | None = None

    def __post_init__(self) -> None:
        for name, value, kind in (
            ("keep", self.keep, Keep),
            ("units", self.units, Leaves),
            ("only", self.only, Only),
        ):
            if value is not None and value not in get_args(kind):
                raise UsageError(f"`{name}` cannot be {value!r}. Use {' or '.join(get_args(kind))}.")
        if self.keep == "edus" and self.units == "sentences":
            raise UsageError("--keep edus and --units sentences name different leaves. Drop one.")
        if self.keep == "arguments" and self.only in ("edus", "tree"):
            raise UsageError(f"--keep arguments asks for senses, and --only {self.only} for none. Drop one.")


class System(Protocol):
    @property
    def needs(self) -> Keep | None:
        """The layer that the system cannot predict, and must be given."""
        ...

    def parse(self, document: Document, request: Request) -> Document: ...
