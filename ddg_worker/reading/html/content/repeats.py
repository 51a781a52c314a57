"""Tells which boxes are built alike, as the posts of a thread and the entries of a list are."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ddg_worker.reading.html.blocks import Box

COMMENT = re.compile(r"(?:^|[ _-])(?:comment|reply|remark)(?:[_-]?item)?(?: |$)", re.IGNORECASE)
_VARYING = re.compile(r"\d+|odd|even|^alt$", re.IGNORECASE)
_MAX_NAME = 60
_MAX_UNNAMED = 3


def build(box: Box) -> str:
    """The box's tag and first name. One with no name is known by the boxes around it."""
    found = ""
    for _ in range(_MAX_UNNAMED):
        name = _first_name(box.names[:_MAX_NAME])
        found += f"{box.tag}.{name}<"
        if name or box.parent is None:
            break
        box = box.parent
    return found


@lru_cache(maxsize=2048)
def _first_name(names: str) -> str:
    return _VARYING.sub("", names.lstrip().partition(" ")[0])


def outermost(boxes: Iterable[Box]) -> Iterator[Box]:
    """Of boxes in the page's order, those that are not inside another."""
    end = 0
    for box in boxes:
        if box.first >= end:
            end = box.end
            yield box
