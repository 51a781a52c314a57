"""Scans and pictures, read by Tesseract."""

import os
import random
import shutil
from types import SimpleNamespace

import pytest
from PIL import Image, ImageDraw, ImageFont

from ddg_worker import BadSetting, Settings, TimedOut, Unreadable
from ddg_worker.programs.tesseract import find_ocr
from ddg_worker.reading import ocr
from ddg_worker.reading.formats.format import Content, Ocr, Options
from ddg_worker.reading.formats.pdf import scans
from ddg_worker.reading.formats.pdf.reader import read_pdf
from tests.pdf.builder import drawn, picture, text
from tests.pdf.test_pictures import saved
from tests.support.origin import reply

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
PATH = os.environ.get("PATH", "")
SENTENCE = "The harbour board voted on Tuesday"


def sheet():
    image = Image.new("L", (640, 160), "white")
    ImageDraw.Draw(image).text((30, 50), SENTENCE, font=ImageFont.load_default(28))
    return image


@pytest.fixture
def fetch(make_worker, origin):
    worker = make_worker(PATH=PATH, DDG_OCR_LANGUAGES="eng", DDG_TIMEOUT="120")

    def fetch(body):
        origin.routes["/"] = reply(body, 200, "application/octet-stream")
        return worker.fetch(origin.url + "/")

    return fetch


@needs_tesseract
@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_picture_is_read_whichever_way_up(fetch, angle):
    content = fetch(saved(sheet().rotate(angle, expand=True))).content
    assert content.startswith("[OCR text")
    assert content.endswith("\n\n" + SENTENCE)


@needs_tesseract
def test_only_the_scanned_pages_are_read_and_marked(fetch):
    page = fetch(drawn(text(72, 700, "Typed"), picture(sheet(), 400, 100)))
    assert "Typed\n\n[Page 2]\n\n[OCR text" in page.content
    assert page.content.endswith(SENTENCE)
    assert "page 2 is from OCR" in page.notes[0]


@needs_tesseract
def test_scribble_is_an_error_and_never_text(fetch):
    image, chance = Image.new("L", (500, 200), "white"), random.Random(0)
    for left in range(20, 460, 18):
        points = [(left + chance.randrange(14), 80 + chance.randrange(26)) for _ in range(6)]
        ImageDraw.Draw(image).line(points, width=2)
    with pytest.raises(Unreadable, match=r"with confidence.*view=image"):
        fetch(saved(image))


def test_doubtful_words_are_marked_and_hopeless_ones_replaced(monkeypatch):
    words = [("certainly-right-word", 96), ("$320", 45), ("xq", 10)]
    line = [ocr.SeenWord(word, 0, 0, 50, 10, confidence) for word, confidence in words]
    monkeypatch.setattr(ocr, "_lines", lambda *_: [line])
    [seen] = ocr.recognise(sheet(), None, 0)
    assert [word.text for word in seen] == ["certainly-right-word", "$320[?]", "[?]"]


@pytest.fixture
def read_slowly(monkeypatch):
    """Each page takes ten seconds of a clock of its own."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    def recognise(image, program, end):
        clock.now += 10
        if clock.now > end:
            raise ocr.OutOfTime
        return [[ocr.SeenWord("Words", 0, 0, 50, 10, 95)]]

    monkeypatch.setattr(scans, "time", clock)
    monkeypatch.setattr(scans, "recognise", recognise)
    return lambda pages, seconds, first=1: read_pdf(
        Content(
            drawn(*[picture(sheet())] * pages),
            options=Options(page=first),
            ocr=Ocr("", ("eng",)),
            seconds_left=seconds,
        )
    )


def test_a_long_scan_gives_the_pages_that_fit_and_says_how_to_go_on(read_slowly):
    first, rest = read_slowly(4, 30), read_slowly(4, 30, first=3)
    assert ["Words" in page for page in first.text.split("[Page ")[1:]] == [True, True, False, False]
    assert "put #page=3 on the URL" in first.notes[0]
    assert ["Words" in page for page in rest.text.split("[Page ")[1:]] == [False, False, True, True]
    assert "page" in first.varies_with & rest.varies_with


def test_a_scan_that_was_read_whole_serves_every_page(read_slowly):
    assert "page" not in read_slowly(2, 30).varies_with


def test_a_page_that_does_not_fit_is_a_timeout(read_slowly):
    with pytest.raises(TimedOut, match="view=image"):
        read_slowly(1, 5)


def test_a_missing_program_stops_the_start(tmp_path):
    with pytest.raises(BadSetting, match=r"DDG_OCR_LANGUAGES.*tesseract"):
        find_ocr(Settings(environ={"PATH": str(tmp_path), "DDG_OCR_LANGUAGES": "eng"}))


@needs_tesseract
def test_a_missing_language_stops_the_start():
    with pytest.raises(BadSetting, match=r"eng.*install klingon"):
        find_ocr(Settings(environ={"PATH": PATH, "DDG_OCR_LANGUAGES": "eng,klingon"}))


@needs_tesseract
def test_tesseract_is_given_no_secrets():
    found = find_ocr(Settings(environ={"PATH": PATH, "DDG_OCR_LANGUAGES": "ENG", "EXA_API_KEY": "secret"}))
    assert (found.languages, set(dict(found.variables))) == (("eng",), {"PATH", "OMP_THREAD_LIMIT"})
