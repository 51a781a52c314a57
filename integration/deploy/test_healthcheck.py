"""The image's health check, outside the image."""

import os
import sys

from integration.programs import ROOT, attempt
from tests.support.origin import Origin, reply
from tests.support.servers import HttpServer


def check(**variables):
    return attempt(sys.executable, ROOT / "deploy" / "healthcheck.py", env=os.environ | variables)


def test_stdio_is_healthy_and_asks_no_port():
    with Origin() as other:
        assert check(PORT=str(other.port)).returncode == 0
        assert not other.seen


def test_http_is_healthy_until_the_server_ends_despite_a_token_and_a_proxy():
    with Origin() as proxy, HttpServer(DDG_AUTH_TOKEN="sesame") as server:
        variables = {"TRANSPORT": "SSE", "HOST": "0.0.0.0", "PORT": str(server.port), "http_proxy": proxy.url}
        assert check(**variables).returncode == 0
        assert not proxy.seen
    ended = check(**variables)
    assert ended.returncode == 1
    assert ended.stderr.startswith("No answer from 127.0.0.1")


def test_an_error_status_is_unhealthy():
    with Origin({"/healthz": reply("", 503)}) as failing:
        ended = check(TRANSPORT="streamable-http", PORT=str(failing.port))
    assert (ended.returncode, ended.stderr) == (1, "/healthz answered HTTP 503\n")
