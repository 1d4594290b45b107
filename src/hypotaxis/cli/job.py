"""The flow that commands share: read the inputs, work on each, and write what came of them."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from hypotaxis.api.io import documents_at
from hypotaxis.api.languages import checked_tag
from hypotaxis.api.output import InputGuard, Output, write_pieces
from hypotaxis.api.parser import Parser, worker_count
from hypotaxis.api.rendering import Renderer
from hypotaxis.api.uses import ensure_tree
from hypotaxis.cli.messages import Failures
from hypotaxis.cli.options import Parsing, Reading
from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.formats.folders import is_our_output
from hypotaxis.formats.format import Format
from hypotaxis.formats.sources import STDIN
from hypotaxis.parallel import ordered_map
from hypotaxis.progress import Report, WordCounter, paused_progress, progress_bar


class Job:
    def __init__(
        self,
        inputs: list[Path] | None,
        reading: Reading,
        parsing: Parsing | None = None,
        split: str | None = None,
        also_reads: Path | None = None,
    ) -> None:
        self.inputs = inputs or [Path(STDIN)]
        self.failures = Failures()
        self._reading, self._parsing, self._split = reading, parsing or Parsing(), split
        # Listed now, before any output can appear among them.
        self._guard = InputGuard([*self.inputs, also_reads] if also_reads else self.inputs)
        self._language = checked_tag(self._parsing.language)
        if self._parsing.models or self._parsing.device or self._parsing.scheme:
            self.parser  # noqa: B018 (a bad model should fail before any input is read)

    @cached_property
    def parser(self) -> Parser:
        return self._parsing.parser()

    def documents(self) -> Iterator[Document]:
        for path in self.inputs:
            if str(path) == STDIN and sys.stdin.isatty():
                print("Type a text, then Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
            try:
                for document in documents_at(path, self._reading, self._split, self.failures):
                    yield replace(document, language=self._language) if self._language else document
            except InputError as error:
                self.failures(error)

    def each(
        self, work: Callable[[Document, Report], Document], documents: Iterable[Document] | None = None
    ) -> Iterator[Document]:
        """The results, in order, of the documents that do not fail."""
        with progress_bar("parsing") as report:
            counter = WordCounter(report)

            def attempt(document: Document) -> Document | InputError:
                try:
                    return work(document, counter.part())
                except InputError as error:
                    return error

            sources = self.documents() if documents is None else documents
            for result in ordered_map(attempt, sources, worker_count(self._parsing.threads)):
                if isinstance(result, InputError):
                    self.failures(result)
                else:
                    yield result

    def with_trees(self) -> Iterator[Document]:
        """Annotated trees as they are, and parses of the rest."""
        return self.each(lambda document, report: ensure_tree(document, lambda: self.parser, report))

    def _guard_for(self, output: Path) -> InputGuard:
        """The chunks or page that an earlier run left in an input folder are no input."""
        return InputGuard(filter(Path.is_file, self.inputs)) if is_our_output(output) else self._guard

    def write(self, documents: Iterable[Document], format: Format, output: str | None) -> None:
        if output in (None, STDIN):
            if format.is_folder:
                raise UsageError(f"{format.name} is a folder. Name it with -o.")
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
            self.print(Renderer(format, width).joined(documents, self.failures), None)
            return
        several = len(self.inputs) > 1 or self.inputs[0].is_dir() or str(output).endswith(("/", "\\"))
        path = Path(str(output))
        Output(path, Renderer(format), self._guard_for(path), self.failures).write(documents, several=several)
        self.failures.finish()

    def print(self, pieces: Iterator[str], output: str | None) -> None:
        if output and output != STDIN:
            write_pieces(self._guard_for(Path(output)).check(Path(output)), pieces)
        for piece in pieces:
            with paused_progress():
                sys.stdout.buffer.write(piece.encode("utf-8", "replace"))
                sys.stdout.buffer.flush()
        self.failures.finish()
