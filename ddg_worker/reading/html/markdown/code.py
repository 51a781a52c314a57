"""Code listings: their exact text, their language and their fence."""

import re
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.html.markdown.diffs import is_code_table, sign_lines, table_source
from ddg_worker.reading.html.markdown.gutters import GUTTER_CLASSES, NUMBERS, drop_row_numbers, is_gutter
from ddg_worker.reading.quoting import fenced_code
from ddg_worker.text import without_invisible

# What highlighters and embedded editors use in place of <pre>.
LISTING_CLASSES = frozenset(
    {"syntaxhighlighter", "js-file-line-container", "cm-content", "CodeMirror-code", "fragment", "code-block"}
    | {"codeblock", "codecolorer", "crayon-pre", "urvanov-syntax-highlighter-pre"}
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
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+|src-)([\w+#-]{1,20})"
)
_NO_LANGUAGE = {"none", "default", "plain", "plaintext", "text", "auto", "undefined", "container", "wrapper"}


def is_listing(element: Element) -> bool:
    """Whether an element other than <pre> sets its text out as code."""
    if element.tag == "table" and is_code_table(element):
        return True
    style = (element.attr("style") or "").replace(" ", "")
    classes = (element.attr("class") or "").split()
    is_styled = ("white-space:pre" in style and "mono" in style) or (
        "font-mono" in classes and any(name.startswith("whitespace-pre") for name in classes)
    )
    if (not is_styled and LISTING_CLASSES.isdisjoint(classes)) or element.select_one(
        "pre:not(.CodeMirror-line)"
    ):
        return False
    if is_styled:
        return "\n" in element.text or element.find("div") is not None
    return (
        element.select_one(".line, .cm-line, .CodeMirror-line, .blob-code, .crayon-line, .code-line")
        is not None
    )


def source(listing: Element) -> str:
    """The text as it would be copied from the screen."""
    table = listing if listing.tag == "table" else listing.find("table")
    if table and (table.text.strip() != listing.text.strip() or not is_code_table(table)):
        table = None
    for noise in listing.select(_NOISE):
        style = (noise.attr("style") or "").replace(" ", "")
        unselectable = "user-select:none" in style and NUMBERS.fullmatch(noise.text)
        hidden = noise.attr("hidden") is not None or "display:none" in style
        if noise.tag in ("button", "script", "style", "svg") or unselectable or hidden or is_gutter(noise):
            noise.extract()
    text = table_source(table) if table else _lines(listing)
    text = without_invisible(text).replace("\xa0", " ")
    first = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first) + 1 :].rstrip("\n") if first < len(text) else ""


def _lines(listing: Element) -> str:
    drop_row_numbers(listing)
    sign_lines(listing)
    text = listing.text
    rows = "br, div, p, li, tr" if "\n" in text.strip() else "br, div, p, li, tr, .line, .code-line"
    return _by_rows(listing) if listing.select_one(rows) else text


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
