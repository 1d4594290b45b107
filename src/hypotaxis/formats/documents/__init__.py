"""The files that people write in, as opposed to those that hold annotation."""

from hypotaxis.document import Document
from hypotaxis.formats.documents import plain
from hypotaxis.formats.format import Format

# These import their libraries only when they run, since those are an extra.


def _html(data: bytes, name: str, encoding: str | None) -> Document:
    from hypotaxis.formats.documents.web import read_html

    return read_html(data, name, encoding)


def _docx(data: bytes, name: str, _: str | None) -> Document:
    from hypotaxis.formats.documents.word import read_docx

    return read_docx(data, name)


def _pdf(data: bytes, name: str, _: str | None) -> Document:
    from hypotaxis.formats.documents.pdf import read_pdf

    return read_pdf(data, name)


FORMATS = [
    Format("text", (".txt", *plain.MARKDOWN), plain.read_text, plain.write_text, ("paragraphs",)),
    Format("edus", (".edus",), plain.read_edus, plain.write_edus, ("paragraphs", "EDUs"), ("edus",)),
    Format("html", (".html", ".htm"), needs=("edus", "relations"), joins=True, is_view=True, extract=_html),
    Format("docx", (".docx",), extract=_docx),
    Format("pdf", (".pdf",), extract=_pdf),
    Format("table", (".csv", ".tsv", ".xlsx", ".parquet"), is_table=True),
]

LIBRARIES = {
    "html": ("lxml", "readability", "w3lib"),
    "docx": ("lxml", "mammoth"),
    "pdf": ("pypdfium2",),
    "xlsx": ("openpyxl",),
    "parquet": ("pyarrow",),
}
