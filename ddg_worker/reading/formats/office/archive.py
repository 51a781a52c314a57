"""A document that is a ZIP archive of XML parts. Nothing is unpacked beyond a limit."""

import io
import posixpath
import re
from collections.abc import Container, Iterator
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ddg_worker.errors import TooLarge
from ddg_worker.reading.formats.format import MEGABYTE
from ddg_worker.reading.formats.office import refusals

MAX_PARTS = 50_000
# anydoc takes about 600 bytes for each. A manual of 400 pages has 100,000.
MAX_ELEMENTS = 1_500_000
# A sheet is read a row at a time, and its XML is ten times its text.
_STREAMED_ALLOWANCE = 4
# A real sheet packs to about a tenth, or a fiftieth as OpenDocument.
_MAX_RATIO = 200
_PARAGRAPH_END = re.compile(rb"</(?:\w{1,9}:)?p>")
_PREFIX = re.compile(rb"""xmlns:((?!ns\d|xsi|dc|xs=|rdf|html|wsdl)\w{1,30})=["']([^"']{1,200})["']""")
# Enough for a root element with all its namespaces.
_OPENING = 16_000
_TEXT_PARTS = (".xml", ".rels", ".hpf", "mimetype")


class Relation(NamedTuple):
    # The last word of its type, such as "worksheet".
    kind: str
    # A part's name, or an address outside the file.
    target: str


class Archive:
    def __init__(self, body: bytes, max_bytes: int) -> None:
        if body.count(b"PK\x01\x02") > MAX_PARTS:
            raise refusals.too_large(f"it is a ZIP archive of more than {MAX_PARTS:,} files")
        try:
            self._zip = ZipFile(io.BytesIO(body))
        except BadZipFile:
            raise refusals.damaged("ZIP archive or Office document") from None
        self._parts = {_key(info.filename): info for info in self._zip.infolist()}
        self._edited: dict[str, bytes] = {}
        self._charged: set[str] = set()
        self._max_bytes = max_bytes
        self._bytes = self._elements = self._paragraphs = 0

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def read(self, name: str) -> bytes:
        is_new = _key(name) not in self._charged
        self._charged.add(_key(name))
        info = self._parts[_key(name)]
        with self._open(info, info.file_size * is_new) as part:
            # Without a size, zipfile inflates all that there is before it looks at the declared one.
            data = part.read(info.file_size + 1)
        self._elements += (data.count(b"<") - data.count(b"</")) * is_new
        if self._elements > MAX_ELEMENTS:
            raise refusals.too_large(f"it has more than {MAX_ELEMENTS:,} XML elements")
        self._paragraphs += len(_PARAGRAPH_END.findall(data)) * is_new
        refusals.limit_paragraphs(self._paragraphs)
        return data

    def tree(self, name: str) -> Element:
        """A part that is not there reads as an empty element."""
        return ElementTree.fromstring(self.read(name)) if name in self else Element("missing")

    def stream(self, name: str, holders: Container[str] = ()) -> Iterator[Element]:
        """Each whole child of the root or of one of the `holders`, and then that holder, now empty."""
        info = self._parts[_key(name)]
        if info.file_size > max(self._max_bytes, _MAX_RATIO * info.compress_size):
            raise self._too_large()
        # This is several times as quick as `iterparse`, which has an event for every element.
        builder = ElementTree.TreeBuilder()
        outside = builder.start("outside", {})
        parser = ElementTree.XMLParser(target=builder)
        with self._open(info, info.file_size // _STREAMED_ALLOWANCE) as part:
            while piece := part.read(_OPENING):
                parser.feed(piece)
                for root in outside:
                    yield from _finished(root, holders, is_open=True)
        parser.close()
        yield from _finished(outside[0], holders, is_open=False)

    def root_name(self, name: str) -> str:
        with self._open(self._parts[_key(name)], 0) as part:
            opening = io.BytesIO(part.read(_OPENING))
        return local_name(next(ElementTree.iterparse(opening, ("start",)))[1])

    def relations(self, name: str = "") -> dict[str, Relation]:
        """By id, what an Office part refers to. With no name, what the whole file does."""
        folder, base = posixpath.split(name)
        found = {}
        for entry in self.tree(posixpath.join(folder, "_rels", f"{base}.rels")):
            target = entry.get("Target", "")
            if entry.get("TargetMode") != "External":
                target = beside(name, target)
            found[entry.get("Id", "")] = Relation(entry.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, name: str, *kinds: str) -> list[str]:
        targets = (target for kind, target in self.relations(name).values() if kind in kinds)
        return [target for target in dict.fromkeys(targets) if target in self]

    def replace(self, name: str, root: Element) -> None:
        # ElementTree renames prefixes, but Office also names them inside attributes.
        with self._open(self._parts[_key(name)], 0) as part:
            for prefix, uri in _PREFIX.findall(part.read(_OPENING)):
                root.set(f"xmlns:{prefix.decode()}", uri.decode())
        self._edited[_key(name)] = ElementTree.tostring(root, "unicode").encode()

    def repacked(self, *kept: str) -> bytes:
        """The edited file, for a native parser. It holds only what was measured, and pictures are blank.

        `kept` are the endings of any binary parts that are needed.
        """
        endings = (*_TEXT_PARTS, *kept)
        packed = io.BytesIO()
        with ZipFile(packed, "w") as copy:
            for key, info in self._parts.items():
                data = self._edited.get(key) or (self.read(key) if key.endswith(endings) else b" ")
                copy.writestr(info.filename.replace("\\", "/") or "-", data)
        self._edited.clear()
        return packed.getvalue()

    def _open(self, info: ZipInfo, cost: int) -> IO[bytes]:
        if info.flag_bits & 1:
            raise refusals.encrypted()
        # No document uses another method, and zipfile does not bound what the others give.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise refusals.damaged()
        self._bytes += cost
        if self._bytes > self._max_bytes:
            raise self._too_large()
        return self._zip.open(info)

    def _too_large(self) -> TooLarge:
        return refusals.too_large(
            f"it unpacks to more than {self._max_bytes / MEGABYTE:g} MB",
            "Use a smaller source, or have the operator raise DDG_MAX_PDF_MB.",
        )


def _finished(parent: Element, holders: Container[str], *, is_open: bool) -> Iterator[Element]:
    """Take out the children that have ended. Only the last child of an open element may not have."""
    done = len(parent) - is_open
    for index, child in enumerate(parent):
        if child.tag in holders:
            yield from _finished(child, holders, is_open=index == done)
        if index < done:
            yield child
    del parent[: max(0, done)]


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()


def beside(name: str, reference: str) -> str:
    """The part that the part `name` means by a relative reference."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(reference))).lstrip("/")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def namespace(element: Element) -> str:
    """With its braces. Strict and transitional Office files differ only in this."""
    return element.tag[: element.tag.find("}") + 1]


def relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")
