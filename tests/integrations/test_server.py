import http.client
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient

import hypotaxis
from hypotaxis.integrations.server.app import create_app
from tests.support import COMMAND, ORCHARD


@contextmanager
def serving():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(
                base_url=process.stderr.readline().split()[-1], timeout=60, trust_env=False
            ) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with serving() as (_, client):
        yield client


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


def test_the_home_page_shows_the_viewer(client, browser):
    page, hosts = browser.new_page(), set()
    page.on("request", lambda request: hosts.add(httpx.URL(request.url).host))
    page.goto(str(client.base_url))
    page.fill("textarea", ORCHARD)
    page.click("button")
    page.frame_locator("iframe").locator(".diagram").wait_for()
    assert hosts == {"127.0.0.1"}
