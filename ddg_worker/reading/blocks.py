"""Cuts a page into blocks of text in one iterative walk.

This is the hot loop of page reading. It records only what choosing needs, and leaves Markdown for later.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line, weight
from ddg_worker.reading.listings import GUTTER_CLASSES, LISTING_CLASSES, is_gutter, is_listing
from ddg_worker.reading.visibility import Visibility

# Stands for <br>. Python counts it as whitespace, so plain text needs no extra step to lose it.
LINE_BREAK = "\x1e"
HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}

# The inline elements around a piece of text that show in Markdown, outermost first.
Style = tuple[Element, ...]

_INLINE, _BOX, _LINK, _MARK, _IMAGE, _BREAK, _LISTING, _BUTTON, _OPAQUE, _IGNORED = range(10)
_TAGS = {
    _BOX: "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p "
    "search section summary table tbody td tfoot th thead tr ul",
    _LINK: "a",
    _MARK: "code kbd samp tt sup sub del s strike q",
    _IMAGE: "img",
    _BREAK: "br",
    _LISTING: "pre xmp listing plaintext",
    _BUTTON: "button",
    _OPAQUE: "svg iframe video audio canvas embed input select textarea datalist map",
    _IGNORED: "head title script style template link meta source track noembed noframes rt rp",
}
_KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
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
    parts: list[str]
    styles: list[Style]


@dataclass(slots=True)
class Layout:
    blocks: list[Block] = field(default_factory=list)
    # In document order, so that a parent comes before its children.
    boxes: list[Box] = field(default_factory=list)
    # Each named element, with the block under way when it was met and how many parts that had.
    anchors: list[tuple[str, Element, int, int]] = field(default_factory=list)
    hidden: list[Element] = field(default_factory=list)


def cut(root: Element, visibility: Visibility, check: Callable[[], None]) -> Layout:
    layout = Layout()
    blocks, boxes, anchors = layout.blocks, layout.boxes, layout.anchors
    ordinary = (visibility.classes | GUTTER_CLASSES | LISTING_CLASSES).isdisjoint
    hidden_ids = visibility.ids
    box = Box(root, root.tag, None, 0, "", 0)
    boxes.append(box)
    parts: list[str] = []
    styles: list[Style] = []
    style: Style = ()
    in_link = False
    linked = 0
    lead = ""
    # The text with which the last inline element ended.
    closed = ""
    countdown = _CHECK_EVERY

    def flush() -> None:
        nonlocal parts, styles, linked, lead
        text = one_line("".join(parts))
        if text or "" in parts:
            size = weight(text)
            share = linked and min(size, linked * size // (len(text) or 1))
            blocks.append(Block(box, text, size, share, lead, parts, styles))
        parts, styles, linked, lead = [], [], 0, ""

    # Testing a node's exact type is much faster than isinstance, but tells the type checker nothing.
    children: Iterator[Any] = iter((root,))
    stack: list[tuple[Iterator[Any], int, Style, bool]] = []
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
            kind = _KINDS.get(tag, _INLINE)
            if kind == _IGNORED:
                continue
            countdown -= 1
            if not countdown:
                countdown = _CHECK_EVERY
                check()

            attr = node.attr
            classes = attr("class") or ""
            name = attr("id")
            if (
                attr("style")
                or (classes and not ordinary(classes.split()))
                or attr("hidden") is not None
                or name in hidden_ids
                or tag in ("noscript", "dialog")
            ):
                check()
                if is_gutter(node):
                    continue
                if visibility.hides(node):
                    layout.hidden.append(node)
                    if len(node):
                        continue
                    kind = _OPAQUE
                elif kind == _BOX and is_listing(node):
                    kind = _LISTING
            if kind == _BUTTON:
                # A button that opens a section is that section's title. Others only do things.
                opens = (
                    box.tag in HEADINGS or box.tag == "dt" or attr("aria-expanded") or attr("aria-controls")
                )
                kind = _INLINE if opens or parts else _BOX
            if parts and (kind in (_BOX, _LISTING)):
                flush()
            if name:
                anchors.append((name, node, len(blocks), len(parts)))

            if kind == _BOX:
                role = attr("role") or attr("itemprop")
                if name or role:
                    classes = f"{classes} {name or ''} {role or ''}"
                box = Box(node, tag, box, len(boxes), classes, len(blocks))
                boxes.append(box)
                lead = ""
                stack.append((children, kind, style, in_link))
            elif kind <= _MARK:
                stack.append((children, kind, style, in_link))
                if not parts:
                    lead = classes or lead
                elif parts[-1] is closed and kind != _MARK and _starts_afresh(closed, node, style):
                    parts.append(" ")
                    styles.append(style)
                if kind == _LINK:
                    if name := attr("name"):
                        anchors.append((name, node, len(blocks), len(parts)))
                    if not in_link and attr("href") is not None:
                        in_link = True
                        style = (*style, node)
                elif kind == _MARK and len(style) < _MAX_MARKS:
                    style = (*style, node)
            else:
                if kind == _IMAGE:
                    if attr("alt"):
                        parts.append("")
                        styles.append((*style, node))
                elif kind == _BREAK:
                    if parts and _ends_in_break(parts):
                        flush()
                    elif parts:
                        parts.append(LINE_BREAK)
                        styles.append(style)
                elif kind == _LISTING:
                    _add_listing(layout, node, box, classes)
                continue
            children = iter(node)
            break
        else:
            if not stack:
                break
            children, kind, style, in_link = stack.pop()
            if kind == _BOX:
                if parts:
                    flush()
                box.end = len(blocks)
                box.last = len(boxes) - 1
                box = box.parent or box
            elif parts:
                closed = parts[-1]
    if parts:
        flush()
    box.end = len(blocks)
    box.last = len(boxes) - 1
    return layout


def _starts_afresh(before: str, element: Element, style: Style) -> bool:
    """Whether an inline element that touches the one before is a separate label, set apart by a style sheet."""
    last = before[-1:]
    if not (last.islower() or last.isdigit() or last in (")", "%")) or any(mark.tag != "a" for mark in style):
        return False
    first = next(element.strings, "")[:1]
    return first.isupper() or first in ("$", "€", "£") or (first.isdigit() and not last.isdigit())


def _ends_in_break(parts: list[str]) -> bool:
    """Two line breaks in a row are how older pages end a paragraph."""
    return parts[-1] == LINE_BREAK or (len(parts) > 1 and parts[-2] == LINE_BREAK and parts[-1].isspace())


def _add_listing(layout: Layout, listing: Element, parent: Box, classes: str) -> None:
    position = len(layout.blocks)
    for named in listing.select("[id], a[name]"):
        layout.anchors.append((named.attr("id") or named.attr("name") or "", named, position, 0))
    if text := one_line(listing.text):
        index = len(layout.boxes)
        box = Box(listing, "pre", parent, index, classes, position, position + 1, index)
        layout.boxes.append(box)
        layout.blocks.append(Block(box, text, weight(text), 0, "", [], []))
