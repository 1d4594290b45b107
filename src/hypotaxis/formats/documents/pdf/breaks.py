"""Where one block ends and the next begins, by spacing, indents, type and the length of lines."""

import re
from collections import Counter, defaultdict

from hypotaxis.formats.documents.pdf.lines import Line

BULLET = re.compile(r"[•◦▪▫■□●○‣∙·\ue000-\uf8ff]\s*")
MARKER = re.compile(rf"{BULLET.pattern}|(?:[-–*]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]|\[\d{{1,3}}\])\s+")
CLOSED = re.compile(r"[.!?:…。！？][\"'”’»)\]]*(?:\[?\d{1,3}\]?)?$")


class Breaks:
    def __init__(self, lines: list[Line]) -> None:
        pitches: dict[float, Counter[int]] = defaultdict(Counter)
        rights = defaultdict(list)
        for line, after in zip(lines, lines[1:], strict=False):
            # A line that ends inside a sentence shows how lines wrap.
            if line.size == after.size and len(line.text) > 25 and not CLOSED.search(line.text):
                rights[round(line.left / 12)].append(line.right)
                if line.is_above(after):
                    pitches[line.size][round(after.y - line.y)] += 1 + 3 * after.text[0].islower()
        self.pitches = {size: counts.most_common(1)[0][0] for size, counts in pitches.items()}
        self.rights = {}
        for place in {round(line.left / 12) for line in lines}:
            near = sorted(right for step in range(-3, 2) for right in rights[place + step])
            self.rights[place] = near[int(0.8 * len(near))] if near else 0
        flush = [abs(right - self.rights[place]) < 1.5 for place in self.rights for right in rights[place]]
        self.is_justified = len(flush) > 5 and sum(flush) > 0.6 * len(flush)

    def opens(self, block: list[Line], line: Line, after: Line | None) -> bool:
        """Whether `line` starts a new block, rather than going on with this one."""
        last, size = block[-1], block[-1].size
        is_below, is_closed = last.is_above(line), bool(CLOSED.search(last.text))
        goes_on = line.text[0].islower() and not is_closed
        pitch = self.pitches.get(size, 1.3 * size)
        if abs(line.size - size) > 0.08 * size or BULLET.match(line.text):
            return True
        if is_below and line.y - last.y > pitch + 0.22 * size:
            return not (last.is_code and line.is_code and line.y - last.y < 2.2 * pitch)
        if last.is_code and line.is_code:
            return False
        right = max(other.right for other in block[-4:] if other is last or other.is_above(last))
        # A quotation may be narrower than its column, and its earlier lines then show its width.
        if len(block) < 3 or not block[-3].is_above(last):
            right = max(right, self.rights[round(last.left / 12)])
        room = max(right, line.right if is_below else right) - last.right
        would_fit = room > line.words[0].right - line.words[0].left + 0.5 * size
        if (last.is_bold, last.is_code) != (line.is_bold, line.is_code) and (would_fit or is_closed):
            return True
        # After a full line, [6] is more likely a citation than an entry of a list.
        may_be_item = would_fit or MARKER.match(block[0].text) or (is_closed and line.text[0] != "[")
        if may_be_item and MARKER.match(line.text):
            return True
        if goes_on:
            return False
        is_centred = is_below and abs(last.left + last.right - line.left - line.right) < 2 < abs(
            last.left - line.left
        )
        if not is_closed:
            return would_fit and room > 0.25 * (right - last.left) and not is_centred
        beside = [last] * is_below + ([after] if after and line.is_above(after) else [])
        hangs = MARKER.match(block[0].text) and (len(block) == 1 or abs(line.left - last.left) < 1)
        is_indented = any(0.6 * size < line.left - other.left < 5 * size for other in beside) and not hangs
        is_outdented = is_below and len(block) > 1 and last.left - line.left > 0.6 * size
        return (
            would_fit
            or is_indented
            or is_outdented
            or (self.is_justified and 0.5 * size < room and not is_below)
        )
