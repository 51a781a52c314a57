"""Word files. Their runs are first rewritten to say what a reader sees."""

from xml.etree.ElementTree import Element

from ddg_worker.reading.formats.office import marks
from ddg_worker.reading.formats.office.archive import Archive, is_true, namespace
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.styles import PLAIN, Look, Styles

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_HALF_POINTS = {"pt": 2, "pc": 24, "pi": 24, "in": 144, "cm": 56.7, "mm": 5.67}


def read(archive: Archive, main: str, draft: Draft) -> None:
    sheet = archive.tree(next(iter(archive.related(main, "styles")), ""))
    for name in (main, *archive.related(main, "footnotes", "endnotes")):
        root = archive.tree(name)
        if _Editor(namespace(root), sheet, draft).edit(root):
            archive.replace(name, root)
        del root
    for name in archive.related(main, "header", "footer"):
        margin = archive.tree(name)
        draft.left_out.add_margin("".join(each.text or "" for each in margin.iter(f"{namespace(margin)}t")))
    for name in archive.related(main, "comments"):
        draft.left_out.count("comment", len(archive.tree(name)))
    convert(archive.repacked(), "docx", draft)


class _Editor:
    def __init__(self, w: str, sheet: Element, draft: Draft) -> None:
        self._w, self._left_out = w, draft.left_out
        self._styles = Styles()
        self._has_changed = False
        for style in sheet.iter(f"{w}style"):
            look = self._look(style.find(f"{w}rPr"))
            self._styles.define(style.get(f"{w}styleId", ""), self._value(style, "basedOn") or "", look)

    def edit(self, root: Element) -> bool:
        """Whether anything was changed."""
        w = self._w
        for noun, tag in (("embedded object", "object"), ("embedded file", "altChunk")):
            self._left_out.count(noun, sum(1 for _ in root.iter(w + tag)))
        if next(root.iter(f"{w}delText"), None) is not None:
            self._left_out.add("tracked deletions")
        for paragraph in root.iter(f"{w}p"):
            inherited = self._styles[self._value(paragraph.find(f"{w}pPr"), "pStyle") or ""]
            waiting = list(paragraph)
            # A run may lie in a link or a field. A text box inside a run has paragraphs of its own.
            while waiting:
                if (element := waiting.pop()).tag == f"{w}r":
                    self._run(element, inherited)
                elif element.tag != f"{w}p":
                    waiting += element
        return self._has_changed

    def _run(self, run: Element, inherited: Look) -> None:
        w, look = self._w, inherited
        if (properties := run.find(f"{w}rPr")) is not None:
            look = self._look(properties).over(
                self._styles[self._value(properties, "rStyle") or ""].over(look)
            )
        if look.is_hidden:
            if any((text.text or "").strip() for text in run.iter(f"{w}t")):
                self._left_out.add("hidden text")
            # The marks of a field must still pair up.
            run[:] = [child for child in run if child.tag in (f"{w}fldChar", f"{w}instrText")]
            self._has_changed = True
            return
        for child in run:
            if child.tag == f"{w}t":
                text = look.shown(child.text or "")
            elif child.tag == f"{w}noBreakHyphen":
                text = look.shown("-")
            elif child.tag == f"{w}ruby":
                # anydoc would drop the word along with the reading that is printed over it.
                text = look.shown("".join([each.text or "" for each in child.iterfind(f"{w}rubyBase//{w}t")]))
                del child[:]
            elif child.tag == f"{w}sym":
                glyph = chr(0xF000 | int(child.get(f"{w}char", "20")[-2:], 16))
                text = look._replace(font=child.get(f"{w}font", "")).shown(glyph)
            else:
                continue
            if text != (child.text or ""):
                child.tag, child.text, child.attrib = f"{w}t", text, {_KEEP_SPACES: "preserve"}
                self._has_changed = True

    def _look(self, properties: Element | None) -> Look:
        if properties is None:
            return PLAIN
        w, script = self._w, None
        if (alignment := self._value(properties, "vertAlign")) is not None:
            script = marks.by_name(alignment)
        if script in (None, marks.Script.LEVEL) and (shift := self._value(properties, "position")):
            unit = _HALF_POINTS.get(shift[-2:])
            script = marks.by_shift(float(shift[:-2]) * unit if unit else float(shift))
        vanish, fonts = properties.find(f"{w}vanish"), properties.find(f"{w}rFonts")
        return Look(
            script,
            None if vanish is None else is_true(vanish.get(f"{w}val", "1")),
            None if fonts is None else fonts.get(f"{w}ascii"),
        )

    def _value(self, parent: Element | None, name: str) -> str | None:
        child = None if parent is None else parent.find(self._w + name)
        return None if child is None else child.get(f"{self._w}val")
