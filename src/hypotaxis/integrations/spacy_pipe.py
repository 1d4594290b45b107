"""The spaCy component. spaCy imports this file for every pipeline, so it loads little until it is used."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import raise_error

if TYPE_CHECKING:
    from hypotaxis.api.parser import Parser
    from hypotaxis.document import Document

# The parse is kept as JSON, which DocBin and spaCy's worker processes can carry.
# A key of this form is a whole Doc's, so `Span.as_doc` leaves it behind. Stored DocBins may have the other.
_KEY: Any = ("._.", "hypotaxis", None, None)
_FIRST_KEY = "hypotaxis"

ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


@lru_cache(maxsize=8)
def _from_json(stored: str) -> "Document":
    from hypotaxis.formats import json_document

    return next(json_document.read(stored, ""))


def _discourse(doc: Doc) -> "Document | None":
    if _KEY in doc.user_data:
        return _from_json(doc.user_data[_KEY])
    document = _from_json(doc.user_data[_FIRST_KEY]) if _FIRST_KEY in doc.user_data else None
    return document if document and document.text == doc.text else None


Doc.set_extension("discourse", getter=_discourse, force=True)


class DiscourseComponent:
    def __init__(
        self,
        model: str,
        threads: int | None,
        options: dict[str, Any],
        name: str = "hypotaxis",
        on_error: ErrorHandler = raise_error,
    ) -> None:
        self.model, self.threads, self.options = model, threads, options
        self.name, self._on_error = name, on_error

    @cached_property
    def parser(self) -> "Parser":
        from hypotaxis.api.parser import Parser

        return Parser(self.model, threads=self.threads)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A worker process loads the model for itself."""
        return type(self), (self.model, self.threads, self.options, self.name, self._on_error)

    def set_error_handler(self, handler: ErrorHandler) -> None:
        self._on_error = handler

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.parser.parse(doc.text, **self.options))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """As with spaCy's own components, a document that fails goes to the error handler, and no further."""
        from hypotaxis.api.parser import worker_count
        from hypotaxis.parallel import ordered_map

        parser = self.parser

        def attempt(doc: Doc) -> "tuple[Doc, Document | Exception]":
            try:
                return doc, parser.parse(doc.text, **self.options)
            except Exception as error:
                return doc, error

        for doc, result in ordered_map(attempt, docs, worker_count(self.threads)):
            if isinstance(result, Exception):
                self._on_error(self.name, self, [doc], result)
            else:
                yield _annotate(doc, result)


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
    "hypotaxis",
    default_config={
        "model": "default",
        "threads": None,
        "units": "edus",
        "only": None,
        "scheme": None,
        "language": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threads: int | None,
    units: str,
    only: str | None,
    scheme: str | None,
    language: str | None,
) -> DiscourseComponent:
    options = {"units": units, "only": only, "scheme": scheme, "language": language}
    return DiscourseComponent(model, threads, options, name, nlp.default_error_handler)
