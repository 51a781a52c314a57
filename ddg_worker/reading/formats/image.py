"""Pictures: shown as they are, or read by OCR."""

import re

from ddg_worker.errors import BadArgument, Unreadable
from ddg_worker.reading.document import Document, DocumentBuilder, Metadata
from ddg_worker.reading.formats.format import Check, Content, Format, Ocr, in_child

# By the name of Pillow's decoder.
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "AVIF": rb"\x00...ftyp(?:....){0,8}avi[fs]",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00",
    "ICO": rb"\x00\x00\x01\x00[^\x00]\x00...\x00[\x00\x01]\x00",
    "JPEG2000": rb"\x00\x00\x00\x0cjP  \r\n|\xff\x4f\xff\x51",
    "PPM": rb"P[4-6]\n(?:#[^\n]{0,200}\n){0,5}\d{1,6}\s\d{1,6}\s",
    "PSD": rb"8BPS\x00\x01",
    "QOI": rb"qoif\x00",
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES.values()), re.DOTALL)
_MAX_PAGES = 2000
_SEE_IT = "Pass view=image to see it."


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return _SIGNATURE.match(head) is not None


def read(content: Content, check: Check) -> Document:
    signature = _SIGNATURE.match(content.body)
    assert signature and signature.lastindex
    kind = list(_SIGNATURES)[signature.lastindex - 1]
    if content.options.image:
        return _shown(content, kind)
    if content.ocr:
        return _recognised(content, kind, content.ocr)
    article = "an" if kind[0] in "AI" else "a"
    raise Unreadable(f"This is {article} {kind} image, which has no text to read", _SEE_IT)


def check_page(number: int, count: int, noun: str) -> None:
    if not 1 <= number <= count:
        raise BadArgument(
            f"There is no page {number}: the {noun} has {count}", f"Put #page=1 to #page={count} on the URL."
        )


def page_caption(number: int, count: int) -> str:
    return f"Page {number} of {count}." + " For another, put #page=N on the URL." * (count > 1)


def _page_count(image: object, kind: str) -> int:
    """Other formats' frames are an animation, layers or previews."""
    return min(getattr(image, "n_frames", 1), _MAX_PAGES) if kind == "TIFF" else 1


def _shown(content: Content, kind: str) -> Document:
    from ddg_worker.reading import pictures

    with pictures.opened(content.body, kind.upper()) as image:
        if (count := _page_count(image, kind)) > 1:
            check_page(content.options.page, count, "file")
            image.seek(content.options.page - 1)
        moves = kind in ("GIF", "PNG", "WebP", "AVIF") and getattr(image, "is_animated", False)
        sides = sorted(image.size)
        shown = pictures.flattened(image, min(1, pictures.LONGEST_SIDE / sides[1]))
        picture = pictures.encoded(shown, lossless=kind != "JPEG")
    width, height = sides if shown.width < shown.height else sides[::-1]
    text = f"{kind} image of {width} x {height} pixels{', scaled down' * (sides[1] > max(shown.size))}."
    if count > 1:
        text += " " + page_caption(content.options.page, count)
    return Document(
        text,
        notes=("It is animated, and only the first frame is shown",) if moves else (),
        varies_with=frozenset({"image", "page"} if count > 1 else {"image"}),
        picture=picture,
    )


def _recognised(content: Content, kind: str, program: Ocr) -> Document:
    from PIL.Image import Image

    from ddg_worker.reading import ocr, pictures
    from ddg_worker.reading.formats.pdf.assembly import add_pages
    from ddg_worker.reading.formats.pdf.layout import Page
    from ddg_worker.reading.formats.pdf.scans import ScanReader

    with pictures.opened(content.body, kind.upper()) as image:

        def draw(index: int) -> Image:
            if len(pages) > 1:
                image.seek(index)
            # A screenshot's letters are too small for Tesseract.
            wanted = 2 if image.width * image.height < 2_500_000 else 1
            return pictures.flattened(image, ocr.scale_for(*image.size, wanted))

        pages = [Page([], is_scan=True) for _ in range(_page_count(image, kind))]
        scans = ScanReader(program, content.seconds_left, content.options.page if len(pages) > 1 else 1)
        scans.read(pages, draw)
    if not any(page.lines for page in pages) and (len(pages) == 1 or scans.is_complete):
        raise scans.nothing_read("picture", _SEE_IT)
    builder = DocumentBuilder()
    add_pages(builder, pages, numbered=len(pages) > 1)
    varies_with = frozenset({"image"} if scans.is_complete else {"image", "page"})
    return builder.build(Metadata(), notes=scans.notes, varies_with=varies_with)


FORMAT = Format("picture", accepts, read, is_bulky=True, child_memory=in_child)
