import datetime
import io
import json
import random
from importlib import util

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

import hypotaxis
from hypotaxis import HypotaxisWarning, InputError, MissingExtraError
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import read_path
from tests.formats.documents.makers import column, docx, paragraph, pdf, read
from tests.support import story

FIRST, SECOND = "It rained, so we stayed in.", 'We said "no";\nthey left at once.'
EXPECTED = [("a", FIRST, {"year": "2020"}), ("b", SECOND, {"year": "2021"})]


def brief(documents):
    return [(document.id, document.text, document.meta) for document in documents]


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("above", ["", "\ufeff", "Survey, spring\n\n", "Survey~~\n~~\n", "sep=~\n"])
@pytest.mark.parametrize("column", ["text", " Text", "answer"])
def test_a_table_as_spreadsheets_save_it(mark, above, column):
    quoted = SECOND.replace('"', '""')
    source = f'{above}id~{column}~year\r\na~"{FIRST}"~2020\r\n~~\r\n\r\nb~"{quoted}"~2021\r\n'
    assert brief(read(source.replace("~", mark), "t.csv")) == EXPECTED


def test_one_column_may_hold_bare_commas_and_tsv_bare_quotes():
    assert [d.text for d in read(f"text\n{FIRST}\n", "t.csv")] == [FIRST]
    assert [d.text for d in read('n\ttext\n1\t"No," he said.\n', "t.tsv")] == ['"No," he said.']


def test_an_unclear_column_lists_the_choices():
    source = f'key,question,answer\n7,"{FIRST}","{FIRST}"'
    for options in ({}, {"text_column": "reply"}):
        with pytest.raises(InputError, match="--text-column one of: key, question, answer"):
            read(source, "t.csv", **options)
    with pytest.raises(InputError, match=r"--id-column.*key, question, answer"):
        read(source, "t.csv", text_column="answer", id_column="name")
    found = read(source, "t.csv", text_column="answer", id_column="key")
    assert brief(found) == [("7", FIRST, {"question": FIRST})]


def test_a_row_of_data_is_never_taken_for_the_header():
    assert [d.text for d in read(f'n,kind,body\n1,text,"{FIRST}"', "t.csv")] == [FIRST]
    with pytest.raises(InputError, match="first row seems to be a text"):
        read(f'"{FIRST}"\n"{FIRST}"', "t.csv")


def test_a_bad_row_fails_alone(tmp_path):
    (tmp_path / "t.csv").write_text("n,text\n1,Fine.\n2,Not, quoted.\n3,Fine too.\n")
    errors = []
    assert [d.id for d in read_path(tmp_path / "t.csv", Reading(), errors.append)] == ["t-1", "t-3"]
    assert "row 2" in str(errors[0])
    with pytest.raises(InputError, match=r"line 2.*quotation marks"):
        read('n,text\n1,"Never closed\n2,Fine.', "t.csv")


def test_a_workbook_with_a_title_dates_and_a_sheet_of_figures():
    rows = [["Survey"], [], [None, "ID", "Text", "when"], [None, 7, FIRST, datetime.date(2020, 5, 1)]]
    with pytest.warns(HypotaxisWarning, match="sheet Sums"):
        found = read(workbook(Answers=rows, Sums=[["a", "b"], [1, 2]]), "t.xlsx")
    assert brief(found) == [("7", FIRST, {"when": "2020-05-01"})]
    assert [d.id for d in read(workbook(A=[["text"], ["x"]], B=[["text"], ["y"]]), "t.xlsx")] == [
        "t-A-1",
        "t-B-1",
    ]


def test_parquet():
    rows = [{"body": FIRST, "score": float("nan"), "tags": ["a"], "meta": {"year": 2020}}]
    parquet.write_table(pyarrow.Table.from_pylist(rows), file := io.BytesIO())
    meta = {"score": None, "tags": ["a"], "year": 2020}
    assert brief(read(file.getvalue(), "t.parquet")) == [("t-1", FIRST, meta)]
    with pytest.raises(InputError, match="not a whole Parquet"):
        read(file.getvalue()[:-9], "t.parquet")


