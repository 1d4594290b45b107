import http.client
import json
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient
from tokenizers import Tokenizer, models, pre_tokenizers

import hypotaxis
from hypotaxis.errors import HypotaxisWarning, warn
from hypotaxis.integrations.server.app import create_app
from tests.support import COMMAND, ORCHARD


@contextmanager
def serving(*options):
    command = [*COMMAND, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(
                base_url=process.stderr.readline().split()[-1], timeout=60, trust_env=False
            ) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    path = tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"
    made = Tokenizer(models.WordLevel({"?": 0}, "?"))
    made.pre_tokenizer = pre_tokenizers.Whitespace()
    made.save(str(path))
    return path


@pytest.fixture(scope="module")
def client(tokenizer):
    with serving("--tokenizer", tokenizer) as (_, client):
        yield client


def local_client(parser, workers=1):
    return TestClient(create_app(parser, workers=workers, max_bytes=100_000, max_requests=8))


def warnings_of(response):
    return json.loads(response.headers.get("Hypotaxis-Warnings", "[]"))


def test_answers_equal_the_librarys(client, parser):
    assert client.base_url.host == "127.0.0.1"
    expected = parser.parse(ORCHARD)
    assert client.post("/parse", json={"text": ORCHARD}).json() == hypotaxis.to_dict(expected)
    assert client.post("/parse", json={"text": ORCHARD, "to": "rsd"}).text == hypotaxis.dumps(expected, "rsd")
    assert [d["text"] for d in client.post("/parse", json={"texts": ["One.", ""]}).json()] == ["One.", ""]
    assert (
        len(client.post("/parse", json={"text": "a\nb\nc", "from": "edus", "keep": "edus"}).json()["edus"])
        == 3
    )
    body = {"text": ORCHARD, "max_words": 20}
    assert client.post("/chunk", json=body).json() == [
        chunk.to_dict() for chunk in hypotaxis.chunk(ORCHARD, 20)
    ]
    assert client.post("/summarize", json=body).json() == hypotaxis.summarize(ORCHARD, 20).to_dict()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "either"),
        ({"text": 1}, "text"),
        ({"text": "a", "model": "/tmp"}, "model"),
        ({"text": "a", "to": "pdtb"}, "folder"),
        ({"text": "a", "from": "rs3"}, "XML"),
        ({"text": "a", "keep": "edus"}, "no edus"),
    ],
)
def test_bad_input_gets_422_with_its_cause(client, body, cause):
    response = client.post("/parse", json=body)
    assert response.status_code == 422 and cause in response.json()["detail"]


def test_a_large_body_is_refused_before_it_is_sent(client):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
    connection.request("POST", "/parse", headers={"Content-Length": "999999999"})
    assert connection.getresponse().status == 413
    connection.close()
    assert client.post("/parse", content=(b" " * 100_000 for _ in range(21))).status_code == 413


def test_a_full_queue_gets_503_while_health_still_answers(parser):
    started, release = threading.Event(), threading.Event()

    class Held:
        def parse(self, document, **options):
            started.set()
            release.wait(30)
            return parser.parse(document, **options)

    with (
        TestClient(create_app(Held(), workers=1, max_bytes=1000, max_requests=1)) as client,
        ThreadPoolExecutor() as pool,
    ):
        first = pool.submit(client.post, "/parse", json={"text": "a"})
        started.wait(30)
        refused, health = client.post("/parse", json={"text": "b"}), client.get("/health")
        release.set()
        assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "1", 200)
        assert first.result().status_code == 200


def test_sigterm_finishes_the_request_in_hand():
    with serving() as (process, client):
        connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
        connection.request(
            "POST", "/parse", '{"text": "%s"}' % ("It rained. " * 3000), {"Content-Type": "application/json"}
        )
        client.get("/health")
        process.send_signal(signal.SIGTERM)
        assert connection.getresponse().status == 200
        connection.close()
        assert process.wait(30) == 0


