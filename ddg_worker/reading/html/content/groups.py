"""Groups blocks into the units that are kept or dropped whole, and units into the regions that hold them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from ddg_worker.reading.html.blocks import Block, Box
from ddg_worker.reading.html.parsing import Page

_LISTS = ("ul", "ol")


@dataclass(slots=True)
class Units:
    """Columns with one entry for each unit: a paragraph, heading, listing, table or list."""

    # Its first block with text, and the range of all its blocks.
    heads: list[Block]
    ranges: list[tuple[int, int]]
    sizes: list[int]
    linked: list[int]
    # Its place in `boxes`.
    homes: list[int]
    # The boxes that hold units, parents first, each with its parent's place and its range of units.
    boxes: list[Box]
    parents: list[int]
    extents: list[tuple[int, int]]


def group(page: Page, check: Callable[[], None]) -> Units:
    blocks = page.layout.blocks
    boxes, parents, wholes = _holders(page, check)
    check()
    places = {box: place for place, box in enumerate(boxes)}
    size_before = [0, *accumulate([block.size for block in blocks])]
    linked_before = [0, *accumulate([block.linked for block in blocks])]
    heads, ranges, homes = [], [], []
    starts = [0] * (len(blocks) + 1)
    end = 0
    for index, block in enumerate(blocks):
        if index < end:
            continue
        whole = wholes.get(index)
        end = whole.end if whole else index + 1
        if size_before[end] > size_before[index]:
            heads.append(block if block.size else next(inner for inner in blocks[index:end] if inner.size))
            ranges.append((index, end))
            homes.append(places[whole or block.box])
            starts[index + 1] = 1
    check()
    units_before = list(accumulate(starts))
    return Units(
        heads,
        ranges,
        [size_before[end] - size_before[first] for first, end in ranges],
        [linked_before[end] - linked_before[first] for first, end in ranges],
        homes,
        boxes,
        parents,
        [(units_before[box.first], units_before[box.end]) for box in boxes],
    )


def _holders(page: Page, check: Callable[[], None]) -> tuple[list[Box], list[int], dict[int, Box]]:
    """The boxes that have content and are not inside a unit, and by first block those that are a unit."""
    everything = page.layout.boxes
    tags = [box.tag for box in everything]
    boxes = [everything[0]]
    parents = [0]
    places = {everything[0]: 0}
    wholes = {}
    skip_to = 1
    for box in everything:
        if box.index < skip_to or box.end == box.first or box.parent is None:
            continue
        places[box] = len(boxes)
        boxes.append(box)
        parents.append(places[box.parent])
        if box.tag in _LISTS:
            check()
            is_whole = _is_plain_list(tags[box.index : box.last + 1], box.end - box.first)
        else:
            is_whole = box.tag == "table" and box in page.tables
        if is_whole:
            wholes[box.first] = box
            skip_to = box.last + 1
    return boxes, parents, wholes


def _is_plain_list(tags: list[str], blocks: int) -> bool:
    """Lists also lay out threads and grids of cards, whose parts are chosen one by one."""
    return blocks <= 2 * tags.count("li") or tags.count("div") <= 2 * tags.count("pre")
