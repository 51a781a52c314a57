"""macOS and Windows, played through the standard library's and truststore's own entry points."""

import ssl
import types
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
import truststore
from curl_cffi import Curl, CurlOpt

from ddg_worker import Settings
from ddg_worker.net import system, urls
from ddg_worker.net.proxies import Proxies
from ddg_worker.net.trust import Trust
from tests.support.origin import reply
from tests.support.proxy import Proxy

COMPANY = {"http": "http://proxy.test:8080", "https": "http://proxy.test:8080"}


@pytest.fixture(params=[("darwin", "macosx_sysconf"), ("win32", "registry")], ids=["macos", "windows"])
def system_proxies(request, monkeypatch):
    platform, source = request.param
    found = {}
    monkeypatch.setattr(system, "sys", types.SimpleNamespace(platform=platform))
    monkeypatch.setattr(urllib.request, f"getproxies_{source}", found.copy, raising=False)
    monkeypatch.setattr(urllib.request, f"proxy_bypass_{source}", "intranet.test".__eq__, raising=False)
    return found


@pytest.mark.parametrize(
    ("environ", "host", "proxy"),
    [
        ({}, "a.test", "http://proxy.test:8080"),
        ({}, "intranet.test", "None"),
        ({}, "localhost", "None"),
        ({}, "127.0.0.1", "None"),
        ({"NO_PROXY": "b.test"}, "a.test", "http://proxy.test:8080"),
        ({"NO_PROXY": "b.test"}, "b.test", "None"),
        ({"NO_PROXY": "*"}, "a.test", "None"),
        ({"HTTP_PROXY": "mine.test:1"}, "a.test", "None"),
        ({"HTTPS_PROXY": "mine.test:1"}, "intranet.test", "http://mine.test:1"),
    ],
)
def test_the_systems_proxy_is_used_unless_a_variable_speaks(system_proxies, environ, host, proxy):
    system_proxies |= COMPANY
    assert repr(Proxies(environ).for_url(urls.parse(f"https://{host}/"))) == proxy


@pytest.mark.parametrize(
    ("found", "proxy"),
    [({"socks": "http://s.test:7"}, "socks5h://s.test:7"), ({"https": "http://:x"}, "None")],
)
def test_a_socks_proxy_is_known_and_a_damaged_entry_ignored(system_proxies, found, proxy):
    system_proxies |= found
    assert repr(Proxies({}).for_url(urls.parse("https://a.test/"))) == proxy


def test_a_page_goes_through_the_systems_proxy(system_proxies, fetcher, origin):
    origin.routes["/"] = reply("hello", content_type="text/plain")
    with Proxy() as proxy:
        system_proxies["http"] = f"http://{proxy.address}"
        assert fetcher()(f"http://site.test:{origin.port}/").content == "hello"
    assert proxy.targets == ["site.test"]


def test_each_thread_has_its_own_context_on_the_systems_store(system_proxies):
    trust = Trust(Settings(environ={}))
    with ThreadPoolExecutor(1) as other:
        assert other.submit(lambda: trust.context).result() is not trust.context
    assert trust.context is trust.context
    assert isinstance(trust.context, truststore.SSLContext)
    assert (trust.context.verify_mode, trust.context.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_a_named_file_is_trusted_alone(system_proxies, authority):
    context = Trust(Settings(environ={}, ca_certs=authority.pem)).context
    assert not isinstance(context, truststore.SSLContext)
    assert len(context.get_ca_certs()) == 1


def test_a_page_is_verified_through_truststore(
    system_proxies, make_worker, secure_origin, authority, monkeypatch
):
    class Store(truststore.SSLContext):
        def __init__(self, protocol):
            super().__init__(protocol)
            self.load_verify_locations(authority.pem)

    monkeypatch.setattr(truststore, "SSLContext", Store)
    secure_origin.routes["/"] = reply("hello", content_type="text/plain")
    assert make_worker().fetch(secure_origin.url, backend="requests").content == "hello"


@pytest.mark.parametrize("named", [False, True])
def test_curl_is_told_of_the_systems_store(
    system_proxies, make_worker, origin, authority, monkeypatch, named
):
    options, setopt = {}, Curl.setopt
    monkeypatch.setattr(Curl, "setopt", lambda self, *pair: (options.update([pair]), setopt(self, *pair))[1])
    origin.routes["/"] = reply("hello", content_type="text/plain")
    make_worker(ca_certs=authority.pem if named else "").fetch(origin.url, backend="curl")
    flags = {options.get(option) for option in (CurlOpt.SSL_OPTIONS, CurlOpt.PROXY_SSL_OPTIONS)}
    assert flags == {None if named else 16}


@pytest.mark.skipif(not system.has_own_settings(), reason="needs macOS or Windows")
def test_the_real_systems_settings_can_be_read():
    found, exempts = system.proxies()
    assert all("://" in url for url in found.values())
    assert not exempts("site.test")
    assert Trust(Settings(environ={})).uses_system
