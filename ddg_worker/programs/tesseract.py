"""The user's Tesseract."""

import shutil

from ddg_worker.reading.formats.format import Ocr
from ddg_worker.settings import TABLE, Settings


def find_ocr(settings: Settings) -> Ocr | None:
    """None if OCR is off. Raises `BadSetting` if it is on and cannot work."""
    if not settings.ocr_languages:
        return None
    if not (program := shutil.which("tesseract", path=settings.environ.get("PATH"))):
        raise TABLE["ocr_languages"].refuse(settings.ocr_languages, "the program tesseract on PATH")
    return Ocr(program, settings.ocr_languages)
