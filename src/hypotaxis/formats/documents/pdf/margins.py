"""Running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from hypotaxis.formats.documents.pdf.lines import Line, Page

_NUMBER = r"(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?"
_PAGE_NUMBER = re.compile(rf"[-–—(\[ ]*(?:[Pp]age |p\. ?)?{_NUMBER}[-–—)\] ]*")
_NAMES_PAGE = re.compile(r"\b[Pp]age \d|\d ?/ ?\d+$")


def without_running_heads(pages: list[Page], body_size: float) -> list[list[Line]]:
    outer = {line: page for page in pages for line in _set_apart(page, body_size)}
    wordings = defaultdict(set)
    for line in outer:
        wordings[_wording(line), line.y < outer[line].height / 2].add(line.page)
    opening = {_wording(line) for line in pages[0].lines if line.size > body_size or line.is_bold}
    in_body = Counter(round(line.y) for page in pages for line in page.lines if line not in outer)
    apart = Counter(round(line.y) for line in outer)

    def is_running(line: Line, page: Page) -> bool:
        is_top = line.y < page.height / 2
        margin = (line.y if is_top else page.height - line.y) / page.height
        repeats = len(wordings[_wording(line), is_top])
        if _PAGE_NUMBER.fullmatch(line.text) or repeats > max(len(pages) / 2, 1):
            return True
        if in_body[round(line.y)] >= apart[round(line.y)]:
            return False
        is_sentence = line.text.endswith((".", "?", "!"))
        is_small = line.size < 0.95 * body_size
        is_title = line.page > 1 and _wording(line) in opening
        is_numbered = _NAMES_PAGE.search(line.text) or line.words[-1].text == str(line.page)
        if (repeats > 1 and not is_sentence) or (margin < 0.12 and (is_title or is_numbered)):
            return True
        is_alone = not is_sentence and not line.is_bold and len(page.lines) > 5
        return (is_small and margin < (0.11 if is_top else 0.05)) or (is_alone and margin < 0.055)

    running = {line for line, page in outer.items() if is_running(line, page)}
    # A head that names the section may stand only once, but where the others stand.
    places = Counter(round(line.y) for line in running)
    running |= {line for line in outer if places[round(line.y)] > max(2 * in_body[round(line.y)], 1)}
    kept = [[line for line in page.lines if line not in running] for page in pages]
    return kept if any(kept) else [page.lines for page in pages]


def _wording(line: Line) -> str:
    return re.sub(r"[\d\W]+", "", line.text).lower()


def _set_apart(page: Page, body_size: float) -> Iterator[Line]:
    """The lines at the top and the bottom that a gap parts from the rest."""
    downward = sorted(page.lines, key=lambda line: line.y)
    for lines, edge in ((downward, 0.0), (downward[::-1], page.height)):
        for count, line in enumerate(lines[:4], 1):
            is_far = abs(line.y - edge) > (0.25 if _PAGE_NUMBER.fullmatch(line.text) else 0.15) * page.height
            if is_far or line.size > 1.25 * body_size:
                break
            if count == len(lines) or abs(lines[count].y - line.y) > 1.6 * body_size:
                yield from (line for line in lines[:count] if line.size < 1.1 * body_size or not line.is_bold)
                break
