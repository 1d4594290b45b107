"""RST-DT and the PDTB are licensed, so their layouts are filled with invented files."""

from dataclasses import replace

import pytest

import hypotaxis
from hypotaxis.corpora import open_corpus
from tests.formats.samples import POTTS_CSV, RSTDT_TREE
from tests.support import story

SPLITS = ("train", "dev", "test")


def ids(corpus):
    return [[document.id for document in corpus.split(split)] for split in SPLITS]


def test_rstdt_has_lis_sizes(tmp_path):
    main = tmp_path / "data" / "RSTtrees-WSJ-main-1.0"
    names = {
        "TRAINING": [f"wsj_{n:04}.out.dis" for n in range(342)] + [f"file{n}.dis" for n in range(1, 6)],
        "TEST": [f"wsj_{n}.out.dis" for n in range(2000, 2038)],
    }
    for folder, files in names.items():
        (main / folder).mkdir(parents=True)
        for name in files:
            (main / folder / name).write_text(RSTDT_TREE)
    splits = ids(open_corpus(tmp_path))
    assert [len(split) for split in splits] == [312, 30, 38]
    assert len({name for split in splits for name in split}) == 380


@pytest.mark.parametrize("format", ["pdtb", "pdtb2"])
def test_pdtb_sections_and_latin1(format, tmp_path):
    documents = [replace(story(n), id=f"wsj_{n:02}01", text=story(n).text + " é") for n in range(25)]
    hypotaxis.write(documents, tmp_path, format)
    assert (tmp_path / "raw" / "21" / "wsj_2101").read_bytes().endswith(b" \xe9")
    ji, lin = (open_corpus(tmp_path, pdtb_split=name) for name in ("ji", "lin"))
    assert ids(ji)[1:] == [["wsj_0001", "wsj_0101"], ["wsj_2101", "wsj_2201"]]
    assert ids(lin)[1:] == [["wsj_2201"], ["wsj_2301"]]
    assert [len(corpus.split("train")) for corpus in (ji, lin)] == [19, 20]
    assert ji.split("dev")[0].text == documents[0].text


def test_potts_csv_is_a_corpus(tmp_path):
    (tmp_path / "pdtb2.csv").write_text(POTTS_CSV)
    assert ids(open_corpus(tmp_path)) == [["wsj_0203"], [], []]


def test_a_plain_folder_is_split_by_id_and_its_readme_is_passed_over(tmp_path):
    hypotaxis.write(map(story, range(20)), tmp_path / "a", "rs3")
    hypotaxis.write(map(story, range(20)), tmp_path / "b", "json")
    (tmp_path / "a" / "README.txt").write_text("About this treebank")
    splits = ids(open_corpus(tmp_path / "a"))
    assert [len(split) for split in splits] == [16, 2, 2]
    assert splits == ids(open_corpus(tmp_path / "b"))


def test_split_folders_are_honoured_and_a_missing_dev_is_drawn_from_train(tmp_path):
    hypotaxis.write(map(story, range(10)), tmp_path / "train", "rsd")
    hypotaxis.write([story(99)], tmp_path / "test", "rsd")
    train, dev, test = ids(open_corpus(tmp_path))
    assert (len(train), len(dev), test) == (9, 1, ["story99"])
    assert dev[0] not in train
