"""Finding the document that each corrected file came from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hypotaxis.document import Document
from hypotaxis.document.ids import file_name
from hypotaxis.errors import InputError
from hypotaxis.formats.sources import OnError
from hypotaxis.uses.corrections import put_onto


def corrected_documents(
    corrections: Iterable[Document], originals: Iterable[Document], on_error: OnError
) -> Iterator[tuple[int, Document]]:
    """Each correction on its original, with that one's position. The originals are streamed.

    An editor may drop the id and rename the file, so the text identifies a document too.
    """
    corrections = list(corrections)
    by_name, by_text = defaultdict(list), defaultdict(list)
    for index, correction in enumerate(corrections):
        by_name[file_name(correction.id)].append(index)
        by_text[_letters(correction)].append(index)
    best: dict[int, tuple[int, list[tuple[int, Document]]]] = {}
    for position, original in enumerate(originals):
        same_text = by_text.get(_letters(original), [])
        same_name = by_name.get(file_name(original.id), [])
        for index in {*same_text, *same_name}:
            fit = 2 * (index in same_text) + (index in same_name)
            so_far, found = best.get(index, (0, []))
            if fit >= so_far:
                best[index] = fit, [*found[: fit == so_far], (position, original)]
    taken: dict[int, str] = {}
    for index, correction in enumerate(corrections):
        name = correction.source or correction.id
        try:
            position, original = _only(best.get(index, (0, []))[1], name)
            if position in taken:
                raise InputError(
                    f"{name}: {taken[position]} also corrects {original.id}. Remove one of them."
                )
            yield position, put_onto(correction, original)
            taken[position] = name
        except InputError as error:
            on_error(error)


def _letters(document: Document) -> str:
    return "".join(document.text.split())


def _only(found: list[tuple[int, Document]], name: str) -> tuple[int, Document]:
    if not found:
        raise InputError(
            f"{name}: no document of --onto has its id or its text. Name the file that it came from."
        )
    if len(found) > 1:
        raise InputError(
            f"{name}: it fits both {found[0][1].id} and {found[1][1].id}. "
            "Give each document its own id, and name the file after it."
        )
    return found[0]
