"""The text of an OpenDocument file, rewritten to say what a reader sees."""

from xml.etree.ElementTree import Element

from ddg_worker.reading.formats.office import marks
from ddg_worker.reading.formats.office.omissions import Omissions
from ddg_worker.reading.formats.office.styles import PLAIN, Look, Styles

DRAW, OFFICE, PRESENTATION, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("drawing", "office", "presentation", "style", "table", "text")
)
HREF = "{http://www.w3.org/1999/xlink}href"

_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_IMPRESS_DISPLAY = "{http://openoffice.org/2010/draw}display"
_STYLE_NAME = f"{TEXT}style-name"
# Converters move text by less than this percentage of its height only to align it.
_LEAST_SHIFT = 15


class TextEditor:
    def __init__(self, left_out: Omissions) -> None:
        self._left_out = left_out
        self._styles = Styles()
        # Of slides and sheets.
        self.hidden_styles: set[str] = set()

    def define(self, holder: Element | None) -> None:
        for style in () if holder is None else holder.iter(f"{STYLE}style"):
            name, family = style.get(f"{STYLE}name", ""), style.get(f"{STYLE}family", "")
            parent = style.get(f"{STYLE}parent-style-name", "")
            self._styles.define(f"{family} {name}", f"{family} {parent}", _look(style))
            for properties in style:
                if properties.get(f"{TABLE}display") == "false" or (
                    properties.get(f"{PRESENTATION}visibility") == "hidden"
                ):
                    self.hidden_styles.add(name)

    def edit(self, element: Element, look: Look = PLAIN) -> None:
        tag = element.tag
        if tag in _PARAGRAPHS:
            look = self._styles[f"paragraph {element.get(_STYLE_NAME, '')}"]
        elif tag == f"{TEXT}span":
            look = self._styles[f"text {element.get(_STYLE_NAME, '')}"].over(look)
        elif not tag.startswith(TEXT) or (tag == f"{TEXT}note" and not look.is_hidden):
            look = PLAIN
        if omitted := _omitted(element, look):
            self._left_out.add(omitted)
            element.tag, element.text, element.attrib = f"{TEXT}span", None, {}
            del element[:]
            return
        if tag == f"{TEXT}ruby":
            # The reading that is printed over a word.
            del element[1:]
        element.text = self._shown(element.text, look)
        for child in element:
            self.edit(child, look)
            child.tail = self._shown(child.tail, look)

    def _shown(self, text: str | None, look: Look) -> str | None:
        if not text or look == PLAIN:
            return text
        if look.is_hidden and text.strip():
            self._left_out.add("hidden text")
        return look.shown(text)


def _omitted(element: Element, look: Look) -> str:
    """What to call an element that is not shown."""
    tag = element.tag
    if tag == f"{OFFICE}annotation" or tag.endswith("office}annotation"):
        return "comments"
    if tag == f"{TEXT}deletion":
        return "tracked deletions"
    if element.get(f"{DRAW}display", element.get(_IMPRESS_DISPLAY)) in ("none", "printer"):
        return "hidden shapes"
    field = element.find(f"{TEXT}hidden-paragraph") if tag in _PARAGRAPHS else None
    is_hidden = (
        (element if field is None else field).get(f"{TEXT}is-hidden") == "true"
        or element.get(f"{TEXT}display") == "none"
        or (tag == f"{TEXT}note" and look.is_hidden)
    )
    return "hidden text" if is_hidden else ""


def _look(style: Element) -> Look:
    if (properties := style.find(f"{STYLE}text-properties")) is None:
        return PLAIN
    script = None
    if position := properties.get(f"{STYLE}text-position", "").split():
        shift = {"super": 33, "sub": -33}.get(position[0]) or float(position[0].rstrip("%"))
        is_smaller = position[1:] not in ([], ["100%"])
        script = marks.by_sign(shift if is_smaller or abs(shift) >= _LEAST_SHIFT else 0)
    display, font = properties.get(f"{TEXT}display"), properties.get(f"{STYLE}font-name")
    # Writer numbers the variants of a font.
    return Look(script, None if display is None else display == "none", font and font.rstrip("0123456789"))