@pytest.mark.parametrize("limit", [{"max_chars": 90}, {"max_tokens": 24, "overlap": 12}])
def test_chunks_by_characters_and_tokens(client, tokenizer, limit):
    expected = hypotaxis.chunk(ORCHARD, **limit, tokenizer=tokenizer if "max_tokens" in limit else None)
    assert len(expected) > 2
    assert client.post("/chunk", json={"text": ORCHARD} | limit).json() == [c.to_dict() for c in expected]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "exactly one"),
        ({"max_words": 9, "max_chars": 9}, "exactly one"),
        ({"max_words": 9, "overlap": 5}, "4 or less"),
        ({"max_tokens": 9}, "--tokenizer"),
        ({"max_tokens": 9, "tokenizer": "tokenizer.json"}, "body.tokenizer"),
    ],
)
def test_a_wrong_limit_gets_422_before_any_parsing(options, cause):
    response = local_client(None).post("/chunk", json={"text": "a"} | options)
    assert response.status_code == 422 and cause in response.json()["detail"]


def test_chunks_that_would_repeat_a_large_meta_too_often_are_refused(parser, monkeypatch):
    monkeypatch.setattr("hypotaxis.integrations.server.app._MAX_CHUNK_CHARACTERS", 100_000)
    body = {"text": ORCHARD, "meta": {"note": "a" * 10_000}}
    answers = [local_client(parser).post("/chunk", json=body | {"max_words": size}) for size in (1, 30)]
    assert [answer.status_code for answer in answers] == [422, 200]


def test_a_file_is_viewed_from_its_bytes_alone(client, tmp_path):
    (tmp_path / "notes.txt").write_text("What is on the disk.")
    page = client.post("/view", params={"name": str(tmp_path / "notes.txt")}, content=b"What was sent.").text
    assert "What was sent." in page and "on the disk" not in page
    refused = client.post("/view?name=tree.rs3", content=b"no tree")
    assert refused.status_code == 422 and "tree" in refused.json()["detail"]


def test_the_description_lists_the_errors_as_they_are_sent(client):
    description = client.get("/openapi.json").json()
    for route in ("/parse", "/chunk", "/summarize", "/view"):
        answers = description["paths"][route]["post"]["responses"]
        for status in ("400", "413", "422", "503"):
            schema = answers[status]["content"]["application/json"]["schema"]
            assert schema["properties"]["detail"]["type"] == "string"
    undecodable = client.post(
        "/parse", content=b'{"text": "\xe9"}', headers={"Content-Type": "application/json"}
    )
    assert undecodable.status_code == 400 and isinstance(undecodable.json()["detail"], str)


@pytest.mark.parametrize("name", ["ёж\r\nSet-Cookie: a=b\x7f", "🦔" * 5000])
def test_a_warning_reaches_every_client_as_text(client, name):
    for _ in range(2):
        response = client.post("/parse", json={"text": "Мы ушли, потому что шёл дождь.", "id": name})
        (warning,) = warnings_of(response)
        assert warning.startswith(name[:40]) and "English" in warning and "set-cookie" not in response.headers
        assert response.json()["id"] == name and "warnings" not in response.json()
    assert not warnings_of(client.post("/parse", json={"text": "We left."}))


def test_requests_at_one_time_get_their_own_warnings_and_the_log_gets_all():
    together = threading.Barrier(4)

    class Warns:
        def parse(self, document, **options):
            together.wait(30)
            for number in range(int(document.text)):
                warn(f"{document.text}: warning {number}")
            together.wait(30)
            return document

    with (
        local_client(Warns(), 4) as client,
        ThreadPoolExecutor(4) as pool,
        pytest.warns(HypotaxisWarning) as log,
    ):
        *few, many = pool.map(lambda text: client.post("/parse", json={"text": text}), ["0", "1", "2", "900"])
    assert list(map(warnings_of, few)) == [[], ["1: warning 0"], ["2: warning 0", "2: warning 1"]]
    *listed, rest = warnings_of(many)
    assert len(many.headers["Hypotaxis-Warnings"]) < 3500 and rest.startswith(f"{900 - len(listed)} more")
    assert sum(item.category is HypotaxisWarning for item in log) == 903
