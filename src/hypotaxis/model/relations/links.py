"""Finding a text's relations: their types, connectives and arguments."""

from collections.abc import Iterator

import numpy as np

from hypotaxis.document import Relation, Span, spans
from hypotaxis.document.layers import RelationType
from hypotaxis.model.relations.arguments import best_arguments
from hypotaxis.model.relations.connectives import Connective, find_connectives
from hypotaxis.model.relations.inputs import LINK_TYPES, LINKS, NO_CUE, anchors_of, link_questions, reachable
from hypotaxis.model.stage import blocks, softmax
from hypotaxis.model.task import Parse
from hypotaxis.text.words import Ints

CONNECTIVES = "connectives"
_ANCHORS_A_CALL = 256
# The nearest arguments are often right only in part, so a relation needs less than a majority.
_MOST_DOUBT = 0.55


def connectives_of(parse: Parse) -> list[Connective]:
    return find_connectives(softmax(parse.read.tags[CONNECTIVES]), parse.words, parse.units)


def find_links(parse: Parse) -> list[Relation]:
    """Relations without senses, in the order in which their later arguments start."""
    connectives = {connective.cue: connective for connective in connectives_of(parse)}
    hosts, cues = anchors_of(parse.units, np.array(list(connectives), np.int64))
    order = np.argsort(hosts, kind="stable")
    found = [
        _relation(parse, kind, extents, connectives.get(cue))
        for block in blocks(len(order), _ANCHORS_A_CALL)
        for cue, kind, extents in _link(parse, hosts[order[block]], cues[order[block]])
    ]
    return [relation for relation in found if relation.arg1 and relation.arg2]


def _link(parse: Parse, hosts: Ints, cues: Ints) -> Iterator[tuple[int, RelationType, Ints | None]]:
    scores = parse.runner.run(LINKS, link_questions(parse.read, parse.context, parse.units, hosts, cues))
    types, is_explicit = softmax(scores.types), cues != NO_CUE
    rows = np.flatnonzero(is_explicit | ((types[:, 0] < _MOST_DOUBT) & (hosts > 0)))
    extents, are_valid = best_arguments(
        scores.edges[rows], reachable(parse.units, hosts[rows]), is_explicit[rows]
    )
    for row, extent, is_valid in zip(rows.tolist(), extents + hosts[rows, None], are_valid, strict=True):
        if is_explicit[row]:
            yield int(cues[row]), "explicit", extent if is_valid else None
        elif is_valid:
            yield NO_CUE, LINK_TYPES[1 + int(types[row, 1:].argmax())], extent


def _relation(
    parse: Parse, kind: RelationType, extents: Ints | None, connective: Connective | None
) -> Relation:
    words, units = parse.words, parse.units
    pieces = connective.spans(words) if connective else ()
    first: Span
    if extents is not None:
        firsts, ends = units.firsts[extents[::2]], units.ends[extents[1::2]]
        first, second = (words.span(*edges) for edges in zip(firsts, ends, strict=True))
    else:
        # The connective's own EDU is all that there is to share out.
        assert connective
        host = int(units.of_words(np.array(connective.cue)))
        start, end = words.span(units.firsts[host], units.ends[host])
        first, second = (start, pieces[-1][0]), (pieces[-1][1], end)
    arg1, arg2 = (
        spans.subtract(parse.given.text, [outer], [*pieces, *([inner] if outer[0] < inner[0] else [])])
        for outer, inner in ((first, second), (second, first))
    )
    return Relation(kind, arg1, arg2, connective=pieces)
