"""Moves each tab's label to the top of its own panel."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line

TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill], [data-bs-toggle=pill]"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_STRIPS = "[role=tablist], ul, .tabbed-labels, .tabs, .tab-labels, .nav"
_MAX_TABS = 2000
_MAX_LABEL = 200
_REACH = 4


def label_panels(root: Element, tabs: Iterable[Element], check: Callable[[], None]) -> None:
    strips: defaultdict[Element, list[Element]] = defaultdict(list)
    for tab in islice(tabs, _MAX_TABS):
        if tab.parent and (strip := tab.parent.closest(_STRIPS)) and not tab.select_one(TABS):
            strips[strip].append(tab)
    named: dict[str | None, Element] = {}
    if strips:
        named = {element.attr("id"): element for element in reversed(root.select("[id]"))}
    for strip, members in strips.items():
        check()
        panels = [named.get(_target(tab)) for tab in members]
        if not any(panels):
            panels = list(_panels_after(strip, len(members)))
        shared = Counter(panels)
        for tab, panel in zip(members, panels, strict=False):
            # Scripts refill a panel that several tabs share.
            if panel is not None and (shared[panel] == 1 or tab.attr("aria-selected") == "true"):
                _move(tab, panel)


def _target(tab: Element) -> str:
    holder = tab if any(map(tab.attr, _TARGETS)) else tab.find("a") or tab
    return next(filter(None, map(holder.attr, _TARGETS)), "").rpartition("#")[2] or "#"


def _panels_after(strip: Element, count: int) -> list[Element]:
    """Where nothing names them, the panels are the like elements that follow, one for each tab."""
    for holder in (strip, *islice(strip.ancestors, _REACH - 1)):
        panels = [node for node in islice(holder.next_siblings, 2 * count + 4) if isinstance(node, Element)]
        if not panels:
            continue
        for _ in range(_REACH):
            if marked := [panel for panel in panels if panel.attr("role") == "tabpanel"]:
                return marked if len(marked) == count else []
            if len(panels) != 1:
                break
            panels = [node for node in islice(panels[0], 2 * count + 4) if isinstance(node, Element)]
        are_alike = len({panel.tag for panel in panels}) == 1 and panels[0].tag in ("div", "section")
        return panels if are_alike and len(panels) == count else []
    return []


def _move(tab: Element, panel: Element) -> None:
    if len(text := " ".join(tab.strings)) > 10 * _MAX_LABEL or tab.select_one("h1, h2, h3, h4, style"):
        return
    label, opening = one_line(text), next(panel.stripped_strings, "")
    # A panel that scripts fill has nothing to label.
    if not label or len(label) > _MAX_LABEL or not opening or panel in tab.ancestors:
        return
    tab.clear()
    if one_line(opening).lower() != label.lower():
        panel.insert(0, Element("summary", {}, [Text(label)]))
    # Whatever hides it, a click shows it.
    panel.attrs["role"] = "tabpanel"
