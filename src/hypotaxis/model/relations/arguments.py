"""Choosing the two runs of EDUs that are a relation's arguments."""

import numpy as np

from hypotaxis.model.relations.inputs import CANDIDATES, REACH
from hypotaxis.model.stage import softmax
from hypotaxis.text.words import Flags, Floats, Ints

_SHORTLIST = 6


def best_arguments(edges: Floats, reachable: Flags, explicit: Flags) -> tuple[Ints, Flags]:
    """Each anchor's best (Arg1 first, Arg1 last, Arg2 first, Arg2 last), and whether it has any.

    `edges` scores the EDUs around each anchor in these four roles, and the answer counts from the
    anchor. The arguments lie apart, or one lies inside the other and leaves a gap in it. Without a
    connective, the later argument starts at the anchor.
    """
    edges = np.where(reachable[..., None], edges, -np.inf)
    firsts, lasts = np.triu_indices(CANDIDATES)
    shortlists = []
    for column in (0, 2):
        scores = edges[:, firsts, column] + edges[:, lasts, column + 1]
        best = np.argsort(-scores, 1, kind="stable")[:, :_SHORTLIST]
        shortlists.append((np.take_along_axis(scores, best, 1), firsts[best] - REACH, lasts[best] - REACH))
    score1, first1, last1 = (np.repeat(part, _SHORTLIST, 1) for part in shortlists[0])
    score2, first2, last2 = (np.tile(part, _SHORTLIST) for part in shortlists[1])
    apart = (last1 < first2) | (last2 < first1)
    nested = ((first1 < first2) & (last2 < last1)) | ((first2 < first1) & (last1 < last2))
    anchored = explicit[:, None] | (np.maximum(first1, first2) == 0)
    totals = np.where((apart | nested) & anchored, score1 + score2, -np.inf)
    rows, chosen = np.arange(len(edges)), totals.argmax(1)
    extents = np.stack([part[rows, chosen] for part in (first1, last1, first2, last2)], 1)
    return extents, np.isfinite(totals[rows, chosen])


def argument_chances(edges: Floats, reachable: Flags, extents: Ints) -> Floats:
    """The probability of all four edges, for each of the answers of `best_arguments`."""
    chances = softmax(np.where(reachable[..., None], edges, -np.inf).transpose(0, 2, 1))
    return np.asarray(np.take_along_axis(chances, extents[..., None] + REACH, 2).prod((1, 2)))
