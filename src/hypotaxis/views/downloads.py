"""The files that a page offers. They are packed into it, so that it needs no server."""

import base64
import gzip
from dataclasses import replace
from itertools import chain
from pathlib import PurePath

from hypotaxis.document import Document
from hypotaxis.errors import collected_warnings
from hypotaxis.formats import json_document
from hypotaxis.formats.trees import rs3_writer
from hypotaxis.uses.matches import Query, find_rows
from hypotaxis.uses.tables import table_text
from hypotaxis.views.diagram import svg_diagram

_LAYERS = (Query("tree"), Query("relations"))


def downloads_of(document: Document) -> dict[str, str]:
    """By extension, each gzipped and in base 64."""
    # A page gets passed on, and should not tell of its maker's folders.
    document = replace(document, source=document.source and PurePath(document.source).name)
    rows = chain(*(find_rows(document, query) for query in _LAYERS))
    columns = [column for query in _LAYERS for column in query.columns]
    files = {"json": json_document.write(document), "csv": "".join(table_text(rows, "csv", columns))}
    # Nobody has asked for these files yet, so their writers' warnings would only puzzle.
    with collected_warnings():
        if document.edus:
            files["rs3"] = rs3_writer.write(document)
            if document.signals or document.secondary_edges:
                files["rs4"] = rs3_writer.write(document, erst=True)
            files["svg"] = svg_diagram(document)
    return {
        extension: base64.b64encode(gzip.compress(text.encode("utf-8", "replace"), 6, mtime=0)).decode()
        for extension, text in files.items()
    }
