"""Finding a text's relations: their types, connectives and arguments."""

from collections.abc import Iterator

import numpy as np

from hypotaxis.document import Relation, Span, spans
from hypotaxis.document.layers import RelationType
from hypotaxis.model.relations.arguments import argument_chances, best_arguments
from hypotaxis.model.relations.confidence import Link
from hypotaxis.model.relations.connectives import Connective, find_connectives
from hypotaxis.model.relations.inputs import LINK_TYPES, LINKS, NO_CUE, anchors_of, link_questions, reachable
from hypotaxis.model.stage import blocks, softmax
from hypotaxis.model.task import Parse
from hypotaxis.text.layout import verbatim_spans
from hypotaxis.text.words import Ints, Words

CONNECTIVES = "connectives"
_ANCHORS_A_CALL = 256
# The nearest arguments are often right only in part, so a relation needs less than a majority.
_MOST_DOUBT = 0.55


def connectives_of(parse: Parse) -> list[Connective]:
    return find_connectives(softmax(parse.read.tags[CONNECTIVES]), parse.words, parse.units)


def find_links(parse: Parse) -> list[Link]:
    """Relations without senses, in the order in which their later arguments start. Only prose has any."""
    connectives = {connective.cue: connective for connective in connectives_of(parse)}
    hosts, cues = anchors_of(parse.units, np.array(list(connectives), np.int64))
    order, verbatim = np.argsort(hosts, kind="stable"), spans.SpanIndex(verbatim_spans(parse.words.blocks))
    return [
        link
        for block in blocks(len(order), _ANCHORS_A_CALL)
        for link in _links(parse, hosts[order[block]], cues[order[block]], connectives)
        if (own := link.relation).arg1 and own.arg2
        if not verbatim.touching_any(own.arg1 + own.arg2 + own.connective)
    ]


def _links(parse: Parse, hosts: Ints, cues: Ints, connectives: dict[int, Connective]) -> Iterator[Link]:
    scores = parse.runner.run(LINKS, link_questions(parse.read, parse.context, parse.units, hosts, cues))
    types, is_explicit = softmax(scores.types), cues != NO_CUE
    rows = np.flatnonzero(is_explicit | ((types[:, 0] < _MOST_DOUBT) & (hosts > 0)))
    edges, are_near = scores.edges[rows], reachable(parse.units, hosts[rows])
    extents, are_valid = best_arguments(edges, are_near, is_explicit[rows])
    chances = (argument_chances(edges, are_near, extents) * are_valid).tolist()
    for row, extent, is_valid, chance in zip(
        rows, extents + hosts[rows, None], are_valid, chances, strict=True
    ):
        if connective := connectives.get(int(cues[row])):
            relation = _relation(parse, "explicit", extent if is_valid else None, connective)
            yield Link(relation, connective.chance, chance)
        elif is_valid:
            kind = 1 + int(types[row, 1:].argmax())
            yield Link(_relation(parse, LINK_TYPES[kind], extent, None), float(types[row, kind]), chance)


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
    return Relation(kind, _from_first_word(words, arg1), _from_first_word(words, arg2), connective=pieces)


def _from_first_word(words: Words, pieces: tuple[Span, ...]) -> tuple[Span, ...]:
    """A connective that is taken out leaves its comma behind."""
    kept = []
    for start, end in pieces:
        word = int(words.ends.searchsorted(start, "right"))
        while word < len(words) and words.forms[word] in words.language.trailing:
            word += 1
        if word < len(words) and words.starts[word] < end:
            kept.append((int(words.starts[word]), end))
    return tuple(kept)
