"""Draws a page of a PDF."""

from contextlib import closing
from typing import Any

from PIL.Image import Image

from ddg_worker.reading import ocr, pictures
from ddg_worker.reading.document import Picture


def picture_of(document: Any, index: int) -> Picture:
    with closing(document[index]) as page:
        # PDFium's sizes are rounded up.
        image = _drawn(page, (pictures.LONGEST_SIDE - 0.01) / max(page.get_size()))
    return pictures.encoded(image, lossless=True)


def drawn_for_ocr(document: Any, index: int) -> Image:
    with closing(document[index]) as page:
        width, height = page.get_size()
        # A scan's page may be given any size, so a small one is drawn as large as a sheet of paper.
        wanted = ocr.DPI / 72 * max(1, 600 / max(width, height))
        return _drawn(page, ocr.scale_for(width, height, wanted))


def _drawn(page: Any, scale: float) -> Image:
    with closing(page.render(scale=scale)) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
    return image
