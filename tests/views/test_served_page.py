"""The server's page in a browser, with a parser that can be held up and a proxy that can fail."""

import socket
import threading
import time

import pytest
import uvicorn
from starlette.responses import HTMLResponse

import hypotaxis
from hypotaxis.integrations.server.app import create_app
from tests.views.samples import CLAIM, FERRY

DROP = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[0]], arguments[1]));
document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
"""


class Site:
    """A text that starts with "Slow" is parsed until the server gives it up."""

    def __init__(self, parser):
        self.parser, self.proxy_status = parser, None
        self.slow_started, self.slow_stopped = threading.Event(), threading.Event()
        self._app = create_app(self, workers=2, max_bytes=10_000, max_requests=8)
        listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self._server = uvicorn.Server(uvicorn.Config(self, log_config=None, timeout_graceful_shutdown=1))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()

    async def __call__(self, scope, receive, send):
        app = HTMLResponse("<h1>A proxy</h1>", self.proxy_status) if self.proxy_status else self._app
        await app(scope, receive, send)

    def parse(self, document, progress, **options):
        if document.text.startswith("Slow"):
            self.slow_started.set()
            try:
                for _ in range(3000):
                    progress(0, 1)
                    time.sleep(0.02)
            finally:
                self.slow_stopped.set()
        return self.parser.parse(document, **options)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def site(parser, page):
    site = Site(parser)
    page.visit(site.address)
    yield site
    site.stop()


def send(page, text):
    page.find("textarea").clear()
    page.find("textarea").send_keys(text)
    page.press("Parse")


def status(page):
    page.wait(lambda: not page.shown("#cancel"))
    return page.text("output")


def enter_frame(page):
    page.wait(lambda: page.shown("iframe"))
    assert status(page) == ""
    page.driver.switch_to.frame(0)
    page.wait(lambda: page.shown(".text"))


def result(page):
    enter_frame(page)
    text = page.text(".text")
    page.driver.switch_to.default_content()
    return text


def test_a_parse_adds_no_step_to_the_history_and_a_reload_keeps_the_text(page, site):
    steps = page.run("return history.length")
    for text in ("We left.", "It rained.", "We came home."):
        send(page, text)
        assert result(page) == text and not page.shown("#old")
    assert page.run("return history.length") == steps
    enter_frame(page)
    assert b"We came home." in page.download("rs3")[1]
    page.driver.switch_to.default_content()
    page.driver.refresh()
    assert page.find("textarea").get_property("value") == "We came home."


def test_the_latest_request_wins(page, site):
    send(page, "Slow text.")
    assert site.slow_started.wait(30)
    send(page, "Quick text.")
    assert site.slow_stopped.wait(30) and result(page) == "Quick text."


def test_cancelling_stops_the_parse(page, site):
    send(page, "Slow text.")
    assert site.slow_started.wait(30)
    page.press("Cancel")
    assert site.slow_stopped.wait(30) and status(page) == "Cancelled." and not page.shown("iframe")


def test_a_failure_is_explained_and_the_old_result_marked(page, site):
    send(page, "We left.")
    result(page)
    for site.proxy_status, advice in ((502, "could not reach the server (502)"), (200, "Reload this page")):
        page.press("Parse")
        assert advice in status(page) and "old" in page.text("#old")
    site.stop()
    page.press("Parse")
    assert "is still running" in status(page) and "old" in page.text("#old")


def test_a_warning_is_shown_until_the_next_result(page, site):
    send(page, "Мы ушли домой.")
    result(page)
    assert "English" in page.text("#warnings")
    send(page, "We left.")
    result(page)
    assert not page.text("#warnings")


def test_files_are_dropped_on_the_page_or_the_result_or_chosen(page, site, tmp_path):
    page.run(DROP, hypotaxis.dumps(FERRY, "rs3"), "ferry.rs3")
    enter_frame(page)
    assert CLAIM in page.text(".text")
    page.run(DROP, "Not a tree.", "broken.rs3")
    page.driver.switch_to.default_content()
    page.wait(lambda: "XML" in page.text("output"))
    assert "ferry.rs3" in page.text("#old")
    page.run(DROP, "a" * 10_001, "large.txt")
    assert "--max-bytes" in status(page)
    (tmp_path / "rows.csv").write_text("question,answer\nWhy did you leave?,We left as it rained.\n")
    page.find("#file").send_keys(str(tmp_path / "rows.csv"))
    assert "answer" in status(page)
    page.find("#column").send_keys("answer")
    page.press("Use it")
    assert result(page) == "We left as it rained."
