"""Tells when two neighbouring blocks are a label and its value, as in a grid of specifications."""

import re

from ddg_worker.reading.html.blocks import Block, Box, Layout

MAX_LABEL = 40
_MAX_VALUE = 160
_MAX_WRAPPERS = 4
_COLONS = (":", "：")
_LABEL = re.compile(r"label|(?<![a-z])(?:key|term)(?![a-z])", re.IGNORECASE).search
_VALUE = re.compile(r"value|amount|(?<![a-z])val(?![a-z])", re.IGNORECASE).search
_DIGIT = re.compile(r"\d").search


def joint(first: Block, second: Block, layout: Layout) -> str:
    """What to write between them on one line, or nothing if they are no pair."""
    if first.linked or not first.size or not second.parts or not 0 < second.size <= _MAX_VALUE:
        return ""
    holder = _holder(first.box)
    if holder is not _holder(second.box) or second.text.endswith(_COLONS) or first.box is second.box:
        return ""
    are_alone = holder.end - holder.first == 2
    if first.text.endswith(_COLONS):
        return " " if are_alone or second.box.tag != "p" else ""
    if ":" in first.text or ": " in second.text:
        return ""
    if not are_alone:
        # In a flat grid, only the way it ends tells whether a label is for the value before it or after.
        ends_in_value = _VALUE(_names(layout.blocks[holder.end - 1]))
        return ": " if ends_in_value and _is_label(first) and _VALUE(_names(second)) else ""
    if _is_label(second) and not _is_label(first):
        return " " if _DIGIT(first.text) else ""
    if _DIGIT(first.text[:1]):
        return ""
    if _is_label(first) or _VALUE(_names(second)):
        return ": "
    is_measure = second.size <= MAX_LABEL and not second.linked and _DIGIT(second.text)
    is_name = first.text[-1].isalpha() and first.text.count(" ") < 4 and not _DIGIT(first.text)
    return ": " if is_measure and is_name and _has_twin(holder, layout) else ""


def _names(block: Block) -> str:
    return f"{block.box.names} {block.lead}"


def _is_label(block: Block) -> bool:
    return bool(_LABEL(names := _names(block))) and not _VALUE(names)


def _holder(box: Box) -> Box:
    """The nearest box that has other blocks too."""
    for _ in range(_MAX_WRAPPERS):
        if box.parent is None or box.end - box.first > 1:
            break
        box = box.parent
    return box


def _has_twin(holder: Box, layout: Layout) -> bool:
    beside = [
        layout.blocks[place] for place in (holder.first - 1, holder.end) if 0 <= place < len(layout.blocks)
    ]
    return any(
        (twin := _holder(block.box)).end - twin.first == 2
        and (twin.tag, twin.names) == (holder.tag, holder.names)
        for block in beside
    )
