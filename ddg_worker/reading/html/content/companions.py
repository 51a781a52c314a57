"""What must not be parted from the kept text: a label from its value, and a note from its mark."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import build

_EDGE = re.compile(b"\0(?=\1)|\1(?=\0)")
_LABEL_NAME = re.compile(r"label|key|term|name|title", re.IGNORECASE)
_NOTE_NAME = re.compile(r"fn|[nN]ote|ftn|\bref|cite|^(?:[fn]|foot)?[-_:]?\d{1,3}$")
_MARK = re.compile(r"[\[(]?(?:(?:note |fn ?)?\d{1,3}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})[\])]?", re.IGNORECASE)
_COLONS = (":", "：")
_OWN_SHAPE = frozenset({*HEADINGS, "dt", "dd", "td", "th", "pre", "li", "summary"})
_MAX_LABEL = 40
_MAX_VALUE = 200
_MAX_SECTION = 1500
_MAX_JOINED = 80
_MAX_NOTE_BLOCKS = 12


def keep_pairs(draft: Draft) -> None:
    """Where the choice changes inside a grid of labels and values, keep the whole grid."""
    grids: set[Box] = set()
    for edge in [match.start() for match in _EDGE.finditer(draft.kept)]:
        pair = _pair_at(draft, edge if draft.kept[edge] else edge + 1)
        if pair is None:
            _keep_term(draft, edge)
            _keep_section(draft, edge)
        elif pair.parent and pair.parent not in grids:
            grids.add(pair.parent)
            for other in _children(draft, pair.parent):
                if build(other) == build(pair) and _is_pair(draft, other):
                    draft.keep(other.first, other.end)


def _pair_at(draft: Draft, place: int) -> Box | None:
    pairs = [box for box in islice(outwards(draft.blocks[place].box), 4) if box.end - box.first == 2]
    return pairs[-1] if pairs and _is_pair(draft, pairs[-1]) else None


def _is_pair(draft: Draft, box: Box) -> bool:
    if box.end - box.first != 2:
        return False
    label, value = draft.blocks[box.first : box.end]
    if not (0 < label.size <= _MAX_LABEL and 0 < value.size <= _MAX_VALUE) or label.linked:
        return False
    return (
        label.text.endswith(_COLONS)
        or label.box.tag == "dt"
        or bool(_LABEL_NAME.search(label.box.names + label.lead))
    )


def _keep_term(draft: Draft, edge: int) -> None:
    """A label and a value that follow each other, with no box around the two."""
    label, value = draft.blocks[edge : edge + 2]
    is_label = label.size <= _MAX_LABEL and (label.box.tag == "dt" or label.text.endswith(_COLONS))
    if is_label and label.box.parent is value.box.parent and value.size <= _MAX_VALUE and not value.linked:
        draft.keep(edge, edge + 2)
    elif label.text.endswith(("?", "？")) and label.size <= _MAX_VALUE and label.box.tag == "button":
        draft.kept[edge] |= draft.kept[edge + 1]


def _keep_section(draft: Draft, edge: int) -> None:
    """A heading that is kept with nothing under it says that there is nothing."""
    heading = draft.blocks[edge].box
    section = heading.parent
    if draft.kept[edge] and heading.tag in HEADINGS and section and section.first == edge:
        size = draft.size(edge + 1, section.end)
        is_prose = size < _MAX_SECTION and draft.prose(edge + 1, section.end) * 3 > 2 * size
        if is_prose and not any(draft.kept[edge + 1 : section.end]):
            draft.keep(edge, section.end)


def _children(draft: Draft, parent: Box) -> Iterator[Box]:
    index = parent.index + 1
    while index <= parent.last:
        yield draft.boxes[index]
        index = draft.boxes[index].last + 1


def join_pairs(draft: Draft) -> None:
    """A label and its short value go on one line, so that no window or passage can part them."""
    blocks = draft.blocks
    for place in [
        place for place, block in enumerate(blocks) if block.size <= _MAX_LABEL and block.text[-1:] in _COLONS
    ]:
        pair = _pair_at(draft, place)
        if not pair or pair.first != place or not all(draft.kept[place : place + 2]):
            continue
        label, value = blocks[place : place + 2]
        is_plain = all(_OWN_SHAPE.isdisjoint([block.box.tag]) and block.parts for block in (label, value))
        if is_plain and value.size <= _MAX_JOINED and not pair.element.closest("table"):
            blocks[place] = replace(
                label,
                text=f"{label.text} {value.text}",
                size=label.size + 1 + value.size,
                parts=[*label.parts, " ", *value.parts],
                styles=[*label.styles, (), *value.styles],
            )
            draft.kept[place + 1] = False


def keep_notes(draft: Draft) -> None:
    """Keep each note that a mark in the kept text points to."""
    kept = draft.kept
    dropped = {
        name: (element, place)
        for name, element, place, _ in draft.page.layout.anchors
        if place < len(kept) and not kept[place] and _NOTE_NAME.search(name)
    }
    for link in draft.page.tree.select("a[href*='#']") if dropped else ():
        target = dropped.get((link.attr("href") or "").partition("#")[2])
        if target and _MARK.fullmatch(link.text.strip()):
            source = draft.box_around(link)
            if kept.find(1, source.first, source.end) >= 0:
                element, place = target
                note = draft.box_around(element)
                is_whole = note.first <= place and note.end - note.first <= _MAX_NOTE_BLOCKS
                draft.keep(place, max(note.end, place + 1) if is_whole else place + 1)
