"""Cuts a page into blocks of text in one iterative walk.

This is the hot loop of page reading. It records only what choosing needs, and leaves Markdown for later.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line, weight
from ddg_worker.reading.html import kinds, widgets
from ddg_worker.reading.html.kinds import BOX, BREAK, IGNORED, IMAGE, INLINE, LINK, LISTING, MARK, UNSURE
from ddg_worker.reading.html.limits import refuse_many
from ddg_worker.reading.html.spacing import between_digits, starts_afresh
from ddg_worker.reading.html.traits import (
    DOUBTFUL,
    SIDE_NOTE,
    SPACED,
    STRUCK,
    TO_EXAMINE,
    ClassTraits,
    StyleTraits,
)
from ddg_worker.reading.html.visibility import Visibility

# Stands for <br>. Python counts it as whitespace, so plain text needs no extra step to lose it.
LINE_BREAK = "\x1e"
HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}

# The inline elements around a piece of text that show in Markdown, outermost first.
Style = tuple[Element, ...]
# Most blocks are one plain piece, and share this to save memory.
_UNSTYLED: tuple[Style] = ((),)

_EXACT_MARKS = frozenset({"code", "kbd", "samp", "tt", "sup", "sub"})
_MAX_MARKS = 4
_CHECK_EVERY = 2000


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds `blocks[first:end]`, and the boxes after it up to `last`."""

    element: Element
    tag: str
    parent: "Box | None"
    index: int
    # Its class, id, role and itemprop.
    names: str
    first: int
    end: int = 0
    last: int = 0


@dataclass(slots=True, eq=False)
class Block:
    """A run of inline content, or a code listing."""

    box: Box
    text: str
    size: int
    # How much of `size` is inside links.
    linked: int
    # The class of the inline element that it starts with.
    lead: str
    # The raw pieces of text with their styles. An image is an empty piece. A listing has none.
    parts: Sequence[str]
    styles: Sequence[Style]


@dataclass(slots=True)
class Layout:
    blocks: list[Block] = field(default_factory=list)
    # In document order, so that a parent comes before its children.
    boxes: list[Box] = field(default_factory=list)
    # Each named element, with the block under way when it was met and how many parts that had.
    anchors: list[tuple[str, Element, int, int]] = field(default_factory=list)
    # Each link, with the block under way when it was met.
    links: list[tuple[Element, int]] = field(default_factory=list)
    hidden: list[Element] = field(default_factory=list)
    with_menus: bool = False
    skipped_menus: bool = False


