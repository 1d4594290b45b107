"""The blocks of Markdown, at the offsets of its source. A block includes its markers."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from hypotaxis.document import Block
from hypotaxis.document.layers import BlockKind
from hypotaxis.document.spans import trim
from hypotaxis.text.layout import find_paragraphs

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LINE_END = re.compile(r"\r\n?|\n")
_MAY_BE_MARKED = re.compile(r"(?:\A|[\r\n])[ \t>]*+(?:[-#*+|:=`~]|1[.)])")
_CONTAINERS: dict[str, BlockKind] = {"list_item": "item", "blockquote": "quote", "footnote_reference": "note"}
_LEAVES: dict[str, BlockKind] = {
    "fence": "code",
    "code_block": "code",
    "tr_open": "row",
    "front_matter": "metadata",
    "definition": "metadata",
    "hr": "metadata",
}
_SETTING = re.compile(r"^[\w\"'][\w \"'.-]*(?::(?: |$)| = )", re.MULTILINE)
_ANCHOR = re.compile(r"\{#[\w-]+\}$")
_TAG = re.compile(r"<[^<>]*>")
_PICTURES = re.compile(r"(?:\[?!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])(?:\]\([^()]*\))?\s*)++")
_SENTENCE_END = re.compile(r"[^\W\d][.!?…][\"'”’»)_*]*$")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100}).enable("table")
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False)
    parser.core.ruler.enableOnly(["normalize", "block"])
    parser.parse("a")  # Compiles its rules, before threads share it.
    return parser


def markdown_blocks(text: str) -> tuple[Block, ...]:
    return _blocks(text, _tokens(text), is_certain=True)


def blocks_if_markdown(text: str) -> tuple[Block, ...] | None:
    """None unless the text has something that plain prose does not have by chance."""
    if _MAY_BE_MARKED.search(text) and any(_signs(tokens := _tokens(text))):
        return _blocks(text, tokens, is_certain=False)
    return None


def _tokens(text: str) -> list["Token"]:
    if text.startswith("+++"):
        # Hugo and Zola fence their front matter like this.
        text = re.sub(r"(?m)^\+\+\+(?=\r?$)", "---", text, count=2)
    tokens = _parser().parse(text)
    if tokens and tokens[0].type == "front_matter" and not _SETTING.search(tokens[0].content):
        # It is prose between two rules.
        return _parser().parse(text.replace("---", "***", 1))
    return tokens


def _signs(tokens: list["Token"]) -> Iterator[bool]:
    for index, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        if token.type == "heading_open":
            yield last - first <= 2 and bool(tokens[index + 1].content.strip("#"))
        elif token.type == "fence":
            yield not _is_prose(token)
        elif token.type == "list_item_open" and index > 2 and tokens[index - 1].type == "list_item_close":
            # Items on consecutive lines.
            yield tokens[index - 2].hidden and not _is_year(token)
        else:
            yield token.type in ("table_open", "front_matter")


def _is_closed(fence: "Token") -> bool:
    first, last = fence.map or (0, 0)
    return last - first == len(_LINE_END.findall(fence.content)) + 2


def _is_divider(fence: "Token") -> bool:
    """Writers put tildes between scenes."""
    return fence.markup[0] == "~" and not fence.info.strip() and _reads_as_prose(fence.content)


def _reads_as_prose(content: str) -> bool:
    words = content.split()
    is_wordy = len(words) > 5 and sum(word.strip(".,;'’\"“”").isalpha() for word in words) > 0.8 * len(words)
    return is_wordy or bool(_SENTENCE_END.search(content[-12:]))


def _is_year(item: "Token") -> bool:
    return len(item.info) > 3


def _is_prose(token: "Token") -> bool:
    """Whether this is more likely the look of a plain text than Markdown."""
    first, last = token.map or (0, 0)
    if token.type == "code_block":
        return _reads_as_prose(token.content)
    if token.type == "fence":
        return not _is_closed(token) or _is_divider(token)
    if token.type == "heading_open":
        return last - first > 2
    return token.type == "list_item_open" and _is_year(token)


def _blocks(text: str, tokens: list["Token"], *, is_certain: bool) -> tuple[Block, ...]:
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    blocks: list[Block] = []
    done = 0

    def add_paragraphs(end: int) -> None:
        blocks.extend(Block(done + a, done + b) for a, b in find_paragraphs(text[done:end]))

    for first, last, kind, level in _marked_lines(tokens, is_certain):
        start, end = trim(text, max(line_starts[first], done), line_starts[min(last, len(line_starts) - 1)])
        if start == end:
            continue
        if blocks and set("".join(text[done:start].split())) == {">"}:
            # The empty lines of a quotation.
            start = trim(text, done, start)[0]
        add_paragraphs(start)
        blocks.append(Block(start, end, kind, level))
        done = end
    add_paragraphs(len(text))
    return tuple(blocks)


def _marked_lines(
    tokens: list["Token"], is_certain: bool
) -> Iterator[tuple[int, int, BlockKind, int | None]]:
    """The range of lines, kind and level of each block. What is left over is paragraphs."""
    around: list[BlockKind] = []
    for index, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        is_prose = not is_certain and _is_prose(token)
        if container := _CONTAINERS.get(token.type.rpartition("_")[0]):
            if token.nesting < 0:
                around.pop()
                continue
            around.append("paragraph" if is_prose else container)
            if tokens[index + 1].nesting >= 0:
                continue
        elif is_prose or token.type not in (*_LEAVES, "paragraph_open", "heading_open", "html_block"):
            continue
        content = tokens[index + 1].content if token.nesting > 0 else token.content
        if kind := _LEAVES.get(token.type):
            # A header row takes in the rule below it.
            is_header = kind == "row" and tokens[index - 1].type == "thead_open"
            yield first, last + is_header, kind, 1 if is_header else None
        elif around:
            if around[-1] != "paragraph":
                kind = "item" if "item" in around else around[-1]
                yield first, last, kind, around.count("item") or None
        elif token.type == "heading_open":
            yield first, last, "heading", int(token.tag[1])
        elif token.type == "html_block":
            yield first, last, *_html_kind(content)
        elif _PICTURES.fullmatch(content):
            yield first, last, "metadata", None
        elif is_certain:
            yield first, last, "paragraph", None


def _html_kind(source: str) -> tuple[BlockKind, int | None]:
    source = source.strip().lower()
    if source.startswith(("<pre", "<script", "<style", "<table")):
        return "code", None
    if source.startswith("<!--") or not _TAG.sub("", source).strip():
        return "metadata", None
    if heading := re.fullmatch(r"<h([1-6])\b.*</h\1>", source, re.DOTALL):
        return "heading", int(heading[1])
    return "paragraph", None


def heading_words(source: str) -> str:
    """A heading on one line, without its hashes, underline, tags or inline marks."""
    if re.match(r"<[hH][1-6]", source):
        source = _TAG.sub("", source)
    elif re.match(r"#{1,6}(\s|$)", source) or _LINE_END.search(source):
        parser, parts = _parser(), list["Token"]()
        if inline := next((token for token in parser.parse(source) if token.type == "inline"), None):
            parser.inline.parse(_ANCHOR.sub("", inline.content), parser, {}, parts)
            shown = (part for part in parts if part.type not in ("html_inline", "image"))
            source = "".join(" " if part.type.endswith("break") else part.content for part in shown)
    return " ".join(source.split())
