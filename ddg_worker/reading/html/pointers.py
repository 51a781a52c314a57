"""Where a page with next to no text says that its text is: in a frame, in Markdown, or in a description."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape
from itertools import islice

from ada_url import URL, join_url
from turbohtml import Element

from ddg_worker.reading.composing.openapi import reference
from ddg_worker.reading.composing.page import HTML, bullets, compose, link
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.format import Check, Elsewhere, Pointer, Unpacked
from ddg_worker.reading.html import api_viewers, docsify
from ddg_worker.reading.html.obstacles import MAX_STUB_TEXT, is_shell, own_size
from ddg_worker.reading.html.parsing import Page

_DOCC_BASE = re.compile(r"""\b(?:var|const|let) baseUrl ?= ?["']([^"']{0,300})["']""")
_DOCC_ROUTE = re.compile(r"/(?:documentation|tutorials)/")
_NOT_CONTENT = re.compile(
    r"captcha|tagmanager|doubleclick|\bads?\b|advert|banner|pixel|/maps\b|youtube|vimeo|player", re.IGNORECASE
)
_PLAYER = re.compile("autoplay|encrypted-media|picture-in-picture")
_HIDDEN = re.compile(
    r"display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden|(?:width|height): ?[01](?:px)?(?:;|$)"
)
_SIZE = re.compile(r"(\d{0,5})(?:\.\d*)?\s*([%*]?)")
_NEXT_TO_NOTHING = 100
_SCREEN_PIXELS = 1000
_LEAST_PIXELS = 200
_MAX_FRAMES = 20
_MAX_POINTERS = 4


def elsewhere(page: Page, url: str, check: Check) -> Elsewhere | Unpacked | None:
    if (size := own_size(page.layout)) > MAX_STUB_TEXT:
        return None
    scripts = "\n".join([script.text for script in page.tree.select("script:not([src], [type*=json])")])
    found = [*docsify.markdown_of(scripts, url), *_docc(scripts, url), *_frameset(page)]
    if api_viewers.is_viewer(page, scripts):
        if description := api_viewers.inline_description(page, scripts, check):
            body, notes = reference(description, check)
            return Unpacked(
                body, HTML, ("The text comes from the API description embedded in the page", *notes)
            )
        found += api_viewers.in_page(page, scripts, url)
    if size < _NEXT_TO_NOTHING or is_shell(page.tree, page.layout):
        found = [*_twins(page), *found, *_lone_frame(page)]
    pointers = absolute(found, page.base_url)
    return Elsewhere(pointers, page.metadata.title, size, _list_of_frames(page)) if pointers else None


def absolute(pointers: Iterable[Pointer], base_url: str) -> tuple[Pointer, ...]:
    joined = (each._replace(target=_absolute(each.target, base_url)) for each in pointers)
    return tuple(islice({each.target: each for each in joined if each.target}.values(), _MAX_POINTERS))


def _list_of_frames(page: Page) -> Unpacked | None:
    """What a frameset says by itself."""
    if not (frames := _frames(page)):
        return None
    items = (link(address, address) + escape(f" ({name})" * bool(name)) for address, name in frames)
    listed = compose(
        Metadata(page.metadata.title), ["<p>This page's text is in these frames:</p>", bullets(items)]
    )
    return Unpacked(listed.body, HTML)


def _absolute(target: str, base_url: str) -> str:
    with suppress(ValueError):
        if target.strip() and (url := join_url(base_url, target)).startswith(("http:", "https:", "file:")):
            return url
    return ""


def _twins(page: Page) -> Iterator[Pointer]:
    for twin in page.tree.select(
        "link[rel~=alternate i]:is([type^='text/markdown'], [type='text/x-markdown'])"
    )[:1]:
        yield Pointer("markdown", twin.attr("href") or "")


def _docc(scripts: str, url: str) -> Iterator[Pointer]:
    if (base := _DOCC_BASE.search(scripts)) and (address := _absolute(url, url)):
        root, path = base[1].rstrip("/"), URL(address).pathname.removesuffix("index.html").rstrip("/")
        if path.startswith(root) and _DOCC_ROUTE.match(route := path[len(root) :]):
            yield Pointer("docc", f"{root}/data{route.lower()}.json")


def _frames(page: Page) -> list[tuple[str, str]]:
    """The address and name of each of a frameset's frames, the largest first."""
    frames = sorted(page.tree.select("frameset > frame[src]")[:_MAX_FRAMES], key=_area, reverse=True)
    named = (
        (_absolute(frame.attr("src") or "", page.base_url), frame.attr("name") or "") for frame in frames
    )
    return [(address, name) for address, name in named if address]


def _frameset(page: Page) -> list[Pointer]:
    addresses = [address for address, _ in _frames(page)]
    others = ", ".join(address[:200] for address in addresses[1:5])
    notes = (f"The page's other frames were not read: {others}",) * bool(others)
    return [Pointer("frame", address, notes) for address in addresses[:1]]


def _area(frame: Element) -> float:
    """Its share of the window."""
    share, node = 1.0, frame
    for parent in islice(frame.ancestors, _MAX_FRAMES):
        if isinstance(parent, Element) and parent.tag == "frameset":
            place = sum(
                isinstance(before, Element) for before in islice(node.previous_siblings, 4 * _MAX_FRAMES)
            )
            columns, rows = _shares(parent.attr("cols")), _shares(parent.attr("rows"))
            row, column = divmod(place, len(columns))
            share *= columns[column] * (rows[row] if row < len(rows) else 0)
            node = parent
    return share


def _shares(sizes: str | None) -> list[float]:
    """HTML's list of dimensions: pixels, percentages, and stars that share what is left."""
    matches = filter(None, (_SIZE.match(size.strip()) for size in (sizes or "*").split(",")[:_MAX_FRAMES]))
    parts = [(int(match[1] or 1), match[2]) for match in matches]
    fixed = [0 if unit == "*" else number / (100 if unit else _SCREEN_PIXELS) for number, unit in parts]
    left = max(0.0, 1 - sum(fixed)) / (sum(number for number, unit in parts if unit == "*") or 1)
    return [
        number * left if unit == "*" else share for (number, unit), share in zip(parts, fixed, strict=True)
    ]


def _lone_frame(page: Page) -> list[Pointer]:
    frames = [frame for frame in page.tree.select("iframe[src]")[:_MAX_FRAMES] if _may_hold_text(frame)]
    return [Pointer("frame", frame.attr("src") or "") for frame in frames if len(frames) == 1]


def _may_hold_text(frame: Element) -> bool:
    sizes = (frame.attr(name) or "" for name in ("width", "height"))
    return not (
        any(size.isdecimal() and int(size[:9]) < _LEAST_PIXELS for size in sizes)
        or frame.closest("noscript, template, [hidden], aside, footer")
        or _HIDDEN.search(frame.attr("style") or "")
        or _PLAYER.search(frame.attr("allow") or "")
        or _NOT_CONTENT.search(f"{frame.attr('src')} {frame.attr('id')} {frame.attr('class')}")
        or (frame.attr("src") or "about:").startswith(("about:", "javascript:"))
    )