def test_json_lines_keep_their_other_keys():
    record = {"url": "u", "body": FIRST, "tokens": 7, "format": "pdf", "meta": {"a": 1}}
    found = read(json.dumps(record), "t.jsonl", text_column="body", id_column="url")
    assert brief(found) == [("u", FIRST, {"tokens": 7, "format": "pdf", "a": 1})]
    assert read('{"text": "a", "year": 1, "tokens": 7}', "t.jsonl")[0].meta == {"year": 1, "tokens": 7}
    assert read('{"format": 1, "text": "a", "later": 1}', "t.jsonl")[0].meta == {}
    with pytest.raises(InputError, match=r"line 1.*url, body.*--text-column"):
        read(json.dumps(record), "t.jsonl")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_jsonl_file_may_hold_one_array(indent):
    assert [d.text for d in read(json.dumps([{"text": "a"}, {"text": "b"}], indent=indent), "t.jsonl")] == [
        "a",
        "b",
    ]


@pytest.mark.parametrize("encoding", [None, "latin-1"])
@pytest.mark.parametrize(
    ("data", "name"),
    [
        (docx(""), "a.pptx"),
        (random.Random(1).randbytes(5000), "a.bin"),
        (pdf([[]]), "a.txt"),
        (bytes(99), "a"),
    ],
    ids=range(4),
)
def test_a_binary_file_is_refused_by_name(data, name, encoding):
    with pytest.raises(InputError, match=f"^{name}: this is a binary"):
        read(data, name, encoding=encoding)


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "guide").mkdir()
    files = {
        "a.md": b"# One",
        "b.pdf": pdf([column(["Two."], 60, 300)]),
        "c.docx": docx(paragraph("Three.")),
        "d.csv": b"text\nFour.",
        "guide/e.html": b"<p>Five.",
        "guide/f.rst": b"Six.",
        "logo.png": b"\x89PNG",
        "package.json": b'{"name": "a", "scripts": {"text": "b"}}',
        "tsconfig.json": b"// A comment\n{}",
        "guide/g.jsonl": b'{"id": "g", "spans": [{"start": 0}], "text": "Seven."}',
        "prices.csv": b"fruit,price\nplum,3",
        "chunks.jsonl": b'{"id": "a", "spans": [[0, 4]], "text": "Two."}\n' * 2,
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    hypotaxis.write(story(1), tmp_path / "view.html")
    return tmp_path


def test_a_mixed_folder_skips_strangers_and_our_own_outputs(mixed):
    with pytest.warns(HypotaxisWarning) as caught:
        documents = list(hypotaxis.read_all(mixed))
    assert [document.text for document in documents] == [
        "# One",
        "Two.",
        "Three.",
        "Four.",
        "Five.",
        "Seven.",
    ]
    assert documents[1].source == str(mixed / "b.pdf")
    said = " ".join(str(warning.message) for warning in caught)
    assert all(
        name in said for name in ("package.json", "tsconfig", "prices.csv", "chunks.jsonl", "view.html")
    )
    assert len(list(hypotaxis.read_all(mixed / "chunks.jsonl"))) == 2


@pytest.mark.parametrize(
    ("include", "ids"), [("*.PDF", "b"), (["**/*.md", "*.rst"], "af"), ("guide/*", "eg"), ("none", "")]
)
def test_include_picks_files(mixed, include, ids):
    assert [document.id for document in hypotaxis.read_all(mixed, include=include)] == list(ids)


def test_without_the_extra_the_other_files_are_still_read(mixed, monkeypatch):
    find = util.find_spec
    monkeypatch.setattr(
        util, "find_spec", lambda name, *more: None if name == "pypdfium2" else find(name, *more)
    )
    errors = []
    assert len(list(read_path(mixed, Reading(), errors.append))) == 5
    assert isinstance(errors[0], MissingExtraError) and "[documents]" in str(errors[0])
