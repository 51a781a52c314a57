import os
import re
import socket
import ssl
from contextlib import ExitStack

import pytest
import trustme
from hypothesis import HealthCheck, settings

from ddg_worker import Settings, Worker
from tests.support.origin import Origin
from tests.support.pages import engine_urls

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_AMBIENT = re.compile(
    r"DDG_.*|TRANSPORT|HOST|PORT|.*_PROXY|SSL_CERT_FILE|.*_CA_BUNDLE|.*_API_KEY(_FILE)?", re.I
)


@pytest.fixture(scope="session", autouse=True)
def _clean_environment():
    """No setting leaks in from outside, and no test can reach a real engine."""
    with pytest.MonkeyPatch.context() as patch, Origin() as nowhere:
        for name in filter(_AMBIENT.fullmatch, list(os.environ)):
            patch.delenv(name)
        patch.setenv("DDG_ENGINE_URLS", engine_urls(nowhere.url))
        yield


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


@pytest.fixture
def variables(origin):
    """An environment in which `origin` plays every engine, pages may be on loopback, and nothing waits."""
    return {
        "DDG_ENGINE_URLS": engine_urls(origin.url),
        "DDG_ALLOW_PRIVATE_URLS": "1",
        "DDG_ENGINE_INTERVAL": "0",
        "DDG_SEARCH_BURST": "1000",
        "DDG_FETCH_BURST": "1000",
    }


@pytest.fixture
def make_worker(variables):
    """Makes workers from `variables`. Upper-case keywords are further variables; the rest are settings."""
    with ExitStack() as workers:

        def make(**given):
            environ = variables | {name: given.pop(name) for name in list(given) if name.isupper()}
            return workers.enter_context(Worker(Settings(environ=environ, **given)))

        yield make


@pytest.fixture(params=["requests", "curl"])
def backend(request):
    return request.param


@pytest.fixture
def dns(monkeypatch):
    """A stand-in resolver: maps a name to its addresses, or to a function that gives them."""

    class Records(dict):
        asked = ()

    records, real = Records(), socket.getaddrinfo

    def getaddrinfo(host, port, *args, **kwargs):
        if host.startswith("127."):
            return real(host, port, *args, **kwargs)
        records.asked += (host,)
        if host not in records:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        answers = records[host]() if callable(records[host]) else records[host]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in answers]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return records


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    """A private CA: `pem` is its file, and `context` serves site.test and 127.0.0.1."""
    ca = trustme.CA()
    ca.pem = str(tmp_path_factory.mktemp("ca") / "ca.pem")
    ca.cert_pem.write_to_path(ca.pem)
    ca.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    ca.issue_cert("site.test", "127.0.0.1").configure_cert(ca.context)
    return ca


@pytest.fixture
def secure_origin(authority):
    with Origin(tls=authority.context) as server:
        yield server


@pytest.fixture
def anyio_backend():
    return "asyncio"
