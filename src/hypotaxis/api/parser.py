"""Loading a model, and parsing with it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import regex

from hypotaxis.document import Document
from hypotaxis.document.given import as_question, carry_over, holds_tree_pairs
from hypotaxis.errors import InputError, UsageError, warn
from hypotaxis.files import naming
from hypotaxis.model.folder import open_model
from hypotaxis.model.pairs import label_pairs
from hypotaxis.model.parser import JointSystem
from hypotaxis.model.system import Keep, Leaves, Only, Request, System
from hypotaxis.parallel import ordered_map
from hypotaxis.progress import Report, ignore
from hypotaxis.registry import load_system, voting

Model = str | os.PathLike[str]
# Past this, Python's share of the work leaves further threads idle.
_MAX_DEFAULT_THREADS = 8
_SCRIPT_SAMPLE = 20_000


class Parser:
    """A loaded model. It keeps nothing between calls, so threads may share it."""

    def __init__(self, model: Model | Sequence[Model] = "default", *, threads: int | None = None) -> None:
        self._threads = worker_count(threads)
        names = [model] if isinstance(model, str | os.PathLike) else model
        folders = [open_model(name if isinstance(name, str) else Path(name)) for name in names]
        systems = [load_system(folder, self._threads) for folder in folders]
        if len(systems) != 1 and {system.needs for system in systems} != {"arguments"}:
            raise UsageError("only dai2018 models can vote together. Give one model, or several of those.")
        self._system: System = systems[0] if len(systems) == 1 else voting(systems)

    def parse(
        self,
        text: str | Document,
        *,
        keep: Keep | None = None,
        units: Leaves = "edus",
        only: Only | None = None,
        progress: Report = ignore,
    ) -> Document:
        """Parse a text, or a document's text. The options are those of `hypotaxis parse`.

        `progress` is called with the number of words read, and the number in all.
        """
        request = Request(keep, units, only, progress)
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
            if isinstance(self._system, JointSystem) and self._system.settings.language.tag == "en":
                _warn_of_other_script(document)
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
    ) -> Iterator[Document]:
        """Parse lazily and in order, a few texts ahead."""
        if isinstance(texts, str):
            raise UsageError("parse_many takes several texts. Use parse for one.")
        return ordered_map(
            lambda text: self.parse(text, keep=keep, units=units, only=only), texts, self._threads
        )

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


def _warn_of_other_script(document: Document) -> None:
    sample = document.text[:_SCRIPT_SAMPLE]
    if not sample.isascii() and 2 * len(regex.findall(r"\p{Latin}", sample)) < len(
        regex.findall(r"\p{L}", sample)
    ):
        warn(f"{document.id}: this model is for English, and most of the text is in another script.")


def load(model: Model | Sequence[Model] = "default", *, threads: int | None = None) -> Parser:
    """Load a bundled model by name, a model folder, or several dai2018 folders that vote."""
    return Parser(model, threads=threads)


@cache
def default_parser() -> Parser:
    return Parser()


def parse(
    text: str | Document, *, keep: Keep | None = None, units: Leaves = "edus", only: Only | None = None
) -> Document:
    """Parse with the default model, which is loaded on the first call."""
    return default_parser().parse(text, keep=keep, units=units, only=only)
