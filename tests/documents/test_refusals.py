"""Encrypted, damaged and swollen files."""

import gzip
import re
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker import TooLarge, Unreadable, WorkerError
from ddg_worker.reading.formats import gzipped
from ddg_worker.reading.formats.format import Content, carry_on
from ddg_worker.reading.formats.office import file as office
from tests.documents.builders import SAVED, compound, docx, epub, parts_of, read, run, saved, xlsx, zipped

LOCK = '<encryption><CipherReference URI="book/c0.xhtml"/></encryption>'
SEEDS = [*map(saved, SAVED), epub("<h1>One</h1><p class='a'>Text</p>", css=".a { vertical-align: sub }")]


def with_password_flag(body):
    return re.sub(rb"(PK\x01\x02....)\0", lambda entry: entry[1] + b"\1", body, flags=re.DOTALL)


REFUSED = {
    "docx with a password": (compound("EncryptedPackage", b""), "password"),
    "doc with a password": (compound("WordDocument", struct.pack("<2xH6xH", 0xC1, 0x100)), "password"),
    "xls with a password": (compound("Workbook", struct.pack("<5H", 0x809, 2, 0x600, 0x2F, 0)), "password"),
    "odt with a password": (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
    "zip with a password": (with_password_flag(docx("")), "password"),
    "epub with DRM": (epub("x", **{"META-INF/encryption.xml": LOCK}), "DRM"),
    "Word 95": (compound("WordDocument", struct.pack("<2xH", 0x65)), "Word 95"),
    "other zip": (zipped({"a.txt": "a"}), "ZIP archive, not a document"),
    "other OLE": (compound("Contents", b""), "OLE file"),
    "OLE stub": (b"\xd0\xcf\x11\xe0....", "Office document is damaged"),
    "broken XML": (docx("<w:p>"), "damaged"),
    "deep XML": (
        docx("<w:sdt>" * 5000 + f"<w:p>{run('x', '<w:vanish/>')}</w:p>" + "</w:sdt>" * 5000),
        "damaged",
    ),
    "bzip2 inside": (zipped(parts_of(docx("")), zipfile.ZIP_BZIP2), "damaged"),
    "gzip stub": (b"\x1f\x8b\x08....", "gzip archive is damaged"),
    "tar": (gzip.compress(bytes(257) + b"ustar\00000"), "tar archive"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_error_names_the_cause(name):
    body, cause = REFUSED[name]
    with pytest.raises(Unreadable, match=cause):
        read(body)


@pytest.mark.parametrize("name", [name for name in SAVED if not name.endswith("rtf")])
def test_half_a_file_is_damaged(name):
    body = saved(name)
    with pytest.raises(Unreadable, match="damaged"):
        read(body[: len(body) // 2])


@pytest.mark.parametrize(
    ("kind", "body"),
    [(office, docx(" " * 200_000)), (office, xlsx(" " * 200_000)), (gzipped, gzip.compress(bytes(200_000)))],
    ids=["docx", "xlsx", "gzip"],
)
def test_a_bomb_is_refused(kind, body):
    with pytest.raises(TooLarge, match="unpacks to more"):
        kind.read(Content(body, max_bytes=100_000), carry_on)


def test_a_bomb_that_understates_its_size_is_not_unpacked():
    body = docx(" " * 200_000)
    size = struct.pack("<I", len(parts_of(body)["word/document.xml"]))
    with pytest.raises(Unreadable, match="damaged"):
        read(body.replace(size, struct.pack("<I", 500)))


def test_pictures_are_never_unpacked():
    body = docx(f"<w:p>{run('x')}</w:p>", **{"word/media/a.bmp": bytes(200_000)})
    assert office.read(Content(body, max_bytes=100_000), carry_on).text == "x"


def test_too_many_paragraphs_are_refused_before_they_are_parsed():
    for body in (docx("<w:p></w:p>" * 300_000), rb"{\rtf1 " + rb"a\par " * 300_000 + b"}"):
        with pytest.raises(TooLarge, match="paragraphs"):
            read(body)


@st.composite
def mutated(draw):
    body = draw(st.sampled_from(SEEDS))
    random = draw(st.randoms(use_true_random=True))
    if not body.startswith(b"PK") or random.random() < 0.2:
        data = bytearray(body)
        filled = [
            index for index in random.sample(range(8, len(data)), min(2000, len(data) - 8)) if data[index]
        ]
        for index in filled[: random.randint(1, 6)]:
            data[index] = random.choice([0, 1, 0x7F, 0xFF, random.randrange(256)])
        return bytes(data)
    parts = parts_of(body)
    name = random.choice([name for name in parts if b'="' in parts[name]])
    values = [b"", b"-1", b"0", b"99999999999", b"nan", b"x", b"../..", b"1"]
    parts[name] = re.sub(
        rb'(?<==")[^"]*',
        lambda value: random.choice(values) if random.random() < 0.05 else value[0],
        parts[name],
    )
    return zipped(parts)


@settings(max_examples=200)
@given(mutated())
def test_a_changed_file_gives_a_sound_document_or_an_error(body):
    try:
        document = read(body)
    except WorkerError as error:
        assert error.advice
        return
    assert not re.search("[\x00-\x08\ud800-\udfff\ufdd0-\ufdd4]", document.text)
    assert document.spans[-1].end == len(document.text)
