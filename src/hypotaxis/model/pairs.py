"""Labelling given arcs, as the rows of an RST-style `rels` file ask."""

from dataclasses import replace

import numpy as np

from hypotaxis.document import Document, Edu
from hypotaxis.document.centrality import extents
from hypotaxis.document.given import units_of_pairs
from hypotaxis.document.model import find_cycle
from hypotaxis.document.schemes import is_same_unit
from hypotaxis.document.spans import SpanIndex
from hypotaxis.errors import InputError
from hypotaxis.model.parser import JointSystem
from hypotaxis.model.system import Request, System
from hypotaxis.model.tree.labels import best_labels, restricted, same_classes
from hypotaxis.model.tree.task import Tree
from hypotaxis.text.words import Ints


def label_pairs(system: System, document: Document, request: Request) -> Document:
    """Each relation's Arg1 is a head and its Arg2 the dependent. Its sense becomes the tree's label."""
    tasks = system.tasks if isinstance(system, JointSystem) else ()
    if not isinstance(system, JointSystem) or not (
        tree := next((t for t in tasks if isinstance(t, Tree)), None)
    ):
        raise InputError("this model cannot label the given arcs of a tree. Use the default model.")
    label_set = system.label_set(request)
    tree = tree.in_scheme(label_set.name)
    given = replace(document, edus=units_of_pairs(document))
    relations, places = list(given.relations or ()), SpanIndex(edu.span for edu in given.edus or ())
    pairs = {i: (places.touching_any(r.arg1), places.touching_any(r.arg2)) for i, r in enumerate(relations)}
    pairs = {i: (head, own) for i, (head, own) in pairs.items() if head and own and head[0] != own[0]}
    relations = [replace(relation, senses=(), confidence=None) for relation in relations]
    if pairs:
        parse = system.complete(system.start(given, replace(request, keep="edus", only="tree")))
        splits, heads = _nodes(list(pairs.values()), parse.units.sentence)
        comes_first = np.array([own[0] < head[0] for head, own in pairs.values()])
        is_open = np.array([not is_same_unit(label) for _, label in tree.labels])
        is_sn = np.array([direction == "SN" for direction, _ in tree.labels])
        chances = restricted(
            tree.label_chances(parse, splits, heads)[0], is_open & (is_sn == comes_first[:, None])
        )
        classes = [label_set.coarse_class(label) for _, label in tree.labels]
        for index, label, chance in zip(pairs, *best_labels(chances, same_classes(classes)), strict=True):
            senses, confidence = (tree.labels[label][1],), min(round(float(chance), 3), 1.0)
            relations[index] = replace(relations[index], senses=senses, confidence=confidence)
    return replace(document, scheme=label_set.name, edus=None, relations=tuple(relations))


def _nodes(pairs: list[tuple[list[int], list[int]]], sentence: Ints) -> tuple[Ints, Ints]:
    """The node at which each dependent would join its head, with all that hangs on that dependent."""
    parents: list[int | None] = [None] * len(sentence)
    for heads, dependents in pairs:
        parents[dependents[0]] = heads[0]
        for first, *pieces in (heads, dependents):
            for piece in pieces:
                parents[piece] = first
    reach = extents(
        [Edu(0, 0, parent) for parent in ([None] * len(parents) if find_cycle(parents) else parents)]
    )
    splits = []
    arcs = [(heads[0], dependents[0]) for heads, dependents in pairs]
    for head, own in arcs:
        first, last = reach[own]
        # A head brings the rest of its sentence to a link that leaves the sentence.
        around = np.flatnonzero(sentence == sentence[head]) if sentence[head] != sentence[own] else [head]
        if own > head:
            splits.append((around[0], max(first - 1, head), last))
        else:
            splits.append((first, min(last, head - 1), around[-1]))
    return np.array(splits), np.sort(arcs)
