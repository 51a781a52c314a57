"""Documents through the worker and the command."""

import gzip
import json
import subprocess
import sys

import pytest

from ddg_worker import TooLarge, Unreadable
from tests.documents.builders import FILES, read, saved, xlsx
from tests.support.origin import reply
from tests.support.servers import run
from tests.support.shared import DATA, needs_shared


@pytest.fixture
def fetch(make_worker, origin):
    worker = make_worker(DDG_MAX_PAGE_MB="1")

    def fetch(body, content_type="application/octet-stream", path="/file", **arguments):
        origin.routes[path.partition("#")[0]] = reply(body, content_type=content_type)
        return worker.fetch(origin.url + path, **arguments)

    return fetch


def test_the_bytes_decide_whatever_the_type_or_address(fetch):
    for number, declared in enumerate(["text/html", "application/pdf", "image/png", "text/plain"]):
        page = fetch(saved("report.docx"), declared, f"/{number}.pdf")
        assert (page.title, page.author) == ("Dose report", "Ada Byron")
        assert "10^3" in page.content


def test_a_page_that_is_served_as_a_spreadsheet_is_read_as_a_page(fetch):
    table = "<table><tr><th>이름<th>Age<tr><td>Kim<td>31</table>".encode("euc-kr")
    assert fetch(table, "application/vnd.ms-excel; charset=euc-kr").content.startswith("| 이름 | Age |")


def test_outline_links_and_slide_numbers(fetch):
    assert "Method" in fetch(saved("report.doc"), view="outline").content
    assert "https://example.org/dose" in fetch(saved("report.doc"), view="links").content
    for name in ("slide", "page"):
        assert fetch(saved("talk.pptx"), path=f"/talk#{name}=3").content.startswith("[Slide 3]")


def test_a_row_that_answers_a_query_comes_with_its_header(fetch):
    body = xlsx([["Town", "Share"], *([f"Place{n}", n / 1000] for n in range(2000))], code="0.0%")
    content = fetch(body, query="Place1500 share", max_length=1500).content
    assert "| Place1500 | 150.0% |" in content
    assert "| Town | Share |" in content


def test_a_gzip_is_read_as_its_content_under_that_contents_limit(fetch):
    members = gzip.compress(b"<h1>One</h1>") + gzip.compress(b"<p>10<sup>3</sup> two</p>")
    assert fetch(members, "application/gzip", "/a.html.gz").content == "# One\n\n10^3 two"
    assert fetch(gzip.compress(b"<p>x</p>"), "application/x-gzip", "/a.txt.gz").content == "<p>x</p>"
    with pytest.raises(TooLarge, match="DDG_MAX_PAGE_MB"):
        fetch(gzip.compress(b"a " * 1_000_000), path="/long")


def test_the_worker_carries_on_after_a_damaged_file(fetch):
    with pytest.raises(Unreadable, match="damaged"):
        fetch(saved("talk.ppt")[:5000], path="/cut")
    assert "[Slide 1]" in fetch(saved("talk.ppt")).content


def test_the_command_reads_a_path():
    printed = run("fetch", str(FILES / "figures.xls.gz")).stdout
    assert "| East | 25.6% |" in printed
    assert "[Note: Left out: 1 hidden row" in printed


def test_no_parser_is_loaded_until_it_is_needed():
    heavy = "{'anydoc', 'unhwp', 'ddg_worker.reading.formats.office.kinds'}"
    code = f"import sys, ddg_worker.reading.formats.registry; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@needs_shared
def test_real_files_hold_their_phrases():
    def letters(text):
        return "".join(filter(str.isalnum, text.lower()))

    items = json.loads((DATA / "reach" / "index.json").read_text(encoding="utf-8"))["items"]
    for item in items:
        name = item["file"]
        if (
            name.startswith("documents/")
            and item["must_contain"]
            and not name.endswith(("pdf", "hwp", "hwpx"))
        ):
            text = letters(read((DATA / "reach" / name).read_bytes()).text)
            assert all(letters(phrase) in text for phrase in item["must_contain"]), name
