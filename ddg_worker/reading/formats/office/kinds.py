"""Tells which kind of document a container holds, and hands it to that kind's reader."""

import struct
import zlib
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Content
from ddg_worker.reading.formats.office import doc, docx, hwp, odf, ppt, pptx, properties, refusals, rtf
from ddg_worker.reading.formats.office.archive import Archive
from ddg_worker.reading.formats.office.compound import Compound
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.sheets import ods, xls, xlsx

# What a length, an offset, a name or a number that is wrong in the file leads to.
_SIGNS_OF_DAMAGE = (
    *(ArithmeticError, LookupError, ValueError, EOFError, RecursionError, NotImplementedError),
    *(BadZipFile, ParseError, struct.error, zlib.error),
)
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."
_USUAL_PARTS = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml")
_MANIFEST = "META-INF/manifest.xml"


def read_document(content: Content) -> Document:
    draft = Draft(content)
    is_compound = content.body.startswith(b"\xd0")
    try:
        if content.body.startswith(b"PK"):
            _read_archive(Archive(content.body, content.max_bytes), content, draft)
        elif is_compound:
            _read_compound(Compound(content.body), draft)
        else:
            rtf.read(content.body, draft)
    except _SIGNS_OF_DAMAGE as error:
        raise refusals.damaged("Office document" if is_compound else "document") from error
    return draft.finish()


def _read_archive(archive: Archive, content: Content, draft: Draft) -> None:
    declared = archive.read("mimetype").decode("latin-1").strip() if "mimetype" in archive else ""
    manifest = archive.read(_MANIFEST) if _MANIFEST in archive else b""
    if b"encryption-data" in manifest:
        raise refusals.encrypted(
            "with a password, or as view-only" if "hwp" in declared else "with a password"
        )
    if declared == "application/hwp+zip":
        hwp.read_archive(archive, draft)
    elif "META-INF/container.xml" in archive:
        # The HTML reader is only worth loading for a book.
        from ddg_worker.reading.formats.office import epub

        epub.read(archive, content.options, draft)
    elif "content.xml" in archive and (declared or manifest):
        _read_open_document(archive, declared or manifest.decode("latin-1"), draft)
    else:
        _read_office(archive, draft)


def _read_open_document(archive: Archive, declared: str, draft: Draft) -> None:
    kind = declared.partition(_OPEN_DOCUMENT)[2]
    draft.metadata = properties.of_open_document(archive.tree("meta.xml"))
    if kind.startswith("spreadsheet"):
        ods.read(archive, draft)
    elif kind.startswith(("text", "presentation")):
        odf.read(archive, "odt" if kind.startswith("text") else "odp", draft)
    else:
        raise refusals.not_a_document("an OpenDocument file that is not text, slides or a spreadsheet")


def _read_office(archive: Archive, draft: Draft) -> None:
    parts = [*archive.related("", "officeDocument"), *(name for name in _USUAL_PARTS if name in archive)]
    main = parts[0] if parts else ""
    draft.metadata = properties.of_office(archive.tree("docProps/core.xml"))
    if main.endswith(".bin"):
        draft.left_out.remark(xls.UNCHECKED)
        convert(archive.repacked(".bin"), "xlsx", draft)
        return
    readers = {"document": docx.read, "presentation": pptx.read, "workbook": xlsx.read}
    if main and (reader := readers.get(archive.root_name(main))):
        reader(archive, main, draft)
    elif not main and any(each.kind == "officeDocument" for each in archive.relations().values()):
        raise refusals.damaged()
    else:
        raise refusals.not_a_document("a ZIP archive, not a document")


def _read_compound(file: Compound, draft: Draft) -> None:
    if "EncryptedPackage" in file:
        raise refusals.encrypted()
    draft.metadata = properties.of_compound(file)
    if "WordDocument" in file:
        doc.read(file, draft)
    elif "PowerPoint Document" in file:
        ppt.read(file, draft)
    elif "Workbook" in file or "Book" in file:
        xls.read(file, draft)
    elif "FileHeader" in file:
        hwp.read_compound(file, draft)
    else:
        raise refusals.not_a_document("an Office document or OLE file of a kind that cannot be read")
