"""What the viewer is told about a document. Every part of the text is a run of its pieces."""

import re
import sys
import unicodedata
from collections import Counter
from typing import Any

from hypotaxis.document import Block, Document, Relation
from hypotaxis.document.centrality import depths
from hypotaxis.document.spans import SpanIndex
from hypotaxis.text.sections import blocks_of
from hypotaxis.uses.glossary import relation_meaning
from hypotaxis.uses.needs import direct_needs
from hypotaxis.uses.outline import OutlineEntry, find_outline
from hypotaxis.views.confidence import DOUBTFUL, shown_confidence
from hypotaxis.views.downloads import downloads_of
from hypotaxis.views.pieces import Pieces
from hypotaxis.views.tree_data import tree_data

_FURTHER_DEPTHS = (2, 3, sys.maxsize)
_DIRECTION_SAMPLE = 20_000
_ITEM_MARKER = re.compile(r"(?:[-*+•◦▪‣–>]|\(?\w{1,5}(?:\.\d+)*[.)])\s")


def data_of(document: Document, gold: Document | None) -> dict[str, Any]:
    """The gold must be over the same text."""
    edus = SpanIndex(edu.span for edu in document.edus or ())
    blocks = _blocks_between(document, edus)
    pieces = Pieces([document, gold] if gold else [document], ((b.start, b.start) for b in blocks))
    sides = [(document, gold), (gold, document)] if gold else [(document, None)]
    return {
        "id": document.id,
        "language": document.language,
        "direction": _direction(document.text),
        "pieces": pieces.texts(),
        "blocks": [
            {
                "kind": block.kind,
                "level": block.level,
                "start": pieces.at(block.start) if index else 0,
                "isMarked": bool(_ITEM_MARKER.match(document.text, block.start)),
            }
            for index, block in enumerate(blocks)
        ],
        "trees": [tree_data(own, other, pieces) for own, other in sides],
        "outline": _outline(document, pieces) if document.has_tree else None,
        "depths": depths(document.edus or ()),
        "needs": [sorted(needed) for needed in direct_needs(document)],
        "relations": [_relation(relation, pieces, edus) for relation in document.relations or ()],
        "threads": [thread.keywords for thread in document.threads or ()],
        "downloads": downloads_of(document),
        "doubtful": DOUBTFUL,
    }


def _direction(text: str) -> str:
    """A browser goes by a line's first letter, which in Persian may open a Latin name."""
    kinds = Counter(map(unicodedata.bidirectional, text[:_DIRECTION_SAMPLE]))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "auto"


def _blocks_between(document: Document, edus: SpanIndex) -> list[Block]:
    """An annotator's EDU may run on into the next block, which then opens nothing."""
    return [
        block
        for index, block in enumerate(blocks_of(document))
        if index == 0 or not edus.touching((block.start, block.start))
    ]


def _outline(document: Document, pieces: Pieces) -> dict[str, Any]:
    def entry(item: OutlineEntry) -> dict[str, Any]:
        place = {"run": pieces.run(item.span), "unit": item.edu, "depth": item.depth}
        return place | {"text": item.text, "role": item.role, "label": item.label}

    outlines = [find_outline(document)]
    for depth in _FURTHER_DEPTHS:
        if outlines[-1].hidden and (deeper := find_outline(document, depth)).hidden < outlines[-1].hidden:
            outlines.append(deeper)
    return {
        "title": outlines[0].title,
        "candidates": [entry(item) for item in outlines[0].candidates],
        "levels": [[entry(item) for item in outline.entries] for outline in outlines],
    }


def _relation(relation: Relation, pieces: Pieces, edus: SpanIndex) -> dict[str, Any]:
    return {
        "type": relation.type,
        "senses": relation.senses,
        "meaning": relation_meaning(relation),
        "inserted": relation.implicit_connective,
        "confidence": shown_confidence(relation),
        "units": edus.touching_any(relation.arg2 + relation.connective)[:1]
        + edus.touching_any(relation.arg1)[-1:],
        "arg1": pieces.runs(relation.arg1),
        "arg2": pieces.runs(relation.arg2),
        "cue": pieces.runs(relation.connective),
    }
