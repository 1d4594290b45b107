import shutil

import pytest
from hypothesis import HealthCheck, settings

import hypotaxis
from tests.support import ORCHARD

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def parser():
    return hypotaxis.load()


@pytest.fixture(scope="session")
def orchard(parser):
    return parser.parse(hypotaxis.Document(ORCHARD, "orchard"))


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("no Chromium or Chrome is on PATH, so the pages are not tested in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--disable-quic"])
