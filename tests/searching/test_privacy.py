"""A login in an engine's address is refused unseen, and a query stays out of errors and the log."""

import logging

import pytest

from ddg_worker import BadSetting, SearchFailed, Settings
from tests.support.origin import redirect


@pytest.mark.parametrize(
    "password",
    ["Hunter2", "Hunter@2", "1/Hunter", "a,Hunter b", "Hunter=#?", "Hunter\n", "[Hunter]", "é:Hunter"],
)
@pytest.mark.parametrize("entry", ["searxng=http://bob:{}@127.0.0.1:1/x", "searxng=bob:{}@127.0.0.1"])
def test_a_login_is_refused_without_being_shown(entry, password):
    name, _, url = entry.format(password).partition("=")
    for value in (f"{name}={url}", [f"{name}={url}"], {name: url}):
        with pytest.raises(BadSetting, match=r"DDG_ENGINE_URLS.*no user name or password") as caught:
            Settings(environ={}, engine_urls=value)
        assert "Hunter" not in str(caught.value) and "bob" not in str(caught.value)


def echo(exchange):
    exchange.close_connection = True
    exchange.wfile.write(f"{exchange.path}\r\n\r\n".encode())


@pytest.mark.parametrize(
    "route", [echo, lambda e: redirect(f"ftp://127.0.0.1{e.path}")(e)], ids=["echo", "ftp"]
)
def test_a_query_is_in_no_error_and_no_log_line(make_worker, engines, caplog, backend, route):
    caplog.set_level(logging.INFO)
    engines["searxng"] = route
    worker, shown = make_worker(engines="searxng", search_backend=backend), []
    for query in ("secret one", "secret two", "secret three", "another's"):
        with pytest.raises(SearchFailed) as caught:
            worker.search(query)
        shown.append(str(caught.value))
    assert "rests for" in caplog.text
    assert "secret" not in caplog.text + "".join(shown)
