"""Writing documents to a file or a folder: whole files only, and never over an input."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from hypotaxis.api.rendering import Renderer
from hypotaxis.document import Document
from hypotaxis.document.ids import file_name
from hypotaxis.errors import InputError, UsageError, warn
from hypotaxis.files import naming, naming_os_errors, replacing, visible_files, write_text
from hypotaxis.formats.format import Format
from hypotaxis.formats.registry import FORMATS, format_named, format_of
from hypotaxis.formats.relations import conll16, pdtb, standoff
from hypotaxis.formats.sources import OnError, fail

_BINARY_EXTENSIONS = (
    "7z arrow bmp bz2 db doc docx epub feather gif gz jpeg jpg npy npz odp ods odt parquet pdf pickle pkl "
    "png ppt pptx rds rtf sav sqlite tar tgz tif tiff webp xls xlsb xlsm xlsx xz zip zst"
)
_TEXT_EXTENSIONS = "conll csv dot ipynb ndjson rst tab tex toml tsv xhtml xml yaml yml"


def output_format(name: str | None, path: Path | None) -> Format:
    found = format_of(path) if path else None
    if path and path.suffix and not path.is_dir():
        # Any of our formats is text, so `--to rs3 -o essay.xml` makes sense.
        foreign = _BINARY_EXTENSIONS if name else f"{_BINARY_EXTENSIONS} {_TEXT_EXTENSIONS}"
        if path.suffix[1:].lower() in foreign.split():
            raise UsageError(
                f"{path}: this command does not write {path.suffix} files. Use an extension such as .jsonl "
                "or .html; for a table, use `hypotaxis find` with -o FILE.csv."
            )
        if not (name or found):
            warn(f"{path}: no format has this extension, so the output is `tree`. Name another with --to.")
    return format_named(name or (found or FORMATS["tree"]).name, reading=False)


def _identity(path: Path) -> tuple[int, int] | None:
    status = path.stat() if path.is_file() else None
    return status and (status.st_dev, status.st_ino)


class InputGuard:
    """Knows the input files under any of their names."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        files = (file for path in inputs for file in (visible_files(path) if path.is_dir() else [path]))
        self._inputs = {_identity(file) for file in files} - {None}

    def check(self, path: Path) -> Path:
        if _identity(path) in self._inputs:
            raise InputError(f"{path}: this is an input, and would be overwritten. Choose another -o.")
        return path


def write_pieces(path: Path, pieces: Iterator[str]) -> None:
    """With nothing to write, an existing file stays as it is."""
    if first := list(islice(pieces, 1)):
        with naming_os_errors(path), replacing(path) as scratch, scratch.open("wb") as file:
            for piece in chain(first, pieces):
                file.write(piece.encode("utf-8", "replace"))


@dataclass
class Output:
    path: Path
    renderer: Renderer
    guard: InputGuard = field(default_factory=InputGuard)
    on_error: OnError = fail
    _taken: set[str] = field(default_factory=set)

    def write(self, documents: Iterable[Document], *, several: bool) -> None:
        """`several` says that the caller named several sources, however many documents came of them."""
        is_file = self.path.is_char_device() or (format_of(self.path) and not self.path.is_dir())
        if not (is_file or several or self.path.is_dir()):
            documents = iter(documents)
            ahead = list(islice(documents, 2))
            documents, several = chain(ahead, documents), len(ahead) > 1
        if self.renderer.format.is_folder or (not is_file and (several or self.path.is_dir())):
            self._write_folder(documents)
            return
        if self.renderer.format.name == "json" and self.path.suffix.lower() == ".json":
            documents = _at_most_one(documents, self.path)
        write_pieces(self.guard.check(self.path), self.renderer.joined(documents, self.on_error))

    def _write_folder(self, documents: Iterable[Document]) -> None:
        if self.path.is_file():
            raise UsageError(f"{self.path} is a file, and this output needs a folder. Choose another -o.")
        if self.renderer.format.is_folder and (self.path / "ann").is_dir():
            raise UsageError(
                f"{self.path} has annotation in ann/, which a new gold/ would hide. Choose another -o."
            )
        written = self._each(documents)
        if self.renderer.format.name == "conll16":
            gold, output = (
                self.guard.check(self.path / n) for n in (standoff.CONLL_FILE, standoff.CONLL_OUTPUT)
            )
            lines = [text for texts in written for text in ["", *texts]]
            write_pieces(gold, iter(lines))
            write_pieces(output, (text and conll16.as_system_output(text) for text in lines))
        else:
            for _ in written:
                pass

    def _each(self, documents: Iterable[Document]) -> Iterator[list[str]]:
        """Writes each document's own files, and yields its lines for a shared one."""
        lines_so_far = 0
        for document in documents:
            try:
                name = file_name(document.id)
                if name.casefold() in self._taken:
                    raise InputError(
                        f"{self.path / name}: two inputs have the id {document.id} and would write "
                        "the same file, so only the first was written. Rename one, or write a .jsonl file."
                    )
                self._taken.add(name.casefold())
                self._write_own_files(document, name)
                if self.renderer.format.name == "conll16":
                    yield list(conll16.write(document, name, lines_so_far))
                    lines_so_far += len(document.relations or ())
            except InputError as error:
                self.on_error(error)

    def _write_own_files(self, document: Document, name: str) -> None:
        format = self.renderer.format
        if not format.is_folder:
            path, text = (
                self.guard.check(self.path / f"{name}{format.extensions[0]}"),
                self.renderer.one(document),
            )
            with naming(path):
                write_text(path, text)
            return
        self.renderer.check(document)
        files = {self.path / "raw" / name: document.text}
        if format.name != "conll16":
            section = found[1] if (found := re.match(r"wsj_(\d\d)", name)) else "00"
            # The reader takes this ending for an extension, so an id that has it needs another.
            name += ".txt" * name.lower().endswith((".txt", ".pipe"))
            annotation = pdtb.write(document, version=2 if format.name == "pdtb2" else 3)
            files = {
                self.path / "raw" / section / name: document.text,
                self.path / "gold" / section / name: annotation,
            }
        for path in [self.guard.check(path) for path in files]:
            with naming(path):
                write_text(path, files[path], standoff.raw_encoding(name))


def _at_most_one(documents: Iterable[Document], path: Path) -> Iterator[Document]:
    for count, document in enumerate(documents):
        if count:
            raise UsageError(
                f"{path} can hold one document, and there are several. Name a .jsonl file or a folder."
            )
        yield document
