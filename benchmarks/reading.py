"""What comes back from GUM's dev documents as HTML, Word and PDF, and from saved web pages.

It needs pandoc, Chromium, and LibreOffice with its English hyphenation. Run it on an idle machine.
"""

import statistics
import time
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import common
import lxml.html
import pypdfium2
import rendering

import hypotaxis
from hypotaxis import Document
from hypotaxis.document.spans import split_at_spaces
from hypotaxis.formats.documents.html_blocks import BLOCK_TAGS
from hypotaxis.text.layout import find_paragraphs

KINDS = {
    "html": "HTML, by pandoc",
    "docx": "Word, by pandoc",
    "chromium": "PDF, by Chromium: ragged, spaced paragraphs",
    "libreoffice": "PDF, by LibreOffice: justified, hyphenated, indented",
}


def f1(shared, first, second):
    return 200 * shared / max(first + second, 1)


def matching_words(gold, found):
    """For each word that came back in order, its span in both texts."""
    spans = [split_at_spaces(document.text) for document in (gold, found)]
    matcher = SequenceMatcher(None, gold.text.split(), found.text.split(), autojunk=False)
    return [
        (spans[0][a + n], spans[1][b + n])
        for a, b, size in matcher.get_matching_blocks()
        for n in range(size)
    ]


def fidelity(golds, documents):
    """The shares of words that came back and that are right, and the F1 of paragraph breaks."""
    counts = Counter()
    for gold, found in zip(golds, documents, strict=True):
        pairs = matching_words(gold, found)
        wanted, got = ({start for start, _ in find_paragraphs(d.text)[1:]} for d in (gold, found))
        counts.update(words=len(pairs), gold=len(gold.text.split()), found=len(found.text.split()))
        counts.update(
            breaks=sum(a[0] in wanted and b[0] in got for a, b in pairs), wanted=len(wanted), got=len(got)
        )
    recall, precision = (100 * counts["words"] / counts[side] for side in ("gold", "found"))
    return [recall, precision, f1(counts["breaks"], counts["wanted"], counts["got"])]


def on_gold_text(parse, gold):
    """The parse's tree over the gold's text. Each unit starts at its first character that is in both."""
    places = {}
    for (start, end), (other, _) in matching_words(gold, parse):
        places.update(zip(range(other, other + end - start), range(start, end), strict=True))
    visible = [index for start, end in split_at_spaces(gold.text) for index in range(start, end)]
    rank = {index: number for number, index in enumerate(visible)}
    starts = [0]
    for number, edu in enumerate(parse.edus[1:], 1):
        own = next((rank[places[index]] for index in range(*edu.span) if index in places), 0)
        starts.append(min(max(own, starts[-1] + 1), len(visible) - len(parse.edus) + number))
    ranges = zip(parse.edus, starts, [*starts[1:], len(visible)], strict=True)
    edus = (replace(edu, start=visible[first], end=visible[stop - 1] + 1) for edu, first, stop in ranges)
    return Document(gold.text, gold.id, edus=tuple(edus))


def timed(work, items):
    work(items[0])
    start = time.perf_counter()
    return [work(item) for item in items], time.perf_counter() - start


def plain_pdf(path):
    return Document("\n\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)))


def rendered_rows(gum, folder):
    golds = list(hypotaxis.read_all(gum, split="dev"))
    if not list(folder.glob("libreoffice/*.pdf")):
        rendering.render(golds, gum, folder)
    parser = hypotaxis.load("default", threads=1)

    def full(parses):
        return hypotaxis.evaluate(golds, list(map(on_gold_text, parses, golds)))["parseval"]["full"]

    yield ["Plain text", "", "", "", full([parser.parse(gold.text) for gold in golds]), ""]
    for kind, label in KINDS.items():
        paths = [next((folder / kind).glob(f"{gold.id}.*")) for gold in golds]
        documents, reading = timed(hypotaxis.read, paths)
        parses, parsing = timed(parser.parse, documents)
        yield [label, *fidelity(golds, documents), full(parses), f"{reading / parsing:.2f}"]
    yield ["The same, as PDFium's own text", *fidelity(golds, list(map(plain_pdf, paths))), "", ""]


def all_text(path):
    root = lxml.html.fromstring(path.read_bytes(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    for element in root.xpath("//script | //style"):
        element.drop_tree()
    for element in root.iter("br", *BLOCK_TAGS):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return root.text_content()


def page_scores(samples, read):
    for path in sorted((samples / "html").glob("*.html")):
        wanted, got = (
            Counter(all_text(samples / "html-expected" / path.name).split()),
            Counter(read(path).split()),
        )
        yield f1((wanted & got).total(), wanted.total(), got.total())


def main():
    cli = common.arguments(__doc__, "gum", "samples")
    cli.add_argument("--folder", type=Path, default=common.ROOT / "runs" / "rendered")
    options = cli.parse_args()
    if options.gum:
        header = ["GUM dev as", "Words back", "Words right", "Paragraph F1", "Full", "Reading ÷ parsing time"]
        rows = list(rendered_rows(options.gum, options.folder))
        common.publish(options, "reading.md", "rendered", common.table(header, rows))
    if options.samples:
        readers = {"Hypotaxis": lambda path: hypotaxis.read(path).text, "All of the page's text": all_text}
        scores = {name: list(page_scores(options.samples, read)) for name, read in readers.items()}
        rows = [[name, statistics.fmean(values), min(values)] for name, values in scores.items()]
        common.publish(options, "reading.md", "pages", common.table(["Word F1", "Mean", "Worst page"], rows))


if __name__ == "__main__":
    main()