def cut(root: Element, visibility: Visibility, check: Callable[[], None], *, menus: bool) -> Layout:
    """Without `menus`, the site's own menus are passed over. They are a third of a typical page."""
    examiner = kinds.Examiner(visibility, check, menus=menus)
    layout = Layout(hidden=examiner.hidden, with_menus=menus)
    blocks, boxes, anchors, links = layout.blocks, layout.boxes, layout.anchors, layout.links
    class_traits, style_traits = ClassTraits(visibility.classes, visibility.styled), StyleTraits()
    hidden_ids = visibility.ids
    kind_of = kinds.OF_TAG.get
    box = Box(root, root.tag, None, 0, "", 0)
    boxes.append(box)
    parts: list[str] = []
    styles: list[Style] = []
    # The places in `parts` where digits meet an element's edge.
    edges: list[tuple[int, Element]] = []
    style: Style = ()
    in_link = False
    linked = elements = 0
    next_check = _CHECK_EVERY
    lead = ""
    # The text with which the last inline element ended.
    closed = ""

    # Testing a node's exact type is much faster than isinstance, but tells the type checker nothing.
    children: Iterator[Any] = iter((root,))
    stack: list[tuple[Iterator[Any], Any, int, Style, bool]] = []
    while True:
        for node in children:
            if type(node) is Text:
                data = node.data
                if parts or not data.isspace():
                    parts.append(data)
                    styles.append(style)
                    if in_link:
                        linked += len(data.strip()) + 1
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            kind = kind_of(tag, INLINE)
            if kind == IGNORED:
                continue
            names = node.attr("class") or ""
            traits = class_traits[names]
            name = role = None
            words = ""
            # Most elements have a class or nothing, and counting attributes is cheaper than asking for each.
            if len(node.attrs) > (names != ""):
                name, role = node.attr("id"), node.attr("role")
                if css := node.attr("style"):
                    traits |= style_traits[css]
                if node.attr("hidden") is not None or (name and name in hidden_ids):
                    traits |= DOUBTFUL
                if kind == LINK:
                    if label := node.attr("name"):
                        anchors.append((label, node, len(blocks), len(parts)))
                elif kind >= BOX:
                    if (purpose := role or node.attr("itemprop")) or name:
                        names = f"{names} {name or ''} {purpose or ''}"
                    if tag == "li" and node.attr("data-checked"):
                        role = "checkbox"
            if kind >= UNSURE or (traits and traits & TO_EXAMINE) or (role and role in kinds.ROLES):
                kind, tag, words = examiner.examine(node, kind, traits, role, box.element, bool(parts))
                if kind == IGNORED:
                    if parts and parts[-1][-1:].isdigit():
                        edges.append((len(parts), node))
                    continue
            if parts:
                if kind >= LISTING:
                    _add_block(blocks, box, parts, styles, edges, linked, lead)
                    parts, styles, linked = [], [], 0
                elif kind != MARK:
                    last = parts[-1]
                    if last[-1:].isdigit():
                        edges.append((len(parts), node))
                    if traits & SPACED or (last is closed and _is_loose(style) and starts_afresh(last, node)):
                        parts.append(" ")
                        styles.append(style)
            if name:
                anchors.append((name, node, len(blocks), len(parts)))

            if kind == BOX:
                box = Box(node, tag, box, len(boxes), names, len(blocks))
                boxes.append(box)
                lead = ""
                stack.append((children, node, kind, style, in_link))
            elif kind <= MARK and (len(node) or kind == LINK):
                stack.append((children, node, kinds.SPACED if traits & SPACED else kind, style, in_link))
                if not parts:
                    lead = names or lead
                if kind == LINK:
                    if not in_link and node.attr("href") is not None:
                        in_link = True
                        style = (*style, node)
                        links.append((node, len(blocks)))
                elif kind == MARK and len(style) < _MAX_MARKS:
                    style = (*style, node)
            else:
                if words:
                    parts.append(words)
                    styles.append(style)
                elif kind == IMAGE:
                    if node.attr("alt"):
                        parts.append("")
                        styles.append((*style, node))
                elif kind == BREAK:
                    if parts and len(style) == in_link and _ends_in_break(parts):
                        _add_block(blocks, box, parts, styles, edges, linked, lead)
                        parts, styles, linked, lead = [], [], 0, ""
                    elif parts:
                        parts.append(LINE_BREAK)
                        styles.append(style)
                elif kind == LISTING:
                    check()
                    _add_listing(layout, node, box, names)
                elif not (parts or in_link) and (
                    widgets.may_be_mark(names) or (tag == "svg" and _is_item(box))
                ):
                    widgets.mark_item(node)
                continue
            if traits and traits & (STRUCK | SIDE_NOTE) and len(style) < _MAX_MARKS:
                style += kinds.implied_marks(traits, kind, style, bool(parts))
            if words:
                parts.append(words)
                styles.append(style)
            elements += 1
            if elements > next_check:
                # A tree can have more elements than its markup has tags.
                refuse_many(elements)
                next_check += _CHECK_EVERY
                check()
            children = iter(node)
            break
        else:
            if stack:
                children, node, kind, style, in_link = stack.pop()
            else:
                kind = BOX
            if kind == BOX:
                if not parts and box.tag == "td" and box.first == len(blocks):
                    parts, styles = ([words], [()]) if (words := widgets.cell_meaning(node)) else ([], [])
                if parts:
                    _add_block(blocks, box, parts, styles, edges, linked, lead)
                    parts, styles, linked, lead = [], [], 0, ""
                box.end = len(blocks)
                box.last = len(boxes) - 1
                if box.parent is None:
                    layout.skipped_menus = examiner.skipped_menus
                    return layout
                box = box.parent
            elif parts:
                closed = parts[-1]
                if kind == kinds.SPACED:
                    parts.append(" ")
                    styles.append(style)
                elif closed[-1:].isdigit():
                    edges.append((len(parts), node))


def _add_block(
    blocks: list[Block],
    box: Box,
    parts: list[str],
    styles: list[Style],
    edges: list[tuple[int, Element]],
    linked: int,
    lead: str,
) -> None:
    if edges:
        _part_numbers(parts, styles, edges, box)
        edges.clear()
    text = one_line("".join(parts))
    if text or "" in parts:
        size = len(text) if text.isascii() else weight(text)
        share = linked and (size if linked >= len(text) else linked * size // len(text))
        if len(parts) == 1 and not styles[0]:
            blocks.append(Block(box, text, size, share, lead, (text,), _UNSTYLED))
        else:
            blocks.append(Block(box, text, size, share, lead, parts, styles))


def _part_numbers(parts: list[str], styles: list[Style], edges: list[tuple[int, Element]], box: Box) -> None:
    """Keep two numbers in neighbouring elements from reading as one."""
    # At one place, the element that opens says more than those that close.
    for place, edge in reversed(edges):
        after = next(filter(None, parts[place : place + 3]), "")
        before = parts[place - 1]
        if after[:1].isdigit() and before[-1].isdigit() and _is_loose(styles[place - 1] + styles[place]):
            parts[place - 1] += between_digits(before, edge, after, in_prose=box.tag == "p")


def _is_item(box: Box) -> bool:
    return box.tag in ("li", "td") or (box.parent is not None and box.parent.tag == "li")


def _is_loose(style: Style) -> bool:
    """Whether a space may be added, as it may not in code or an exponent."""
    return not style or _EXACT_MARKS.isdisjoint([mark.tag for mark in style])


def _ends_in_break(parts: list[str]) -> bool:
    """Two line breaks in a row are how older pages end a paragraph."""
    return parts[-1] == LINE_BREAK or (len(parts) > 1 and parts[-2] == LINE_BREAK and parts[-1].isspace())


def _add_listing(layout: Layout, listing: Element, parent: Box, classes: str) -> None:
    position = len(layout.blocks)
    for named in listing.select("[id], a"):
        if name := named.attr("id") or named.attr("name"):
            layout.anchors.append((name, named, position, 0))
        if named.attr("href"):
            layout.links.append((named, position))
    if text := one_line(listing.text):
        index = len(layout.boxes)
        box = Box(listing, "pre", parent, index, classes, position, position + 1, index)
        layout.boxes.append(box)
        layout.blocks.append(Block(box, text, weight(text), 0, "", [], []))
