"""Reading and writing documents from Python."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from hypotaxis.api.output import Output, output_format
from hypotaxis.api.rendering import Renderer
from hypotaxis.corpora import known_corpus, open_corpus
from hypotaxis.corpora.corpus import SPLITS
from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.registry import format_named
from hypotaxis.formats.sources import OnError, fail, read_path

PathLike = str | os.PathLike[str]


def read(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Document:
    """The one document in a file. Without `format`, its extension decides."""
    found = read_all(path, format, encoding=encoding, text_column=text_column, id_column=id_column)
    documents = list(islice(found, 2))
    if len(documents) != 1:
        raise InputError(
            f"{path}: it holds {'several documents' if documents else 'no document'}. Use read_all."
        )
    return documents[0]


def read_all(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str | None = None,
    split: str | None = None,
    include: str | Iterable[str] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Iterator[Document]:
    """The documents of a file or a folder, lazily; or those of one split of a corpus."""
    patterns = [include] if isinstance(include, str) else list(include or ())
    return documents_at(Path(path), Reading(format, encoding, patterns, text_column, id_column), split)


def documents_at(
    path: Path,
    reading: Reading,
    split: str | None,
    on_error: OnError = fail,
    *,
    pdtb_split: str = "ji",
    as_gold: bool = False,
) -> Iterator[Document]:
    """Gold that is a published corpus, or has a test/ folder, means its test split by default."""
    if split is not None and split not in SPLITS:
        raise UsageError(f"{split!r} is not a split. Use train, dev or test.")
    format, encoding = reading.format, reading.encoding
    corpus = known_corpus(path, encoding, pdtb_split) if path.is_dir() and not format else None
    if as_gold and split is None and (corpus or (path / "test").is_dir()):
        split = "test"
    if split:
        yield from (corpus or open_corpus(path, reading=reading, pdtb_split=pdtb_split)).split(split)
    elif corpus and corpus.name != "PDTB":
        yield from (document for name in SPLITS for document in corpus.split(name))
    else:
        yield from read_path(path, reading, on_error, annotated_only=as_gold)


def write(documents: Document | Iterable[Document], path: PathLike, format: str | None = None) -> None:
    """Write one document to a file, or several to a folder or a `.jsonl` file."""
    output = Output(Path(path), Renderer(output_format(format, Path(path))))
    if isinstance(documents, Document):
        output.write([documents], several=False)
    else:
        output.write(documents, several=True)


def dumps(document: Document, format: str = "json") -> str:
    """The text that `write` would put in a file."""
    found = format_named(format, reading=False)
    if found.is_folder:
        raise UsageError(f"{format} is a folder, not one text. Use a format of single files.")
    return Renderer(found).one(document)
