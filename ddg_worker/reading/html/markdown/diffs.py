"""Code that is laid out as a table, and the signs that a diff shows only by colour or by its style sheet."""

import re
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.html.markdown.gutters import NUMBERS, counts_up

# The code cells of GitHub, GitLab, Gitea, MediaWiki, diff2html, highlight.js and Chromium's source view.
_CODE_CELLS = (
    ".blob-code, .diff-text-cell, .line_content, .lines-code, .diff-addedline, .diff-deletedline, "
    ".diff-context, .d2h-code-line-ctn, .hljs-ln-code, .line-content"
)
_MARKERS = ("data-code-marker", "data-type-marker", "data-marker")
_SIGN_CELLS = ".diff-marker, .diff-text-marker, .d2h-code-line-prefix"
_ADDED = re.compile(r"(?<![a-z])(?:add(?:ed|ition|edline)?|ins(?:ert(?:ed)?)?|new)(?![a-z])")
_REMOVED = re.compile(r"(?<![a-z])(?:del(?:eted?|etion|etedline)?|removed?|old)(?![a-z])")
_CHANGED_LINES = (
    ".diff.add, .diff.remove, .line.ins, .line.del, .ec-line.ins, .ec-line.del, .diff-add, .diff-remove, "
    ".line-added, .line-removed, .highlight-line-add, .highlight-line-remove, .code-line.inserted, "
    ".code-line.deleted"
)
_LINES = ".line, .ec-line, .code-line, .token-line, .highlight-line"
_SAMPLE = 4


def is_code_table(table: Element) -> bool:
    """Whether each row is a line of code: by its classes, or as a number beside nothing but <code>."""
    rows = [_cells(row) for row in islice(table.iter_elements("tr"), _SAMPLE)]
    if any(cell.find("table") for row in rows for cell in row):
        return False
    if any(_code_in(cell) for row in rows for cell in row):
        return True
    pairs = [row for row in rows if len(row) == 2 and row[1].tag == "td" and _is_only_code(row[1])]
    numbers = [row[0].text.strip() or row[0].attr("data-line-number") or "" for row in pairs]
    return len(pairs) == len(rows) and counts_up(numbers)


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if isinstance(cell, Element)]


def _code_in(cell: Element) -> Element | None:
    return cell if cell.matches(_CODE_CELLS) else cell.select_one(".d2h-code-line-ctn")


def _is_only_code(cell: Element) -> bool:
    code = cell.select_one("pre, code")
    return "code" in (cell.attr("class") or "") or (
        code is not None and code.text.strip() == cell.text.strip()
    )


def table_source(table: Element) -> str:
    """A diff in two columns comes out in one, with the old line above the new."""
    rows = [row for row in map(_cells, table.iter_elements("tr")) if row]
    is_named = any(_code_in(cell) for row in rows[:_SAMPLE] for cell in row)
    lines: list[tuple[str, str]] = []
    for row in rows:
        codes = list(filter(None, map(_code_in, row))) if is_named else row[-1:]
        found = [(_sign(code), _line(code)) for code in codes if "empty" not in (code.attr("class") or "")]
        # Other rows are the heads of hunks, and reviewers' comments.
        others = (" ".join(cell.text.split()) for cell in row if not NUMBERS.fullmatch(cell.text))
        lines += dict.fromkeys(found) if codes else [("", text) for text in dict.fromkeys(others)]
    margin = " " if any(sign for sign, _ in lines) else ""
    return "\n".join([(sign or ("" if text.startswith("@@") else margin)) + text for sign, text in lines])


def _line(code: Element) -> str:
    inner = code.select_one(".blob-code-inner, .diff-text-inner, .code-inner, .line, code, pre") or code
    if inner is not code and inner.text.strip() != code.text.strip().lstrip("+-").strip():
        inner = code.select_one(".blob-code-inner") or code
    return inner.text.strip("\r\n")


def _sign(code: Element) -> str:
    before = next((node for node in code.previous_siblings if isinstance(node, Element)), None)
    for holder in filter(None, (code.select_one(f"[data-code-marker], {_SIGN_CELLS}"), code, before)):
        inner = holder.select_one("[data-type-marker]") or holder
        stated = next(
            filter(None, map(inner.attr, _MARKERS)), inner.text if inner.matches(_SIGN_CELLS) else ""
        )
        if stated.strip() in ("+", "-", "−"):
            return stated.strip().replace("−", "-")
    row = code.closest("tr")
    sign = _named_sign(code) or (_named_sign(row) if row else "")
    # Older pages have the sign in the text too.
    return "" if code.text.startswith(sign) else sign


def _named_sign(element: Element) -> str:
    classes = re.sub(r"lines-code-\w+|diff-side-\w+", "", element.attr("class") or "")
    return "+" if _ADDED.search(classes) else "-" if _REMOVED.search(classes) else ""


def sign_lines(listing: Element) -> None:
    """Put a sign before each line of a listing whose highlighter marks the changed ones by class."""
    changed = set(listing.select(_CHANGED_LINES))
    if all(line.text.startswith(("+", "-")) for line in changed):
        return
    for line in changed.union(listing.select(_LINES)):
        if line.parent and not line.parent.closest(_LINES):
            holder = line.select_one("div.code") or line
            holder.insert(0, Text(_named_sign(line) if line in changed else " "))
