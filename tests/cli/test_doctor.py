import json
import shutil
from importlib.util import find_spec

import pytest

from tests.support import pages
from tests.support.origin import Origin, reply, reset
from tests.support.pages import engine_urls
from tests.support.servers import run


@pytest.fixture
def working(origin, variables):
    origin.routes["/duckduckgo/*"] = reply(pages.duckduckgo(pages.links(2)))
    return variables | {"DDG_ENGINES": "duckduckgo"}


def reading(ended):
    return {row["name"]: row for row in json.loads(ended.stdout)["reading"]}


def test_doctor_judges_each_engine(origin, variables, tmp_path):
    variables["DDG_ENGINES"] = "duckduckgo,duckduckgo-lite,yahoo,brave,wikipedia"
    origin.routes |= {
        "/duckduckgo/*": reply(pages.DDG_CHALLENGE, 202),
        "/duckduckgo-lite/*": reply(pages.UNKNOWN_MARKUP),
        "/yahoo/*": reset,
        "/wikipedia/*": reply(pages.wikipedia("Weather")),
    }
    ended = run("doctor", "--json", "--save", str(tmp_path), **variables, DDG_AUTH_TOKEN="sesame")
    report = {row["engine"]: row["status"] for row in json.loads(ended.stdout)["engines"]}
    expected = {
        "duckduckgo": "blocked",
        "duckduckgo-lite": "unrecognised",
        "yahoo": "unreachable",
        "wikipedia": "fine",
    }
    assert report == expected | {"brave": "unreachable"}
    assert (ended.returncode, "sesame" in ended.stdout) == (1, False)
    assert (tmp_path / "duckduckgo-lite.html").read_text() == pages.UNKNOWN_MARKUP
    origin.routes["/brave/*"] = reply(pages.brave(pages.links(2)))
    ended = run("doctor", **variables)
    assert (ended.returncode, "brave: fine (2 results" in ended.stdout) == (0, True)
    assert ended.stdout.startswith("Search works, through brave.\n\n")


def test_the_first_line_names_the_one_thing_to_change(origin, secure_origin, variables):
    def first_line(**more):
        ended = run("doctor", **variables | more)
        assert ended.returncode == 1
        assert "Hunter" not in ended.stdout + ended.stderr
        return ended.stdout.splitlines()[0].removeprefix("Search does not work: ")

    origin.routes |= {"/yahoo/*": reset, "/*": reply("", 403)}
    with Origin() as gone:
        pass
    assert first_line().endswith("in DDG_ENGINES.")
    assert "Set DDG_CA_CERTS" in first_line(DDG_ENGINE_URLS=engine_urls(secure_origin.url))
    assert "Set HTTPS_PROXY" in first_line(DDG_ENGINE_URLS=engine_urls(gone.url))
    assert "Correct HTTPS_PROXY" in first_line(ALL_PROXY=gone.url.replace("//", "//bob:Hunter@2024@"))
    assert "DDG_SAFE_SEARCH" in first_line(DDG_ENGINES="wikipedia", DDG_SAFE_SEARCH="strict")


def test_what_is_off_says_how_to_turn_it_on(working):
    rows = reading(run("doctor", "--json", **working))
    assert (rows["OCR"]["status"], rows["browser"]["status"]) == ("off", "off")
    assert "DDG_OCR_LANGUAGES" in rows["OCR"]["advice"]
    assert "DDG_BROWSER" in rows["browser"]["advice"]
    assert rows["hwp extra"]["status"] == ("fine" if find_spec("unhwp") else "off")


def test_a_missing_program_is_a_row_and_no_failure(working, tmp_path):
    ended = run(
        "doctor", "--json", "--browser", "absent", **working, DDG_OCR_LANGUAGES="eng", PATH=str(tmp_path)
    )
    rows = reading(ended)
    assert (ended.returncode, rows["OCR"]["status"], rows["browser"]["status"]) == (0, "broken", "broken")
    assert "tesseract" in rows["OCR"]["detail"].lower()
    assert json.loads(ended.stdout)["settings"]["DDG_OCR_LANGUAGES"] == "eng"


@pytest.mark.skipif(
    not (shutil.which("tesseract") and shutil.which("chromium")), reason="needs both programs"
)
def test_the_real_programs_are_tried_with_no_further_request(working, origin):
    rows = reading(
        run(
            "doctor",
            "--json",
            "--browser",
            "chromium",
            "--no-browser-sandbox",
            "--ocr-languages",
            "eng",
            **working,
        )
    )
    assert (rows["OCR"]["status"], rows["browser"]["status"]) == ("fine", "fine")
    assert len(origin.seen) == 1
