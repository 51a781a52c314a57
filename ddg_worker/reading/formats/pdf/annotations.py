"""What lies on top of a page: the values of a form, typed notes, links and deletions."""

from typing import Any

from ada_url import join_url

from ddg_worker.reading import notation
from ddg_worker.reading.formats.pdf.pdfium import raw, string
from ddg_worker.reading.formats.pdf.words import Box, Rule, Style, Word

# Each is compared with every line of its page.
MAX_ANNOTATIONS = 1500
_MAX_OPTIONS = 1000
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD_FLAG = 1 << 13
_VALUE_SIZE = 10
_MAX_URL = 2000


class Annotations:
    def __init__(self, document: Any, page: Any, turns: int) -> None:
        self._document, self._turns = document, turns
        self._form = document.formenv.raw if document.formenv else None
        # Each with its area, and the label that the file gives it for screen readers.
        self.values: list[tuple[Box, str, str]] = []
        self.links: list[tuple[Box, str]] = []
        self.strikes: list[Rule] = []
        self.count: int = raw.FPDFPage_GetAnnotCount(page.raw)
        for number in range(min(self.count, MAX_ANNOTATIONS)):
            if annotation := raw.FPDFPage_GetAnnot(page.raw, number):
                self._add(annotation)
                raw.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any) -> None:
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
                target = string(raw.FPDFAction_GetURIPath, self._document, action, encoding="utf-8")
                self.links += [(box, target) for box in self._areas(annotation)]
        elif raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            return
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            for box in self._areas(annotation):
                self.strikes.append(Rule(box.bottom + 0.45 * (box.top - box.bottom), box.left, box.right))
        elif kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            is_field = kind == raw.FPDF_ANNOT_WIDGET
            value = self._value(annotation) if is_field else _entry(annotation, b"Contents")
            if value := " ".join(value.split()):
                label = string(raw.FPDFAnnot_GetFormFieldAlternateName, self._form, annotation)
                self.values += [(box, value, " ".join(label.split())) for box in self._areas(annotation)[:1]]

    def _value(self, widget: Any) -> str:
        form = self._form
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
        if kind < 0:  # The file does not list it among its fields, but viewers still draw it.
            return _entry(widget, b"V")
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            return "[x]" if raw.FPDFAnnot_IsChecked(form, widget) else "[ ]"
        if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
            # Its value may be a code for the label that is shown.
            options = range(min(raw.FPDFAnnot_GetOptionCount(form, widget), _MAX_OPTIONS))
            if chosen := [each for each in options if raw.FPDFAnnot_IsOptionSelected(form, widget, each)]:
                return ", ".join(string(raw.FPDFAnnot_GetOptionLabel, form, widget, each) for each in chosen)
        elif (
            kind != raw.FPDF_FORMFIELD_TEXTFIELD
            or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD_FLAG
        ):
            return ""
        return string(raw.FPDFAnnot_GetFormFieldValue, form, widget)

    def _areas(self, annotation: Any) -> list[Box]:
        """One for each line that it covers."""
        corners = []
        points, outline = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
        for number in range(min(raw.FPDFAnnot_CountAttachmentPoints(annotation), 100)):
            if raw.FPDFAnnot_GetAttachmentPoints(annotation, number, points):
                corners.append(((points.x1, points.x2, points.x3), (points.y1, points.y2, points.y3)))
        if not corners and raw.FPDFAnnot_GetRect(annotation, outline):
            corners.append(
                ((outline.left, outline.right, outline.left), (outline.bottom, outline.top, outline.top))
            )
        boxes = (Box(min(xs), min(ys), max(xs), max(ys)) for xs, ys in corners)
        return [box.turned(self._turns) for box in boxes if sum(map(abs, box)) < 1e7]


def link_target(base_url: str, reference: str) -> str:
    """The address as Markdown can hold it, or nothing if it leads nowhere that could be read."""
    # Viewers take a bare host for a web address.
    reference = "https://" * reference.startswith("www.") + reference.strip()
    try:
        url = join_url(base_url or "about:blank", reference)
    except ValueError:
        return ""
    is_followable = url.startswith(("http:", "https:", "mailto:", "ftp:", "tel:")) and len(url) <= _MAX_URL
    return notation.link_target(url) if is_followable else ""


def _entry(annotation: Any, key: bytes) -> str:
    return string(raw.FPDFAnnot_GetStringValue, annotation, key)


def place_values(lines: list[list[Word]], values: list[tuple[Box, str, str]]) -> None:
    """Put each value in the line that it stands on, or else in one of its own under the text above it."""
    for box, value, label in sorted(values, key=lambda each: (-each[0].top, each[0].left)):
        # A tall field's text starts at its top.
        middle = max((box.bottom + box.top) / 2, box.top - 12)
        right = min(box.right, box.left + 0.5 * _VALUE_SIZE * len(value))
        beside = [line for line in lines if abs(line[0].style.baseline + 3 - middle) < 7]
        if beside:
            line = min(beside, key=lambda line: max(line[0].left - box.right, box.left - line[-1].right))
            place = sum(word.left < box.left for word in line)
            line.insert(place, Word(value, box.left, right, line[0].style._replace(monospaced=False)))
            for following in line[place + 1 : place + 2]:
                following.spaced = True
            continue
        above = [
            (line[0].style.baseline, number)
            for number, line in enumerate(lines)
            if line[0].style.baseline > middle
        ]
        over = [
            (height, number)
            for height, number in above
            if lines[number][0].left < box.right and lines[number][-1].right > box.left
        ]
        text = f"{label.rstrip(':')}: {value}" if label else value
        word = Word(text, box.left, right, Style(middle - 3, _VALUE_SIZE))
        lines.insert(min(over or above, default=(0, -1))[1] + 1, [word])
