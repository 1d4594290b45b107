"""DISRPT's `rels`: a pair of units a row, with the sentences around them but not the whole text."""

from collections import defaultdict
from collections.abc import Iterator

from hypotaxis.document import Document, Relation, Span, spans
from hypotaxis.document.ranges import format_ranges, runs
from hypotaxis.document.schemes import coarse_class, is_same_unit, normalize_sense, sense_at
from hypotaxis.errors import InputError
from hypotaxis.formats.disrpt import conllu
from hypotaxis.formats.disrpt.labels import unified_label
from hypotaxis.formats.relations.pdtb import TYPE_NAMES, make_relation, merge_senses
from hypotaxis.formats.tabular import Tokenized, numbered_lines, parse_ranges

_COLUMNS = [
    "doc",
    "unit1_toks",
    "unit2_toks",
    "unit1_txt",
    "unit2_txt",
    "u1_raw",
    "u2_raw",
    "s1_toks",
    "s2_toks",
    "unit1_sent",
    "unit2_sent",
    "dir",
    "rel_type",
    "orig_label",
    "label",
]
_NEW_IN_2025 = ("u1_raw", "u2_raw", "rel_type")
_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "label")
_TEXTS = {
    "unit1_toks": "unit1_txt",
    "unit2_toks": "unit2_txt",
    "s1_toks": "unit1_sent",
    "s2_toks": "unit2_sent",
}
_GAP = "<*>"
_MAX_TOKENS = 2_000_000

Row = dict[str, str]


def read(source: str, name: str) -> Iterator[Document]:
    lines = numbered_lines(source)
    header = [cell.strip().lower() for cell in next(lines, (0, ""))[1].split("\t")]
    if missing := [column for column in _REQUIRED if column not in header]:
        raise InputError(f"its first line does not name the column {missing[0]}. Give it DISRPT's header.")
    rows = defaultdict(list)
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < len(header):
            raise InputError(
                f"line {number} has {len(cells)} of {len(header)} columns. Check that the file is whole."
            )
        # GUM's masked Reddit rows have all of 2025's columns, under a header that lacks two.
        is_wider = len(header) < len(cells) == len(_COLUMNS) and cells[-1]
        row = dict(zip(_COLUMNS if is_wider else header, cells, strict=False))
        rows[row["doc"]].append((number, row))
    if not rows:
        yield Document("", name, relations=())
    for key, own in rows.items():
        yield _document(key, own)


def _document(name: str, rows: list[tuple[int, Row]]) -> Document:
    """The text is the tokens that the rows quote, in their order."""
    forms: dict[int, str] = {}
    openings: set[int] = set()
    for number, row in rows:
        for ranges, quoted in _TEXTS.items():
            indices = parse_ranges(row.get(ranges, ""), _MAX_TOKENS, number, sum(map(len, row.values())))
            words = [word for word in row.get(quoted, "").split(" ") if word.strip()]
            words = words if len(words) == len(indices) else [word for word in words if word != _GAP]
            if len(words) == len(indices):
                forms.update(zip(indices, words, strict=True))
                if quoted.endswith("_sent"):
                    openings.update(edge for first, last in runs(indices) for edge in (first, last + 1))
    text, places = spans.join(forms[index] for index in sorted(forms))
    place_of = dict(zip(sorted(forms), places, strict=True))
    relations = []
    for number, row in rows:
        units = [parse_ranges(row[column], _MAX_TOKENS, number) for column in ("unit1_toks", "unit2_toks")]
        if not all(index in place_of for unit in units for index in unit):
            raise InputError(f"line {number} quotes more or fewer tokens than it numbers. Mend the range.")
        parts = [[(place_of[first][0], place_of[last][1]) for first, last in runs(unit)] for unit in units]
        label = row.get("orig_label") or row["label"]
        # In GDTB the direction only repeats the sense, and turning the arguments would give it away.
        if row.get("dir") == "1>2" and "arg1-as-" not in label.lower():
            parts.reverse()
        kind = row.get("rel_type", "").lower()
        kind = kind if kind in TYPE_NAMES else "implicit"
        relations.append(make_relation(text, number, kind, [*parts, []], label.split(";"), ""))
    firsts = (position for position, index in enumerate(place_of) if index in openings)
    sentences = spans.group(places, firsts) if openings else None
    return Document(text, name, sentences=sentences, tokens=tuple(places), relations=merge_senses(relations))


def _columns(year: int) -> list[str]:
    return [column for column in _COLUMNS if year > 2023 or column not in _NEW_IN_2025]


def header(*, year: int = 2025) -> str:
    return "\t".join(_columns(year)) + "\n"


def write(document: Document, *, year: int = 2025) -> str:
    """The rows are the PDTB-style relations or, in a document without that layer, the tree's arcs."""
    tokens = conllu.tokenize(document)
    sentences = spans.SpanIndex(document.sentences or ())
    lines = []
    for relation in _arcs(document) if document.relations is None else document.relations:
        if relation.type in ("entrel", "norel") or not (relation.arg1 and relation.arg2):
            continue
        units = [
            spans.merge(document.text, part) for part in (relation.arg1, relation.arg2 + relation.connective)
        ]
        row = {"doc": document.id, "dir": "1<2" if units[0] <= units[1] else "1>2", "rel_type": relation.type}
        for number, unit in enumerate(sorted(units), 1):
            around = [sentences.spans[index] for index in sentences.touching_any(unit)] or list(unit)
            row[f"unit{number}_toks"], row[f"unit{number}_txt"] = _quote(tokens, list(unit))
            row[f"s{number}_toks"], row[f"unit{number}_sent"] = _quote(tokens, around)
            row[f"u{number}_raw"] = f" {_GAP} ".join(document.text[start:end] for start, end in unit)
        for sense in relation.senses or (relation.type,):
            level2 = sense_at(normalize_sense(sense), 2)
            older = level2.lower() if level2 else coarse_class(sense, document.scheme)
            row |= {"orig_label": sense, "label": (year > 2023 and unified_label(sense)) or older}
            lines.append("\t".join(spans.one_line(row[column]) for column in _columns(year)) + "\n")
    return "".join(lines)


def _quote(tokens: Tokenized, parts: list[Span]) -> tuple[str, str]:
    indices = tokens.touching_any(parts)
    return format_ranges(indices), f" {_GAP} ".join(
        " ".join(tokens.forms[a : b + 1]) for a, b in runs(indices)
    )


def _arcs(document: Document) -> Iterator[Relation]:
    """Each arc as a pair whose Arg1 is the head. The pieces of one unit are put together."""
    edus = document.edus or ()
    owner = list(range(len(edus)))
    pieces = defaultdict(list)
    for index, edu in enumerate(edus):
        if edu.head is not None and is_same_unit(edu.relation):
            owner[index] = owner[edu.head]
        pieces[owner[index]].append(edu.span)
    for index, edu in enumerate(edus):
        if edu.head is not None and owner[index] == index:
            yield Relation(
                "implicit", tuple(pieces[owner[edu.head]]), tuple(pieces[index]), (edu.relation or "_",)
            )
