"""Word files, through the HTML that mammoth makes of them."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import mammoth
from lxml import etree

from hypotaxis.document import Document
from hypotaxis.formats.documents.archive import XML_PARTS, unpacking
from hypotaxis.formats.documents.html_blocks import find_blocks, parse_html
from hypotaxis.formats.documents.pieces import assemble

MAX_UNPACKED_BYTES = 100_000_000
_STYLES = "word/styles.xml"
# mammoth would spend more time on these than on the text.
_LOOKS = "w:latentStyles | w:style[@w:type='table'] | w:style/w:rPr"
_HIDDEN = "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"
_ELEMENTS = {
    r"title": "h1:fresh",
    r"toc (\d|heading)|contents (\d|heading)": "!",
    r"(intense )?quote|quotations|block (text|quotation)": "blockquote:fresh",
    r"((table|image) )?caption": "figcaption:fresh",
    r"(source )?code( block)?|(html )?preformatted( text)?|macro( text)?": r"pre:separator('\n')",
    r"list (bullet|number)": "ul > li:fresh",
    r"list (bullet|number) \d": "ul|ol > li > ul > li:fresh",
}


def read_docx(data: bytes, name: str) -> Document:
    with unpacking(data, ".docx", MAX_UNPACKED_BYTES) as archive:
        parts = {part: archive.read(part) for part in archive.namelist() if part.lower().endswith(XML_PARTS)}
        styles = _without(parts.get(_STYLES, b"<styles/>"), _LOOKS)
        converted = mammoth.convert_to_html(
            _packed(parts | {_STYLES: etree.tostring(styles)}),
            style_map="\n".join(_style_map(styles)),
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    root = parse_html(converted.value)
    for link in root.xpath("//li//a[contains(@href, 'note-ref-')]"):
        # Each note opens with its mark, in place of a link back to it.
        note, mark = next(link.iterancestors("li")), root.get_element_by_id(link.get("href")[1:], link)
        link.drop_tree()
        first = note[0] if len(note) else note
        first.text = f"{mark.text} {first.text or ''}"
    return assemble([block.piece for block in find_blocks(root)], name)


def _without(xml: bytes, unwanted: str) -> Any:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
    for element in root.xpath(unwanted, namespaces={"w": root.nsmap.get(root.prefix, "none")}):
        element.getparent().remove(element)
    return root


def _packed(parts: dict[str, bytes]) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, etree.tostring(_without(xml, _HIDDEN)) if b"vanish" in xml else xml)
    return file


def _style_map(sheet: Any) -> Iterator[str]:
    """A style has the element that its name, its outline level or the style it is based on implies."""
    styles: dict[str, dict[str, str]] = {}
    for style in sheet:
        # Without namespaces, since strict files have their own.
        values = {
            (node.tag if key.endswith("}val") else key).rpartition("}")[2]: value
            for node in style.iter()
            for key, value in node.items()
        }
        styles[values.get("styleId", "")] = values
    for key, values in styles.items():
        if element := _element(values) or _heading(styles.get(values.get("basedOn", " "), {}), values):
            yield f"p[style-name='{_quoted(values.get('name', key))}'] => {element}"


def _element(style: dict[str, str]) -> str | None:
    name = style.get("name", "").lower()
    named = (element for pattern, element in _ELEMENTS.items() if re.fullmatch(pattern, name))
    return next(named, None) or _heading(style, style)


def _heading(base: dict[str, str], style: dict[str, str]) -> str | None:
    if named := re.fullmatch(r"heading ([1-9])", base.get("name", "").lower()):
        base = {"outlineLvl": str(int(named[1]) - 1)}
    level = style.get("outlineLvl") or base.get("outlineLvl", "")
    return f"h{min(int(level) + 1, 6)}:fresh" if re.fullmatch("[0-8]", level) else None


def _quoted(name: str) -> str:
    return re.sub(r"['\\]", r"\\\g<0>", name)
