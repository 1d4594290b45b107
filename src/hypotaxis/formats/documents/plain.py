"""Plain text, and text with one given EDU a line."""

import re
from collections.abc import Iterator

from hypotaxis.document import Document, Edu, spans


def read_text(source: str, name: str) -> Iterator[Document]:
    yield Document(source, name)


def write_text(document: Document) -> str:
    return document.text


def read_edus(source: str, name: str) -> Iterator[Document]:
    # Building the bare document first refuses a text that is too long before any work on it.
    text = Document(source, name).text
    lines = spans.trim_all(text, (match.span() for match in re.finditer(r"[^\r\n]+", text)))
    yield Document(text, name, edus=tuple(Edu(*line) for line in lines))


def write_edus(document: Document) -> str:
    openings = {start for start, _ in (document.paragraphs or ())[1:]}
    return "".join(
        "\n" * (edu.start in openings) + spans.one_line(edu.text) + "\n" for edu in document.edus or ()
    )
