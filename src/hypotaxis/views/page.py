"""The viewer: one HTML file that holds its own styles and scripts."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.markup import legal_xml
from hypotaxis.views.page_data import data_of, paragraphs_of


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("assets"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def html_page(documents: Sequence[Document], gold: Iterable[Document] | None = None) -> str:
    """Gold documents are paired with the others by id, unless there is one of each."""
    references: list[Document | None] = [None] * len(documents)
    if gold is not None:
        by_id = {document.id: document for document in gold}
        if len(by_id) == len(documents) == 1:
            by_id = {documents[0].id: next(iter(by_id.values()))}
        if missing := [document.id for document in documents if document.id not in by_id]:
            raise InputError(f"{missing[0]}: no gold document has this id. Give both sides the same ids.")
        references = [by_id[document.id] for document in documents]
    sections = [
        {"document": document, "paragraphs": paragraphs_of(document), "data": data_of(document, reference)}
        for document, reference in zip(documents, references, strict=True)
    ]
    title = documents[0].id if len(documents) == 1 else f"{len(documents)} documents"
    return legal_xml(templates().get_template("page.html").render(title=title, sections=sections), title)


def notebook_frame(document: Document) -> str:
    """A frame of its own keeps each page's styles and scripts from the notebook, and from other pages."""
    return (
        '<iframe sandbox="allow-scripts" title="Discourse structure" '
        f'srcdoc="{html.escape(html_page([document]))}" '
        'style="width:100%;height:44rem;border:0;resize:vertical"></iframe>'
    )
