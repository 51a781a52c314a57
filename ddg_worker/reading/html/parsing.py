"""Parses an HTML page into what choosing and writing work on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import turbohtml
from ada_url import join_url
from turbohtml import Element

from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html import metadata, timestamps
from ddg_worker.reading.html.blocks import Box, Layout, cut
from ddg_worker.reading.html.declared import Declared
from ddg_worker.reading.html.limits import refuse_dense
from ddg_worker.reading.html.markdown.tables import Row, data_tables
from ddg_worker.reading.html.preparation import GATHERED, prepare
from ddg_worker.reading.html.visibility import Visibility
from ddg_worker.reading.sniffing import close_empty_elements, declared_charset, xml_charset

# A hidden container is the page itself when it holds this many times the prose that is shown.
_REVEAL_RATIO = 4
_MAX_SHOWN_PROSE = 2000
_MAX_REVEALS = 3
# With less text than this, the menus may be what the page is for.
_LITTLE_BESIDE_MENUS = 1500


@dataclass(slots=True)
class Page:
    tree: turbohtml.Document
    layout: Layout
    tables: dict[Box, list[Row]]
    metas: list[Element]
    declared: Declared
    metadata: Metadata
    base_url: str
    frames: list[Element]
    # Its <link> elements.
    links: list[Element]


def parse(body: bytes, content_type: str, url: str, check: Callable[[], None], *, full: bool = False) -> Page:
    refuse_dense(body)
    charset = declared_charset(content_type) or xml_charset(body)
    if "xml" in content_type.lower() or body.startswith(b"<?xml"):
        body = close_empty_elements(body)
    tree = turbohtml.parse(
        body, encoding=charset, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False
    )
    check()
    found: defaultdict[str, list[Element]] = defaultdict(list)
    for element in tree.iter_elements((*GATHERED, *timestamps.TAGS, "iframe", "link")):
        found[element.tag].append(element)
    declared = Declared(tree, found["meta"], found["script"])
    about = metadata.read(tree, found, declared, url)
    check()
    prepare(tree, found, check)
    timestamps.add_years([stamp for tag in timestamps.TAGS for stamp in found[tag]])
    root = tree.root or Element("html")
    layers = full and any(script.attr("src") for script in found["script"])
    layout = _visible_layout(root, Visibility(root, found["style"], layers=layers), full, check)
    base_url = _base_url(found["base"], url)
    tables = data_tables(layout, check)
    return Page(
        tree, layout, tables, found["meta"], declared, about, base_url, found["iframe"], found["link"]
    )


def _visible_layout(root: Element, visibility: Visibility, full: bool, check: Callable[[], None]) -> Layout:
    layout = cut(root, visibility, check, menus=full)
    if layout.skipped_menus and sum([block.size for block in layout.blocks]) < _LITTLE_BESIDE_MENUS:
        layout = cut(root, visibility, check, menus=True)
    for _ in range(_MAX_REVEALS):
        shown = sum([block.size - block.linked for block in layout.blocks])
        if shown > _MAX_SHOWN_PROSE:
            break
        check()
        sizes = {element: _prose_size(element) for element in layout.hidden}
        if sum(sizes.values()) <= _REVEAL_RATIO * shown:
            break
        largest = max(sizes.values())
        visibility.reveal([element for element, size in sizes.items() if size * 10 >= largest])
        layout = cut(root, visibility, check, menus=full)
    return layout


def _prose_size(element: Element) -> int:
    unread = sum(
        [len(inner.text.strip()) for inner in element.iter_elements(("script", "style", "a", "option"))]
    )
    return max(0, sum(map(len, element.stripped_strings)) - unread)


def _base_url(bases: list[Element], url: str) -> str:
    href = next(filter(None, (base.attr("href") for base in bases)), None)
    try:
        return join_url(url, href) if href else url
    except ValueError:
        return url
