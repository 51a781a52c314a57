"""Changes a page's tree so that its text says what a browser would show."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import turbohtml
from turbohtml import Element, Text

from ddg_worker.reading.html.limits import refuse_cut_short
from ddg_worker.reading.html.markdown.formulas import restore_tex
from ddg_worker.reading.html.markdown.gutters import drop_gutters
from ddg_worker.reading.html.tabs import TABS, label_panels

# The tags whose elements are gathered in one walk.
GATHERED = (
    *("meta", "title", "base", "script", "style", "math", "time", "h1", "pre", "template"),
    *("noscript", "label"),
)


def prepare(tree: turbohtml.Document, found: Mapping[str, list[Element]], check: Callable[[], None]) -> None:
    refuse_cut_short(tree)
    _show_shadow_roots(found["template"])
    restore_tex(found["math"], found["script"], check)
    drop_gutters(found["pre"])
    for noscript in found["noscript"]:
        check()
        _show_lazy_image(noscript)
    tabs = [label for label in found["label"] if _is_tab(label)]
    for element in tree.select(f"[data-cfemail], {TABS}"):
        if masked := element.attr("data-cfemail"):
            _unmask(element, masked)
        else:
            tabs.append(element)
    if tabs and tree.root:
        label_panels(tree.root, dict.fromkeys(tabs), check)


def _show_shadow_roots(templates: list[Element]) -> None:
    """A declarative shadow root is the one kind of template that browsers show."""
    for template in reversed(templates):
        if template.attr("shadowrootmode"):
            template.replace_with(*[node for content in template for node in content])


def _show_lazy_image(noscript: Element) -> None:
    """The image in a <noscript> is the one that a script would put in its placeholder."""
    image = noscript.find("img")
    if image is None or not image.attr("alt") or noscript.text.strip() or noscript.closest("amp-img, head"):
        return
    for siblings in (noscript.previous_siblings, noscript.next_siblings):
        near = next((node for node in siblings if isinstance(node, Element)), None)
        twin = near and (near if near.tag == "img" else near.find("img") if near.tag == "picture" else None)
        if twin and twin.attr("alt") == image.attr("alt"):
            twin.attrs["data-src"] = image.attr("src") or twin.attr("data-src") or ""
            return
    noscript.replace_with(image)


def _is_tab(label: Element) -> bool:
    """Tabs that need no script are the labels of radio buttons, in a strip."""
    strip = label.parent
    return isinstance(strip, Element) and strip.attr("class") in ("tabbed-labels", "tabs", "tab-labels")


def _unmask(element: Element, masked: str) -> None:
    """Cloudflare hides whatever looks like an email address, for its script to restore."""
    if (address := _decoded(masked)) and element.parent:
        link = element.parent.closest("a[href*='/email-protection#']")
        if link and (target := _decoded((link.attr("href") or "").rpartition("#")[2])):
            link.attrs["href"] = f"mailto:{target}"
        element.replace_with(Text(address))


def _decoded(digits: str) -> str:
    """The first byte is the key to the others."""
    with suppress(ValueError):
        key, *rest = bytes.fromhex(digits[:1000])
        return bytes(byte ^ key for byte in rest).decode()
    return ""
