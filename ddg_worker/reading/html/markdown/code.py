"""Code listings: their exact text, their language and their fence."""

import re
from collections.abc import Iterable
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.quoting import fenced_code
from ddg_worker.text import without_invisible

# What highlighters and embedded editors use in place of <pre>.
LISTING_CLASSES = frozenset(
    {"syntaxhighlighter", "js-file-line-container", "cm-content", "CodeMirror-code", "fragment", "code-block"}
    | {"codeblock", "codecolorer", "crayon-pre", "urvanov-syntax-highlighter-pre"}
)
GUTTER_CLASSES = frozenset(
    {
        "linenos",
        "lineno",
        "linenodiv",
        "linenumber",
        "line-number",
        "line-numbers",
        "line-numbers-rows",
        "gutter",
    }
    | {
        "rouge-gutter",
        "lnt",
        "ln",
        "blob-num",
        "hljs-ln-numbers",
        "line_numbers",
        "code-line-number",
        "line-no",
    }
    | {"react-syntax-highlighter-line-number", "CodeMirror-linenumber", "crayon-nums", "line-num", "linenum"}
)
_NOISE = ", ".join(
    [
        "button",
        "script",
        "style",
        "svg",
        "[hidden]",
        "[style*=none]",
        *sorted("." + name for name in GUTTER_CLASSES),
    ]
)
_ROWS = frozenset({"div", "p", "li", "tr", "pre"})
_ROW_CLASSES = frozenset({"line", "code-line", "token-line", "cm-line"})
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+|src-)([\w+#-]{1,20})"
)
_NO_LANGUAGE = {"none", "default", "plain", "plaintext", "text", "auto", "undefined", "container", "wrapper"}


def is_gutter(element: Element) -> bool:
    """Whether it holds only line numbers. The same classes also mark listings that have a gutter."""
    classes = (element.attr("class") or "").split()
    return not GUTTER_CLASSES.isdisjoint(classes) and _NUMBERS.fullmatch(element.text) is not None


def is_listing(element: Element) -> bool:
    """Whether an element other than <pre> sets its text out as code."""
    if element.select_one("pre:not(.CodeMirror-line)"):
        return False
    style = (element.attr("style") or "").replace(" ", "")
    if "white-space:pre" in style and "mono" in style:
        return "\n" in element.text or element.find("div") is not None
    classes = (element.attr("class") or "").split()
    if LISTING_CLASSES.isdisjoint(classes):
        return False
    return (
        element.select_one(".line, .cm-line, .CodeMirror-line, .blob-code, .crayon-line, .code-line")
        is not None
    )


def source(listing: Element) -> str:
    """The text as it would be copied from the screen."""
    for noise in listing.select(_NOISE):
        style = (noise.attr("style") or "").replace(" ", "")
        unselectable = "user-select:none" in style and _NUMBERS.fullmatch(noise.text)
        hidden = noise.attr("hidden") is not None or "display:none" in style
        if noise.tag in ("button", "script", "style", "svg") or unselectable or hidden or is_gutter(noise):
            noise.extract()
    _drop_row_numbers(listing)
    text = listing.text
    if listing.select_one(
        "br, div, p, li, tr" if "\n" in text.strip() else "br, div, p, li, tr, .line, .code-line"
    ):
        text = _by_rows(listing)
    text = without_invisible(text).replace("\xa0", " ")
    first = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first) + 1 :].rstrip("\n") if first < len(text) else ""


def _drop_row_numbers(listing: Element) -> None:
    """Whatever their classes, rows of two cells whose first cells count up are numbered lines."""
    numbers = [
        cell
        for cell in listing.select("div > :first-child:nth-last-child(2)")
        if len(cell) == 1 and cell.text.strip().isdecimal()
    ]
    if _counts_up([cell.text for cell in numbers]) and all(len(cell.parent or ()) == 2 for cell in numbers):
        for cell in numbers:
            cell.extract()


def drop_gutters(listings: Iterable[Element]) -> None:
    """Remove columns of line numbers that stand in a table cell beside their listing."""
    for cell in {listing.closest("td") for listing in listings}:
        before = cell and next((node for node in cell.previous_siblings if isinstance(node, Element)), None)
        if before and before.select_one("pre, br, div") and _NUMBERS.fullmatch(before.text):
            numbers = " ".join(before.strings).split()
            if numbers == ["1"] or _counts_up(numbers):
                before.extract()


def _counts_up(texts: list[str]) -> bool:
    numbers = [int(text) for text in map(str.strip, texts) if text.isdecimal() and len(text) < 10]
    return len(numbers) == len(texts) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _by_rows(listing: Element) -> str:
    """The text of a listing whose lines are elements, or end in <br>."""
    parts: list[str] = []
    # Just after a row, whitespace in the markup is only indentation of the markup.
    between_rows = False
    stack = [(iter(listing), False, 0)]
    while stack:
        for node in stack[-1][0]:
            if isinstance(node, Text):
                data = node.data
                structural = between_rows or _precedes_row(node)
                if data and not (structural and data.isspace() and "\n" in data):
                    parts.append(data)
                    between_rows = False
            elif isinstance(node, Element):
                if node.tag == "br":
                    parts.append("" if between_rows else "\n")
                    between_rows = False
                    continue
                is_row = node.tag in _ROWS or not _ROW_CLASSES.isdisjoint((node.attr("class") or "").split())
                if is_row and parts and not parts[-1].endswith("\n") and parts[-1]:
                    parts.append("\n")
                between_rows = False
                stack.append((iter(node), is_row, len(parts)))
                break
        else:
            _, is_row, start = stack.pop()
            if is_row:
                if start == len(parts) or (parts[-1] and not parts[-1].endswith("\n")):
                    parts.append("\n")
                between_rows = True
    return "".join(parts)


def _precedes_row(text: Text) -> bool:
    following = text.next_sibling
    return isinstance(following, Element) and following.tag in (
        "div",
        "table",
        "tbody",
        "tr",
        "td",
        "ol",
        "li",
    )


def language(listing: Element) -> str:
    wrappers = [node for node in islice(listing.ancestors, 3) if isinstance(node, Element)]
    for element in filter(None, (listing.find("code"), listing, *wrappers)):
        match = _LANGUAGE.search(element.attr("class") or "")
        name = element.attr("data-language") or element.attr("data-lang") or (match and match[1])
        if not name and element.tag == "pre" and len(element.attr("lang") or "") > 2:
            name = element.attr("lang")
        if name and re.fullmatch(r"[\w+#-]{1,20}", name) and name.lower() not in _NO_LANGUAGE:
            return name.lower()
    return ""


def fenced(listing: Element) -> str:
    code = source(listing)
    if not code:
        return ""
    return fenced_code(code, language(listing))
