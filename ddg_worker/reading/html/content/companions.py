"""What must not be parted from the kept text: a label from its value, and a heading from its section."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import build

_EDGE = re.compile(b"\0(?=\1)|\1(?=\0)")
_GAP = re.compile(b"\0+")
_LABEL_NAME = re.compile(r"label|key|term|name|title", re.IGNORECASE)
_COLONS = (":", "：")
_MAX_LABEL = 40
_MAX_VALUE = 200
_MAX_SECTION = 1500
_MAX_BUTTONS = 20
_LONG_PARAGRAPH = 150


def keep_paragraphs(draft: Draft) -> None:
    """A long paragraph amid the text, built like those that are kept on both sides, is part of it."""
    blocks, kept = draft.blocks, draft.kept
    gaps = [gap.span() for gap in _GAP.finditer(kept, kept.find(1), max(0, kept.rfind(1)))]
    dropped = [
        place
        for first, end in gaps
        if draft.prose(first, end) >= _LONG_PARAGRAPH
        for place in range(first, end)
        if blocks[place].box.tag == "p" and draft.prose(place, place + 1) >= _LONG_PARAGRAPH
    ]
    parents = {blocks[place].box.parent for place in dropped}
    alike = defaultdict(list)
    for parent in filter(None, parents):
        draft.check()
        for box in _children(draft, parent):
            if box.tag == "p" and box.end > box.first and kept[box.first]:
                alike[parent, box.names].append(box.first)
    for place in dropped:
        box = blocks[place].box
        others = alike[box.parent, box.names] if box.parent else []
        kept[place] = bool(others) and others[0] < place < others[-1]


def keep_headings(draft: Draft) -> None:
    """Without its heading, a section would seem to belong to the one before."""
    blocks, kept = draft.blocks, draft.kept
    # Where the next heading of each rank, or of a higher one, is.
    ends = [len(blocks)] * (len(HEADINGS) + 1)
    start = kept.find(1)
    for box in reversed([box for box in draft.boxes if box.tag in HEADINGS and box.first > start]):
        if box.end - box.first != 1:
            continue
        rank = HEADINGS[box.tag]
        if not kept[box.first] and kept.find(1, box.end, ends[rank]) >= 0:
            # A small box around it holds its permalink or its edit button.
            holder = next((it for it in outwards(box) if draft.size(box.end, it.end) > _MAX_BUTTONS), box)
            end = min(ends[rank], holder.end)
            kept[box.first] = draft.kept_size(box.end, end) * 2 > draft.size(box.end, end)
        ends[rank:] = [box.first] * (len(ends) - rank)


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
