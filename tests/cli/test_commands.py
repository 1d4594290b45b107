import json
import os
import signal
import subprocess
import sys

import pytest

import hypotaxis
from hypotaxis.cli import app
from tests.support import CASES, COMMAND, ORCHARD, random_tree, run, story


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_input_gives_a_readable_tree_and_no_progress():
    result = run("parse", stdin="Cider will cost more because a frost hit the blossom.")
    assert "gives the cause of 1" in result.stdout and 'explicit "because"' in result.stdout
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("model", ["default", "fast"])
def test_parsing_imports_no_torch(model):
    code = f"import sys, hypotaxis; hypotaxis.load('{model}').parse('So.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_onnx_runtimes_telemetry_is_off_before_it_loads(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    code = (
        "import os, sys, hypotaxis; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"1", b"False"]


def test_bad_inputs_get_a_line_each_and_the_rest_are_done(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"text": "One."}\nnot json\n{"id": 7, "text": "Two.", "meta": {"k": 1}}\n'
    )
    inputs = [
        CASES / "latin1.txt",
        tmp_path / "absent.txt",
        tmp_path / "a.jsonl",
        CASES / "utf16.txt",
        CASES / "empty.txt",
    ]
    result = run("parse", *inputs, "--to", "json")
    assert [(d["id"], d["meta"]) for d in lines(result)] == [("a-1", {}), ("7", {"k": 1}), ("empty", {})]
    errors = result.stderr.splitlines()
    assert result.returncode == 1 and len(errors) == 4
    assert "latin1.txt" in errors[0] and "--encoding" in errors[0] and "a.jsonl: line 2" in errors[2]
    assert run("parse", CASES / "utf16.txt", "--encoding", "utf-16").returncode == 0


def test_folders_are_read_in_order_and_written_a_file_each(tmp_path):
    for name in ("b.txt", "A.MD", "_skipped.txt", ".hidden.txt"):
        (tmp_path / name).write_text("It rained.")
    assert [d["id"] for d in lines(run("parse", tmp_path, "--to", "json"))] == ["A", "b"]
    assert run("parse", tmp_path, "--to", "rs3", "-o", tmp_path / "_out").returncode == 0
    assert sorted(path.name for path in (tmp_path / "_out").iterdir()) == ["A.rs3", "b.rs3"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["parse", "--to", "docx"],
        ["parse", "--threads", "0"],
        ["parse", "--encoding", "klingon"],
        ["parse", "--to", "pdtb"],
        ["chunk", "--max-words", "0"],
        ["evaluate", CASES / "two-satellites.rs3"],
        ["train", "absent", "--corpus", ".", "-o", "x"],
        ["convert", CASES / "two-satellites.rs3", CASES / "three-nuclei.rs3", "--to", "rs3", "-o", "one.rs3"],
    ],
    ids=lambda arguments: " ".join(map(str, arguments))[:24],
)
def test_wrong_usage(arguments, tmp_path):
    result = run(*arguments, stdin="Text.", cwd=tmp_path)
    assert result.returncode == 2 and len(result.stderr.splitlines()) == 1, result.stderr
    assert not list(tmp_path.iterdir())


def test_files_of_one_name_in_subfolders_get_their_paths_as_ids(tmp_path):
    for name in ("index.md", "guide/index.md", "guide/setup.md"):
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_text(name)
    assert run("convert", tmp_path / "in", "--to", "json", "-o", tmp_path / "out").returncode == 0
    assert [document.id for document in hypotaxis.read_all(tmp_path / "out")] == [
        "guide/index",
        "index",
        "setup",
    ]


