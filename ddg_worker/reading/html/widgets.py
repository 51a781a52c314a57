"""The words for what a page shows without text: ticks, check boxes, drop-down lists and drawings."""

import re
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.markdown.gutters import counts_up

TICK, CROSS = "✓", "✗"

_WORDS = re.compile(r"[A-Z]?[a-z]+")
_TICKS = frozenset({"check", "checkmark", "tick", "yes"})
_CROSSES = frozenset({"times", "xmark", "cross", "ban"})
# Outside a table, these also close dialogs and fold sections.
_CELL_TICKS = _TICKS | {"checked", "done", "ok", "true", "included", "supported", "available"}
_CELL_CROSSES = _CROSSES | {"x", "no", "not", "close", "remove", "minus", "dash", "cancel", "false"}
_CELL_CROSSES |= {"unchecked", "excluded", "unsupported", "unavailable"}
# Words that an icon's name may have beside its meaning.
_NEUTRAL_WORDS = (
    "icon icons ico i fa bi mdi ti ph lucide feather octicon glyphicon dashicons svg png gif img circle "
    "square o alt fill filled solid outline outlined rounded bold thick small lg mark green red is table "
    "cell feature"
)
_NEUTRAL = frozenset(_NEUTRAL_WORDS.split())
_UNMISTAKABLE = frozenset({"check", "checkmark", "tick", "xmark", "cross"})
_TASKS = re.compile(r"task|to-?do|check-?list")
_CONTROL = re.compile(r"sort|order-?_?by|lang|locale|currency|per-?_?page|archive", re.IGNORECASE)
_LABELS = ("aria-label", "title", "alt", "data-tooltip")
_ICON_NAMES = (
    "class",
    "data-icon",
    "data-testid",
    "data-lucide",
    "name",
    "icon",
    "href",
    "xlink:href",
    "src",
)
_MAX_LABEL = 80
_MAX_ICON_PARTS = 12
_MAX_ITEM = 300
_MAX_OPTIONS = 30

may_be_mark = re.compile(
    r"[cC]heck|tick|times|xmark|cross|close|yes|[-_]x(?![-_]?\w)|-x-circle|-ban\b"
).search


def cell_meaning(cell: Element) -> str:
    """For a table cell with no visible text: the page's words for its icon, or else a tick or a cross."""
    parts = list(islice(cell.iter_elements(include_self=True), _MAX_ICON_PARTS))
    if len(parts) == _MAX_ICON_PARTS or any(part.tag in ("button", "script", "style") for part in parts):
        return ""
    for part in parts:
        if part.tag == "title" or _is_for_screen_readers(part):
            label = part.text
        else:
            label = next(filter(None, map(part.attr, _LABELS)), "")
        if label.strip() and len(label) <= _MAX_LABEL and not part.closest("a"):
            return label
    return next(filter(None, (_mark(part, _CELL_TICKS, _CELL_CROSSES) for part in reversed(parts))), "")


def _is_for_screen_readers(element: Element) -> bool:
    return (
        re.search(r"sr-only|visually-?hidden|screen-?reader|for-sr", element.attr("class") or "") is not None
    )


def _icon_names(icon: Element) -> str:
    return " ".join(filter(None, map(icon.attr, _ICON_NAMES)))[:_MAX_ITEM]


def _mark(icon: Element, ticks: frozenset[str], crosses: frozenset[str]) -> str:
    known = ticks | crosses
    for name in _icon_names(icon).split():
        words = [word.lower() for word in _WORDS.findall(name.rpartition("/")[2])]
        words = [word for word in words if word not in _NEUTRAL]
        if words and (known.issuperset(words) or words[-1] in _UNMISTAKABLE):
            return TICK if crosses.isdisjoint(words) else CROSS
    return ""


def mark_item(icon: Element) -> None:
    """Write a tick or a cross before the short text that it leads, as in a plan's list of features."""
    parts = [icon, *islice(icon.iter_elements("use"), 1)]
    if not any(map(may_be_mark, map(_icon_names, parts))) or icon.closest("button, label"):
        return
    crosses = _CROSSES | {"x", "close"} if icon.closest("li, td") else _CROSSES
    if mark := next(filter(None, (_mark(part, _TICKS, crosses) for part in parts)), ""):
        _write_before_text(icon, mark)


def _write_before_text(widget: Element, mark: str) -> None:
    """The text that a widget leads is often in a box of its own."""
    for _ in range(3):
        parent = widget.parent
        if not isinstance(parent, Element) or widget.tag in ("td", "th", "li"):
            return
        if any(node.text.strip() for node in islice(widget.previous_siblings, _MAX_ICON_PARTS)):
            return
        for node in islice(widget.next_siblings, _MAX_ICON_PARTS):
            if isinstance(node, Text | Element) and (words := node.text.strip()):
                if len(words) <= _MAX_ITEM and not words.startswith(mark):
                    texts = (inner for inner in (node, *node.descendants) if isinstance(inner, Text))
                    if first := next((text for text in texts if text.data.strip()), None):
                        first.data = f"{mark} {first.data}"
                return
        widget = parent


def check_box(box: Element, holder: Element) -> str:
    """The state of one that records something. One that is there for the reader to tick has none."""
    if box.tag != "input":
        is_ticked = "true" in (box.attr("aria-checked"), box.attr("data-checked"))
        if box.tag == "li" and len(box):
            box.insert(
                0,
                Element(
                    "input", {"type": "checkbox", "disabled": ""} | ({"checked": ""} if is_ticked else {})
                ),
            )
            return ""
    elif _is_record(box, holder):
        is_ticked = box.attr("checked") is not None
    else:
        return ""
    mark = "[x]" if is_ticked else "[ ]"
    if holder.tag == "li" and holder.select_one("div, p"):
        _write_before_text(box, mark)
        return ""
    return f"{mark} "


def _is_record(box: Element, holder: Element) -> bool:
    if box.attr("disabled") is not None or _TASKS.search(f"{box.attr('class')} {holder.attr('class')}"):
        return True
    if holder.tag not in ("li", "td") or box.attr("name") is not None or holder.find("ul"):
        return False
    item = holder.parent if holder.tag == "td" and holder.parent else holder
    near = (
        item,
        *islice(item.previous_siblings, _MAX_ICON_PARTS),
        *islice(item.next_siblings, _MAX_ICON_PARTS),
    )
    return any(isinstance(node, Element) and node.select_one("input[checked]") for node in near)


def choices(select: Element) -> str:
    """The options of a short list, but not a count to choose a quantity from, nor a way to sort."""
    if _CONTROL.search(f"{select.attr('name')} {select.attr('id')} {select.attr('class')}"):
        return ""
    options = list(islice(select.iter_elements("option"), _MAX_OPTIONS + 1))
    texts = [one_line(option.text or option.attr("label") or "") for option in options]
    if len(options) > _MAX_OPTIONS or (counts_up(texts[:5]) and texts[0] in ("0", "1")):
        return ""
    shown = [
        text if option.attr("disabled") is None else f"{text} (unavailable)"
        for option, text in zip(options, texts, strict=True)
        if text and option.attr("hidden") is None and option.attr("value") != ""
    ]
    return f" [{' | '.join(shown)}] " if shown else ""


def drawn_text(svg: Element) -> str:
    """The labels of a chart or diagram."""
    labels = [
        one_line(" ".join(label.strings) if label.select_one("[x], [dy], br, p") else label.text)
        for label in svg.iter_elements(("text", "foreignObject"))
        if label.parent and not label.parent.closest("defs, symbol, text, foreignObject, [display=none]")
    ]
    return f" {'; '.join(filter(None, labels))} " if any(labels) else ""
