"""One stand-in web and one server for each file of tests, since outside programs are slow to start."""

import pytest

from integration.web import ROUTES
from tests.conftest import _clean_environment  # noqa: F401
from tests.support.origin import Origin
from tests.support.pages import engine_urls
from tests.support.servers import HttpServer


@pytest.fixture(scope="module")
def web():
    with Origin(ROUTES) as origin:
        yield origin


@pytest.fixture(scope="module")
def variables(web):
    """An environment in which `web` plays every engine, pages may be on loopback, and nothing waits."""
    return {
        "DDG_ENGINE_URLS": engine_urls(web.url),
        "DDG_ALLOW_PRIVATE_URLS": "1",
        "DDG_ENGINE_INTERVAL": "0",
        "DDG_SEARCH_BURST": "1000",
        "DDG_FETCH_BURST": "1000",
    }


@pytest.fixture(scope="module")
def server(variables):
    with HttpServer(TRANSPORT="streamable-http,sse", **variables) as running:
        yield running
