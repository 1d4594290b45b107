import json
import os
import signal
import subprocess
import time
from unittest import mock

import pyarrow
import pytest
from pyarrow import csv, parquet

import hypotaxis
from hypotaxis.formats.reading import Reading
from hypotaxis.formats.sources import fail
from hypotaxis.integrations.batch import shards
from hypotaxis.integrations.batch.cluster import connected, loopback_only
from tests.support import COMMAND, ORCHARD, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def test_a_private_ray_reads_parquet_and_files_and_reports_bad_records(parser, tmp_path):
    (tmp_path / "in").mkdir()
    rows = [{"id": "a", "text": ORCHARD, "meta": {"year": 2020}}, {"id": "b", "text": None, "meta": None}]
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "in" / "rows.parquet")
    (tmp_path / "in" / "note.txt").write_text("It rained.")
    (tmp_path / "in" / "old").mkdir()
    (tmp_path / "in" / "old" / "note.txt").write_text("It snowed.")
    (tmp_path / "in" / "page.html").write_text("<h1>Hail</h1><p>It hailed.")
    (tmp_path / "in" / "package.json").write_text("{}")
    command = ["batch", tmp_path / "in", "-o", tmp_path / "out", "--to", "parquet"]
    result = run(*command)
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    done = {
        row["id"]: json.loads(row["document"]) for row in parquet.read_table(tmp_path / "out").to_pylist()
    }
    assert sorted(done) == ["a", "note", "old/note", "page"]
    assert "package.json" in result.stderr and done["page"]["blocks"][0]["kind"] == "heading"
    assert {d.id: hypotaxis.to_dict(d) for d in hypotaxis.read_all(tmp_path / "out")} == done
    assert done["a"] == hypotaxis.to_dict(parser.parse(hypotaxis.Document(ORCHARD, "a", meta={"year": 2020})))
    assert "row 2" in json.loads((tmp_path / "out" / "_errors.jsonl").read_text())["error"]
    other = run(*command, "--only", "edus")
    assert other.returncode == 2 and "only" in other.stderr


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_shards_of_a_table_hold_what_reading_it_gives(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 300)
    rows = [{"body": f"It rained\non day {n}.", "day": f"d{n}"} for n in range(60)]
    path, table = tmp_path / f"t.{suffix}", pyarrow.Table.from_pylist(rows)
    if suffix == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        {"csv": csv.write_csv, "parquet": parquet.write_table}[suffix](table, path)
    reading = Reading(text_column="body")
    plan = shards.plan(shards.input_files(path, reading), reading, tmp_path / "out")
    found = [d for shard in plan for piece in shard for d in shards.read_piece(piece, reading, fail)]
    assert len(plan) > 3 and len(found) == 60
    assert found == list(hypotaxis.read_all(path, text_column="body"))


@pytest.mark.parametrize("name", ["node.Node.start_api_server", "ray_constants.ENABLE_RAY_CLUSTER"])
def test_ray_is_not_started_if_a_patch_does_not_apply(name, monkeypatch):
    start = mock.Mock()
    monkeypatch.setattr("ray.init", start)
    monkeypatch.delattr(f"ray._private.{name}")
    with pytest.raises(hypotaxis.HypotaxisError, match="was not started"), connected(None, 1):
        pass
    start.assert_not_called()


@pytest.fixture
def two_nodes():
    from ray.cluster_utils import Cluster

    with loopback_only():
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(
                    num_cpus=1, num_gpus=0, include_dashboard=False, object_store_memory=100_000_000
                )
            yield cluster
        finally:
            cluster.shutdown()


def test_each_document_comes_once_after_a_node_and_the_driver_are_killed(two_nodes, tmp_path):
    padding = {"padding": "x" * 20_000}
    records = (json.dumps({"id": str(n), "text": ORCHARD * 8, "meta": padding}) + "\n" for n in range(150))
    (tmp_path / "in.jsonl").write_text("".join(records))
    command = ["batch", tmp_path / "in.jsonl", "-o", tmp_path / "out", "--address", two_nodes.address]

    def wait_for(parts):
        deadline = time.monotonic() + 180
        while len(list((tmp_path / "out").glob("part-*"))) < parts:
            assert driver.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)

    with subprocess.Popen([*COMMAND, *map(str, command)]) as driver:
        try:
            wait_for(4)
            two_nodes.remove_node(next(iter(two_nodes.worker_nodes)), allow_graceful=False)
            wait_for(12)
        finally:
            driver.send_signal(signal.SIGKILL)
    assert len(list(hypotaxis.read_all(tmp_path / "out"))) < 150
    assert run(*command).returncode == 0
    assert [document.id for document in hypotaxis.read_all(tmp_path / "out")] == [str(n) for n in range(150)]
    assert all(path.name.startswith("_") or path.suffix == ".jsonl" for path in (tmp_path / "out").iterdir())
