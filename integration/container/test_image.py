"""The image that the script beside this file has built."""

import os
import re

import pytest

from integration.container.image import Container
from integration.programs import attempt, output_of
from integration.web import ARTICLE_LINE, PDF_LINE, found
from tests.support.servers import HttpServer, StdioServer, text_of

HTTP = {"TRANSPORT": "streamable-http", "PORT": "0"}


@pytest.fixture(scope="module")
def container():
    made = Container(os.environ["IMAGE"])
    yield made
    made.remove()


def test_buildah_runs_it_as_an_ordinary_user(container):
    assert output_of("buildah", "run", container.name, "id", "-u") == "10001\n"
    assert output_of("buildah", "run", container.name, "ddg-worker", "--version").startswith("ddg-worker ")


def test_these_tests_give_it_nowhere_to_write(container):
    assert "Read-only file system" in attempt(*container.command("touch", "/tmp/file")).stderr


@pytest.mark.parametrize("backend", ["requests", "curl"])
@pytest.mark.parametrize(
    ("start", "transport"), [(StdioServer, {}), (HttpServer, HTTP)], ids=["stdio", "http"]
)
def test_it_searches_reads_and_stops_cleanly(container, web, variables, start, transport, backend):
    backends = {"DDG_SEARCH_BACKEND": backend, "DDG_FETCH_BACKEND": backend}
    with start(command=container.command(**variables, **transport, **backends)) as server:
        assert found("서울") in text_of(server.call("search", query="서울"))
        assert ARTICLE_LINE in text_of(server.call("fetch_content", url=f"{web.url}/article", query="wick"))
        assert PDF_LINE in text_of(server.call("fetch_content", url=f"{web.url}/report.pdf"))
    assert server.process.returncode == 0


def test_no_module_is_compiled_at_run_time(container, web, variables):
    with StdioServer(command=container.command(PYTHONVERBOSE="1", **variables)) as server:
        server.call("search", query="tides")
        server.call("fetch_content", url=f"{web.url}/article")
    loaded = re.findall(r"^# code object from '?([^'\n]+)", "".join(server.log), re.MULTILINE)
    assert loaded
    assert [path for path in loaded if not path.endswith(".pyc")] == []


def test_the_health_check_follows_the_transport(container, variables):
    assert attempt(*container.health_check()).returncode == 0
    with HttpServer(command=container.command(DDG_AUTH_TOKEN="sesame", **variables, **HTTP)) as server:
        assert "http://0.0.0.0:" in "".join(server.log)
        check = container.health_check(**HTTP | {"PORT": str(server.port)})
        assert attempt(*check).returncode == 0
    assert attempt(*check).returncode == 1
