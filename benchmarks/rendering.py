"""GUM's documents with their layout, as files that real programs made: pandoc, Chromium and LibreOffice."""

import html
import re
import shutil
import subprocess
from itertools import groupby

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from playwright.sync_api import sync_playwright

TAGS = {"head": "h2", "item": "li", "caption": "figcaption", "quote": "blockquote", "row": "td"}
MENU = '<div class="top"><a href="/">Home</a> <a href="/a">Archive</a> <a href="/b">About this site</a></div>'
FOOT = '<div class="bottom"><p>Copyright the authors. <a href="/t">Terms of use and privacy</a></p></div>'
PRINT_STYLE = """
@page { size: A4; margin: 24mm 18mm;
  @top-center { content: "Readings in Discourse, second series"; font: 9pt serif }
  @bottom-center { content: counter(page); font: 9pt serif } }
body { columns: 2; column-gap: 8mm; column-fill: auto; font: 11pt/1.3 "Liberation Serif"; margin: 0 }
p, li, blockquote { margin-top: 0; margin-bottom: 0.6em }
h2 { font-size: 13pt; break-after: avoid }
"""


def body(document, gum):
    """`# newpar_block` names the elements that open at each paragraph."""
    source = (gum / "dep" / f"{document.id}.conllu").read_text(encoding="utf-8")
    tags = []
    for sentence in source.split("\n\n"):
        if re.search(r"^# newpar\b", sentence, re.MULTILINE) or not tags:
            comment = "".join(re.findall(r"^# newpar_block (.*)", sentence, re.MULTILINE))
            opened = re.findall(r"[=|] (\w+)", comment)
            tags.append(next((tag for name, tag in TAGS.items() if name in opened), "p"))
    texts = (html.escape(document.text[start:end]) for start, end in document.paragraphs)
    parts = []
    for tag, run in groupby(zip(tags, texts, strict=True), lambda pair: pair[0]):
        inner = "".join(f"<tr><td>{t}</td></tr>" if tag == "td" else f"<{tag}>{t}</{tag}>\n" for _, t in run)
        parts.append({"li": f"<ul>{inner}</ul>", "td": f"<table>{inner}</table>"}.get(tag, inner))
    return "\n".join(parts)


def pandoc(source, path, *options):
    command = ["pandoc", "--quiet", "-f", "html", "-s", "-o", path, *options]
    subprocess.run(command, input=source, encoding="utf-8", check=True)


def typeset(source, target):
    """As a journal would: two justified, hyphenated columns, with indents and no space between paragraphs."""
    file = docx.Document(source)
    section = file.sections[0]
    section._sectPr.append(OxmlElement("w:cols", {qn("w:num"): "2", qn("w:space"): "400"}))
    file.settings.element.append(OxmlElement("w:autoHyphenation"))
    section.header.paragraphs[0].text = "Readings in Discourse, second series"
    section.header.paragraphs[0].paragraph_format.space_after = Pt(14)
    section.footer.paragraphs[0].paragraph_format.space_before = Pt(14)
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for paragraph in file.paragraphs:
        if paragraph.style.name in ("Body Text", "First Paragraph"):
            form = paragraph.paragraph_format
            form.alignment, form.first_line_indent = WD_ALIGN_PARAGRAPH.JUSTIFY, Pt(14)
            form.space_before = form.space_after = Pt(0)
    file.save(target)


def render(documents, gum, folder):
    """Fills a subfolder for each kind of file."""
    for name in ("html", "docx", "chromium", "libreoffice", "typeset"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        for document in documents:
            source, name = body(document, gum), document.id
            around = ("-V", f"include-before={MENU}<div>", "-V", f"include-after=</div>{FOOT}")
            pandoc(source, folder / "html" / f"{name}.html", *around)
            pandoc(source, folder / "docx" / f"{name}.docx", "-M", "lang=en-US")
            typeset(folder / "docx" / f"{name}.docx", folder / "typeset" / f"{name}.docx")
            page.set_content(f"<!doctype html><style>{PRINT_STYLE}</style>{source}")
            page.pdf(path=folder / "chromium" / f"{name}.pdf", prefer_css_page_size=True)
    convert = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder / "libreoffice"]
    subprocess.run([*convert, *sorted((folder / "typeset").iterdir())], check=True, capture_output=True)
