"""Small documents for the tests: those that LibreOffice saved in files/, and others written here."""

import gzip
import io
import struct
import zipfile
from pathlib import Path

from training.documents import read as read_bytes

FILES = Path(__file__).parent / "files"
TEXTS = ("report.docx", "report.doc", "report.odt", "report.rtf")
SLIDES = ("talk.pptx", "talk.ppt", "talk.odp")
SHEETS = ("figures.xlsx", "figures.xls", "figures.ods")
SAVED = (*TEXTS, *SLIDES, *SHEETS)

OFFICE = "http://schemas.openxmlformats.org"
RELATIONS = f"{OFFICE}/officeDocument/2006/relationships"


def saved(name):
    return gzip.decompress((FILES / f"{name}.gz").read_bytes())


def read(body, **options):
    return read_bytes(body, "", "https://example.org/file", **options)


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return packed.getvalue()


def parts_of(body):
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relations(**targets):
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{entries}</Relationships>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, styles="", namespace=f"{OFFICE}/wordprocessingml/2006/main", **more):
    declared = f'xmlns:w="{namespace}" xmlns:m="{OFFICE}/officeDocument/2006/math"'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(styles="styles.xml"),
            "word/document.xml": f"<w:document {declared}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {declared}>{styles}</w:styles>",
            **more,
        }
    )


def xlsx(rows, after="", code="General", settings=""):
    """`rows` is XML, or lists of values. Style 1 has the format `code`."""
    if not isinstance(rows, str):
        rows = "".join(f"<row>{''.join(map(_cell, row))}</row>" for row in rows)
    declared = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
    sheets = '<sheets><sheet name="Data" r:id="worksheet"/></sheets>'
    formats = f'<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>'
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": relations(worksheet="/xl/sheet.xml", styles="styles.xml"),
            "xl/workbook.xml": f"<workbook {declared}>{settings}{sheets}</workbook>",
            "xl/styles.xml": f"<styleSheet {declared}>{formats}{styles}</styleSheet>",
            "xl/sheet.xml": f"<worksheet {declared}><sheetData>{rows}</sheetData>{after}</worksheet>",
        }
    )


def _cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c s="1"><v>{value}</v></c>'


def open_document(kind, body, styles=""):
    declared = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "text", "table", "drawing")
    )
    content = (
        f"<office:document-content {declared}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def epub(*chapters, css="", **more):
    numbers = range(len(chapters))
    items = "".join(
        f'<item id="c{n}" href="c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    about = "<dc:title>Tides</dc:title><dc:creator>Ada Byron</dc:creator><dc:date>1999-05-06</dc:date>"
    head = '<head><title/><link rel="stylesheet" href="style.css"/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": (
                '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
                f"<metadata>{about}</metadata><manifest>{items}</manifest><spine>{spine}</spine></package>"
            ),
            "book/style.css": css,
            **{f"book/c{n}.xhtml": f"<html>{head}<body>{chapters[n]}</body></html>" for n in numbers},
            **more,
        }
    )


def hwpx(runs):
    base = "http://www.hancom.co.kr/hwpml/2011"
    shapes = '<hh:charPr id="0"/><hh:charPr id="1"><hh:supscript/></hh:charPr>'
    return zipped(
        {
            "mimetype": "application/hwp+zip",
            "Contents/content.hpf": (
                '<opf:package xmlns:opf="http://www.idpf.org/2007/opf/"><opf:manifest>'
                '<opf:item id="section0" href="Contents/section0.xml" media-type="application/xml"/>'
                '</opf:manifest><opf:spine><opf:itemref idref="section0"/></opf:spine></opf:package>'
            ),
            "Contents/header.xml": f'<hh:head xmlns:hh="{base}/head">{shapes}</hh:head>',
            "Contents/section0.xml": (
                f'<hs:sec xmlns:hs="{base}/section" xmlns:hp="{base}/paragraph"><hp:p>{runs}</hp:p></hs:sec>'
            ),
        }
    )


def compound(name, data):
    """An OLE file with one stream, in sectors 2 to 9."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(title, kind, child, start, size):
        encoded = f"{title}\0".encode("utf-16-le")
        return struct.pack("<64sHBxIII36xII4x", encoded, len(encoded), kind, free, free, child, start, size)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x2I4x6I", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0, 0
    )
    table = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    return (
        header.ljust(512, b"\xff")
        + table.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + data.ljust(4096, b"\0")
    )
