"""Where texts that touch in the markup stand apart on the screen."""

import re

from turbohtml import Element, Text

from ddg_worker.reading.html.limits import refuse_many

# Editors cut a word or a number into runs of these wherever it was once edited.
_FORMATTING_TAGS = frozenset({"b", "i", "u", "em", "strong", "font", "mark", "ins", "wbr", "bdi", "nobr"})
_EDITOR_CLASS = re.compile(r"[cs]\d+(?: |$)|(?:Normal)?TextRun|SCX|Apple-|notranslate|highlight|hl$")
_BOX_STYLE = re.compile(r"display|margin|padding|width|float|position|flex")
_CENTS_CLASS = re.compile(r"cents|fraction|decimal", re.IGNORECASE)
_NUMBER = re.compile(r"[\d.,\s]{1,20}")
_KEEP_THEIR_LINES = "pre, code, script, style, textarea, svg, select"


def starts_afresh(before: str, element: Element) -> bool:
    """Whether an inline element that touches the one before is a label that a style sheet sets apart."""
    last = before[-1:]
    if not (last.islower() or last.isdigit() or last in (")", "%")):
        return False
    first = next(element.strings, "")[:1]
    return first.isupper() or first in ("$", "€", "£") or (first.isdigit() and not last.isdigit())


def between_digits(before: str, edge: Element, after: str, *, in_prose: bool) -> str:
    """What parts two runs of digits that have only an element's edge between them."""
    classes, style = edge.attr("class") or "", edge.attr("style") or ""
    if _CENTS_CLASS.search(classes) and len(cents := after.strip()) == 2 and cents == edge.text.strip():
        return "."
    if _BOX_STYLE.search(style):
        return " "
    if classes:
        return "" if _EDITOR_CLASS.match(classes) else " "
    are_numbers = _NUMBER.fullmatch(before) and _NUMBER.fullmatch(after)
    if edge.tag in _FORMATTING_TAGS or style or edge.attr("lang"):
        return ""
    return "" if in_prose and edge.tag == "span" and not are_numbers else " "


def break_lines(element: Element) -> None:
    """Put a <br> for each line break in an element that is styled to show them."""
    if not (breaks := element.text.count("\n")):
        return
    refuse_many(breaks)
    for text in [node for node in element.descendants if isinstance(node, Text) and "\n" in node.data]:
        if text.parent and not text.parent.closest(_KEEP_THEIR_LINES):
            nodes: list[Element | Text] = []
            for line in text.data.split("\n"):
                nodes += (Element("br"), Text(line))
            text.replace_with(*[node for node in nodes[1:] if isinstance(node, Element) or node.data])
