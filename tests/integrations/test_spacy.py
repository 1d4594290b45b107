import subprocess
import sys

import spacy
from spacy.tokens import DocBin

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
