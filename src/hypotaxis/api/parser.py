"""Loading a model, and parsing with it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from hypotaxis.api.languages import checked_tag, in_language
from hypotaxis.document import Document
from hypotaxis.document.given import as_question, carry_over, holds_tree_pairs
from hypotaxis.document.labels import scheme_named
from hypotaxis.errors import InputError, UsageError, warn
from hypotaxis.files import naming
from hypotaxis.model.folder import open_model
from hypotaxis.model.pairs import label_pairs
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.system import Keep, Leaves, Only, Request, System
from hypotaxis.parallel import ordered_map
from hypotaxis.progress import Report, ignore
from hypotaxis.registry import is_joint, load_system, voting

Model = str | os.PathLike[str]
# Past this, Python's share of the work leaves further threads idle.
_MAX_DEFAULT_THREADS = 8
_MULTILINGUAL = ("rrt", "persian", "pcc")


class Parser:
    """A loaded model. It keeps nothing between calls, so threads may share it."""

    def __init__(
        self,
        model: Model | Sequence[Model] = "default",
        *,
        threads: int | None = None,
        device: str = "cpu",
        scheme: str | None = None,
        language: str | None = None,
    ) -> None:
        self._threads, self._language = worker_count(threads), checked_tag(language)
        names = [model] if isinstance(model, str | os.PathLike) else model
        folders = [open_model(name if isinstance(name, str) else Path(name)) for name in names]
        settings = [folder.settings(JointSettings) for folder in folders if is_joint(folder)]
        self._settings = settings[0] if settings else None
        self._scheme = self._checked_scheme(scheme)
        systems = [load_system(folder, self._threads, device) for folder in folders]
        if len(systems) != 1 and {system.needs for system in systems} != {"arguments"}:
            raise UsageError("only dai2018 models can vote together. Give one model, or several of those.")
        self._system: System = systems[0] if len(systems) == 1 else voting(systems)

    @property
    def schemes(self) -> tuple[str, ...]:
        """The label sets that `scheme` may name. The first is the model's usual one."""
        return tuple(self._settings.label_sets) if self._settings else ()

    def _checked_scheme(self, scheme: str | None) -> str | None:
        if scheme is not None and scheme_named(scheme) not in self.schemes:
            remedy = f"Use one of: {', '.join(self.schemes)}" if self.schemes else "Drop the scheme"
            other = ", or --model multilingual" if len(self.schemes) < 2 and scheme in _MULTILINGUAL else ""
            raise UsageError(f"this model has no scheme {scheme!r}. {remedy}{other}.")
        return scheme and scheme_named(scheme)

    def parse(
        self,
        text: str | Document,
        *,
        keep: Keep | None = None,
        units: Leaves = "edus",
        only: Only | None = None,
        scheme: str | None = None,
        language: str | None = None,
        progress: Report = ignore,
    ) -> Document:
        """Parse a text, or a document's text. The options are those of `hypotaxis parse`.

        `progress` is called with the number of words read, and the number in all.
        """
        request = Request(keep, units, only, progress, self._checked_scheme(scheme) or self._scheme)
        asked = checked_tag(language) or self._language
        if not isinstance(text, str | Document):
            raise InputError(
                f"a text must be a str or a Document, not {type(text).__name__}. Decode it first."
            )
        document = Document(text) if isinstance(text, str) else text
        with naming(document.id):
            kept = {"edus": document.edus, "arguments": document.relations, None: ()}[keep]
            if kept is None:
                raise InputError(f"it has no {keep} to keep. Give an annotated file, or drop --keep.")
            if keep is None and document.edus and not (document.has_tree or document.sentences):
                warn("an input's EDUs are predicted anew. To keep them, use --keep edus.")
            document = in_language(document, asked, self._settings.language.tag if self._settings else None)
            if keep == "arguments" and holds_tree_pairs(document):
                parsed = label_pairs(self._system, document, request)
            else:
                parsed = self._system.parse(self._supplied(as_question(document), request), request)
            return carry_over(document, parsed, keeps_arguments=keep == "arguments")

    def parse_many(
        self,
        texts: Iterable[str | Document],
        *,
        keep: Keep | None = None,
        units: Leaves = "edus",
        only: Only | None = None,
        scheme: str | None = None,
        language: str | None = None,
    ) -> Iterator[Document]:
        """Parse lazily and in order, a few texts ahead."""
        if isinstance(texts, str):
            raise UsageError("parse_many takes several texts. Use parse for one.")
        parse = partial(self.parse, keep=keep, units=units, only=only, scheme=scheme, language=language)
        return ordered_map(parse, texts, self._threads)

    def _supplied(self, document: Document, request: Request) -> Document:
        """The papers' systems need EDUs or arguments. If they are not given, `default` finds them."""
        needs = self._system.needs
        if needs in (None, request.keep):
            return document
        if needs == "edus":
            if request.keep == "arguments" or request.only == "relations":
                raise UsageError(
                    "this model gives trees, not relations. Use the default model or a dai2018 one."
                )
            request = replace(request, only="edus")
        return self._bundled.parse(document, request)

    @cached_property
    def _bundled(self) -> System:
        return load_system(open_model("default"), self._threads)


def worker_count(threads: int | None) -> int:
    if threads is not None and threads < 1:
        raise UsageError("the number of threads must be at least 1.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or min(cores or 1, _MAX_DEFAULT_THREADS)


def load(
    model: Model | Sequence[Model] = "default",
    *,
    threads: int | None = None,
    device: str = "cpu",
    scheme: str | None = None,
    language: str | None = None,
) -> Parser:
    """Load a bundled model by name, a model folder, or several dai2018 folders that vote.

    `scheme` and `language` hold for each parse that names none of its own.
    """
    return Parser(model, threads=threads, device=device, scheme=scheme, language=language)


@cache
def default_parser() -> Parser:
    return Parser()


def parse(
    text: str | Document, *, keep: Keep | None = None, units: Leaves = "edus", only: Only | None = None
) -> Document:
    """Parse with the default model, which is loaded on the first call."""
    return default_parser().parse(text, keep=keep, units=units, only=only)
