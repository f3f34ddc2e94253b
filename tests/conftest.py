from unittest.mock import patch

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from benchmarks.server import serve
from tests.cost.support import WHEN
from tokenglass.sources import prices
from tokenglass.web import create_app
from tokenglass.widgets.settings import Settings

pytest_plugins = ["tests.selection", "tests.browser_fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules a worker has imported so far, which undoes the seed.
providers._get_local_constants = providers.Constants


@pytest.fixture(scope="session", autouse=True)
def prices_of_one_day():
    """The price data holds changes for days to come. A real server or command is given `DAY` instead."""
    with patch.object(prices, "now", lambda: WHEN):
        yield


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    with TestClient(create_app(Settings(data_dir=tmp_path_factory.mktemp("data")))) as client:
        yield client


@pytest.fixture(autouse=True)
def no_cookie_from_an_earlier_test(request):
    """A link with `?lang=` sets one, which would choose the language of every later test."""
    if "client" in request.fixturenames and isinstance(used := request.getfixturevalue("client"), TestClient):
        used.cookies.clear()


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server
        assert "Traceback" not in server.log.read_text()
        assert "withheld" not in server.log.read_text()
