"""The viewer: one HTML file that holds its own styles and scripts."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path, PurePath

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hypotaxis.document import Document
from hypotaxis.formats.sources import OnError, fail
from hypotaxis.markup import legal_xml
from hypotaxis.views.comparison import with_gold
from hypotaxis.views.page_data import data_of


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("assets"))
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def html_page(
    documents: Sequence[Document], gold: Iterable[Document] | None = None, on_error: OnError = fail
) -> str:
    """A document that lacks its gold goes to `on_error`. With no document left, there is no page."""
    pairs: list[tuple[Document, Document | None]] = [(document, None) for document in documents]
    if gold is not None:
        pairs = list(with_gold(documents, gold, on_error))
    if not pairs:
        return ""
    names = distinct_names([document for document, _ in pairs])
    sections = [data_of(*pair) | {"name": name} for pair, name in zip(pairs, names, strict=True)]
    title = names[0] if len(names) == 1 else f"{len(names)} documents"
    return legal_xml(templates().get_template("page.html").render(title=title, sections=sections), title)


def distinct_names(documents: Sequence[Document]) -> list[str]:
    """Ids. Equal ones get the folders in which their files differ and, if that is not enough, a number."""
    folders = [PurePath(document.source or "").parent.parts for document in documents]
    namesakes = defaultdict(list)
    for document, folder in zip(documents, folders, strict=True):
        namesakes[document.id].append(folder)
    shared = {name: _shared_depth(group) for name, group in namesakes.items()}
    names = ["/".join([*folder[shared[d.id] :], d.id]) for d, folder in zip(documents, folders, strict=True)]
    totals, seen = Counter(names), Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        names[index] = name if totals[name] == 1 else f"{name} ({seen[name]})"
    return names


def _shared_depth(folders: list[tuple[str, ...]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False))))


def notebook_frame(document: Document) -> str:
    """A frame of its own keeps each page's styles and scripts from the notebook, and from other pages."""
    return (
        '<iframe sandbox="allow-scripts allow-downloads" title="Discourse structure" '
        f'srcdoc="{html.escape(html_page([document]))}" '
        'style="width:100%;height:44rem;border:0;resize:vertical"></iframe>'
    )
