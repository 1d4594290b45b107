"""The units without which another would misrepresent the text, or not read as a sentence."""

from collections.abc import Sequence

from hypotaxis.document import Document
from hypotaxis.document.language import language_rules
from hypotaxis.document.schemes import coarse_class, is_same_unit
from hypotaxis.text.languages import likely_language
from hypotaxis.text.units import document_units

# Dropping one of these from its sentence would change what the sentence claims.
_INSEPARABLE = ("attribution", "contingency", "condition")


def direct_needs(document: Document) -> list[set[int]]:
    """For each EDU: who says it, its conditions, its other parts, and the clauses that it leans on."""
    edus = document.edus or ()
    if not edus:
        return []
    sentence = document_units(document).sentence.tolist()
    subordinators = language_rules(likely_language(document)).subordinators.split()
    needs: list[set[int]] = [set() for _ in edus]
    for index, edu in enumerate(edus):
        if edu.head is None:
            continue
        kind = coarse_class((edu.relation or "").lower(), document.scheme)
        is_near = sentence[edu.head] == sentence[index]
        is_bound = is_same_unit(edu.relation) or (is_near and kind in _INSEPARABLE)
        is_subordinate = next(iter(edu.text.lower().split()), "") in subordinators
        if is_near or is_bound or kind == "attribution" or is_subordinate:
            needs[index].add(edu.head)
        if is_bound:
            needs[edu.head].add(index)
    opening = 0
    for index in range(1, len(edus)):
        if sentence[index] != sentence[index - 1]:
            opening = index
            continue
        # A sentence may lose its end or an aside, but not its opening, nor a clause that no comma sets off.
        needs[index].add(opening)
        if edus[index - 1].text[-1].isalnum() and edus[index].text[0].isalnum():
            needs[index - 1].add(index)
            needs[index].add(index - 1)
    return needs


def with_needs(index: int, needs: Sequence[set[int]], most: int) -> set[int]:
    """An EDU, what it needs, what those need, and so on, until there are more than `most`."""
    members, agenda = {index}, [index]
    while agenda and len(members) <= most:
        new = needs[agenda.pop()] - members
        members |= new
        agenda += new
    return members
