"""Gold trees as the dependency parsers learn them."""

from collections import Counter
from dataclasses import dataclass
from statistics import mode
from typing import Any

from hypotaxis.document import Document, Edu, nodes
from hypotaxis.document.conversions import lift_crossing
from hypotaxis.document.layers import Nuclearity
from hypotaxis.document.schemes import coarse_class
from hypotaxis.errors import InputError
from hypotaxis.evaluation import evaluate
from hypotaxis.model.system import Request, System
from hypotaxis.papers.jia2018.arc_eager import NONE
from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.papers.jia2018.recipe import ArcRecipe


@dataclass(frozen=True)
class GoldTree:
    table: EduTable
    heads: list[int]
    labels: list[int]


class Treebank:
    """Each tree gets one root and, unless `projective` is false, loses its crossing arcs."""

    def __init__(self, documents: list[Document], recipe: ArcRecipe, *, projective: bool = True) -> None:
        documents = [document for document in documents if document.has_tree and len(document.edus or ()) > 1]
        if not documents:
            raise InputError("no training document has a tree. Give this recipe a treebank.")
        self._recipe, self._scheme = recipe, mode(document.scheme for document in documents)
        arcs = [edu for document in documents for edu in document.edus or () if edu.head is not None]
        roles: dict[str, Nuclearity] = {}
        for (label, role), _ in Counter((self._label(edu), edu.nuclearity) for edu in arcs).most_common():
            roles.setdefault(label, role or "satellite")
        self._names = sorted(roles)
        self.settings: dict[str, Any] = {
            "scheme": self._scheme,
            "pipeline": recipe.encoder.pipeline,
            "labels": sorted(roles.items()),
        }
        self.trees: list[GoldTree] = []
        forests = crossing = 0
        for document in documents:
            edus = document.edus or ()
            roots = [index for index, edu in enumerate(edus) if edu.head is None]
            main = max(nodes.from_arcs(edus), key=lambda node: node.last - node.first).head
            heads = [
                main if edu.head is None and index != main else edu.head for index, edu in enumerate(edus)
            ]
            lifted = lift_crossing(heads)
            forests += len(roots) > 1
            crossing += lifted != heads
            chosen = [NONE if head is None else head for head in (lifted if projective else heads)]
            self.trees.append(
                GoldTree(EduTable.of(document, recipe.encoder.pipeline), chosen, [*map(self._index, edus)])
            )
        self.notes = [
            f"{crossing} training trees are non-projective"
            + (", and their crossing arcs were lifted" * projective),
            f"{forests} training documents are forests, and were joined under their widest tree's root",
        ]

    def _label(self, edu: Edu) -> str:
        if self._recipe.heads.labels == "none" or not edu.relation:
            return nodes.UNLABELLED
        return (
            coarse_class(edu.relation, self._scheme)
            if self._recipe.heads.labels == "coarse"
            else edu.relation
        )

    def _index(self, edu: Edu) -> int:
        """A forest's further roots have no label of their own, and take the first."""
        return 0 if edu.head is None else self._names.index(self._label(edu))


def attachment_score(system: System, documents: list[Document]) -> float:
    gold = [document for document in documents if document.has_tree]
    parsed = [system.parse(document, Request("edus")) for document in gold]
    scores = evaluate(gold, parsed, labels="fine")["attachment"]
    return float(scores["uas"] + scores["las"]) / 2
