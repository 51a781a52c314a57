"""Cuts a page into blocks of text in one iterative walk.

This is the hot loop of page reading. It records only what choosing needs, and leaves Markdown for later.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line, weight
from ddg_worker.reading.html.limits import refuse_many
from ddg_worker.reading.html.markdown.code import GUTTER_CLASSES, LISTING_CLASSES, is_gutter, is_listing
from ddg_worker.reading.html.visibility import Visibility

# Stands for <br>. Python counts it as whitespace, so plain text needs no extra step to lose it.
LINE_BREAK = "\x1e"
HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}

# The inline elements around a piece of text that show in Markdown, outermost first.
Style = tuple[Element, ...]
# Most blocks are one plain piece, and share this to save memory.
_UNSTYLED: tuple[Style] = ((),)

# The order matters: those up to _MARK are inline containers, and those from _LISTING on end a block.
_INLINE, _LINK, _MARK, _IMAGE, _BREAK, _BUTTON, _OPAQUE, _IGNORED, _LISTING, _BOX, _DOUBTFUL_BOX, _END = (
    range(12)
)
_TAGS = {
    _BOX: "address article aside blockquote body caption center dd details dir div dl dt fieldset figcaption "
    "figure form h1 h2 h3 h4 h5 h6 hgroup hr legend li main menu ol p search section summary table tbody td "
    "tfoot th thead tr ul",
    _DOUBTFUL_BOX: "nav header footer noscript dialog",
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
_NOTABLE_STYLE = re.compile(
    r"none|hidden|collapse|-\d{4}|rect|(?:size|opacity) ?: ?0|pre", re.IGNORECASE
).search
_NOTE = re.compile(r"note|warning|caution|danger|important|admonition|callout|\btip\b").search
_MIN_MENU_LINKS = 10
_MAX_TEXT_PER_LINK = 50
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
    hidden: list[Element] = field(default_factory=list)
    skipped_menus: bool = False


def cut(root: Element, visibility: Visibility, check: Callable[[], None], *, menus: bool) -> Layout:
    """Without `menus`, the site's own menus are passed over. They are a quarter of a typical page."""
    layout = Layout()
    blocks, boxes, anchors = layout.blocks, layout.boxes, layout.anchors
    is_ordinary = (visibility.classes | GUTTER_CLASSES | LISTING_CLASSES).isdisjoint
    ordinary_classes = {""}
    hidden_ids = visibility.ids
    kind_of = _KINDS.get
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
    elements = 0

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
            kind = kind_of(tag, _INLINE)
            if kind == _IGNORED:
                continue
            elements += 1
            if not elements % _CHECK_EVERY:
                # A tree can have more elements than its markup has tags.
                refuse_many(elements)
                check()

            # Most elements have a class or nothing, and counting attributes is cheaper than asking for one.
            others = len(node.attrs)
            classes = (others and node.attr("class")) or ""
            if classes:
                others -= 1
            name = others and node.attr("id")
            if classes not in ordinary_classes and is_ordinary(classes.split()):
                ordinary_classes.add(classes)
            if (
                kind == _DOUBTFUL_BOX
                or classes not in ordinary_classes
                or (others and (css := node.attr("style")) and _NOTABLE_STYLE(css))
                or (others and node.attr("hidden") is not None)
                or (name and name in hidden_ids)
            ):
                check()
                kind = _examine(node, kind, visibility, layout, menus)
                if kind == _IGNORED:
                    continue
            if kind == _BUTTON:
                kind = _button_kind(node, box, bool(parts))
            if parts and kind >= _LISTING:
                _add_block(blocks, box, parts, styles, linked, lead)
                parts, styles, linked = [], [], 0
            if name:
                anchors.append((name, node, len(blocks), len(parts)))

            if kind == _BOX:
                role = others and (node.attr("role") or node.attr("itemprop"))
                if name or role:
                    classes = f"{classes} {name or ''} {role or ''}"
                if tag == "aside" and _NOTE(classes):
                    # Manuals use the sidebar's tag for warnings and footnotes too.
                    tag = "div"
                box = Box(node, tag, box, len(boxes), classes, len(blocks))
                boxes.append(box)
                lead = ""
                stack.append((children, kind, style, in_link))
            elif kind <= _MARK:
                if kind == _LINK and others and (name := node.attr("name")):
                    anchors.append((name, node, len(blocks), len(parts)))
                if not len(node):
                    continue
                stack.append((children, kind, style, in_link))
                if not parts:
                    lead = classes or lead
                elif parts[-1] is closed and kind != _MARK and _starts_afresh(closed, node, style):
                    parts.append(" ")
                    styles.append(style)
                if kind == _LINK:
                    if not in_link and node.attr("href") is not None:
                        in_link = True
                        style = (*style, node)
                elif kind == _MARK and len(style) < _MAX_MARKS:
                    style = (*style, node)
            else:
                if kind == _IMAGE and node.attr("alt"):
                    parts.append("")
                    styles.append((*style, node))
                elif kind == _BREAK and parts and len(style) == in_link and _ends_in_break(parts):
                    _add_block(blocks, box, parts, styles, linked, lead)
                    parts, styles, linked, lead = [], [], 0, ""
                elif kind == _BREAK and parts:
                    parts.append(LINE_BREAK)
                    styles.append(style)
                elif kind == _LISTING:
                    check()
                    _add_listing(layout, node, box, classes)
                continue
            children = iter(node)
            break
        else:
            children, kind, style, in_link = stack.pop() if stack else (children, _END, style, in_link)
            if kind >= _BOX:
                if parts:
                    _add_block(blocks, box, parts, styles, linked, lead)
                    parts, styles, linked, lead = [], [], 0, ""
                box.end = len(blocks)
                box.last = len(boxes) - 1
                if box.parent is None:
                    return layout
                box = box.parent
            elif parts:
                closed = parts[-1]


