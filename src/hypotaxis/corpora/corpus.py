"""A corpus: named splits of documents, read when they are first asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from hypotaxis.document import Document

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    name: str
    loaders: Mapping[str, Callable[[], list[Document]]]
    credit: str = "The data's licence is not known to Hypotaxis: check it before you share the model."
    _loaded: dict[str, list[Document]] = field(default_factory=dict)

    def split(self, name: str) -> list[Document]:
        if name not in self._loaded:
            self._loaded[name] = self.loaders[name]() if name in self.loaders else []
        return self._loaded[name]
