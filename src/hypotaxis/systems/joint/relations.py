"""PDTB-style relations: their connectives, arguments and senses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hypotaxis.decoding.arguments import best_arguments
from hypotaxis.decoding.connectives import Connective, find_connectives
from hypotaxis.decoding.segments import softmax
from hypotaxis.document import Relation, Span, spans
from hypotaxis.document.layers import TYPES_WITH_SENSES, RelationType
from hypotaxis.runtime.scorer import Array, Scorer
from hypotaxis.systems.joint.reading import WordStates
from hypotaxis.systems.joint.senses import choose_senses, connective_scores
from hypotaxis.systems.joint.settings import LINK_TYPES, JointSettings
from hypotaxis.text.layout import find_paragraphs
from hypotaxis.text.units import Units, sense_inputs
from hypotaxis.text.words import Floats, Ints, Words

_ANCHORS_A_CALL = 256
_RELATIONS_A_CALL = 32


@dataclass(frozen=True)
class RelationFinder:
    text: str
    words: Words
    units: Units
    read: WordStates
    context: Floats
    scorer: Scorer
    settings: JointSettings

    def find(self) -> list[Relation]:
        """Relations without senses, in the order in which their later arguments start."""
        connectives = find_connectives(self.read.connectives, self.words, self.units)
        cues = np.array([-1] * len(self.units) + [connective.cue for connective in connectives])
        hosts = np.concatenate([np.arange(len(self.units)), self.units.of_words(cues[len(self.units) :])])
        order = np.argsort(hosts, kind="stable")
        found = []
        for start in range(0, len(order), _ANCHORS_A_CALL):
            anchors = order[start : start + _ANCHORS_A_CALL]
            for row, kind, extents in self._link(hosts[anchors], cues[anchors]):
                connective = connectives[anchors[row] - len(self.units)] if kind == "explicit" else None
                found.append(self._relation(kind, extents, connective))
        return [relation for relation in found if relation.arg1 and relation.arg2]

    def _link(self, hosts: Ints, cues: Ints) -> Iterator[tuple[int, RelationType, Ints | None]]:
        inputs = self.units.link_inputs(hosts)
        low, high = inputs["candidates"].min(), inputs["candidates"].max() + 1
        types, edges = self.scorer.run(
            "links",
            states=self.context[low:high],
            cues=self.read.of(cues) * (cues >= 0)[:, None],
            candidates=inputs["candidates"] - low,
            features=inputs["features"],
        )
        probabilities = softmax(types)
        # The nearest arguments are often right only in part, so a relation needs less than a majority.
        rows = np.flatnonzero((cues >= 0) | ((probabilities[:, 0] < 0.55) & (hosts > 0)))
        extents, are_valid = best_arguments(edges[rows], self.units.reachable(hosts[rows]), cues[rows] >= 0)
        for row, extent, is_valid in zip(rows.tolist(), extents + hosts[rows, None], are_valid, strict=True):
            if cues[row] >= 0:
                yield row, "explicit", extent if is_valid else None
            elif is_valid:
                yield row, LINK_TYPES[1 + int(probabilities[row, 1:].argmax())], extent

    def _relation(self, kind: RelationType, extents: Ints | None, connective: Connective | None) -> Relation:
        pieces = (
            tuple(self._span(piece.start, piece.stop) for piece in connective.pieces) if connective else ()
        )
        if extents is not None:
            firsts, ends = self.units.firsts[extents[::2]], self.units.ends[extents[1::2]]
            first, second = (self._span(*edges) for edges in zip(firsts, ends, strict=True))
        else:
            # The connective's own EDU is all that there is to share out.
            assert connective
            host = int(self.units.of_words(np.array(connective.cue)))
            start, end = self._span(self.units.firsts[host], self.units.ends[host])
            first, second = (start, pieces[-1][0]), (pieces[-1][1], end)
        arguments = [
            spans.subtract(self.text, [outer], [*pieces, *([inner] if outer[0] < inner[0] else [])])
            for outer, inner in ((first, second), (second, first))
        ]
        return Relation(kind, arguments[0], arguments[1], connective=pieces)

    def _span(self, first: int, end: int) -> Span:
        return int(self.words.starts[first]), int(self.words.ends[end - 1])

    def sense_logits(self, relations: Sequence[Relation]) -> Iterator[tuple[Floats, Floats]]:
        """For each relation, the scores of the senses and of the connectives that could be inserted."""
        starts = range(0, len(relations), _RELATIONS_A_CALL)
        blocks = (sense_inputs(relations[i : i + _RELATIONS_A_CALL], self.words, self.units) for i in starts)
        calls: Iterator[dict[str, Array]] = (
            {"words": self.read.of(used), "contexts": self.context[self.units.of_words(used)], **inputs}
            for used, inputs in blocks
        )
        rows = (
            row for outputs in self.scorer.run_each("senses", calls) for row in zip(*outputs, strict=True)
        )
        for relation, (senses, inserted) in zip(relations, rows, strict=True):
            yield senses + connective_scores(self.text, relation, self.settings), inserted

    def _with_connectives(self, relations: list[Relation]) -> list[Relation]:
        """Where a corpus leaves an explicit connective unmarked, the one that the model finds stands in."""
        if all(relation.connective or relation.type != "explicit" for relation in relations):
            return relations
        found = find_connectives(self.read.connectives, self.words, self.units)
        index = spans.SpanIndex(
            sorted(self._span(piece.start, piece.stop) for c in found for piece in c.pieces)
        )

        return [self._marked(r, index) if r.type == "explicit" and not r.connective else r for r in relations]

    def _marked(self, relation: Relation, connectives: spans.SpanIndex) -> Relation:
        """A connective goes with Arg2, but a corpus may list the arguments in the text's order."""
        for other, host in ((relation.arg1, relation.arg2), (relation.arg2, relation.arg1)):
            if inside := connectives.touching_any(host):
                connective = (connectives.spans[inside[0]],)
                return replace(
                    relation,
                    arg1=other,
                    arg2=spans.subtract(self.text, host, connective),
                    connective=connective,
                )
        return relation

    def with_senses(self, relations: Sequence[Relation]) -> tuple[Relation, ...]:
        wanted = [relation for relation in relations if relation.type in TYPES_WITH_SENSES]
        paragraphs = spans.SpanIndex(find_paragraphs(self.text))
        labelled = iter(
            choose_senses(
                wanted, list(self.sense_logits(self._with_connectives(wanted))), paragraphs, self.settings
            )
        )
        return tuple(
            next(labelled)
            if relation.type in TYPES_WITH_SENSES
            else replace(relation, senses=(), confidence=None)
            for relation in relations
        )
