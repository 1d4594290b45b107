"""The table of formats: their extensions, readers, writers, and the layers that they keep."""

from functools import partial
from pathlib import PurePath

from hypotaxis.errors import UsageError
from hypotaxis.formats import documents, json_document
from hypotaxis.formats.disrpt import conllu, conllu_writer, rels, rels_writer
from hypotaxis.formats.format import Format
from hypotaxis.formats.relations import pdtb_csv
from hypotaxis.formats.trees import dis, rs3_reader, rs3_writer, rsd, scidtb

_TREE = ("EDUs", "tree", "nuclearity and attachment order")
_ERST = (*_TREE, "secondary edges and signals")
_RELATIONS = ("paragraphs", "relations", "connectives")
_TOKENS = ("EDUs", "connectives", "tokens")


def _disrpt(year: int | None) -> list[Format]:
    suffix = f"-{year}" if year else ""
    layers = ("edus", "relations", "tokens")
    return [
        Format(
            f"conllu{suffix}",
            (".conllu",),
            conllu.read,
            partial(conllu_writer.write, year=year),
            (*_TOKENS, "paragraphs", "sentences", "meta"),
            layers,
            joins=True,
        ),
        Format(
            f"tok{suffix}",
            (".tok",),
            partial(conllu.read, format="tok"),
            partial(conllu_writer.write, format="tok", year=year),
            _TOKENS,
            layers,
            joins=True,
        ),
        Format(
            f"rels{suffix}",
            (".rels",),
            rels.read,
            partial(rels_writer.write, year=year),
            ("sentences", "tokens", "relations"),
            ("edus", "relations"),
            joins=True,
        ),
    ]


FORMATS = {
    item.name: item
    for item in [
        *documents.FORMATS,
        Format("json", (".json", ".jsonl"), json_document.read, json_document.write, joins=True),
        Format("rs3", (".rs3",), rs3_reader.read, rs3_writer.write, _TREE, ("edus",)),
        Format("rs4", (".rs4",), rs3_reader.read, partial(rs3_writer.write, erst=True), _ERST, ("edus",)),
        Format("rsd", (".rsd",), rsd.read, rsd.write, _ERST, ("edus",)),
        Format("dis", (".dis",), dis.read, dis.write, (*_TREE, "paragraphs"), ("edus",)),
        Format(
            "scidtb",
            (".dep",),
            scidtb.read,
            scidtb.write,
            ("paragraphs", "sentences", "EDUs", "tree"),
            ("edus",),
        ),
        *(item for year in (None, 2023, 2025) for item in _disrpt(year)),
        *(
            Format(name, keeps=(*_RELATIONS, *more), needs=("relations",), is_folder=True)
            for name, more in (("pdtb", ()), ("pdtb2", ()), ("conll16", ("tokens",)))
        ),
        Format("pdtb2-csv", (".csv",), pdtb_csv.read),
        Format("tree", (".tree",), needs=("edus", "relations"), joins=True, is_view=True),
        Format("svg", (".svg",), needs=("edus",), is_view=True),
    ]
}


def format_named(name: str, *, reading: bool) -> Format:
    usable = {
        key: item
        for key, item in FORMATS.items()
        if item.is_folder or (item.is_readable if reading else item.write or item.is_view)
    }
    if name.lower() not in usable:
        verb = "read" if reading else "written"
        raise UsageError(f"{name!r} is not a format that can be {verb}. Use one of: {', '.join(usable)}.")
    return usable[name.lower()]


def format_of(path: PurePath) -> Format | None:
    return next((item for item in FORMATS.values() if path.suffix.lower() in item.extensions), None)
