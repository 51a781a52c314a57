"""A reply in the making: which of a page's blocks it keeps, and which it adds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, compress
from operator import sub

from ada_url import join_url
from turbohtml import Element

from ddg_worker.reading.characters import weight
from ddg_worker.reading.html.blocks import HEADINGS, Block, Box
from ddg_worker.reading.html.content.wording import date_in
from ddg_worker.reading.html.declared import Item, types_of
from ddg_worker.reading.html.parsing import Page

_HEADLINE_PART = 24
_H1_MERIT = 20
_MAX_ADDRESS = 500


class Draft:
    """Blocks are known by their place in the page's layout, which stays the same until `finish`."""

    def __init__(
        self,
        page: Page,
        check: Callable[[], None],
        kept: bytearray | None = None,
        kinds: Mapping[str, float] | None = None,
        series: Sequence[Sequence[Box]] = (),
    ) -> None:
        self.page = page
        self.check = check
        self.blocks = page.layout.blocks
        self.boxes = page.layout.boxes
        # With no guess, the reply has every block, and an extractor can only add to it.
        self.is_whole = kept is None
        self.kept = bytearray(b"\1" * len(self.blocks)) if kept is None else kept
        # The model's log odds that the page is of each kind. Empty if it made no guess.
        self.kinds = kinds or {}
        # Boxes of several blocks that the model found to be built alike.
        self.series = series
        # What an extractor has found the page to be. Those after it leave such a page alone.
        self.kind = ""
        self.notes: list[str] = []
        self.has_noted_comments = False
        self._sizes = [block.size for block in self.blocks]
        self._prose = [block.size - block.linked for block in self.blocks]
        self._size_before = [0, *accumulate(self._sizes)]
        self._prose_before = [0, *accumulate(self._prose)]
        self._added: list[tuple[int, Block]] = []
        self._moved: set[int] = set()

    def keep(self, first: int, end: int) -> None:
        self.kept[first:end] = b"\1" * len(self.kept[first:end])

    def drop(self, first: int, end: int) -> None:
        if not self.is_whole:
            self.kept[first:end] = bytes(len(self.kept[first:end]))

    def add(self, place: int, text: str, tag: str = "p") -> None:
        """Put one line before the block at this place, as a paragraph or a heading."""
        self._added.append(
            (
                min(place, len(self.blocks)),
                Block(self._new_box(tag), text, weight(text), 0, "", (text,), ((),)),
            )
        )

    def move(self, source: int, place: int, tag: str = "p") -> None:
        """Write a block of text before the one at this place instead."""
        if (block := self.blocks[source]).parts and source not in self._moved:
            self._moved.add(source)
            self._added.append((place, replace(block, box=self._new_box(tag))))
            self.drop(source, source + 1)

    def _new_box(self, tag: str) -> Box:
        return Box(Element(tag), tag, self.boxes[0], 0, "", 0)

    def demote_headings(self, box: Box, rank: int) -> None:
        """Put the headings in a box below one of this rank."""
        for inner in self.boxes[box.index : box.last + 1]:
            if inner.tag in HEADINGS:
                inner.tag = f"h{min(max(HEADINGS[inner.tag], rank) + 1, len(HEADINGS))}"

    def size(self, first: int, end: int) -> int:
        return self._size_before[end] - self._size_before[first]

    def prose(self, first: int, end: int) -> int:
        """How much of these blocks' text is outside links."""
        return self._prose_before[end] - self._prose_before[first]

    def kept_size(self, first: int, end: int) -> int:
        return sum(compress(self._sizes[first:end], self.kept[first:end]))

    def kept_prose(self) -> int:
        return sum(compress(self._prose, self.kept))

    def declared(self, *types: str, may_be_marked: bool) -> list[Item]:
        """The declared items of these types. Microdata takes a walk of the page, so it needs a reason."""
        declared = self.page.declared
        if may_be_marked:
            return declared.of_type(*types)
        return [item for item, names in self._json_types if not names.isdisjoint(types)]

    @cached_property
    def _json_types(self) -> list[tuple[Item, set[str]]]:
        return [(item, set(types_of(item))) for item in self.page.declared.json_ld]

    def address(self, reference: str) -> str:
        """The web address that a link leads to, or nothing."""
        try:
            url = join_url(self.page.base_url, reference) if reference.strip() else ""
        except ValueError:
            return ""
        return url if url.startswith(("http:", "https:")) and len(url) <= _MAX_ADDRESS else ""

    def box_around(self, element: Element) -> Box:
        """The element's own box, or else the nearest one around it."""
        boxes = self.box_of
        node: object = element
        while isinstance(node, Element):
            if node in boxes:
                return boxes[node]
            node = node.parent
        return self.boxes[0]

    @cached_property
    def box_of(self) -> dict[Element, Box]:
        return {box.element: box for box in self.boxes}

    @cached_property
    def names(self) -> str:
        """Every box's names, between spaces: a cheap way to rule a kind of page out."""
        return f" {' '.join(self._distinct_names)} "

    @cached_property
    def _distinct_names(self) -> dict[str, None]:
        return {box.names: None for box in self.boxes}

    def named(self, *parts: str) -> list[Box]:
        """The boxes that have one of these in their names."""
        found = {names for part in parts for names in self._distinct_names if part in names}
        return [box for box in self.boxes if box.names in found] if found else []

    @cached_property
    def dates(self) -> dict[int, str]:
        """The date in each short block that has one."""
        return {place: date for place, block in enumerate(self.blocks) if (date := date_in(block.text))}

    @cached_property
    def headline(self) -> int | None:
        """The heading that best repeats the page's title, or else its first <h1>."""
        title = f"{self.page.metadata.title} {self.page.declared.meta.get('og:title', '')}".lower()
        best, found = 0, None
        for place, block in enumerate(self.blocks):
            if block.box.tag in HEADINGS and block.size:
                text = block.text.lower()
                merit = 0
                if text[:_HEADLINE_PART] in title or text[-_HEADLINE_PART:] in title:
                    merit = sum(
                        [(weight(word) + 1) * (1 if word in title else -1) for word in text[:300].split()]
                    )
                merit = max(merit, 0) + _H1_MERIT * (block.box.tag == "h1")
                if merit > best:
                    best, found = merit, place
        return found

    def finish(self) -> list[int]:
        """Put the added blocks into the layout, and give the places of all that are kept."""
        for source in self._moved:
            self.drop(source, source + 1)
        if self._added:
            self._added.sort(key=lambda added: added[0])
            self._make_room([place for place, _ in self._added])
            self._insert()
        return list(compress(range(len(self.kept)), self.kept))

    def _make_room(self, places: list[int]) -> None:
        counts = [0] * (len(self.blocks) + 1)
        for place in places:
            counts[place] += 1
        # The new place of each block, and of the first that is added before it.
        starts = [place + added for place, added in enumerate(accumulate(counts))]
        fronts = list(map(sub, starts, counts))
        for box in self.boxes[1:]:
            box.end = fronts[box.end] if box.end > box.first else starts[box.first]
            box.first = starts[box.first]
        self.boxes[0].end += len(places)
        layout = self.page.layout
        # An anchor that stood where a block is added now leads to that block.
        layout.anchors[:] = [
            (name, element, (starts if parts else fronts)[place], parts)
            for name, element, place, parts in layout.anchors
        ]
        layout.links[:] = [(link, starts[place]) for link, place in layout.links]

    def _insert(self) -> None:
        blocks: list[Block] = []
        kept = bytearray()
        start = 0
        for place, block in self._added:
            blocks += self.blocks[start:place]
            kept += self.kept[start:place] + b"\1"
            block.box.first, block.box.end = len(blocks), len(blocks) + 1
            blocks.append(block)
            start = place
        self.blocks[:] = blocks + self.blocks[start:]
        self.kept = kept + self.kept[start:]


def outwards(box: Box | None) -> Iterator[Box]:
    """The box and all those around it."""
    while box:
        yield box
        box = box.parent
