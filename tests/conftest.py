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
