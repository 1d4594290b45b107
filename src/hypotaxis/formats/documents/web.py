"""The article of a saved web page.

Readability says where the article is. The blocks come from the page itself, since a reader view drops
the short lists, tables and sections that documentation is made of.
"""

import copy
import re

import readability
from lxml.html import HtmlElement
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom

from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.files import decode
from hypotaxis.formats.documents.html_blocks import BLOCK_TAGS, Found, find_blocks, names, parse_html
from hypotaxis.formats.documents.pieces import assemble

_NEVER_READ = frozenset(
    ("head", "title", "script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "video")
).union(("audio", "nav", "menu", "dialog", "button", "select", "textarea", "annotation", "rt", "rp"))
_CONTROL_ROLES = (
    "navigation",
    "menu",
    "menubar",
    "banner",
    "contentinfo",
    "search",
    "dialog",
    "doc-backlink",
)
_CONTROL_CLASSES = frozenset(
    ("sr-only", "visually-hidden", "screen-reader-text", "headerlink", "hash-link", "linenos")
).union(("mw-editsection", "mw-cite-backlink", "footnote-back", "footnote-backref"))
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FURNITURE = re.compile(
    r"(?<![a-z])(?:comments?|footer|sidebar|menu|nav(?:bar|box|igation)?|breadcrumbs?|toc|share|sharing|social"
    r"|related|promo|ads?|advert\w*|sponsor\w*|cookies?|consent|newsletter|subscribe|pager|pagination|tags"
    r"|complementary|noprint)(?![a-z])"
)


def read_html(data: bytes, name: str, encoding: str | None) -> Document:
    is_declared = not encoding and (read_bom(data)[0] or html_body_declared_encoding(data))
    root = parse_html(html_to_unicode(None, data)[1] if is_declared else decode(data, encoding))
    has_scripts = root.find(".//script") is not None
    _drop_unseen(root)
    blocks = find_blocks(root)
    if has_scripts and not blocks:
        raise InputError("the page has no text until its scripts run. Save it from a browser, once it shows.")
    return assemble([block.piece for block in _article(root, blocks)], name)


def _drop_unseen(root: HtmlElement) -> None:
    hidden = _hidden_selectors("".join(style.text or "" for style in root.xpath("//style[not(@media)]")))
    for element in list(root.iterdescendants()):
        classes = element.get("class", "").split()
        selectors = (f"#{element.get('id')}", *(f".{name}" for name in classes))
        if element.tag != "body" and (
            element.tag in _NEVER_READ
            or element.get("hidden", "until-found") != "until-found"
            or (element.get("aria-hidden") == "true" and element.find(".//p") is None)
            or element.get("role") in _CONTROL_ROLES
            or _HIDES.search(element.get("style", ""))
            or not _CONTROL_CLASSES.isdisjoint(classes)
            or not hidden.isdisjoint(selectors)
        ):
            element.drop_tree()


def _hidden_selectors(sheet: str) -> set[str]:
    """Those that the page's own styles hide on every screen, and that no other rule shows."""
    hidden, shown, depth = set[str](), set[str](), 0
    parts = re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet))
    for before, brace, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        depth += 1 if brace == "{" else -1
        if brace == "{" and not _HIDES.search(after):
            shown.update(re.findall(r"[.#][\w-]+", before) if "display" in after else ())
        elif brace == "{" and depth == 1:
            hidden.update(selector.strip() for selector in before.split(","))
    return hidden - shown


def _article(root: HtmlElement, blocks: list[Found]) -> list[Found]:
    view = parse_html(readability.Document(copy.deepcopy(root)).summary())
    chosen = {block.piece.text for block in find_blocks(view)}
    core = [block for block in blocks if block.piece.text in chosen]
    # A short text may recur in a menu.
    core = [block for block in core if len(block.piece.text) > 80] or core
    frame = _frame(core[0].element, core[-1].element) if core else root
    holders = set[HtmlElement]()
    for block in core:
        element = block.element
        while element is not None and element not in holders:
            holders.add(element)
            element = element.getparent()
    is_furniture = {frame: False}
    for element in frame.iterdescendants():
        is_furniture[element] = is_furniture[element.getparent()] or (
            element not in holders and _is_furniture(element)
        )
    places = [n for n, block in enumerate(blocks) if is_furniture.get(block.element) is False]
    prose = [n for n in places if blocks[n].linked < 0.5 or blocks[n].piece.kind == "heading"] or places
    kept = [blocks[n] for n in places if prose[0] <= n <= prose[-1] or blocks[n].piece.kind == "note"]
    titles = [block for block in blocks[: min(prose, default=0)] if block.element.tag == "h1"]
    has_title = any(block.element.tag == "h1" for block in kept)
    return kept if has_title else [title for title in titles[-1:] if title.linked < 0.5] + kept


def _frame(first: HtmlElement, last: HtmlElement) -> HtmlElement:
    """The element that holds both, widened to the whole of which it is only a section."""
    paths = [[*reversed(list(element.iterancestors())), element] for element in (first, last)]
    path = [a for a, b in zip(*paths, strict=False) if a is b]
    frame = path[-1]
    for element in reversed(path[1:]):
        parent = element.getparent()
        if element.tag in ("article", "main") or element.get("role") == "main":
            return element
        is_part = element is frame and element.tag not in ("div", "td", "form", "body")
        if is_part or (_is_section(element) and sum(map(_is_section, parent)) > 1):
            frame = parent
    return frame


def _is_section(element: HtmlElement) -> bool:
    opens_with_heading = len(element) > 1 and element[0].tag in ("h2", "h3", "h4")
    return bool(element.tag == "section" or "sect" in element.get("class", "") or opens_with_heading)


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("aside", "footer", "form"):
        return "note" not in names(element) and element.getparent().tag != "blockquote"
    is_named = element.tag in BLOCK_TAGS and element.tag[0] != "h" and _FURNITURE.search(names(element))
    is_link_bar = (
        element.tag == "header" and len(element.findall(".//a")) > 1 and element.find(".//h1") is None
    )
    return bool(is_named or is_link_bar)
