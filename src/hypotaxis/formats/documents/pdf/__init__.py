"""PDF: lines of glyphs, without the running heads, in reading order, joined into blocks."""

from hypotaxis.document import Document
from hypotaxis.errors import InputError, warn
from hypotaxis.formats.documents.pdf.blocks import find_pieces
from hypotaxis.formats.documents.pdf.columns import in_reading_order
from hypotaxis.formats.documents.pdf.lines import body_size, read_pages
from hypotaxis.formats.documents.pdf.margins import without_running_heads
from hypotaxis.formats.documents.pieces import assemble


def read_pdf(data: bytes, name: str) -> Document:
    pages = read_pages(data)
    if not any(page.lines for page in pages):
        raise InputError("it has no text, as is usual for a scan. Add the text with OCR, such as ocrmypdf.")
    if scans := [number for number, page in enumerate(pages, 1) if page.is_picture]:
        warn(f"{name}: {len(scans)} pages, from page {scans[0]}, are pictures with no text. They need OCR.")
    size = body_size(line for page in pages for line in page.lines)
    ordered = [in_reading_order(lines) for lines in without_running_heads(pages, size)]
    return assemble(find_pieces(ordered, size), name)
