"""Whether the optional parts of page reading work: OCR, the browser and the extras."""

from collections.abc import Callable
from importlib import metadata
from typing import NamedTuple

from ddg_worker.errors import WorkerError
from ddg_worker.programs.tesseract import find_ocr
from ddg_worker.settings import Settings
from ddg_worker.text import one_line

# The settings that name a program which search can do without.
PROGRAM_SETTINGS = ("ocr_languages", "browser")


class Addition(NamedTuple):
    name: str
    status: str
    detail: str
    advice: str = ""


def _ocr(settings: Settings) -> Addition:
    if not (ocr := find_ocr(settings)):
        advice = "To read them, install Tesseract and set DDG_OCR_LANGUAGES=eng."
        return Addition("OCR", "off", "scans and pictures give no text", advice)
    return Addition("OCR", "fine", f"{ocr.program}, reading {', '.join(ocr.languages)}")


def _browser(settings: Settings) -> Addition:
    if not settings.browser:
        advice = "To run them, install Chromium, Chrome or Edge and set DDG_BROWSER=auto."
        return Addition("browser", "off", "no page's scripts are run", advice)
    from ddg_worker.browser.trial import try_browser

    return Addition("browser", "fine", one_line(try_browser(settings), 100))


def _hwp(_: Settings) -> Addition:
    try:
        return Addition("hwp extra", "fine", f"unhwp {metadata.version('unhwp')}")
    except metadata.PackageNotFoundError:
        advice = "To read them, install from a clone with pip install '.[hwp]'."
        return Addition("hwp extra", "off", "Korean HWP and HWPX files are refused", advice)


_CHECKS: dict[str, Callable[[Settings], Addition]] = {"OCR": _ocr, "browser": _browser, "hwp extra": _hwp}


def check_additions(settings: Settings) -> list[Addition]:
    """Makes no request to anyone."""
    additions = []
    for name, check in _CHECKS.items():
        try:
            additions.append(check(settings))
        except WorkerError as error:
            additions.append(Addition(name, "broken", one_line(error.clause), error.advice))
    return additions
