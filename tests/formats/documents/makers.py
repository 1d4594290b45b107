"""Small invented PDF and Word files."""

import io
import zipfile

from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_bytes

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(data, name, **options):
    return read_bytes(data.encode() if isinstance(data, str) else data, name, Reading(**options))


def layout(document):
    return [(block.kind, block.level, document.text[block.start : block.end]) for block in document.blocks]


def line(text, x, y, size=10, font="plain"):
    """`y` counts from the top."""
    return f"BT /{font} {size} Tf {x} {800 - y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def column(texts, x, y):
    return [line(text, x, y + 12 * row) for row, text in enumerate(texts) if text]


def pdf(pages, trailer="", page_options=""):
    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for content in map("".join, pages):
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {page_options} "
            f"/Resources << /Font << {fonts} >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + end).encode()


def paragraph(text, style="", more=""):
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{named}<w:r><w:t>{text}</w:t></w:r>{more}</w:p>"


def docx(body, **parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in ({"document": f"<w:body>{body}</w:body>"} | parts).items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{WORD}">{xml}</w:{name}>')
    return file.getvalue()
