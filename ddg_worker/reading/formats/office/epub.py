"""EPUB books. Each chapter is a web page, and is read whole as one."""

from contextlib import suppress
from xml.etree.ElementTree import Element

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Options, carry_on
from ddg_worker.reading.formats.office import properties, refusals
from ddg_worker.reading.formats.office.archive import Archive, beside
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.epub_styles import Styler
from ddg_worker.reading.html.markdown.page import write
from ddg_worker.reading.html.parsing import parse

_CHAPTER_TYPES = ("application/xhtml+xml", "text/html")


def read(archive: Archive, options: Options, draft: Draft) -> None:
    rootfile = archive.tree("META-INF/container.xml").find(".//{*}rootfile")
    name = "" if rootfile is None else rootfile.get("full-path", "")
    package = archive.tree(name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = dict.fromkeys(items[entry.get("idref")] for entry in package.iterfind("{*}spine/{*}itemref"))
    chapters = [
        beside(name, item.get("href", "")) for item in spine if item.get("media-type") in _CHAPTER_TYPES
    ]
    if not chapters:
        raise refusals.damaged()
    locked = archive.tree("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if {beside("", each.get("URI", "")) for each in locked}.intersection(chapters):
        raise refusals.encrypted("with DRM")
    _describe(package, draft)
    styler = Styler(archive, draft.left_out)
    for chapter in dict.fromkeys(chapters):
        if chapter not in archive:
            draft.left_out.count("missing chapter")
            continue
        page = parse(styler.styled(chapter), "text/html; charset=utf-8", "", carry_on, full=True)
        with suppress(Unreadable):  # A cover has no text.
            _append(write(page, range(len(page.layout.blocks)), options.links, carry_on), draft)
    draft.has_links = True


def _describe(package: Element, draft: Draft) -> None:
    def texts(path: str) -> list[str]:
        return [each.text for each in package.iterfind(f"{{*}}metadata//{{*}}{path}") if each.text]

    title, published, modified = (
        next(iter(texts(path)), "") for path in ("title", "date", "meta[@property='dcterms:modified']")
    )
    about = properties.trusted(title, ", ".join(texts("creator")), "", modified)
    # Unlike the day on which a file was begun, this one was stated by the publisher.
    day = properties.trusted("", "", published, "").published
    draft.metadata = about._replace(published=day, updated="" if about.updated == day else about.updated)


def _append(chapter: Document, draft: Draft) -> None:
    end = 0
    for span in chapter.spans:
        gap = chapter.text[end : span.start] if end else "\n\n"
        draft.add(chapter.text[span.start : span.end], span.kind, span.level, gap)
        end = span.end
    for name, offset in chapter.anchors.items():
        draft.anchors.setdefault(name, offset + draft.spans[-1].end - end)
