import pytest

from ddg_worker import Settings
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit
from ddg_worker.net.exchange import SizeLimit
from ddg_worker.net.policy import TRUSTED
from ddg_worker.runtime.deadline import Deadline


@pytest.fixture
def ask(backend, authority):
    """Sends one visit on this thread's session, so that a kept connection is the next one's too."""
    client = Client(Settings(environ={}, ca_certs=authority.pem))

    def ask(url, deadline=None, **fields):
        visit = Visit(urls.parse(url), TRUSTED, lambda *_: SizeLimit(1 << 20, ""), **fields)
        return client.send(visit, backend, deadline or Deadline())

    yield ask
    client.close_thread()


@pytest.fixture
def fetcher(make_worker, backend):
    return lambda **given: make_worker(fetch_backend=backend, cache_ttl=0, **given).fetch
