"""A text's central claim, and the sentences that its parts rest on."""

from dataclasses import asdict, dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from hypotaxis.document import Document, Span, nodes, spans
from hypotaxis.document.schemes import coarse_class
from hypotaxis.text.sections import heading_text
from hypotaxis.uses.glossary import arc_meaning
from hypotaxis.uses.sentences import Sentence, sentences_of

_SURE = 0.5
"""Below this confidence in the root, the outline gives other candidates for the central claim."""
_CANDIDATES = 2
_SCREEN, _FEWEST = 12, 5


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    """A whole sentence. `role` says what it does for the entry `parent`, and `label` is that tree label."""

    span: Span
    text: str
    edu: int
    """The index of its most central EDU."""
    depth: int = 0
    parent: int | None = None
    role: str | None = None
    label: str | None = None


@dataclass(frozen=True, slots=True)
class Outline:
    """The central claim is the first entry. Each entry is followed by those below it, in the text's order."""

    id: str
    entries: tuple[OutlineEntry, ...] = ()
    title: str | None = None
    confidence: float | None = None
    """In the tree's root. An annotated tree has none."""
    candidates: tuple[OutlineEntry, ...] = ()
    """Where the parser is unsure, the other sentences that may be the central claim."""
    hidden: int = 0
    """The sentences that a greater depth would add."""

    @property
    def claim(self) -> OutlineEntry | None:
        return self.entries[0] if self.entries else None

    @property
    def is_unsure(self) -> bool:
        return bool(self.candidates)

    def to_dict(self) -> dict[str, Any]:
        claim = self.claim and self.claim.text
        return {"id": self.id, "claim": claim, "unsure": self.is_unsure} | asdict(self)


def find_outline(document: Document, depth: int = 1) -> Outline:
    """Depth 0 is the claim, and 1 adds each part's main sentence. Each further step opens more."""
    if not document.edus:
        return Outline(document.id)
    tree = _SentenceTree(document)
    first = next((s.block for s in tree.sentences if s.is_prose or s.block.kind == "heading"), None)
    title = heading_text(document, first) if first and first.kind == "heading" else None
    confidence = tree.edus[tree.sentences[tree.top_down[0]].head].confidence
    rivals = tree.rivals() if confidence is not None and confidence < _SURE else []
    entries, candidates = tree.entries(tree.shown(depth)), tuple(map(tree.entry, rivals))
    return Outline(document.id, entries, title, confidence, candidates, len(tree.prose) - len(entries))


def _may_make_a_point(sentence: Sentence) -> bool:
    return sentence.is_prose and sentence.block.kind not in ("caption", "note")


class _SentenceTree:
    def __init__(self, document: Document) -> None:
        self.document, self.edus, self.sentences = document, document.edus or (), sentences_of(document)
        number = {sentence.head: index for index, sentence in enumerate(self.sentences)}
        self.top_down = [number[edu] for edu in nodes.heads_first(self.edus) if edu in number]
        self.weight = [sentence.span[1] - sentence.span[0] for sentence in self.sentences]
        """The characters of a sentence, and of all that hang on it."""
        for index in reversed(self.top_down):
            if (parent := self.sentences[index].parent) is not None:
                self.weight[parent] += self.weight[index]
        prose = [i for i in self.top_down if _may_make_a_point(self.sentences[i])] or self.top_down
        self.ranked = sorted(prose, key=lambda index: -self.weight[index])
        """The sentences of prose, heaviest first, and so each before those that hang on it."""
        self.prose, self.claim = set(self.ranked), self.ranked[0]

    def rivals(self) -> list[int]:
        """A missed claim tends to be early, with much hanging on it."""
        return sorted(self.ranked[1:], key=lambda index: -self.weight[index] / (1 + index))[:_CANDIDATES]

    def shown(self, depth: int) -> set[int]:
        """A long text opens by sections first. One of few paragraphs opens on its heaviest sentences."""
        blocks = [sentence.block for sentence in self.sentences]
        section = list(accumulate(int(block.kind == "heading") for block in blocks))
        # A list belongs to the paragraph that leads into it.
        opens = (new != old and new.kind != "item" for old, new in pairwise(blocks))
        paragraphs = self._main_sentences([0, *accumulate(map(int, opens))])
        steps = [paragraphs]
        if len(paragraphs) > _SCREEN:
            sections = self._main_sentences(section)
            steps.insert(0, sections[: 2 * _SCREEN] if len(sections) > 2 else paragraphs[:_SCREEN])
        elif len(paragraphs) <= 2:
            paragraphs += self.ranked[: min(_FEWEST, len(self.ranked) // 2 + 1)]
        level = {self.claim: 0}
        for step, members in enumerate(steps, 1):
            level = dict.fromkeys(members, step) | level
        for index in self.top_down:
            parent = self.sentences[index].parent
            level.setdefault(
                index, max(0 if parent is None else level[parent], len(steps)) + (index in self.prose)
            )
        return {index for index in self.prose if level[index] <= depth}

    def _main_sentences(self, part_of: list[int]) -> list[int]:
        main: dict[int, int] = {}
        for index in self.ranked:
            main.setdefault(part_of[index], index)
        return list(main.values())

    def entries(self, shown: set[int]) -> tuple[OutlineEntry, ...]:
        links = self._links(shown)
        below: dict[int, list[int]] = {index: [] for index in shown}
        for index in sorted(shown - {self.claim}, reverse=True):
            below[links[index][0]].append(index)
        found: list[OutlineEntry] = []
        agenda: list[tuple[int, int | None]] = [(self.claim, None)]
        while agenda:
            index, parent = agenda.pop()
            agenda += [(child, len(found)) for child in below[index]]
            if parent is None:
                found.append(self.entry(index))
                continue
            arc = self.edus[self.sentences[links[index][1]].head]
            is_loose = arc.head is None or arc.relation == "joint-other"
            role = "makes a further point beside" if is_loose else arc_meaning(arc, self.document.scheme)
            depth = found[parent].depth + 1
            found.append(
                replace(self.entry(index), depth=depth, parent=parent, role=role, label=arc.relation)
            )
        return tuple(found)

    def _links(self, shown: set[int]) -> dict[int, tuple[int, int]]:
        """For each sentence, the entry above it, and the sentence whose arc gives its role there.

        What hangs on a hidden sentence shares its role, and so do the later members of a list.
        """
        links: dict[int, tuple[int, int]] = {}
        for index in self.top_down:
            parent, arc = self.sentences[index].parent, self.edus[self.sentences[index].head]
            is_listed = coarse_class((arc.relation or "").lower(), self.document.scheme) == "joint"
            if parent is None or parent == self.claim or self.weight[parent] > self.weight[self.claim]:
                links[index] = self.claim, index
            else:
                links[index] = links[parent] if is_listed or parent not in shown else (parent, index)
        return links

    def entry(self, index: int) -> OutlineEntry:
        sentence = self.sentences[index]
        text = spans.one_line(self.document.text[slice(*sentence.span)])
        return OutlineEntry(sentence.span, text, sentence.head)
