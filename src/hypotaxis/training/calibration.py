"""Making confidences honest, by comparing the exported model's dev parses with the gold ones."""

from collections.abc import Iterator
from dataclasses import replace

from hypotaxis.document import Document
from hypotaxis.document.spans import SpanIndex
from hypotaxis.model.lessons import learner_class
from hypotaxis.model.parser import JointSystem
from hypotaxis.model.system import Request
from hypotaxis.model.task import Task
from hypotaxis.parallel import ordered_map


def calibrated(system: JointSystem, dev: list[Document], threads: int) -> list[Task]:
    texts = [text for gold in dev if gold.text.strip() for text in (gold, *_short_texts(gold))]
    parses = list(
        ordered_map(lambda d: system.complete(system.start(d, Request(scheme=d.scheme))), texts, threads)
    )
    return [learner_class(task)(task, system.settings).calibrated(parses) for task in system.tasks]


def _short_texts(document: Document) -> Iterator[Document]:
    """Paragraphs that are subtrees, as texts of their own. A corpus has no short texts, and users do."""
    edus = document.edus or ()
    units = SpanIndex(edu.span for edu in edus)
    for start, end in document.paragraphs or ():
        own = units.touching((start, end))
        if (
            sum(edus[i].head not in own for i in own) != 1
            or edus[own[0]].start != start
            or edus[own[-1]].end != end
        ):
            continue
        moved = (
            replace(
                e,
                start=e.start - start,
                end=e.end - start,
                head=(e.head or 0) - own.start if e.head in own else None,
            )
            for e in edus[own.start : own.stop]
        )
        yield Document(document.text[start:end], scheme=document.scheme, edus=tuple(moved))
