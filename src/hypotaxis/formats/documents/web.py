"""The article of a saved web page.

Readability says where the article is. The blocks come from the page itself, since a reader view drops
the short lists, tables and sections that documentation is made of.
"""

import copy
import logging
import re
from dataclasses import replace
from itertools import chain, takewhile

import readability
from lxml.html import HtmlElement
from readability.readability import Unparseable
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom

from hypotaxis.document import Document
from hypotaxis.document.language import as_tag
from hypotaxis.errors import InputError
from hypotaxis.files import decode
from hypotaxis.formats.documents.html_blocks import (
    BLOCK_TAGS,
    HEADINGS,
    Found,
    find_blocks,
    names,
    parse_html,
)
from hypotaxis.formats.documents.pieces import Piece, assemble
from hypotaxis.text.layout import find_paragraphs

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
# Or else it prints a traceback for a page that it cannot judge.
logging.getLogger("readability").addHandler(logging.NullHandler())


def read_html(data: bytes, name: str, encoding: str | None) -> Document:
    is_declared = not encoding and (read_bom(data)[0] or html_body_declared_encoding(data))
    root = parse_html(html_to_unicode(None, data)[1] if is_declared else decode(data, encoding))
    has_scripts = root.find(".//script") is not None
    language = as_tag(root.get("lang") or root.get("xml:lang") or "")
    _drop_unseen(root)
    blocks = find_blocks(root)
    if has_scripts and not blocks:
        raise InputError("the page has no text until its scripts run. Save it from a browser, once it shows.")
    document = assemble(_unwrapped([block.piece for block in _article(root, blocks)]), name)
    return replace(document, language=language)


def _drop_unseen(root: HtmlElement) -> None:
    hidden = _hidden_selectors("".join(style.text or "" for style in root.xpath("//style[not(@media)]")))
    for whole in root.iter("html", "body"):
        # Many pages hide themselves until their scripts have run.
        whole.attrib.clear()
    for element in list(root.iterdescendants()):
        classes = element.get("class", "").split()
        selectors = (f"#{element.get('id')}", *(f".{name}" for name in classes))
        if (
            element.tag in _NEVER_READ
            or element.get("hidden", "until-found") != "until-found"
            or (element.get("aria-hidden") == "true" and not element.xpath(".//main | .//article | .//h1"))
            or element.get("role") in _CONTROL_ROLES
            or (element.tag == "a" and not len(element) and (element.text or "").strip() in ("#", "¶", "§"))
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
    try:
        view = parse_html(readability.Document(copy.deepcopy(root)).summary())
    except Unparseable:
        return blocks
    texts = {block.piece.text for block in find_blocks(view)}
    chosen = [index for index, block in enumerate(blocks) if block.piece.text in texts]
    # A short text may recur in a menu.
    core = [index for index in chosen if len(blocks[index].piece.text) > 80] or chosen
    if not core:
        return blocks
    holders = [blocks[index].element for index in core]
    content = _without_furniture(root, holders)
    content &= set(_frame(holders[0], holders[-1], [b for b in blocks if b.element in content]).iter())
    before, middle, after = (
        [block for block in part if block.element in content]
        for part in (blocks[: core[0]], blocks[core[0] : core[-1] + 1], blocks[core[-1] + 1 :])
    )
    kept = [*_without_links(before[::-1])[::-1], *middle, *_without_links(after)]
    if any(block.element.tag == "h1" for block in kept):
        return kept
    titles = [block for block in blocks[: core[0]] if block.element.tag == "h1" and block.linked < 0.5]
    return titles[-1:] + kept


def _without_furniture(root: HtmlElement, core: list[HtmlElement]) -> set[HtmlElement]:
    """What holds a part of the article is never furniture."""
    content = {root}
    for element in core:
        content.update(takewhile(lambda e: e not in content, chain([element], element.iterancestors())))
    for element in root.iterdescendants():
        if element.getparent() in content and not _is_furniture(element):
            content.add(element)
    return content


def _without_links(outward: list[Found]) -> list[Found]:
    """Of the blocks on one side of the article, those up to where they become mostly links."""
    balance, best, count = 0.0, 0.0, 0
    for number, block in enumerate(outward, 1):
        is_link = block.linked > 0.6 and block.piece.kind not in ("heading", "note", "row", "code")
        balance += len(block.piece.text) * (-1 if is_link else 1)
        if balance > best:
            best, count = balance, number
    return outward[:count]


def _unwrapped(pieces: list[Piece]) -> list[Piece]:
    """A page that is one preformatted text, such as an RFC or a mail, is prose and not code."""
    words = [word for piece in pieces if piece.kind == "code" for word in piece.text.split()]
    if sum(word.strip(".,").isalpha() for word in words) <= 0.7 * sum(len(p.text.split()) for p in pieces):
        return pieces
    return [
        replace(piece, text=piece.text[start:end], kind="paragraph" if piece.kind == "code" else piece.kind)
        for piece in pieces
        for start, end in find_paragraphs(piece.text)
    ]


def _frame(first: HtmlElement, last: HtmlElement, content: list[Found]) -> HtmlElement:
    """The element that holds both, widened to the whole of which it is only a section."""
    paths = [[*reversed(list(element.iterancestors())), element] for element in (first, last)]
    path = [a for a, b in zip(*paths, strict=False) if a is b]
    # Each block goes with the innermost element of the path that holds it.
    rings: dict[HtmlElement, list[Found]] = {element: [] for element in path}
    for block in content:
        rings[next(e for e in chain([block.element], block.element.iterancestors()) if e in rings)].append(
            block
        )
    frame = path[-1]
    for element in reversed(path):
        if element.tag in ("article", "main") or element.get("role") == "main":
            return element
        sizes = [len(block.piece.text) * (1 if _is_prose(block) else -1) for block in rings[element]]
        has_heading = any(block.piece.kind == "heading" and block.linked < 0.5 for block in rings[element])
        is_part = frame.getparent() is element and frame.tag not in ("div", "td", "form", "body")
        if is_part or (has_heading and sum(sizes) > 0):
            frame = element
    return frame


def _is_prose(block: Found) -> bool:
    return block.linked < 0.5 and (len(block.piece.text) > 60 or block.piece.kind != "paragraph")


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("aside", "footer", "form"):
        return "note" not in names(element) and element.getparent().tag != "blockquote"
    if element.tag == "header":
        return len(element.findall(".//a")) > 1 and element.find(".//h1") is None
    if element.tag not in BLOCK_TAGS or element.tag in (*HEADINGS, "dt"):
        return False
    # In a manual, a section's id is its heading, such as file-menu.
    is_section = element.tag == "section" or "sect" in element.get("class", "")
    is_manual = is_section and element.get("id") != "comments"
    return bool(_FURNITURE.search(element.get("class", "").lower() if is_manual else names(element)))
