"""What an element is to the walk that cuts a page: by its tag, or on a closer look."""

import re
from collections.abc import Callable

from turbohtml import Element

from ddg_worker.reading.html import traits as trait
from ddg_worker.reading.html import widgets
from ddg_worker.reading.html.markdown.code import is_listing
from ddg_worker.reading.html.markdown.gutters import is_gutter
from ddg_worker.reading.html.spacing import break_lines
from ddg_worker.reading.html.visibility import Visibility

# The order matters: those up to MARK are inline containers, LISTING and BOX end a block, and those from
# UNSURE on are always examined, and come out as another kind.
INLINE, SPACED, LINK, MARK, IMAGE, BREAK, OPAQUE, IGNORED, LISTING, BOX, UNSURE, _WIDGET = range(12)
_TAGS = {
    BOX: "address article blockquote body caption center dd details dir div dl dt fieldset figcaption figure "
    "form h1 h2 h3 h4 h5 h6 hgroup hr legend li main menu ol p search section summary tbody td tfoot th "
    "thead tr ul",
    UNSURE: "nav header footer noscript dialog aside table button",
    _WIDGET: "input select svg",
    LINK: "a",
    MARK: "code kbd samp tt sup sub del s strike q",
    IMAGE: "img amp-img",
    BREAK: "br",
    LISTING: "pre xmp listing plaintext",
    OPAQUE: "iframe video audio canvas embed textarea datalist map",
    IGNORED: "head title script style template link meta source track noembed noframes rt rp",
}
OF_TAG = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}

_TABLE_ROLES = {"table": "table", "grid": "table", "treegrid": "table", "row": "tr", "cell": "td"} | {
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_MENU_ROLES = frozenset({"navigation", "contentinfo", "banner"})
# The roles that call for a closer look.
ROLES = frozenset({*_TABLE_ROLES, *_MENU_ROLES, "checkbox"})
_NOTE = re.compile(r"note|warning|caution|danger|important|admonition|callout|\btip\b").search
_OPENS_SECTION = re.compile(r"accordion|faq|question|collapsible|disclosure", re.IGNORECASE).search
# Hidden from the eye, to which a style sheet shows them as a fraction's bar or a raised price.
_PARTS_OF_NUMBERS = ("/", "⁄", ".", ",")
_MIN_MENU_LINKS = 10
_MAX_TEXT_PER_LINK = 50


class Examiner:
    def __init__(self, visibility: Visibility, check: Callable[[], None], *, menus: bool) -> None:
        self._visibility, self._check, self._menus = visibility, check, menus
        self.hidden: list[Element] = []
        self.skipped_menus = False
        self._with_inputs: set[Element] = set()

    def examine(
        self, element: Element, kind: int, traits: int, role: str | None, holder: Element, within_text: bool
    ) -> tuple[int, str, str]:
        """Its kind, the tag that it acts as, and the words for what it shows apart from its children."""
        tag = element.tag
        if traits & trait.DOUBTFUL or tag in ("noscript", "dialog", "table"):
            self._check()
            if is_gutter(element):
                return IGNORED, tag, ""
            if self._visibility.hides(element):
                if within_text and tag == "span" and element.text in _PARTS_OF_NUMBERS:
                    return INLINE, tag, ""
                self.hidden.append(element)
                # An empty one may still be an anchor.
                return IGNORED if len(element) or not element.attr("id") else OPAQUE, tag, ""
            if kind in (BOX, UNSURE) and is_listing(element):
                return LISTING, tag, ""
        if kind == _WIDGET:
            return OPAQUE, tag, self._shown_by(element, tag, holder)
        if not self._menus and _may_be_menu(tag, traits, role) and self._is_site_menu(element):
            self.skipped_menus = True
            return IGNORED, tag, ""
        if traits & trait.LINED and kind != LISTING:
            self._check()
            break_lines(element)
        if role == "checkbox" and not element.find("input"):
            return BOX if kind == UNSURE else kind, tag, self._shown_by(element, "input", holder)
        if role in _TABLE_ROLES and tag not in ("table", "tr", "td", "th") and kind in (INLINE, BOX):
            return BOX, _TABLE_ROLES[role], ""
        if tag == "button":
            return *_button(element, holder, within_text), ""
        if tag == "aside" and _NOTE(f"{element.attr('class')} {element.attr('id')} {role}"):
            # Manuals use the sidebar's tag for warnings and footnotes too.
            tag = "div"
        return BOX if kind == UNSURE else kind, tag, ""

    def _shown_by(self, widget: Element, tag: str, holder: Element) -> str:
        if tag == "svg":
            return widgets.drawn_text(widget) if widget.text.strip() else ""
        if tag == "select":
            return widgets.choices(widget)
        # Only a box's first check box can be that of a list's item.
        if widget.tag == "input" and (widget.attr("type") or "").lower() != "checkbox":
            return ""
        is_first = holder not in self._with_inputs
        self._with_inputs.add(holder)
        return widgets.check_box(widget, holder if is_first else widget)

    def _is_site_menu(self, element: Element) -> bool:
        self._check()
        if element.closest("main, article, [role=main]"):
            return False
        found = [inner.tag for inner in element.iter_elements(("a", "main", "article", "h1", "pre"))]
        if len(found) < _MIN_MENU_LINKS or found.count("a") < len(found):
            return False
        return len("".join(element.stripped_strings)) < _MAX_TEXT_PER_LINK * len(found)


def _may_be_menu(tag: str, traits: int, role: str | None) -> bool:
    return tag in ("nav", "header", "footer") or (
        tag in ("div", "ul") and (bool(traits & trait.MENU) or role in _MENU_ROLES)
    )


def _button(button: Element, holder: Element, within_text: bool) -> tuple[int, str]:
    """A button that opens a section is that section's title. Others only do things, and stand apart."""
    if not (text := button.text.strip()):
        return IGNORED if not button.attr("id") else OPAQUE, "button"
    if within_text or holder.tag in ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "th"):
        return INLINE, "button"
    if text.rstrip("+-−▾▼ \n\t").endswith(("?", "？", "؟")) or _OPENS_SECTION(
        f"{button.attr('class')} {holder.attr('class')}"
    ):
        return BOX, "summary"
    toggles = "collapse" in (button.attr("data-toggle"), button.attr("data-bs-toggle"))
    return INLINE if toggles or button.attr("aria-expanded") or button.attr(
        "aria-controls"
    ) else BOX, "button"


def implied_marks(
    traits: int, kind: int, style: tuple[Element, ...], within_text: bool
) -> tuple[Element, ...]:
    """Stand-ins for the elements that would say what only its class or style says."""
    is_note = traits & trait.SIDE_NOTE and kind == INLINE and within_text
    tags = ["aside"] if is_note else ["del"] if traits & trait.STRUCK else []
    taken = {"del" if mark.tag in ("s", "strike") else mark.tag for mark in style}
    return tuple(Element(tag) for tag in tags if tag not in taken)
