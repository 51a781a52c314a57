"""Decodes pictures, and encodes them to fit a reply. Only a child imports this."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps, ImageStat

from ddg_worker.errors import TooLarge, Unreadable
from ddg_worker.reading.document import Picture

# Models scale down past this many pixels a side.
LONGEST_SIDE = 1568
# In base64 this stays under the megabyte at which desktop clients refuse a result.
MAX_BYTES = 700_000
# What a child has the memory to decode. An A4 page at 600 dpi has 35 million.
MAX_PIXELS = 40_000_000

_DARK_BACKGROUND = (64, 64, 64)


@contextmanager
def opened(body: bytes, decoder: str) -> Iterator[Image.Image]:
    """Only the named decoder sees the bytes: Pillow has others that start programs."""
    if decoder == "AVIF":
        from PIL import AvifImagePlugin

        # Each thread would take its share of the child's address space.
        AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about sizes, which we check, and odd metadata
            with Image.open(io.BytesIO(body), formats=[decoder]) as image:
                yield image
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError, LookupError, TypeError, RuntimeError, struct.error):
        raise Unreadable("The picture is damaged or incomplete", "Look for another copy.") from None


def _too_many_pixels() -> TooLarge:
    return TooLarge(
        f"The picture is too large: it has more than {MAX_PIXELS // 10**6} million pixels",
        "Look for a smaller version.",
    )


def flattened(image: Image.Image, scale: float) -> Image.Image:
    """As a viewer shows it: upright, opaque and in 8 bits."""
    longest = max(1, round(max(image.size) * scale))
    # A JPEG can be decoded at a fraction of its size.
    image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    image.load()
    shown = _scaled(_scalable(image), longest / max(image.size))
    if shown.mode == "F":
        # Converting would clip all but the darkest values to white.
        factor = 255 / (max(0.0, *shown.getextrema()) or 1)
        shown = shown.point(lambda value: value * factor).convert("L")
    # Turning comes last, when it is cheap. A TIFF keeps its orientation outside `info`.
    shown.info = {"exif": _orientation(image)}
    shown = ImageOps.exif_transpose(shown)
    shown.info = {}
    return _opaque(shown) if shown.mode == "RGBA" else shown


def _orientation(image: Image.Image) -> bytes:
    tag, exif = 0x0112, Image.Exif()
    if (value := image.getexif().get(tag)) in range(2, 9):
        exif[tag] = int(value or 1)
    return exif.tobytes()


def _scalable(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return image.convert("F")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _scaled(image: Image.Image, scale: float) -> Image.Image:
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2.0)


def _opaque(image: Image.Image) -> Image.Image:
    """On white, unless all that it draws would vanish there."""
    alpha = image.getchannel("A")
    ink = ImageStat.Stat(image.convert("L"), alpha)
    is_pale = ink.count[0] > 0 and ink.extrema[0][0] > 200
    background = Image.new("RGB", image.size, _DARK_BACKGROUND if is_pale else "white")
    background.paste(image, mask=alpha)
    return background


def encoded(image: Image.Image, *, lossless: bool) -> Picture:
    """PNG keeps small print and thin lines sharp, so it goes first where they are likely."""
    if lossless and len(data := _saved(image, "PNG", compress_level=3)) <= MAX_BYTES:
        return Picture(data, "image/png")
    while len(data := _saved(image, "JPEG", quality=85)) > MAX_BYTES:
        image = _scaled(image, 0.85)
    return Picture(data, "image/jpeg")


def _saved(image: Image.Image, encoder: str, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, encoder, **options)
    return file.getvalue()