def test_ids_stay_inside_the_folder_and_inputs_are_never_overwritten(tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text(
        "".join(json.dumps({"id": name, "text": "a"}) + "\n" for name in ("../up", "/abs", "same", "same"))
    )
    result = run("convert", source, "--to", "json", "-o", tmp_path / "out")
    assert result.returncode == 1 and "same file" in result.stderr
    assert len(list(hypotaxis.read_all(tmp_path / "out"))) == 3 and len(list(tmp_path.iterdir())) == 2
    before = source.read_bytes()
    assert "overwritten" in run("convert", source, "-o", source).stderr
    assert source.read_bytes() == before


def test_evaluate_and_compare(tmp_path):
    gold = [story(seed) for seed in range(4)]
    hypotaxis.write(gold, tmp_path / "gold.jsonl")
    assert run("parse", tmp_path / "gold.jsonl", "--keep", "edus", "-o", tmp_path / "a.jsonl").returncode == 0
    stored, direct = (
        json.loads(run("evaluate", tmp_path / "gold.jsonl", *side, "--json").stdout)
        for side in ([tmp_path / "a.jsonl"], ["--model", "default", "--keep", "edus"])
    )
    assert stored == direct and stored["segmentation"]["f1"] == 100
    compared = json.loads(
        run("compare", *(tmp_path / n for n in ("gold.jsonl", "a.jsonl", "gold.jsonl")), "--json").stdout
    )
    assert (compared["parseval"]["full"]["a"], compared["parseval"]["full"]["b"]) == (
        stored["parseval"]["full"],
        100,
    )


def test_convert_offers_the_dependency_schemes(tmp_path):
    hypotaxis.write(random_tree(5, 12), tmp_path / "a.rs3")
    result = run("convert", tmp_path / "a.rs3", "--to", "rsd", "--dependencies", "hirao")
    assert "_m\t" not in result.stdout and len(result.stdout.splitlines()) == 12


def test_chunk_summarize_view_and_labels():
    chunks = lines(run("chunk", "--max-words", 25, stdin=ORCHARD))
    assert [chunk["text"] for chunk in chunks] == [chunk.text for chunk in hypotaxis.chunk(ORCHARD, 25)]
    assert (
        lines(run("summarize", "--max-words", 25, stdin=ORCHARD))[0]["text"]
        == hypotaxis.summarize(ORCHARD, 25).text
    )
    assert (
        run("view", CASES / "one-edu.txt", CASES / "three-nuclei.rs3").stdout.count(
            '<script type="application/json">'
        )
        == 2
    )
    assert "causal-cause" in run("labels").stdout


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": ORCHARD}) + "\n") * 200)
    with subprocess.Popen(
        [*COMMAND, "parse", tmp_path / "a.jsonl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_showed_progress_and_leaves_no_file(stop, tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": ORCHARD * 20}) + "\n") * 2000)
    terminal, end = os.openpty()
    command = [*COMMAND, "parse", tmp_path / "a.jsonl", "-o", tmp_path / "out.jsonl"]
    # A shell starts background jobs with Ctrl-C ignored, which a child would inherit.
    process = subprocess.Popen(
        command,
        stderr=end,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(end)
    shown = b""
    while b"parsing" not in shown or len(list(tmp_path.iterdir())) < 2:
        shown += os.read(terminal, 4096)
    process.send_signal(stop)
    assert process.wait(30) == 128 + stop
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


def test_chunks_of_a_mixed_folder_may_be_written_into_it_twice(tmp_path):
    (tmp_path / "a.html").write_text("<h1>Frost</h1><p>It came in May.")
    (tmp_path / "b.csv").write_text("key;note\nk1;It rained.\n")
    (tmp_path / "c.txt").write_text("Not picked.")
    output = tmp_path / "chunks.jsonl"
    command = ["chunk", str(tmp_path), "--max-words", "50", "-o", str(output), "--include", "[ab].*"]
    for _ in range(2):
        assert not app([*command, "--text-column", "note", "--id-column", "key"], standalone_mode=False)
        chunks = [json.loads(line) for line in output.read_text().splitlines()]
        assert [(chunk["id"], chunk["headings"]) for chunk in chunks] == [("a", ["Frost"]), ("k1", [])]
