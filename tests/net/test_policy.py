import json
import threading
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import AddressRefused, BadSetting, DNSError, Settings, TimedOut
from ddg_worker.net import urls
from ddg_worker.net.policy import TRUSTED, Policy, is_public
from ddg_worker.net.proxies import Proxies
from ddg_worker.net.routes import Router
from ddg_worker.net.typed_urls import readings
from ddg_worker.runtime.deadline import Deadline

ROWS = json.loads((Path(__file__).parents[1] / "support" / "addresses.json").read_text(encoding="utf-8"))


def verdict(text, policy=Policy()):  # noqa: B008
    try:
        policy.check_url(readings(text)[0])
    except AddressRefused:
        return "refuse"
    return "allow"


def route(text, policy=Policy(), deadline=None, **environ):  # noqa: B008
    """Decides where a request would go, and connects to nothing."""
    return Router(Settings(environ=environ)).route(urls.parse(text), policy, deadline or Deadline())


@pytest.mark.parametrize("row", ROWS, ids=lambda row: ascii(row["url"]))
def test_each_listed_url_gets_its_verdict(row):
    assert verdict(row["url"]) == row["verdict"], row["why"]


@pytest.mark.parametrize(
    ("typed", "href"),
    [
        ("example.com", "https://example.com/"),
        ("example.com:8080/a b", "https://example.com:8080/a%20b"),
        ("<http://example.com/>", "http://example.com/"),
        ("example.com/go?to=http://a.test#x", "https://example.com/go?to=http://a.test"),
        ("faß.test/한", "https://xn--fa-hia.test/%ED%95%9C"),
    ],
)
def test_urls_are_understood_as_typed(typed, href):
    assert readings(typed)[0].href == href


def test_allowing_private_urls_never_lifts_the_scheme_rule():
    assert verdict("http://localhost/", Policy(allow_private=True)) == "allow"
    assert verdict("file:///etc/hostname", Policy(allow_private=True)) == "refuse"


@pytest.mark.parametrize("host", ["printer.home.arpa", "intranet.", "a.internal.", "a.LOCAL."])
def test_a_local_name_is_refused_however_it_ends(host):
    assert verdict(f"http://{host}/") == "refuse"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("http://a.test/".ljust(8193, "x"), "longer"),
        ("ftp://a.test/", "scheme"),
        ("http://a.test\\b.test/", "backslash"),
        ("http://a*.test/", "not valid"),
        ("http://a..test/", "not valid"),
        ("http://" + "a." * 126 + "abc/", "not valid"),
    ],
    ids=lambda value: value[:20],
)
def test_what_the_parser_would_repair_or_pass_on_is_refused(text, why):
    with pytest.raises(AddressRefused, match=why):
        urls.parse(text)


def test_the_longest_url_and_name_are_allowed_and_ports_have_their_defaults():
    assert urls.parse("http://a.test/".ljust(8192, "x")).port == 80
    assert urls.parse("https://" + "a." * 127).port == 443


def test_the_router_checks_a_literal_itself_and_never_looks_it_up(dns):
    with pytest.raises(AddressRefused, match="not a public address"):
        route("http://10.0.0.1/", Policy(allow_networks=(ip_network("10.0.0.0/8"),)))
    assert route("http://10.0.0.1/", TRUSTED).addresses == (ip_address("10.0.0.1"),)
    assert dns.asked == ()


@pytest.mark.parametrize(
    ("scheme", "host", "used", "asked"),
    [
        ("http", "site.test", "http", ()),
        ("socks5", "site.test", "socks5", ("site.test",)),
        ("socks5", "unknown.test", "socks5h", ("unknown.test",)),
    ],
)
def test_with_nothing_to_check_a_name_is_resolved_only_for_a_proxy_that_wants_it(
    dns, scheme, host, used, asked
):
    dns["site.test"] = ["10.0.0.1"]
    assert route(f"http://{host}/", TRUSTED, ALL_PROXY=f"{scheme}://127.0.0.1").proxy.scheme == used
    assert dns.asked == asked


