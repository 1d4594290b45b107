"""An invented sample of each format, and random damage to it."""

from dataclasses import replace
from functools import cache

import hypotaxis
from hypotaxis import SecondaryEdge, Signal
from hypotaxis.formats.relations import conll16, pdtb
from tests.support import story

RSTDT_TREE = """( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par span)
    ( Nucleus (leaf 1) (rel2par span) (text _!We left (sadly_!) )
    ( Satellite (leaf 2) (rel2par Consequence-n-e) (text _!because it hailed.<P>_!) ) )//TT_ERR
  ( Satellite (leaf 3) (rel2par attribution-n) (text _!Nobody said so :)_!) )
)
"""
POTTS_CSV = (
    "Relation,Section,FileNumber,Connective_SpanList,Connective_RawText,Conn1,ConnHeadSemClass1,"
    "Arg1_SpanList,Arg1_RawText,Arg2_SpanList,Arg2_RawText,FullRawText\n"
    "Explicit,02,03,17..24,because,,Contingency.Cause.Reason,9..16,We left,"
    '25..28;40..46,"it, hailed","We\nleft"\n'
)
_JUNK = [
    b"",
    b"\x00",
    b"\xff",
    b"\n",
    b"\t",
    b"-1",
    b"0",
    b"2",
    b"9" * 20,
    b"(",
    b")",
    b"|",
    b'"',
    b"<",
    b"&",
    b"null",
    b"[]",
    b"_",
]


@cache
def samples():
    signal = Signal("dm", "dm", story(1).relations[0].connective, (1, 1))
    document = replace(story(1), signals=(signal,), secondary_edges=(SecondaryEdge((1, 1), (0, 0), "r"),))
    formats = ("json", "rs3", "rs4", "rsd", "dis", "scidtb", "conllu", "tok", "rels", "edus")
    return {format: hypotaxis.dumps(document, format) for format in formats} | {
        "pdtb2-csv": POTTS_CSV,
        "pdtb": pdtb.write(document),
        "pdtb2": pdtb.write(document, version=2),
        "conll16": "".join(conll16.write(document, "sample", 0)),
    }


def mutated(format, rng, folder):
    """Writes a damaged sample, and returns the path to read."""
    data = samples()[format].encode()
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        inserted = rng.choice(_JUNK) if rng.random() < 0.8 else data[other : other + 40]
        data = data[:at] + inserted + data[at + rng.choice([0, 1, 1, 3, 30]) :]
    name = {"pdtb": "gold/sample", "pdtb2": "gold/sample", "conll16": "relations.json"}.get(format)
    for path, content in (
        (folder / (name or "sample"), data),
        (folder / "raw" / "sample", story(1).text.encode()),
    ):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return folder if name else folder / "sample"
