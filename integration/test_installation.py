"""What a user gets from a wheel and from a git URL, away from the checkout."""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from integration.programs import INSTALLER_ENVIRONMENT, ROOT, output_of
from integration.web import ARTICLE, ARTICLE_LINE, PDF, PDF_LINE, found
from tests.support.servers import HttpServer, StdioServer, text_of


def _files(package):
    paths = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package).as_posix() for path in paths}


def _wheel(folder):
    """Built by way of the source distribution, which must therefore be whole too."""
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT, env=INSTALLER_ENVIRONMENT)
    (wheel,) = folder.glob("*.whl")
    return wheel, _files(ROOT / "ddg_worker")


def _git_url(_):
    committed = output_of("git", "ls-tree", "-r", "--name-only", "HEAD:ddg_worker", cwd=ROOT)
    return f"git+{ROOT.as_uri()}", set(committed.splitlines())


class Installation:
    def __init__(self, folder, source):
        requirement, self.source_files = source(folder)
        self.programs = folder / "venv" / "bin"
        self.command = self.programs / "ddg-worker"
        output_of(sys.executable, "-m", "venv", folder / "venv")
        output_of(self.programs / "pip", "install", requirement, cwd=folder, env=INSTALLER_ENVIRONMENT)


@pytest.fixture(scope="module", params=[_wheel, _git_url], ids=["wheel", "git"])
def installed(request, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("installation"), request.param)


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_file_of_the_package_is_installed(installed):
    where = output_of(installed.programs / "python", "-c", "import ddg_worker; print(ddg_worker.__path__[0])")
    assert _files(Path(where.strip())) == installed.source_files


def test_it_knows_its_version(installed):
    assert output_of(installed.command, "--version") == f"ddg-worker {version('ddg-worker')}\n"


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        ("page.html", ARTICLE.encode(), [], ARTICLE_LINE),
        ("page.html", ARTICLE.encode(), ["--query", "lighthouse wick", "--max-length", "600"], ARTICLE_LINE),
        ("report.pdf", PDF, [], PDF_LINE),
    ],
    ids=["page", "passages", "pdf"],
)
def test_it_reads_a_saved_file(installed, name, content, flags, expected):
    Path(name).write_bytes(content)
    assert expected in json.loads(output_of(installed.command, "fetch", name, "--json", *flags))["content"]


@pytest.mark.parametrize("start", [StdioServer, HttpServer])
def test_it_serves_both_tools(installed, web, variables, start):
    with start(command=[installed.command], **variables) as server:
        assert found("tides") in text_of(server.call("search", query="tides"))
        assert ARTICLE_LINE in text_of(server.call("fetch_content", url=f"{web.url}/article"))
