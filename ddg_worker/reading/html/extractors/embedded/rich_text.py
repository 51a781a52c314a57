"""HTML from a value of a page's state: a string, an editor's tree of blocks, or React's elements."""

import re
from html import escape, unescape
from typing import Any

from ddg_worker.reading.composing.fields import Record, text_at
from ddg_worker.reading.composing.markdown import from_markdown
from ddg_worker.reading.composing.page import contained, listing, tagged, wrapped
from ddg_worker.reading.html.extractors.embedded import flight
from ddg_worker.reading.html.extractors.embedded.keys import is_left_out, role_of, withholds
from ddg_worker.reading.html.limits import Budget

_MARKUP = re.compile(r"</(?:p|div|a|b|i|em|strong|span|li|h[1-6])>|<(?:p|br ?/?)>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_AD_SLOT = re.compile(r"\$\$[A-Z_]{4,30}\$\$")
_NOT_TEXT = re.compile(r'\s{0,20}(?:[{\[]\s{0,20}["{]|https?://\S{1,2000}$)')
_KIND_KEYS = ("nodeType", "listItem", "style", "type", "_type", "blockType", "__typename")
_INNER_KEYS = (
    "children",
    "value",
    "data",
    "items",
    "nodes",
    "elements",
    "rendered",
    "root",
    "json",
    "raw",
    "code",
)
_HEADING_KEYS = ("header", "heading", "title", "headline")
_BLOCK_KINDS = (
    ("h2", re.compile(r"head(?:ing|er)|subhead|^h[1-6]$")),
    ("li", re.compile(r"list.?item|^(?:li|bullet|number)$")),
    ("blockquote", re.compile("quote")),
    ("pre", re.compile("^code")),
    ("p", re.compile(r"paragraph|^(?:p|normal|block|unstyled)$")),
)
_ELEMENTS = re.compile(
    r"p|h[1-6]|[uod]l|li|d[td]|pre|code|blockquote|table|t[rdh]|div|section|article|su[bp]|del"
)
_UNSHOWN = (
    "nav",
    "footer",
    "aside",
    "script",
    "style",
    "title",
    "button",
    "form",
    "svg",
    "noscript",
    "dialog",
)
_MAX_DEPTH = 60
# What a step is taken to cost, so that references to empty things cannot multiply without end.
_STEP = 10


def from_string(text: str) -> str:
    """HTML, Markdown or plain text, whichever it is."""
    if _NOT_TEXT.match(text):
        return ""
    text = _AD_SLOT.sub("", text)
    return contained(text) if _MARKUP.search(text) and "```" not in text else from_markdown(unescape(text), 1)


def plain(markup: str) -> str:
    return unescape(_TAG.sub(" ", markup))


class RichText:
    def __init__(self, rows: dict[str, Any], budget: Budget) -> None:
        self._rows, self._budget = rows, budget

    def html(self, value: Any, depth: int = 0) -> str:
        value = self._taken(value, depth)
        if isinstance(value, str):
            return from_string(value)
        if flight.is_element(value):
            return self._element(value, depth)
        if isinstance(value, list):
            return "".join(self.html(member, depth + 1) for member in value)
        return self._block(value, depth) if isinstance(value, dict) else ""

    def _taken(self, value: Any, depth: int) -> Any:
        value = flight.resolved(value, self._rows) if depth < _MAX_DEPTH else None
        self._budget.spend(_STEP + len(value) if isinstance(value, str | dict) else _STEP)
        return value

    def _block(self, node: Record, depth: int) -> str:
        kinds = [kind for key in _KIND_KEYS if (kind := text_at(node, key))]
        is_teaser = ("title" in node or "headline" in node) and any(
            key in node for key in ("url", "slug", "href")
        )
        if is_teaser or any(map(is_left_out, kinds)) or withholds(node):
            return ""
        tag = next((tag for kind in kinds for tag, name in _BLOCK_KINDS if name.search(kind.lower())), "")
        if tag in ("h2", "p", "pre") or (tag and not self._has_blocks(node)):
            text = self._spans(node, depth)
            if tag == "pre":
                return listing(text, text_at(node, "language"))
            return wrapped(tag, contained(text) if _MARKUP.search(text) else escape(text))
        heading = next(filter(None, (text_at(node, key) for key in _HEADING_KEYS)), "")
        # One text is often kept in several forms.
        forms = [self.html(node[key], depth + 1) for key in node if _holds_text(key)]
        distinct = {"".join(plain(form).split()): form for form in forms}
        return wrapped(tag or "div", tagged("h2", plain(heading)) * any(forms) + "".join(distinct.values()))

    def _has_blocks(self, node: Record) -> bool:
        members = node.get("content") or node.get("children")
        return isinstance(members, list) and any(
            "paragraph" in text_at(member, key) or "list" in text_at(member, key)
            for member in members
            for key in ("nodeType", "type")
        )

    def _spans(self, value: Any, depth: int) -> str:
        value = self._taken(value, depth)
        if isinstance(value, dict):
            return next(
                filter(None, (self._spans(value[key], depth + 1) for key in value if _holds_text(key))), ""
            )
        if isinstance(value, list):
            return "".join(self._spans(member, depth + 1) for member in value)
        return value if isinstance(value, str) else ""

    def _element(self, value: Any, depth: int) -> str:
        value = self._taken(value, depth)
        if not flight.is_element(value):
            if isinstance(value, list):
                return "".join(self._element(member, depth + 1) for member in value)
            return escape(text_at(value))
        tag, properties = text_at(value[1]), value[3]
        if tag in _UNSHOWN or properties.get("hidden") is True:
            return ""
        if markup := text_at(properties, "dangerouslySetInnerHTML", "__html"):
            inner = contained(text_at(self._taken(markup, depth)))
        else:
            inner = self._element(properties.get("children"), depth + 1)
        if tag == "a":
            return f'<a href="{escape(text_at(properties, "href"))}">{inner}</a>'
        return wrapped(tag, inner) if _ELEMENTS.fullmatch(tag) else "<br>" * (tag == "br") + inner


def _holds_text(key: str) -> bool:
    is_about_text = key.lower().endswith(("type", "id", "format", "align", "url", "color", "style", "count"))
    return key in _INNER_KEYS or (role_of(key) in ("body", "detail") and not is_about_text)
