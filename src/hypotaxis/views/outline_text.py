"""An outline for a terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Iterator

from hypotaxis.markup import printable
from hypotaxis.uses.outline import Outline

_MAX_INDENT = 10
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&~|$#]")
_DOUBT = "The parser is unsure of the central claim. It may instead be:"


def _claim(outline: Outline) -> str:
    chance = "" if outline.confidence is None else f" ({min(int(100 * outline.confidence), 99)}% sure)"
    return f"Central claim{chance}:"


def outline_lines(outline: Outline, width: int | None) -> Iterator[str]:
    """Without a width, no line is wrapped."""

    def line(prefix: str, text: str) -> str:
        if width is None:
            return f"{prefix}{printable(text)}\n"
        room, indent = max(width, len(prefix) + 30), " " * len(prefix)
        return textwrap.fill(printable(text), room, initial_indent=prefix, subsequent_indent=indent) + "\n"

    yield line("", f"{outline.id}: {outline.title}" if outline.title else outline.id)
    for entry in outline.entries:
        if entry.role is None:
            yield "\n" + line("", f"{_claim(outline)} {entry.text}")
        else:
            yield line("  " * min(entry.depth, _MAX_INDENT) + "└ ", f"{entry.role} it: {entry.text}")
    if outline.is_unsure:
        yield "\n" + line("", _DOUBT)
        yield from (line("  ? ", candidate.text) for candidate in outline.candidates)
    if outline.hidden:
        shown = len(outline.entries)
        yield "\n" + line(
            "", f"{shown} of {shown + outline.hidden:,} sentences. A greater --depth opens more."
        )


def outline_markdown(outline: Outline) -> Iterator[str]:
    yield f"# {_escaped(outline.title or outline.id)}\n"
    for entry in outline.entries:
        if entry.role is None:
            yield f"\n**{_claim(outline)}** {_escaped(entry.text)}\n" + "\n" * (len(outline.entries) > 1)
        else:
            indent = "  " * min(entry.depth - 1, _MAX_INDENT)
            yield f"{indent}- *{_escaped(entry.role)} it:* {_escaped(entry.text)}\n"
    if outline.is_unsure:
        yield f"\n{_DOUBT}\n\n"
        yield from (f"- “{_escaped(candidate.text)}”\n" for candidate in outline.candidates)


def _escaped(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))
