"""A loopback proxy, behind which one server plays every site. No name resolves, so no other is reached."""

import json
import ssl

import pytest

from tests.support.origin import Origin, reply
from tests.support.proxy import Proxy

HOSTS = (
    "site.test other.test github.com *.github.com raw.githubusercontent.com stackoverflow.com "
    "*.stackexchange.com developer.apple.com *.google.com *.ncbi.nlm.nih.gov doi.org api.crossref.org "
    "x.com publish.twitter.com *.youtube.com"
)


def as_json(value, status=200, **headers):
    return reply(json.dumps(value), status, "application/json", **headers)


class Web:
    """`routes` maps a host and path to a route. `asked` has those of each request."""

    def __init__(self):
        self.routes, self.asked, self.requests = {}, [], []

    def answer(self, exchange):
        place = exchange.headers["Host"] + exchange.path.partition("?")[0]
        self.asked.append(place)
        self.requests.append((dict(exchange.headers), exchange.fields))
        self.routes.get(place, reply("Not here", 404))(exchange)


@pytest.fixture(scope="session")
def every_site(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*HOSTS.split()).configure_cert(context)
    return context


@pytest.fixture
def web(make_worker, authority, every_site, dns):
    web = Web()
    with Origin({"*": web.answer}, tls=every_site) as server, Proxy() as proxy:

        class ToTheServer(proxy.RequestHandlerClass):
            def _http(self, head):
                host, _, forward = super()._http(head)
                return host, server.port, forward

        proxy.RequestHandlerClass = ToTheServer
        variables = {
            "HTTPS_PROXY": f"http://{proxy.address}",
            "DDG_CA_CERTS": authority.pem,
            "DDG_TRUST_PROXY_DNS": "1",
            "DDG_ALLOW_PRIVATE_URLS": "0",
            "DDG_FETCH_BACKEND": "requests",
        }
        web.worker = lambda **more: make_worker(**variables | more)
        web.fetch = web.worker().fetch
        yield web
