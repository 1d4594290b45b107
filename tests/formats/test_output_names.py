import random
from dataclasses import replace

import pytest

import hypotaxis
from hypotaxis import UsageError
from hypotaxis.document.ids import file_name, id_of
from tests.support import story


def test_any_id_comes_back_from_a_safe_name():
    rng = random.Random(1)
    for _ in range(3000):
        name = "".join(
            rng.choices([*'/\\.: _%?"\0é\ud800', "%2F", "%25", "%20", "con", "a"], k=rng.randint(1, 5))
        )
        assert id_of(file_name(name)) == name
        assert file_name(name)[0] not in "._" and not set(file_name(name)) & set('/\\:?"\0\ud800')
    assert [file_name(name) for name in ("fiction/12", "my%20essay", "con")] == [
        "fiction%2F12",
        "my%20essay",
        "%63on",
    ]


@pytest.mark.parametrize("format", ["rs3", "rsd", "pdtb", "conll16"])
def test_ids_survive_a_folder(format, tmp_path):
    ids = ["fiction/12", "fiction_12", "_notes: 3?", "long/" * 60]
    documents = [replace(story(seed), id=name) for seed, name in enumerate(ids)]
    hypotaxis.write(documents, tmp_path, format)
    back = list(hypotaxis.read_all(tmp_path))
    assert set(ids[:3]) < {document.id for document in back}
    assert "docs:4" in hypotaxis.evaluate(documents, back)["signature"]


@pytest.mark.parametrize(
    ("name", "format"),
    [("t.xlsx", None), ("t.PDF", None), ("t.xml", None), ("t.csv", None), ("t.docx", "json")],
)
def test_the_extension_of_a_format_that_we_do_not_write_is_refused(name, format, tmp_path):
    with pytest.raises(UsageError, match="does not write"):
        hypotaxis.write([story(1), story(2)], tmp_path / name, format)
    assert not list(tmp_path.iterdir())


def test_other_extensions_are_the_users_choice(tmp_path):
    hypotaxis.write(story(1), tmp_path / "t.xml", "rs3")
    hypotaxis.write([story(1), story(2)], tmp_path / "run.v2", "rsd")
    assert (tmp_path / "t.xml").is_file() and len(list((tmp_path / "run.v2").iterdir())) == 2
