"""Putting a tree that was corrected in an editor back onto the document that it came from."""

from dataclasses import replace

from hypotaxis.document import Document, spans
from hypotaxis.document.alignment import move_onto, require_same_text
from hypotaxis.document.label_names import warn_of_unknown_labels
from hypotaxis.document.layers import EduRange
from hypotaxis.errors import InputError, warn
from hypotaxis.files import naming

_MOST_RETYPED = 0.05


def put_onto(corrected: Document, original: Document) -> Document:
    """The original, with the units and tree of its corrected copy. Its text and its other layers stay."""
    name = corrected.source or corrected.id
    with naming(name):
        if not corrected.edus:
            raise InputError("it has no units to put back. Give a file of trees, such as rs3 or rsd.")
        moved = move_onto(corrected, original.text)
        _check_letters(corrected.text, original.text, name)
    old, new = original.edus or (), moved.edus or ()
    old_places, new_places = (spans.SpanIndex(edu.span for edu in edus) for edus in (old, new))

    def renumbered(units: EduRange) -> EduRange:
        return new_places.at(old[units[0]].start), new_places.at(old[units[1]].end - 1)

    edges, signals = moved.secondary_edges, moved.signals
    if edges is None and signals is None:
        edges = original.secondary_edges and tuple(
            replace(edge, source=renumbered(edge.source), target=renumbered(edge.target))
            for edge in original.secondary_edges
        )
        signals = original.signals and tuple(
            replace(signal, source=signal.source and renumbered(signal.source)) for signal in original.signals
        )
    result = replace(
        original,
        scheme=original.scheme if original.has_tree else corrected.scheme,
        edus=tuple(replace(edu, thread=old[old_places.at(edu.start)].thread if old else None) for edu in new),
        secondary_edges=edges,
        signals=signals,
    )
    if result.scheme != corrected.scheme:  # Otherwise, reading the file has warned.
        warn_of_unknown_labels(replace(result, source=name))
    return result


def _check_letters(corrected: str, original: str, name: str) -> None:
    """Offsets survive a retyped letter. XML's stand-in for a control character is no edit."""
    pairs = zip("".join(corrected.split()), "".join(original.split()), strict=True)
    retyped = sum(new != old and new != "\ufffd" for new, old in pairs)
    if retyped > _MOST_RETYPED * len(original):
        require_same_text(corrected, original)
    if retyped:
        warn(f"{name}: some letters of its text were changed. The original text is kept.")
