"""Hangul Word Processor files, HWP and HWPX, which need the `hwp` extra."""

import json
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.office import properties, refusals
from ddg_worker.reading.formats.office.archive import Archive, local_name, namespace
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.marks import Script, with_scripts
from ddg_worker.reading.plain_text import spans_of
from ddg_worker.text import without_invisible

_HAS_PASSWORD, _IS_VIEW_ONLY, _HAS_DRM = 0x2, 0x4, 0x10
_TAGS = dict(
    zip(("<sup>", "</sup>", "<sub>", "</sub>"), Script.RAISED.value + Script.LOWERED.value, strict=True)
)
# Escapes and emphasis, which a page's text does not have either. Only a table's bars stay escaped.
_MARKUP = re.compile(r"\\([^\w\s|]|_)|\*+|</?(?:u|sup|sub)>")
_SCRIPTS = {"supscript": Script.RAISED, "subscript": Script.LOWERED}
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(assets/[^)\n]{0,200}\)")
_PACKAGE = "Contents/content.hpf"
_STAND_IN = "상위 버전의 배포용 문서"


def read_compound(file: Compound, draft: Draft) -> None:
    header = file.read("FileHeader")
    if not header.startswith(b"HWP Document File"):
        raise refusals.damaged()
    flags = number_at(header, 36)
    if flags & (_HAS_PASSWORD | _HAS_DRM):
        raise refusals.encrypted("with a password" if flags & _HAS_PASSWORD else "with DRM")
    if flags & _IS_VIEW_ONLY:
        raise _view_only()
    _read(bytes(file.body), draft)


def read_archive(archive: Archive, draft: Draft) -> None:
    """unhwp runs a footnote into the word that it follows, and drops formulas, so those become text first."""
    scripts = {
        shape.get("id"): _SCRIPTS[local_name(each)]
        for shape in archive.tree("Contents/header.xml").iterfind(".//{*}charPr")
        for each in shape
        if local_name(each) in _SCRIPTS
    }
    number = 0
    while (name := f"Contents/section{number}.xml") in archive:
        section = archive.tree(name)
        # Backwards, so that a note's own runs are ready before its text is taken.
        for run in reversed(section.findall(".//{*}run")):
            _edit(run, scripts.get(run.get("charPrIDRef"), Script.LEVEL))
        archive.replace(name, section)
        number += 1
    _read(archive.repacked(), draft)
    if saved := {each.get("name"): each.text or "" for each in archive.tree(_PACKAGE).iterfind(".//{*}meta")}:
        title, author = draft.metadata[:2]
        draft.metadata = properties.trusted(
            title, author, saved.get("CreatedDate", ""), saved.get("ModifiedDate", "")
        )


def _edit(run: Element, script: Script) -> None:
    text_tag = f"{namespace(run)}t"
    for index, child in enumerate(run):
        name = local_name(child[0] if local_name(child) == "ctrl" and len(child) else child)
        if name == "t":
            child.text = script.around(child.text or "")
        elif name == "equation":
            run[index] = Element(text_tag)
            run[index].text = f"${child.findtext('{*}script', '')}$"
        elif name in ("footNote", "endNote"):
            run[index] = Element(text_tag)
            run[index].text = f" [Footnote: {' '.join(_paragraphs(child))}] "
    if script != Script.LEVEL:
        # Or unhwp might mark it a second time.
        del run.attrib["charPrIDRef"]


def _paragraphs(holder: Element) -> Iterator[str]:
    for paragraph in holder.iterfind(".//{*}p"):
        yield "".join(
            [text for each in paragraph.iterfind("{*}run/{*}t") for text in each.itertext()]
        ).strip()


def _read(body: bytes, draft: Draft) -> None:
    try:
        import unhwp  # type: ignore[import-not-found, import-untyped, unused-ignore]
    except ImportError:
        raise Unreadable(
            "This is a Hangul (HWP) document, which needs the `hwp` extra",
            "Have the operator install ddg-worker[hwp], or look for a PDF version.",
        ) from None
    except OSError:
        raise Unreadable(
            "This is a Hangul (HWP) document, and the `hwp` extra has no build for this system",
            "Look for a PDF version.",
        ) from None
    options = unhwp.RenderOptions(max_heading_level=6)
    try:
        with unhwp.parse_bytes(body, render_options=options) as parsed:
            markdown, model = parsed.markdown, json.loads(parsed.json)
    except unhwp.UnhwpError as error:
        if error.kind == unhwp.ErrorKind.DISTRIBUTION_RESTRICTED:
            raise _view_only() from None
        raise (
            refusals.encrypted() if error.kind == unhwp.ErrorKind.ENCRYPTED else refusals.damaged()
        ) from None
    about = model["metadata"]
    if about["is_distribution"] or (len(markdown) < 300 and _STAND_IN in markdown):
        raise _view_only()
    draft.metadata = properties.trusted(
        *(about[key] or "" for key in ("title", "author", "created", "modified"))
    )
    draft.left_out.count("damaged section", len(model["skipped_sections"]))
    markdown, pictures = _PICTURE.subn("", markdown)
    draft.left_out.count("picture", pictures)
    text = without_invisible(
        with_scripts(_MARKUP.sub(lambda each: each[1] or _TAGS.get(each[0], ""), markdown))
    )
    for span in spans_of(Document(text)):
        if span.kind == "item":
            draft.add_item(text[span.start : span.end])
        else:
            draft.add(text[span.start : span.end], span.kind, span.level)


def _view_only() -> Unreadable:
    return Unreadable(
        "The document is a view-only HWP file, whose text is encrypted", "Look for a PDF or an ordinary copy."
    )
