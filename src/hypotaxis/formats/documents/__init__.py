"""The files that people write in, as opposed to those that hold annotation."""

from hypotaxis.formats.documents import plain
from hypotaxis.formats.format import Format

FORMATS = [
    Format("text", (".txt", ".md", ".markdown"), plain.read_text, plain.write_text, ("paragraphs",)),
    Format("edus", (".edus",), plain.read_edus, plain.write_edus, ("paragraphs", "EDUs"), ("edus",)),
    Format("html", (".html", ".htm"), needs=("edus", "relations"), joins=True, is_view=True),
]
