"""A majority vote among sense classifiers (Dai and Huang 2018, section 4.6)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hypotaxis.document import Document, Relation
from hypotaxis.model.system import Keep, Request, System


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[System]
    needs: Keep | None = "arguments"

    def parse(self, document: Document, request: Request) -> Document:
        return vote([member.parse(document, request) for member in self.members])


def vote(parses: Sequence[Document]) -> Document:
    """The parses must hold the same relations, in one order."""
    if parses[0].relations is None:
        return parses[0]
    opinions = zip(*(parse.relations or () for parse in parses), strict=True)
    return replace(parses[0], relations=tuple(map(_winner, opinions)))


def _winner(opinions: Sequence[Relation]) -> Relation:
    """Confidence breaks a tie. The winner's is its voters' total, shared among all members."""
    votes = defaultdict(list)
    for opinion in opinions:
        votes[opinion.senses].append(opinion.confidence or 0.0)
    senses = max(votes, key=lambda senses: (len(votes[senses]), sum(votes[senses])))
    confidence = None if opinions[0].confidence is None else round(sum(votes[senses]) / len(opinions), 3)
    return replace(opinions[0], senses=senses, confidence=confidence)
