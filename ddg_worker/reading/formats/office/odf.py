"""OpenDocument text and slides."""

from typing import Literal
from xml.etree.ElementTree import Element, SubElement

from ddg_worker.reading.formats.office import marks, refusals
from ddg_worker.reading.formats.office.archive import Archive, beside
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.odf_text import (
    DRAW,
    HREF,
    OFFICE,
    PRESENTATION,
    STYLE,
    TABLE,
    TEXT,
    TextEditor,
)


def read(archive: Archive, kind: Literal["odt", "odp"], draft: Draft) -> None:
    _prepare(archive, kind, draft)
    convert(archive.repacked(), kind, draft)


def _prepare(archive: Archive, kind: str, draft: Draft) -> None:
    content, common = archive.tree("content.xml"), archive.tree("styles.xml")
    if (body := content.find(f"{OFFICE}body")) is None:
        raise refusals.damaged()
    editor = TextEditor(draft.left_out)
    editor.define(common.find(f"{OFFICE}styles"))
    editor.define(content.find(f"{OFFICE}automatic-styles"))
    for presentation in body.findall(f"{OFFICE}presentation"):
        _number_slides(presentation, editor.hidden_styles, draft)
    editor.edit(body)
    _show_charts(body, archive, draft)
    if kind == "odt":
        _set_boxes_apart(body)
    for page in common.iter(f"{STYLE}master-page") if kind == "odt" else ():
        draft.left_out.add_margin("".join(page.itertext()))
    archive.replace("content.xml", content)


def _number_slides(presentation: Element, hidden_styles: set[str], draft: Draft) -> None:
    """The number gets a page of its own, since anydoc puts a slide's title before all else on it."""
    shown: list[Element] = []
    for number, page in enumerate(presentation.findall(f"{DRAW}page"), 1):
        if page.get(f"{DRAW}style-name") in hidden_styles:
            draft.left_out.count("hidden slide")
            continue
        marker = Element(f"{DRAW}page")
        box = SubElement(SubElement(marker, f"{DRAW}frame"), f"{DRAW}text-box")
        SubElement(box, f"{TEXT}p").text = f"{marks.SLIDE}{number}"
        shown += (marker, page)
        for field in page.iter(f"{TEXT}page-number"):
            field.text = str(number)
        for notes in page.findall(f"{PRESENTATION}notes"):
            notes[:] = [each for each in notes if each.find(f".//{TEXT}page-number") is None]
    presentation[:] = shown


def _set_boxes_apart(body: Element) -> None:
    """anydoc runs the text of a drawn shape into the paragraph that it is anchored in."""
    for shape in body.iter():
        if shape.tag.startswith(DRAW) and shape.tag != f"{DRAW}text-box":
            for paragraph in shape.findall(f"{TEXT}p"):
                opening = Element(f"{TEXT}line-break")
                opening.tail, paragraph.text = paragraph.text, None
                paragraph[:] = [opening, *paragraph, Element(f"{TEXT}line-break")]


def _show_charts(body: Element, archive: Archive, draft: Draft) -> None:
    """Put each chart's table of values in its place. anydoc reads formulas, and no other object."""
    seen = set()
    for frame in list(body.iter(f"{DRAW}frame")):
        draft.left_out.count("embedded object", len(frame.findall(f"{DRAW}object-ole")))
        # Impress saves a picture of each table beside it.
        if (table := frame.find(f"{TABLE}table")) is not None:
            frame[:] = [table]
        embedded = frame.find(f"{DRAW}object")
        if embedded is None or (name := beside("", f"{embedded.get(HREF)}/content.xml")) in seen:
            continue
        seen.add(name)
        root = archive.tree(name)
        if (table := root.find(f"{OFFICE}body/{OFFICE}chart/*/{TABLE}table")) is not None:
            for cell in table.iter(f"{TABLE}table-cell"):
                cell[:] = cell.findall(f"{TEXT}p")
            del frame[:]
            box = SubElement(frame, f"{DRAW}text-box")
            box.extend([*root.iterfind(f".//{{*}}title/{TEXT}p"), table])
        elif root.find(f"{OFFICE}body") is not None:
            draft.left_out.count("embedded object")