def _add_block(
    blocks: list[Block], box: Box, parts: list[str], styles: list[Style], linked: int, lead: str
) -> None:
    text = one_line("".join(parts))
    if text or "" in parts:
        size = weight(text)
        share = size if linked >= len(text) else linked * size // len(text)
        if len(parts) == 1 and not styles[0]:
            blocks.append(Block(box, text, size, share, lead, (text,), _UNSTYLED))
        else:
            blocks.append(Block(box, text, size, share, lead, parts, styles))


def _examine(element: Element, kind: int, visibility: Visibility, layout: Layout, menus: bool) -> int:
    """What an element is, when its tag alone does not say."""
    if is_gutter(element):
        return _IGNORED
    if visibility.hides(element):
        layout.hidden.append(element)
        # An empty one may still be an anchor.
        return _IGNORED if len(element) else _OPAQUE
    if kind == _DOUBTFUL_BOX:
        if menus or not _is_site_menu(element):
            return _BOX
        layout.skipped_menus = True
        return _IGNORED
    return _LISTING if kind == _BOX and is_listing(element) else kind


def _is_site_menu(element: Element) -> bool:
    if element.tag in ("noscript", "dialog"):
        return False
    found = [inner.tag for inner in element.iter_elements(("a", "main", "article", "h1", "pre"))]
    if (
        len(found) < _MIN_MENU_LINKS
        or found.count("a") < len(found)
        or element.closest("main, article, [role=main]")
    ):
        return False
    return sum(map(len, element.stripped_strings)) < _MAX_TEXT_PER_LINK * len(found)


def _button_kind(button: Element, box: Box, within_text: bool) -> int:
    """A button that opens a section is that section's title. Others only do things, and stand apart."""
    if not button.text.strip():
        return _OPAQUE
    opens = (
        box.tag in HEADINGS or box.tag == "dt" or button.attr("aria-expanded") or button.attr("aria-controls")
    )
    return _INLINE if opens or within_text else _BOX


def _starts_afresh(before: str, element: Element, style: Style) -> bool:
    """Whether an inline element that touches the one before is a label that a style sheet sets apart."""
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
