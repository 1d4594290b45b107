"""The bracketed trees of RST-DT."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hypotaxis.document import Document, Edu, Node, nodes, spans
from hypotaxis.document.schemes import guess_scheme
from hypotaxis.errors import InputError, warn
from hypotaxis.text.scripts import join_units

# A text may hold any bracket, so it ends only where closing brackets lead to a node or to the end.
_TEXT_END = r"\s*+\)(?=(?:\s*+(?:\)|//TT_ERR))*+\s*+(?:\Z|\(\s*+(?:root|nucleus|satellite)\s*+\())"
# It may wrap, but not past such an ending: that would swallow the nodes after a damaged line.
_TEXT = r"[^\n]*?|(?:(?!_!\)).)*?"
_TOKEN = re.compile(
    r"\s*+(?:\(\s*(?P<role>root|nucleus|satellite)\b"
    r"|\(\s*(?:span|leaf)\s+(?P<first>\d{1,9})(?:\s+(?P<last>\d{1,9}))?\s*\)"
    r"|\(\s*rel2par\s+(?P<label>[^()]*+)\)"
    rf"|\(\s*text\s*(?:_!(?P<text>{_TEXT})_!|<EDU>(?P<wrapped>.*?)</EDU>){_TEXT_END}"
    r"|(?P<close>\))|//TT_ERR)",
    re.IGNORECASE | re.DOTALL,
)
_PARAGRAPH_END = re.compile(r"(?:<P>\s*)+$")
_MAX_INDENT = 40


@dataclass
class _Open:
    role: str
    label: str = "span"
    declared: tuple[int, int] | None = None
    children: list[Node] = field(default_factory=list)


class _Reader:
    def __init__(self) -> None:
        self.stack = [_Open("file")]
        self.texts: list[str] = []
        self.paragraph_starts: list[int] = []
        self.disagreements = 0

    def take(self, token: re.Match[str]) -> None:
        node = self.stack[-1]
        if token["role"]:
            self.stack.append(_Open(token["role"].lower()))
        elif token["first"]:
            node.declared = (int(token["first"]) - 1, int(token["last"] or token["first"]) - 1)
        elif token["label"]:
            node.label = token["label"].strip().lower()
        elif (text := token["text"] or token["wrapped"]) is not None:
            text = text.strip().removeprefix("<EDU>").removesuffix("</EDU>")
            node.children.append(nodes.in_role(nodes.leaf(len(self.texts)), "nucleus", None))
            self.texts.append(_PARAGRAPH_END.sub("", text).strip())
            if not self.texts[-1]:
                raise InputError("a leaf has no text. Give it some")
            if _PARAGRAPH_END.search(text):
                self.paragraph_starts.append(len(self.texts))
        elif token["close"]:
            self._close()

    def _close(self) -> None:
        closed = self.stack.pop()
        nuclei = [child for child in closed.children if child.nuclearity == "nucleus"]
        if not self.stack or not nuclei:
            raise InputError("a bracket closes nothing, or a node without a nucleus or text. Mend it")
        node = closed.children[0]
        if len(closed.children) > 1:
            node = nodes.parent_of(closed.children)
        self.disagreements += closed.declared not in (None, (node.first, node.last))
        role = nodes.in_role(node, "satellite" if closed.role == "satellite" else "nucleus", closed.label)
        self.stack[-1].children.append(role)


def read(source: str, name: str) -> Iterator[Document]:
    reader, position, end = _Reader(), 0, len(source.rstrip())
    try:
        while position < end:
            token = _TOKEN.match(source, position)
            if token is None:
                position = len(source) - len(source[position:].lstrip())
                raise InputError(
                    f"cannot read {source[position : position + 30]!r}. Check that the file is whole"
                )
            position = token.end()
            reader.take(token)
        if len(reader.stack) > 1:
            raise InputError("the file ends inside a node. Check that it is whole")
    except InputError as error:
        raise InputError(f"line {source.count(chr(10), 0, position) + 1}: {error}.") from None
    if reader.disagreements:
        warn(f"{name}: {reader.disagreements} (span ...) notes disagree with the brackets, which win.")
    text, places = join_units(reader.texts)
    edus = nodes.to_arcs(reader.stack[0].children, places)
    scheme = guess_scheme({edu.relation for edu in edus if edu.relation}, may_be_rstdt=True)
    if scheme == "rstdt":
        edus = tuple(
            Edu(*e.span, e.head, e.relation and _bare_label(e.relation), e.nuclearity, e.order) for e in edus
        )
    paragraphs = spans.group(places, reader.paragraph_starts) if reader.paragraph_starts else None
    yield Document(text, name, scheme, paragraphs=paragraphs, edus=edus)


def _bare_label(label: str) -> str:
    """RST-DT's suffixes say that a unit is embedded, and which side bears the named role."""
    label = label.removesuffix("-e")
    return "attribution-negative" if label == "attribution-n" else re.sub(r"-[ns]$", "", label)


def write(document: Document) -> str:
    edus = document.edus or ()
    paragraph_ends = {end for _, end in document.paragraphs or ()}
    lines = []
    agenda: list[tuple[Node | None, int]] = [(root, 0) for root in reversed(document.constituents())]
    while agenda:
        node, depth = agenda.pop()
        indent = "  " * min(depth, _MAX_INDENT)
        if node is None:
            lines.append(f"{indent})")
            continue
        place = f"(span {node.first + 1} {node.last + 1})" if node.children else f"(leaf {node.first + 1})"
        line = f"{indent}( {(node.nuclearity or 'root').capitalize()} {place}"
        if node.nuclearity:
            label = re.sub(r"[\s()]+", "_", node.relation or "span")
            line += f" (rel2par {label})"
        if node.children:
            agenda += [(None, depth), *((child, depth + 1) for child in reversed(node.children))]
        else:
            edu = edus[node.first]
            line += f" (text _!{_inert(edu.text)}{'<P>' * (edu.end in paragraph_ends)}_!) )"
        lines.append(line)
    return "".join(f"{line}\n" for line in lines)


def _inert(text: str) -> str:
    """The format has no escapes, so a space breaks up whatever would be read as markup."""
    text = re.sub(rf"_!(?={_TEXT_END})", "_ !", spans.one_line(text), flags=re.IGNORECASE)
    return re.sub(r"^<(?=EDU>)|<(?=(?:P|/EDU)>$)", "< ", text)
