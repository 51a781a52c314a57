"""view=image, for pictures and for pages."""

import io
import random
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ddg_worker import BadArgument, TooLarge, Unreadable
from ddg_worker.reading import pictures
from ddg_worker.reading.formats import image as image_format
from tests.pdf.builder import drawn, picture, text
from tests.pdf.reading import document_of
from tests.support.origin import reply
from training.documents import read

RED = Image.new("RGB", (64, 32), "red")
KINDS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "AVIF", "BMP", "ICO", "JPEG2000", "PPM", "QOI"]


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def seen(data, **options):
    document = read(data, "", "", image=True, **options)
    return Image.open(io.BytesIO(document.picture.data)), document


def is_red(image):
    red, green, blue = image.convert("RGB").getpixel((2, 2))
    return red > 230 and green + blue < 40


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_is_known_by_its_bytes_and_given_as_png_or_jpeg(kind):
    image, document = seen(saved(RED, kind))
    assert is_red(image)
    assert document.picture.media_type == Image.MIME[image.format]
    assert image.format in ("PNG", "JPEG")


@pytest.mark.parametrize(
    "head", [b"BMW sales rose by a tenth in May", b"P5 is a class\n", b"%!PS-Adobe-3.0 EPSF"]
)
def test_text_is_no_picture(head):
    assert not image_format.accepts(head, "image/png", "")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    image, document = seen(saved(RED, kind, exif=exif.tobytes()))
    assert image.size == (32, 64)
    assert "32 x 64" in document.text
    assert not image.getexif()


@pytest.mark.parametrize(("ink", "background"), [("black", 255), ("white", 64)])
def test_transparency_becomes_a_background_on_which_the_ink_shows(ink, background):
    logo = Image.new("RGBA", (20, 20))
    logo.paste(ink, (5, 5, 15, 15))
    assert seen(saved(logo))[0].getpixel((0, 0)) == (background,) * 3


def test_sixteen_bits_are_scaled_and_not_clipped():
    deep = Image.new("I;16", (8, 8), 30000)
    deep.putpixel((0, 0), 60000)
    assert seen(saved(deep))[0].getpixel((4, 4)) == 127


def test_an_animation_gives_its_first_frame_and_says_so():
    image, document = seen(saved(RED, "GIF", save_all=True, append_images=[Image.new("RGB", RED.size)]))
    assert is_red(image)
    assert "first frame" in document.notes[0]


def test_a_tiff_has_pages():
    data = saved(Image.new("RGB", (9, 9)), "TIFF", save_all=True, append_images=[RED])
    image, document = seen(data, page=2)
    assert is_red(image)
    assert "Page 2 of 2" in document.text


def test_noise_is_shrunk_to_fit_a_reply():
    noise = Image.frombytes("RGB", (1700, 1500), random.Random(0).randbytes(1700 * 1500 * 3))
    image, document = seen(saved(noise, "BMP"))
    assert max(image.size) <= pictures.LONGEST_SIDE
    assert len(document.picture.data) <= pictures.MAX_BYTES


@pytest.mark.parametrize("side", [7000, 10_000, 100_000])
def test_a_pixel_bomb_is_refused_by_its_header(side):
    data = saved(RED)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(TooLarge, match="million pixels"):
        seen(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(KINDS), st.integers(20, 300), st.binary(max_size=4), st.booleans())
def test_a_damaged_picture_gives_a_picture_or_a_clear_error(kind, at, noise, is_cut):
    data = saved(RED, kind)
    data = data[:at] + noise + data[at + len(noise) :] * (not is_cut)
    if image_format.accepts(data, "", ""):
        try:
            assert seen(data)[0].format in ("PNG", "JPEG")
        except (Unreadable, TooLarge) as error:
            assert "picture" in error.cause


def test_a_scan_among_pages_of_text_is_marked_even_under_a_stamp():
    scan = picture(RED)
    document = document_of(drawn(text(72, 700, "Text"), scan, scan + text(72, 20, "Copy 7"), ""))
    pages = document.text.split("[Page ")[1:]
    assert ["needs OCR" in page for page in pages] == [False, True, True, False]
    assert "view=image with #page=3" in pages[2]
    assert "Copy 7" in pages[2]
    assert "pages 2-3" in document.notes[0]


def test_a_slide_with_a_picture_behind_its_text_is_no_scan():
    slide = picture(RED) + text(
        72, 400, "Two of the ferries are to be replaced before the end of next year", 14
    )
    assert "OCR" not in document_of(drawn(slide)).text


def test_the_worker_names_the_view_in_its_errors_and_then_gives_it(make_worker, origin):
    origin.routes["/a"] = reply(saved(RED, "AVIF"), 200, "text/html")
    origin.routes["/b"] = reply(drawn(picture(RED), "1 0 0 rg 0 0 612 792 re f"), 200, "application/pdf")
    worker = make_worker()
    for path in ("/a", "/b#page=2"):
        with pytest.raises(Unreadable, match="view=image"):
            worker.fetch(origin.url + path)
        assert is_red(Image.open(io.BytesIO(worker.fetch(origin.url + path, view="image").image)))
    first = worker.fetch(origin.url + "/b", view="image")
    assert first.content.startswith("Page 1 of 2.")
    assert Image.open(io.BytesIO(first.image)).height == pictures.LONGEST_SIDE
    with pytest.raises(BadArgument, match="no page 3: the PDF has 2"):
        worker.fetch(origin.url + "/b#page=3", view="image")
