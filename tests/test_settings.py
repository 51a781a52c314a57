import re
from pathlib import Path

import pytest

from ddg_worker import BadSetting, Settings, Worker
from ddg_worker.settings import TABLE


def test_values_are_understood_as_people_type_them():
    settings = Settings(
        environ={
            "TRANSPORT": " SSE , streamable_http",
            "DDG_SAFE_SEARCH": "strict ",
            "DDG_SSL_VERIFY": "No",
            "DDG_TIMEOUT": "",
            "DDG_FETCH_BACKEND": "HTTPX",
            "DDG_ENGINES": "Yahoo, DuckDuckGo_Lite,",
            "DDG_ENGINE_URLS": "Yahoo = http://127.0.0.1:1/Prefix/ , unused=http://127.0.0.1:2",
        }
    )
    assert (settings.transport, settings.engines) == (
        ("sse", "streamable-http"),
        ("yahoo", "duckduckgo-lite"),
    )
    assert (settings.safe_search, settings.ssl_verify, settings.timeout) == ("STRICT", False, 25)
    assert (settings.fetch_backend, settings.engine_urls["yahoo"]) == (
        "requests",
        "http://127.0.0.1:1/Prefix",
    )


def test_a_keyword_wins_over_its_variable():
    assert Settings(environ={"DDG_SSL_VERIFY": "bad"}, ssl_verify=False).ssl_verify is False


def test_host_and_port_variables_are_ignored_under_stdio():
    assert Settings(environ={"PORT": "tcp://x"}).port == 8000


@pytest.mark.parametrize(
    ("variable", "value", "choices"),
    [
        ("TRANSPORT", "stdio,sse", "streamable-http"),
        ("DDG_SAFE_SEARCH", "high", "STRICT, MODERATE, OFF"),
        ("DDG_SSL_VERIFY", "maybe", "true, false"),
        ("DDG_WORKERS", "1.5", "whole number"),
        ("DDG_TIMEOUT", "nan", "a number"),
        ("DDG_SEARCH_RPM", "0", "a number from"),
        ("DDG_ALLOWED_HOSTS", "*", "DDG_DISABLE_DNS_REBINDING_PROTECTION"),
        ("DDG_ALLOW_NETWORKS", "intranet", "198.18.0.0/15"),
        ("DDG_ENGINES", "google", "duckduckgo, duckduckgo-lite"),
        ("DDG_ENGINES", "searxng", "DDG_ENGINE_URLS"),
        ("DDG_ENGINE_URLS", "yahoo", "name=https"),
        ("DDG_REGION", "mars", "us-en"),
        ("DDG_CA_CERTS", "missing.pem", "exists"),
        ("DDG_CA_CERTS", __file__, "PEM"),
    ],
)
def test_a_bad_value_is_named_with_the_choices(variable, value, choices):
    with pytest.raises(BadSetting, match=f"{variable}.*{re.escape(value[:20])}.*{choices}"):
        Worker(Settings(environ={variable: value}))


def test_the_manual_lists_every_setting_with_its_flag_and_default():
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([A-Z_]+)` \| (?:`(--[a-z-]+)`)? *\| (?:`(.*?)`)? *\|", manual, re.MULTILINE)
    assert rows == [(s.variable, "" if s.is_secret else s.flag, s.default) for s in TABLE.values()]
