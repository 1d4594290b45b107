"""The parser F1 of the CoNLL-2016 shared task, as its official scorer computes it."""

from collections.abc import Sequence

from hypotaxis.document import Document, Span
from hypotaxis.document.alignment import VisibleOffsets
from hypotaxis.document.spans import SpanIndex
from hypotaxis.evaluation.counts import Counts, Totals, names_under, percent
from hypotaxis.formats.relations.conll16 import task_relations
from hypotaxis.formats.relations.conll16_senses import TASK_SENSES
from hypotaxis.formats.tabular import tokenize

Arguments = tuple[tuple[int, ...], ...]


def count_conll16(counts: Counts, gold: Document, predicted: Document) -> None:
    """Gold whose first sense is not the task's is skipped, along with any prediction on its arguments."""
    tokens = SpanIndex(map(VisibleOffsets(gold.text).counts, tokenize(gold).spans))

    def items(document: Document) -> list[tuple[Arguments, list[str]]]:
        offsets = VisibleOffsets(document.text)

        def numbers(part: Sequence[Span]) -> tuple[int, ...]:
            # The stop of a final "U.S." is in two tokens, and only the later one stands for it.
            part = [(a, b - (b - a > 1 and document.text[b - 1] == ".")) for a, b in part]
            return tuple(tokens.touching_any(map(offsets.counts, part)))

        return [
            (tuple(map(numbers, found.parts[:2])), found.senses)
            for found in task_relations(document, tokenize(document))
            if found.senses and found.relation.arg1 and found.relation.arg2
        ]

    expected = items(gold)
    found = [(arguments, senses[0]) for arguments, senses in items(predicted)]
    # Of several predictions on one pair of arguments, the scorer reads the last.
    guesses, linked = dict(found), {arguments for arguments, _ in expected}
    for arguments, senses in expected:
        if senses[0] in TASK_SENSES:
            counts["conll16", "gold", senses[0]] += 1
            if guess := guesses.get(arguments):
                counts["conll16", "matched" if guess in senses else "wrong", guess] += 1
    counts.update(("conll16", "wrong", guess) for arguments, guess in found if arguments not in linked)


def conll16_f1(totals: Totals) -> float:
    """A wrong sense that no gold relation has counts as no prediction."""
    gold, matched = (
        sum(totals["conll16", kind, sense] for sense in names_under(totals, "conll16", kind))
        for kind in ("gold", "matched")
    )
    wrong = sum(
        totals["conll16", "wrong", sense] for sense in TASK_SENSES if totals["conll16", "gold", sense]
    )
    return percent(2 * matched, gold + matched + wrong)
