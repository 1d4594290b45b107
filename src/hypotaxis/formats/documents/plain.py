"""Plain text, Markdown, and text with one given EDU a line."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hypotaxis.document import Document, Edu, spans
from hypotaxis.text.markdown import blocks_if_markdown, markdown_blocks

MARKDOWN = (".md", ".markdown")


def read_text(source: str, name: str) -> Iterator[Document]:
    # Building the bare document first refuses a text that is too long before any work on it.
    yield replace(Document(source, name), blocks=blocks_if_markdown(source))


def read_markdown(source: str, name: str) -> Iterator[Document]:
    yield replace(Document(source, name), blocks=markdown_blocks(source))


def write_text(document: Document) -> str:
    return document.text


def read_edus(source: str, name: str) -> Iterator[Document]:
    text = Document(source, name).text
    lines = spans.trim_all(text, (match.span() for match in re.finditer(r"[^\r\n]+", text)))
    yield Document(text, name, edus=tuple(Edu(*line) for line in lines))


def write_edus(document: Document) -> str:
    openings = {start for start, _ in (document.paragraphs or ())[1:]}
    return "".join(
        "\n" * (edu.start in openings) + spans.one_line(edu.text) + "\n" for edu in document.edus or ()
    )
