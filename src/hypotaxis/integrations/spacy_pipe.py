"""The spaCy component. spaCy imports this file for every pipeline, so it loads little until it is used."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import tee
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from hypotaxis.api.parser import Parser
    from hypotaxis.document import Document

# The parse is kept as JSON, which DocBin and spaCy's worker processes can carry.
_KEY = "hypotaxis"


@lru_cache(maxsize=8)
def _from_json(stored: str) -> "Document":
    from hypotaxis.formats import json_document

    return next(json_document.read(stored, ""))


Doc.set_extension(
    "discourse",
    getter=lambda doc: _from_json(doc.user_data[_KEY]) if _KEY in doc.user_data else None,
    force=True,
)


class DiscourseComponent:
    def __init__(self, model: str, threads: int | None, options: dict[str, Any]) -> None:
        self.model, self.threads, self.options = model, threads, options

    @cached_property
    def parser(self) -> "Parser":
        from hypotaxis.api.parser import Parser

        return Parser(self.model, threads=self.threads)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A worker process loads the model for itself."""
        return type(self), (self.model, self.threads, self.options)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.parser.parse(doc.text, **self.options))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        parses = self.parser.parse_many((doc.text for doc in ahead), **self.options)
        return map(_annotate, docs, parses)


def _annotate(doc: Doc, document: "Document") -> Doc:
    from hypotaxis.formats import json_document

    def spans(labelled: Iterable[tuple[tuple[int, int], str]]) -> list[Span]:
        found = (doc.char_span(*span, label=label, alignment_mode="expand") for span, label in labelled)
        return [span for span in found if span is not None]

    doc.user_data[_KEY] = json_document.write(document)
    doc.spans["edus"] = spans(
        (edu.span, edu.relation or "root" * document.has_tree) for edu in document.edus or ()
    )
    doc.spans["connectives"] = spans(
        (span, "".join(r.senses[:1])) for r in document.relations or () for span in r.connective
    )
    return doc


@Language.factory(
    "hypotaxis", default_config={"model": "default", "threads": None, "units": "edus", "only": None}
)
def make_component(
    nlp: Language, name: str, model: str, threads: int | None, units: str, only: str | None
) -> DiscourseComponent:
    return DiscourseComponent(model, threads, {"units": units, "only": only})
