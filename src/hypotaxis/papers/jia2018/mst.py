"""MST-full (Li et al. 2014): arc-factored scores over six sets of features."""

from typing import Literal

import numpy as np

from hypotaxis.errors import InputError
from hypotaxis.model.folder import ModelFolder
from hypotaxis.papers.jia2018.base import ArcSettings, ArcSystem, load_tables
from hypotaxis.papers.jia2018.edu_table import EduTable
from hypotaxis.papers.jia2018.spanning import chu_liu_edmonds, eisner
from hypotaxis.papers.jia2018.templates import (
    Templates,
    atoms_of,
    attribute_table,
    each_unit,
    syntactic_heads,
)
from hypotaxis.papers.vectors import load_vectors
from hypotaxis.text.units import bucket
from hypotaxis.text.words import Floats, Ints

MAX_EDUS = 1000
_ARCS_AT_ONCE = 1024
_ARC_ROWS_A_LABEL_ROW = 4
_SIMILARITY_STEPS = 10
_TO_ROOT = 99
"""Every feature of an arc from ROOT has this value, which no other arc's has."""

# d is the dependent and h the head. `link` is the direction, with a shared sentence or paragraph.
_ATOMS = [*atoms_of("d", "h"), "link", "distance", "sentences", "paragraphs", "governs", "similarity"]
FEATURE_SETS = {
    "word": [
        *each_unit("d h", "@.w1 link, @.w1 @.w2 link, @.wz link, @.wy link, @.w1 distance, @.verb link"),
        *("d.w1 h.w1 link", "d.w1 h.wz link", "d.wz h.w1 link", "d.w1 h.wz distance"),
    ],
    "pos": [
        *each_unit("d h", "@.t1 link, @.t1 @.t2 link, @.t1 @.t2 @.t3 link, @.ty @.tz link, @.t1 distance"),
        *("d.t1 h.t1 link", "d.t1 h.tz distance", "d.w1 h.t1 link"),
    ],
    "position": [
        *each_unit(
            "d h", "@.insentence @.sentenceleft link, @.inparagraph link, @.intext link, @.sentence @.w1 link"
        ),
        *("link", "link distance", "link sentences", "paragraphs sentences", "d.sentence h.sentence link"),
        *(
            "d.insentence h.insentence sentences",
            "d.inparagraph h.inparagraph paragraphs",
            "d.sentencesleft sentences",
        ),
    ],
    "length": ["d.length link", "h.length link", "d.length h.length link"],
    "syntax": [
        *each_unit("d h", "@.head link, @.headtag @.function link, @.function governs, @.function sentences"),
        *(
            "governs link",
            "governs d.w1 link",
            "governs d.function h.function link",
            "d.head h.function link",
        ),
        *("d.function h.head link", "d.headtag h.headtag link", "d.function h.function distance"),
    ],
    "similarity": ["similarity link", "similarity sentences"],
}
_TEMPLATES = [template for templates in FEATURE_SETS.values() for template in templates]


class MstSettings(ArcSettings):
    vectors: str
    decoder: Literal["eisner", "chu-liu-edmonds"]
    hash_bits: int

    @property
    def label_shape(self) -> tuple[int, int]:
        return 2**self.hash_bits // _ARC_ROWS_A_LABEL_ROW, len(self.labels)


class ArcFeatures:
    def __init__(self, table: EduTable, settings: MstSettings) -> None:
        self.count, self.attributes = len(table), attribute_table(table)
        self.templates = Templates(_TEMPLATES, _ATOMS, settings.hash_bits)
        self.sentence, self.paragraph = np.append(table.sentence, 0), np.append(table.paragraph, 0)
        firsts = [tokens[0] for tokens in table.tokens]
        governors = table.tagged.heads[syntactic_heads(table)]
        self.governor = np.append(np.searchsorted(firsts, governors, "right") - 1, -2)
        vectors = load_vectors(settings.pipeline, settings.vectors).lookup(table.tagged.forms)
        vectors *= np.array([tag[:1] in ("N", "V", "J", "") for tag in table.tagged.tags])[:, None]
        means = np.add.reduceat(vectors, firsts)
        means /= np.linalg.norm(means, axis=1, keepdims=True) + 1e-9
        self.similarity = np.pad((_SIMILARITY_STEPS * means @ means.T).astype(np.int64), (0, 1))

    def __call__(self, dependents: Ints, heads: Ints) -> Ints:
        """A head of -1 is ROOT."""
        gaps = [
            values[heads] - values[dependents]
            for values in (np.arange(self.count + 1), self.sentence, self.paragraph)
        ]
        pair = np.stack(
            [
                np.sign(gaps[0]) * (1 + (gaps[1] == 0) + (gaps[2] == 0)),
                *(np.sign(gap) * bucket(abs(gap)) for gap in gaps),
                (self.governor[dependents] == heads) + 2 * (self.governor[heads] == dependents),
                self.similarity[dependents, heads],
            ],
            1,
        )
        pair[heads < 0] = _TO_ROOT
        return self.templates.features(np.hstack([self.attributes[dependents], self.attributes[heads], pair]))


class MstSystem(ArcSystem):
    """The tree is found first, and each of its arcs is then labelled from the same features."""

    settings: MstSettings

    def __init__(self, settings: MstSettings, arcs: Floats, labels: Floats) -> None:
        self.settings, self.arcs, self.labels = settings, arcs, labels

    def check_size(self, edus: int) -> None:
        if edus > MAX_EDUS:
            raise InputError(
                f"it has {edus:,} EDUs, and the MST parser's limit is {MAX_EDUS:,}. "
                "Split it, or use a transition parser."
            )

    def heads(self, features: ArcFeatures) -> Ints:
        count = features.count
        pairs = np.arange(count * (count + 1))
        blocks = (pairs[start : start + _ARCS_AT_ONCE] for start in range(0, len(pairs), _ARCS_AT_ONCE))
        scores = [self.arcs[features(b // (count + 1), b % (count + 1) - 1)].sum(1) for b in blocks]
        table = np.concatenate(scores).reshape(count, count + 1).astype(np.float64)
        decode = eisner if self.settings.decoder == "eisner" else chu_liu_edmonds
        return np.array(decode(table[:, 1:], table[:, 0]))

    def label_rows(self, features: Ints) -> Ints:
        return features % len(self.labels)

    def predict(self, table: EduTable) -> tuple[list[int], list[int]]:
        features = ArcFeatures(table, self.settings)
        heads = self.heads(features)
        scores = self.labels[self.label_rows(features(np.arange(len(table)), heads))].sum(1)
        return heads.tolist(), scores.argmax(1).tolist()


def load(folder: ModelFolder, threads: int) -> MstSystem:
    settings = folder.settings(MstSettings)
    return MstSystem(
        settings, *load_tables(folder, arcs=(2**settings.hash_bits,), labels=settings.label_shape)
    )
