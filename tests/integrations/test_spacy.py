import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import hypotaxis
from hypotaxis import InputError
from tests.support import ORCHARD

SCRIPT = """
import spacy
if __name__ == "__main__":
    nlp = spacy.blank("en")
    nlp.add_pipe("hypotaxis")
    texts = [f"We left at {n} because it rained." for n in range(6)]
    parses = [doc._.discourse for doc in nlp.pipe(texts, n_process=2, batch_size=2)]
    assert parses == [nlp(text)._.discourse for text in texts] and len(parses[0].edus) == 2
"""


def test_it_needs_no_import_and_works_in_several_processes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    subprocess.run([sys.executable, tmp_path / "script.py"], check=True)


def test_spans_docbin_and_disk(parser, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hypotaxis")
    nlp.to_disk(tmp_path)
    doc, expected = spacy.load(tmp_path)(ORCHARD), parser.parse(ORCHARD)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert stored._.discourse == expected
    assert [span.text for span in stored.spans["edus"]] == [edu.text for edu in expected.edus]
    assert "because" in [span.text for span in stored.spans["connectives"]]


@pytest.mark.parametrize("handler_first", [False, True])
def test_a_failing_text_goes_to_the_error_handler(handler_first, monkeypatch):
    nlp, failed = spacy.blank("en"), []
    steps = [
        lambda: nlp.add_pipe("hypotaxis", "rst", config={"threads": 2}),
        lambda: nlp.set_error_handler(lambda name, _, docs, error: failed.append((name, docs[0].text))),
    ]
    for step in reversed(steps) if handler_first else steps:
        step()
    monkeypatch.setattr("hypotaxis.document.model.MAX_CHARACTERS", 20)
    texts = ["We left.", "This text is over the limit.", "It rained."]
    assert [doc._.discourse.text for doc in nlp.pipe(texts)] == texts[::2]
    assert failed == [("rst", texts[1])]
    nlp.set_error_handler(spacy.util.raise_error)
    with pytest.raises(InputError):
        list(nlp.pipe(texts))


def test_a_part_of_a_doc_does_not_carry_the_parse_of_the_whole():
    nlp = spacy.blank("en")
    nlp.add_pipe("hypotaxis")
    doc = nlp("We left because it rained.")
    part = doc[:2].as_doc(copy_user_data=True)
    assert (part._.discourse, part.user_data) == (None, {})
    expected = doc._.discourse
    doc.user_data = {"hypotaxis": hypotaxis.dumps(expected, "json")}  # As earlier DocBins hold it.
    assert (doc._.discourse, doc[:2].as_doc(copy_user_data=True)._.discourse) == (expected, None)