@pytest.mark.parametrize(
    "text", ["https://me:hunter2@a.test/", "https://me:a/hunter2@a.test", "me:hunter2@a.test"]
)
def test_a_refusal_does_not_repeat_a_password(text):
    with pytest.raises(AddressRefused) as refusal:
        urls.parse(text)
    assert "hunter2" not in str(refusal.value)


def test_one_private_answer_among_public_ones_refuses_the_name(dns):
    dns["site.test"] = ["8.8.8.8", "10.0.0.1"]
    with pytest.raises(AddressRefused, match="private"):
        route("http://site.test/")


def test_a_fake_ip_answer_is_explained_and_can_be_admitted_for_names_only(dns):
    dns["site.test"] = ["198.18.0.7"]
    with pytest.raises(AddressRefused, match=r"fake-IP.*DDG_ALLOW_NETWORKS"):
        route("http://site.test/")
    policy = Policy(allow_networks=(ip_network("198.18.0.0/15"),))
    assert route("http://site.test/", policy).addresses == (ip_address("198.18.0.7"),)
    assert verdict("http://198.18.0.7/", policy) == "refuse"


def test_an_unknown_name_is_a_dns_error_with_no_advice_to_lift_the_guard(dns):
    with pytest.raises(DNSError) as error:
        route("http://site.test/")
    assert "DDG_" not in str(error.value)


def test_a_stalled_resolver_does_not_outlast_the_deadline(dns):
    deadline, released = Deadline(), threading.Event()
    dns["site.test"] = lambda: (deadline.expire(), released.wait(), [])[-1]
    with pytest.raises(TimedOut):
        route("http://site.test/", deadline=deadline)
    released.set()


def test_behind_a_proxy_names_are_still_checked(dns):
    dns["inside.test"] = ["10.0.0.1"]
    proxy = {"HTTP_PROXY": "127.0.0.1:3128"}
    with pytest.raises(AddressRefused):
        route("http://inside.test/", **proxy, DDG_TRUST_PROXY_DNS="1")
    with pytest.raises(DNSError, match="DDG_TRUST_PROXY_DNS"):
        route("http://unknown.test/", **proxy)
    assert route("http://unknown.test/", **proxy, DDG_TRUST_PROXY_DNS="1").proxy.port == 3128


@pytest.mark.parametrize(
    ("no_proxy", "url", "exempt"),
    [
        ("example.com", "http://a.example.com/", True),
        (".example.com", "http://example.com/", True),
        ("example.com", "http://notexample.com/", False),
        ("a.test, example.com:8080", "http://example.com:8080/", True),
        ("example.com:8080", "http://example.com/", False),
        ("10.0.0.0/8", "http://10.1.2.3/", True),
        ("::1", "http://[::1]/", True),
        ("*", "http://example.com/", True),
    ],
)
def test_no_proxy(no_proxy, url, exempt):
    proxies = Proxies({"all_proxy": "socks://127.0.0.1:1", "NO_PROXY": no_proxy})
    assert (proxies.for_url(urls.parse(url)) is None) == exempt


def test_a_bad_proxy_variable_is_named_without_its_password():
    with pytest.raises(BadSetting, match="HTTPS_PROXY") as error:
        Proxies({"HTTPS_PROXY": "ftp://me:hunter2@proxy"})
    assert "hunter2" not in str(error.value)


@given(st.ip_addresses())
def test_whatever_is_public_here_is_global_to_python_too(address):
    assert not is_public(address) or (getattr(address, "ipv4_mapped", None) or address).is_global


@given(st.text("ht:/@\\[]%.0x17aé。 #?", max_size=24))
def test_a_parsed_url_means_the_same_when_parsed_again(tail):
    try:
        url = readings(f"http://{tail}")[0]
    except AddressRefused:
        return
    assert urls.parse(url.href) == url._replace(fragment="")
