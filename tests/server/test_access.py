"""Who is admitted, as a pure function of the settings and the headers."""

import hmac

import pytest

from ddg_worker import Settings
from ddg_worker.server.access import Access


def status(headers, any_address=False, **settings):
    access = Access(Settings(environ={}, **settings))
    refusal = access.refusal(
        {"host": "localhost"} | headers, **({"any_address": True} if any_address else {})
    )
    return refusal.status if refusal else 200


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        *[(host, 200) for host in ("127.0.0.1:9", "[::1]", "localhost.:9", "bare.test", "bare.test:8000")],
        *[(host, 200) for host in ("Fixed.test:81", "fixed.test", "secure.test")],
        *[(host, 421) for host in ("", "bare.test:81", "fixed.test:8000", "a.bare.test", "localhost/x")],
        *[(host, 421) for host in ("evil.test@localhost", "localhost:x", "10.1.1.1", "app.test")],
    ],
)
def test_hosts(host, expected):
    lists = {"allowed_hosts": "bare.test,fixed.test:81,https://secure.test", "allowed_origins": "app.test"}
    assert status({"host": host}, **lists) == expected


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ("https://app.test", 200),
        ("http://app.test:8000", 403),
        ("http://hub.test", 403),
        ("null", 403),
        ("http://secure.test", 403),
    ],
)
def test_origins_have_their_own_list_and_no_implied_port(origin, expected):
    assert (
        status({"origin": origin}, allowed_origins="app.test,https://secure.test", allowed_hosts="hub.test")
        == expected
    )


@pytest.mark.parametrize(("host", "expected"), [("10.1.1.1:9", 200), ("[fd00::1]", 200), ("evil.test", 421)])
def test_a_scraper_may_name_any_address(host, expected):
    assert status({"host": host}, any_address=True) == expected


def test_lifting_the_lists_does_not_lift_the_token():
    stranger = {"host": "evil.test", "origin": "http://evil.test"}
    assert status(stranger, disable_dns_rebinding_protection=True) == 200
    assert status(stranger, disable_dns_rebinding_protection=True, auth_token="sesame") == 401


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        *[(sent, 200) for sent in ("Bearer Sésame", "BEARER  Sésame ")],
        *[
            (sent, 401)
            for sent in ("", "Bearer", "Sésame", "Basic Sésame", "Bearer sésame", "Bearer Sésame2")
        ],
    ],
)
def test_the_token_is_matched_whole(sent, expected):
    assert status({"authorization": sent.encode().decode("latin-1")}, auth_token="Sésame") == expected


def test_a_token_may_end_in_a_byte_that_looks_like_a_space():
    assert status({"authorization": "Bearer voilà".encode().decode("latin-1")}, auth_token="voilà") == 200


def test_the_token_is_compared_in_constant_time(monkeypatch):
    monkeypatch.setattr(hmac, "compare_digest", lambda *_: False)
    assert status({"authorization": "Bearer sesame"}, auth_token="sesame") == 401
