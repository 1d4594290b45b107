"""Gold documents as the joint model's targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.document import Document, Edu, Node, Relation, nodes
from hypotaxis.document.conversions import binary_nodes, contiguous_nodes
from hypotaxis.document.layers import TYPES_WITH_SENSES
from hypotaxis.document.schemes import sense_at
from hypotaxis.document.spans import SpanIndex
from hypotaxis.systems.joint.settings import LINK_TYPES, Direction, JointSettings
from hypotaxis.text.units import REACH, Units, given_units
from hypotaxis.text.words import Floats, Ints, Words, find_words, punctuated_sentences

IGNORED = -100
FOREST_LABEL = "unlinked"


@dataclass(frozen=True)
class GoldSplit:
    first: int
    middle: int
    last: int
    heads: tuple[int, int]
    label: tuple[Direction, str]
    continues: bool


def gold_splits(edus: Sequence[Edu]) -> list[GoldSplit]:
    """The nodes of the binarised tree, parents first. A forest's trees are joined as nuclei."""
    roots = contiguous_nodes(edus)
    root = roots[0]
    if len(roots) > 1:
        root = nodes.parent_of(nodes.in_role(tree, "nucleus", FOREST_LABEL) for tree in roots)
    whole = {(node.first, node.last) for node in root.walk()}
    return [_split(node, whole) for node in nodes.walk(binary_nodes([root])) if node.children]


def _split(node: Node, whole: set[tuple[int, int]]) -> GoldSplit:
    left, right = node.children
    label: tuple[Direction, str] = ("NN" if node.is_multinuclear else "NS", right.relation or "")
    if left.nuclearity == "satellite":
        label = ("SN", left.relation or "")
    continues = node.is_multinuclear and (right.first, right.last) not in whole
    return GoldSplit(node.first, left.last, node.last, (left.head, right.head), label, continues)


def labelled_relations(document: Document) -> list[Relation]:
    return [
        relation
        for relation in document.relations or ()
        if relation.type in TYPES_WITH_SENSES and relation.arg1 and relation.arg2
        if any(sense_at(sense, 1) for sense in relation.senses)
    ]


@dataclass(frozen=True)
class TreeTargets:
    splits: Ints
    heads: Ints
    labels: Ints
    continues: Ints
    parents: Ints
    """Each EDU's head; a root is its own."""


@dataclass(frozen=True)
class RelationTargets:
    connective_tags: Ints
    link_types: Ints
    """For the boundary before each EDU."""
    cue_words: Ints
    """The word that anchors each explicit relation."""
    edges: Ints
    """Pointer targets: a row for each EDU, then one for each cue word."""
    relations: list[Relation]
    senses: Floats
    inserted: Ints


@dataclass(frozen=True)
class Example:
    words: Words
    units: Units
    syntax: Ints | None
    tree: TreeTargets | None
    relations: RelationTargets | None


def make_example(document: Document, settings: JointSettings, syntax_tags: dict[str, int]) -> Example:
    words = find_words(document, keep_edus=True)
    units = given_units(document, words, punctuated_sentences(words))
    has_tree = document.has_tree and len(units) > 1
    has_relations = bool(settings.senses and labelled_relations(document))
    return Example(
        words,
        units,
        _syntax_targets(document, words, syntax_tags) if document.syntax else None,
        _tree_targets(document.edus or (), settings) if has_tree else None,
        _relation_targets(document, words, units, settings) if has_relations else None,
    )


def syntax_names(tag: str, function: str) -> tuple[str, str]:
    return f"tag {tag}", f"function {function}"


def _syntax_targets(document: Document, words: Words, tags: dict[str, int]) -> Ints:
    tokens, syntax = SpanIndex(document.tokens or ()), document.syntax or ()
    rows = [syntax_names(*syntax[tokens.at(start)]) for start in words.starts.tolist()]
    return np.array([[tags[name] for name in row] for row in rows])


def _tree_targets(edus: Sequence[Edu], settings: JointSettings) -> TreeTargets:
    splits = gold_splits(edus)
    return TreeTargets(
        np.array([(split.first, split.middle, split.last) for split in splits]),
        np.array([split.heads for split in splits]),
        np.array([settings.labels.index(split.label) for split in splits]),
        np.array([split.continues for split in splits], np.int64),
        np.array([index if edu.head is None else edu.head for index, edu in enumerate(edus)]),
    )


def _relation_targets(
    document: Document, words: Words, units: Units, settings: JointSettings
) -> RelationTargets:
    tags = np.zeros(len(words), np.int64)
    link_types = np.zeros(len(units), np.int64)
    edges = [np.full(4, IGNORED)] * len(units)
    cue_words = []
    for relation in document.relations or ():
        arguments = [units.of_words(words.within(arg)) for arg in (relation.arg1, relation.arg2)]
        if not all(map(len, arguments)):
            continue
        extents = np.array([edu for argument in arguments for edu in (argument[0], argument[-1])])
        if relation.type == "explicit" and relation.connective:
            pieces = [words.within([piece]) for piece in relation.connective]
            for piece in pieces:
                tags[piece] = 2
                tags[piece[0]] = 1
            hosted = [piece for piece in pieces if units.of_words(piece[0]) in arguments[1]]
            cue_words.append((hosted or pieces)[0][0])
            edges.append(_pointers(extents, int(units.of_words(cue_words[-1]))))
        elif relation.type in LINK_TYPES[1:]:
            host = int(extents[::2].max())
            link_types[host], edges[host] = LINK_TYPES.index(relation.type), _pointers(extents, host)
    relations = labelled_relations(document)
    senses = [[sense in relation.senses for sense in settings.senses] for relation in relations]
    index_of = {word: index for index, word in enumerate(settings.inserted)}
    return RelationTargets(
        tags,
        link_types,
        np.array(cue_words, np.int64),
        np.array(edges),
        relations,
        np.array(senses, np.float32),
        np.array([index_of.get(r.implicit_connective or "", IGNORED) for r in relations]),
    )


def _pointers(extents: Ints, host: int) -> Ints:
    return np.where(abs(extents - host) <= REACH, extents - host + REACH, IGNORED)
