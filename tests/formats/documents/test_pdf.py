from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest

import hypotaxis
from hypotaxis import HypotaxisWarning, InputError
from tests.formats.documents.makers import column, layout, line, pdf, read
from tests.support import DATA, needs_corpora

LEFT = [
    "The orchard lost half of its crop this year, be-",
    "cause a late frost hit the blossom in the well-",
    "known valley of the river.",
    "",
    "Growers met in the village hall to agree on a",
    "price for what was left, and they stayed there",
]
RIGHT = [
    "until the lamps were lit and the last of the old",
    "carts had gone home over the narrow bridge.",
    "",
    "Cider will cost more because of it, although the",
    "presses will be as busy as they ever were in the",
    "autumn, since fruit will be brought in from the",
]
PARAGRAPHS = [
    "The orchard lost half of its crop this year, because a late frost hit the blossom in the well-known "
    "valley of the river.",
    " ".join([*LEFT[4:], *RIGHT[:2]]),
    " ".join([*RIGHT[3:], "south by train."]),
]
ORDERS = {
    "by column": lambda left, right: left + right,
    "right first": lambda left, right: right + left,
    "across": lambda left, right: list(chain(*zip(left, right, strict=True))),
}
PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"


def report(order="by column"):
    columns = ORDERS[order](column(LEFT, 60, 130), column(RIGHT, 320, 130))
    first = [line("Frost", 60, 100, 18, "bold"), *columns, line("1 It was in May.", 60, 650, 8)]
    second = [line("south by train.", 60, 100), line("Prices", 60, 130, 13, "bold")]
    second += [line("• Apples are dear.", 60, 150), line("price = 3", 60, 170, font="code")]
    second += [line(text, x, y) for text, x, y in [("Fruit", 60, 190), ("Cost", 200, 190)]]
    second += [line(text, x, y) for text, x, y in [("Plum", 60, 202), ("3", 200, 202)]]
    pages = enumerate([first, second], 1)
    return [[line("Orchard News", 60, 40), *lines, line(f"Page {n} of 2", 280, 770)] for n, lines in pages]


@pytest.mark.parametrize("order", ORDERS)
def test_two_columns_over_two_pages(order):
    [document] = read(pdf(report(order)), "a.pdf")
    assert layout(document) == [
        ("heading", 1, "Frost"),
        *(("paragraph", None, text) for text in PARAGRAPHS),
        ("heading", 2, "Prices"),
        ("item", 1, "Apples are dear."),
        ("code", None, "price = 3"),
        ("row", 1, "Fruit | Cost"),
        ("row", None, "Plum | 3"),
        ("note", None, "1 It was in May."),
    ]
    assert [block.page for block in document.blocks] == [1, 1, 1, 1, 2, 2, 2, 2, 2, 1]
    assert document.blocks[3].page_starts == (document.text.index("south"),)


@pytest.mark.parametrize("matrix", ["0 0.7 -0.7 0 580 100", "-1 0 0 -1 600 800", "0 -0.7 0.7 0 20 700"])
def test_a_page_that_lies_on_its_side(matrix):
    page = [f"{matrix} cm\n", *column(LEFT[:3], 60, 300)]
    assert read(pdf([page]), "a.pdf")[0].text == PARAGRAPHS[0]


def test_a_drawn_bullet_makes_an_item():
    page = [*column(LEFT[:3], 60, 100), "70 651 3 3 re f\n", line("Apples", 80, 150)]
    assert layout(read(pdf([page]), "a.pdf")[0])[-1] == ("item", 1, "Apples")


def test_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert len({found[0].text for found in pool.map(read, [pdf(report())] * 20, ["a.pdf"] * 20)}) == 1


LOCK = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([[PICTURE]]), "scan"),
        (pdf(report(), LOCK), "password"),
        (pdf(report())[:60], "not a whole"),
        (b"", "not a whole"),
        (pdf([[]] * 5001), "limit is 5,000"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=f"^a.pdf: .*{cause}"):
        read(data, "a.pdf")


def test_scanned_pages_among_others_get_a_warning():
    with pytest.warns(HypotaxisWarning, match="page 3.*OCR"):
        read(pdf([*report(), [PICTURE]]), "a.pdf")


@needs_corpora
def test_two_columns_that_latex_set():
    document = hypotaxis.read(DATA / "documents" / "pdf" / "multicolumn.pdf")
    assert "consectetuer adipiscing elit" in document.text
    assert ("row", None, "Denmark | 5.8 | 42,951 | Copenhagen | Danish") in layout(document)
