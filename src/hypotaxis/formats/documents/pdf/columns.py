"""Reading order. Most programs draw a page in that order, so it is changed only where it plainly is not."""

from collections import Counter

from hypotaxis.formats.documents.pdf.lines import Line

_FEWEST_LINES = 3


def in_reading_order(lines: list[Line]) -> list[Line]:
    if (gutter := _gutter(lines)) is None:
        return lines
    parts = [part for line in lines for part in _split(line, gutter)]
    sided = [line for line in parts if not line.left < gutter < line.right]
    # Going back from the right column to the left one is in order only below it.
    returns = [(a, b) for a, b in zip(sided, sided[1:], strict=False) if b.left < gutter <= a.left]
    is_disordered = len(returns) > max(len(sided) / 8, 2) or any(b.y < a.y - 2 * a.size for a, b in returns)
    is_right_to_left = sum("\u0590" <= line.text[0] <= "\u08ff" for line in lines) > len(lines) / 2
    if is_right_to_left or not is_disordered:
        return parts
    ordered: list[Line] = []
    right: list[Line] = []
    for line in sorted(parts, key=lambda line: line.y):
        if line.left >= gutter:
            right.append(line)
        elif line.right > gutter:
            ordered, right = [*ordered, *right, line], []
        else:
            ordered.append(line)
    return ordered + right


def _gutter(lines: list[Line]) -> float | None:
    """Just left of where the second of two columns of prose starts."""
    if not lines:
        return None
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    width = right - left
    parts = [part for line in lines for part in _halves(line)]
    prose = [part for part in parts if 0.25 * width < part.right - part.left < 0.55 * width]
    starts = Counter(round(part.left) for part in prose if 0.45 * width < part.left - left < 0.7 * width)
    start, count = max(starts.items(), key=lambda item: item[1], default=(0, 0))
    before = sum(part.right < start for part in prose)
    return start - 2 if min(count, before) >= _FEWEST_LINES else None


def _halves(line: Line) -> list[Line]:
    """The two sides of a line's only wide gap."""
    wide = [end for start, end in line.gaps if end - start > line.size]
    return _split(line, wide[0] - 1) if len(wide) == 1 else [line]


def _split(line: Line, gutter: float) -> list[Line]:
    wide = [n for n, (start, end) in enumerate(line.gaps, 1) if start < gutter < end > start + line.size]
    if not wide:
        return [line]
    return [Line(line.words[: wide[0]], line.page), Line(line.words[wide[0] :], line.page)]
