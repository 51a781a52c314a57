"""The label that a browser shows before each item of a list."""

import re

from ddg_worker.reading.html.blocks import Box, Layout

_STYLE = re.compile(r"(lower|upper)[-_]?(alpha|latin|roman)")
_TYPES = {"a": "lower alpha", "A": "upper alpha", "i": "lower roman", "I": "upper roman"}
_OWN_LABEL = re.compile(r"\((?:\d{1,3}|[a-z]|[ivx]{1,5})\)|(?:\d{1,3}(?:\.\d{1,3}){0,3}|[a-z])[.)] ")
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_MAX_LETTERED = 3999


def labels(ordered: Box, layout: Layout) -> dict[Box, str]:
    """For the items of an <ol>. Those that write their own labels get none."""
    items = []
    index = ordered.index + 1
    while index <= ordered.last:
        child = layout.boxes[index]
        if child.tag == "li":
            items.append(child)
        # Items go on counting through the wrappers that editors put around them.
        index = index + 1 if child.tag == "div" else child.last + 1
    filled = [item for item in items[:3] if item.end > item.first]
    if filled and all(_OWN_LABEL.match(layout.blocks[item.first].text) for item in filled):
        return dict.fromkeys(items, "-")
    step = 1 if ordered.element.attr("reversed") is None else -1
    number = _integer(ordered.element.attr("start"), 1 if step > 0 else len(items))
    style = _style(ordered)
    found = {}
    for item in items:
        number = _integer(item.element.attr("value"), number)
        found[item] = f"{_written(number, _style(item) or style)}."
        number += step
    return found


def _style(box: Box) -> str:
    named = _STYLE.search(f"{box.element.attr('style')} {box.names}".lower())
    return f"{named[1]} {named[2]}" if named else _TYPES.get(box.element.attr("type") or "", "")


def _written(number: int, style: str) -> str:
    if not style or not 0 < number <= _MAX_LETTERED:
        return str(number)
    text = ""
    if style.endswith("roman"):
        for value, numeral in _NUMERALS:
            times, number = divmod(number, value)
            text += numeral * times
    while number:
        number, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) + text
    return text.upper() if style.startswith("upper") else text


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default
