"""PowerPoint files. Each slide first gets a shape that carries its number."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ddg_worker.reading.formats.office import marks, refusals
from ddg_worker.reading.formats.office.archive import Archive, is_true, local_name, namespace, relation_id
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.styles import Look

_MARKER = """<p:sp xmlns:p="{p}" xmlns:a="{a}"><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/><p:nvPr/>
</p:nvSpPr><p:spPr/><p:txBody><a:p><a:pPr><a:buNone/></a:pPr><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"""
_NAMESPACES = (
    ("http://schemas.openxmlformats.org/{}/2006/main"),
    ("http://purl.oclc.org/ooxml/{}/main"),
)


def read(archive: Archive, main: str, draft: Draft) -> None:
    presentation, relations = archive.tree(main), archive.relations(main)
    template = _NAMESPACES["purl.oclc.org" in presentation.tag]
    p, a = template.format("presentationml"), template.format("drawingml")
    seen = set()
    for listing in presentation.findall(f"{namespace(presentation)}sldIdLst"):
        shown = []
        for number, entry in enumerate(listing, 1):
            if (name := relations[relation_id(entry)].target) in seen:
                raise refusals.damaged()
            seen.add(name)
            if _prepare(archive, name, _MARKER.format(p=p, a=a, text=f"{marks.SLIDE}{number}"), draft):
                shown.append(entry)
        draft.left_out.count("hidden slide", len(listing) - len(shown))
        listing[:] = shown
    if presentation.find("{*}sldIdLst/*") is not None:
        archive.replace(main, presentation)
        convert(archive.repacked(), "pptx", draft)


def _prepare(archive: Archive, name: str, marker: str, draft: Draft) -> bool:
    """Whether the slide is shown."""
    slide = archive.tree(name)
    if not is_true(slide.get("show", "1")):
        return False
    if (shapes := slide.find("{*}cSld/{*}spTree")) is None:
        raise refusals.damaged()
    shapes.insert(0, ElementTree.fromstring(marker))
    others = {part: archive.tree(part) for part in archive.related(name, "notesSlide", "diagramData")}
    for part, root in {name: slide, **others}.items():
        _edit(root, draft)
        archive.replace(part, root)
    if archive.related(name, "comments"):
        draft.left_out.add("comments")
    draft.left_out.count("embedded object", len(archive.related(name, "oleObject", "package")))
    return True


def _edit(root: Element, draft: Draft) -> None:
    for element in root.iter():
        tag = local_name(element)
        if tag in ("spTree", "grpSp"):
            shown = [shape for shape in element if not _is_hidden(shape)]
            draft.left_out.count("hidden shape", len(element) - len(shown))
            element[:] = shown
        elif tag == "r" and "drawingml" in element.tag:
            a = namespace(element)
            if (properties := element.find(f"{a}rPr")) is not None and (
                text := element.find(f"{a}t")
            ) is not None:
                text.text = _look(properties, text.text or "").shown(text.text or "")


def _is_hidden(shape: Element) -> bool:
    properties = shape.find("*/{*}cNvPr")
    return properties is not None and is_true(properties.get("hidden"))


def _look(properties: Element, text: str) -> Look:
    # The symbol font only draws private code points.
    font = properties.find(namespace(properties) + ("sym" if text >= "\uf000" else "latin"))
    script = marks.by_sign(float(properties.get("baseline", "0").rstrip("%")))
    return Look(script, font=None if font is None else font.get("typeface"))
