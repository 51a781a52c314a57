"""Which elements a page hides from its readers. Collapsed sections and tabs do not count as hidden."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from turbohtml import Element

from ddg_worker.reading.html.traits import LINED, STRUCK, of_style

# Utility classes of the common CSS frameworks, whose style sheets are never fetched.
_HIDING_CLASSES = frozenset(
    {"hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "sr-only", "visually-hidden"}
    | {"visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr", "element-invisible"}
)
_SHOWN_ON_WIDE_SCREENS = re.compile(
    r"(?:sm|md|lg|xl|\])[:-](?:block|flex|grid|inline|table|visible|contents|not-sr)"
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|top|text-indent|margin-left)\s*:\s*-\d{4,}|clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]+[01])",
    re.IGNORECASE,
)
# On a container these are a layout trick or the first frame of an animation; on bare text they hide it.
_VANISHING_STYLE = re.compile(
    r"(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em|%)?\s*(?:;|!|$)", re.IGNORECASE
)
_ANIMATED = re.compile(r"transform|transition|animation|filter")
_COLLAPSIBLE = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tabpane|tabcontent|tabbed|accordion|collaps|expand|toggle|spoiler|faq|answer"
    r"|panel|(?:read|show).?more|full.?(?:text|desc)"
)
_REST_OF_TEXT = re.compile(r"more|collaps|expand|spoiler")
# React sends the slow parts of a page last, hidden, with a script that moves each into place.
_STREAMED = re.compile(r"S:[0-9a-f]+")
_LAYER = re.compile(r"display\s*:\s*none")
_CSS_TOKEN = re.compile(r"([^{}]*)([{}])")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"\s*(?:div|span|p)?([.#][\w-]+)\s*")
# Larger sheets are a framework's bundle, whose rules describe states that scripts switch between.
_MAX_SHEET = 4000
_MAX_SHEETS = 8
_TELLING = ("none", "hidden", "-999", "line-through", "pre-", ":pre", ": pre")

# Its selectors, its declarations, and whether it holds only for some screens.
_Rule = tuple[str, str, bool]


class Visibility:
    def __init__(self, root: Element, sheets: Iterable[Element], *, layers: bool) -> None:
        """With `layers`, a block that has an id and is switched off inline is one that a script opens."""
        self._layers = layers
        self._root = root
        self._controlled: set[str] | None = None
        rules = list(_rules(sheets))
        selectors = _hiding_selectors(rules)
        # The traits that the page's own sheets give to classes.
        self.styled = {
            name[1:]: traits
            for names, declarations, is_conditional in rules
            if not is_conditional and ("line-through" in declarations or "white-space" in declarations)
            if (traits := of_style(declarations) & (STRUCK | LINED))
            for name in _lone_names(names)
            # WordPress strikes out a dead link, whose words still hold.
            if name[0] == "." and name != ".broken_link"
        }
        self.classes = _HIDING_CLASSES | {name[1:] for name in selectors if name[0] == "."}
        self.ids = {name[1:] for name in selectors if name[0] == "#"}
        self._revealed: set[Element] = set()

    def reveal(self, elements: Iterable[Element]) -> None:
        """Show these, and whatever the same rules of the page's style sheets hide."""
        for element in elements:
            self._revealed.add(element)
            self.classes -= set((element.attr("class") or "").split()) - _HIDING_CLASSES

    def hides(self, element: Element) -> bool:
        return self._is_unseen(element) and element not in self._revealed and not self._is_collapsed(element)

    def _is_unseen(self, element: Element) -> bool:
        if element.attr("hidden") not in (None, "until-found") or element.tag == "noscript":
            return True
        if element.tag == "dialog" and element.attr("open") is None:
            return True
        if style := element.attr("style"):
            if _HIDING_STYLE.search(style):
                return True
            if _VANISHING_STYLE.search(style) and not _ANIMATED.search(style) and not element.find():
                return True
            if "display" in style:
                return False
        classes = element.attr("class") or ""
        if not self.classes.isdisjoint(classes.split()):
            return not _SHOWN_ON_WIDE_SCREENS.search(classes)
        return element.attr("id") in self.ids

    def _is_collapsed(self, element: Element) -> bool:
        """Whether a reader can open it with a click, or the page opens it while loading."""
        if element.tag in ("noscript", "dialog", "a", "label"):
            return False
        name = element.attr("id")
        if element.tag == "span":
            return _REST_OF_TEXT.search(f"{element.attr('class')} {name}".lower()) is not None
        if _COLLAPSIBLE.search(f"{element.attr('class')} {name} {element.attr('role')}".lower()):
            return True
        if name and (
            _STREAMED.fullmatch(name) or (self._layers and _LAYER.search(element.attr("style") or ""))
        ):
            return True
        parent = element.parent
        if element.tag != "p" and isinstance(parent, Element):
            if _COLLAPSIBLE.search((parent.attr("class") or "").lower()):
                return True
            if _follows_question(element):
                return True
        if not name:
            return False
        if self._controlled is None:
            controls = self._root.select("[aria-controls]")
            self._controlled = {
                id_ for control in controls for id_ in (control.attr("aria-controls") or "").split()
            }
        return name in self._controlled


def _follows_question(element: Element) -> bool:
    """Whether it is the second of a pair whose first is a question or a button that expands."""
    before = next((node for node in islice(element.previous_siblings, 3) if isinstance(node, Element)), None)
    if before is None or before.tag == "p":
        return False
    if before.attr("aria-expanded") is not None:
        return element.tag != "ul" and not element.closest("nav, header")
    return len(text := before.text) < 400 and text.rstrip().endswith(("?", "？")) and before.tag != "h1"


def _rules(sheets: Iterable[Element]) -> Iterator[_Rule]:
    """Those of the page's own small style sheets."""
    texts = (
        text
        for sheet in sheets
        if len(text := sheet.text) < _MAX_SHEET
        and any(word in text for word in _TELLING)
        and sheet.attr("media") in (None, "all", "screen")
        and not sheet.closest("noscript")
    )
    for text in islice(texts, _MAX_SHEETS):
        preludes: list[str] = []
        for content, brace in _CSS_TOKEN.findall(_CSS_COMMENT.sub("", text).rpartition("}")[0] + "}"):
            if brace == "{":
                preludes.append(content.rpartition(";")[2])
            elif preludes:
                yield preludes.pop(), content, bool(preludes)


def _hiding_selectors(rules: Iterable[_Rule]) -> set[str]:
    """The lone classes and ids that are hidden at every screen size."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for selectors, declarations, is_conditional in rules:
        text = declarations.lower()
        is_switched = "display" in text or "visibility" in text
        if (is_switched or "clip" in text or ":-" in text or ": -" in text) and _HIDING_STYLE.search(text):
            if not is_conditional:
                hidden.update(_lone_names(selectors))
        elif is_switched:
            shown.update(re.findall(r"[.#][\w-]+", selectors))
    return hidden - shown


def _lone_names(selectors: str) -> list[str]:
    return [match[1] for match in map(_SIMPLE_SELECTOR.fullmatch, selectors.split(",")) if match]
