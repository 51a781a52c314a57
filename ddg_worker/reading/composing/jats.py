"""JATS, the XML in which journals' papers and abstracts are kept, as HTML."""

from html import escape

from turbohtml import CData, Element, Text

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.composing.fields import joined
from ddg_worker.reading.composing.page import listing, tagged, wrapped

_TAGS = {
    **{tag: tag for tag in ("p", "sub", "sup", "table", "thead", "tbody", "tfoot", "tr")},
    **dict.fromkeys(("fig", "table-wrap", "caption", "fn", "disp-formula", "supplementary-material"), "div"),
    **dict.fromkeys(("disp-quote", "boxed-text"), "blockquote"),
    "list-item": "li",
    "def-list": "dl",
    "term": "dt",
    "def": "dd",
    "monospace": "code",
    "strike": "del",
}
_SECTIONS = {"sec": "", "app": "", "abstract": "Abstract", "ack": "Acknowledgments", "ref-list": "References"}
_SKIPPED = ("object-id", "alt-text", "permissions")
# These hold fields with no punctuation between them.
_FIELDED = ("element-citation", "citation", "nlm-citation", "person-group")
_MAX_DEPTH = 60


def from_jats(element: Element | None, rank: int = 1, depth: int = 0) -> str:
    """`rank` is that of the heading above."""
    if element is None or (tag := _name(element)) in _SKIPPED:
        return ""
    if depth > _MAX_DEPTH:
        return escape(element.text)
    children = [child for child in element if isinstance(child, Element)]
    if tag in _SECTIONS:
        return _section(element, children, rank + 1, depth + 1)
    if tag in _FIELDED or tag == "name":
        return escape(_fields(element, depth))
    if tag == "alternatives":
        best = next((each for each in children if _name(each) in ("table", "math", "tex-math")), None)
        return from_jats(best, rank, depth + 1)
    if tag in ("math", "tex-math"):
        return _formula(element)
    if tag in ("preformat", "code"):
        return listing(element.text, element.attr("language") or "")
    inner = _inner(element, rank, depth + 1)
    if tag in ("td", "th"):
        spans = "".join(f' {key}="{escape(n)}"' for key in ("rowspan", "colspan") if (n := element.attr(key)))
        return f"<{tag}{spans}>{inner}</{tag}>"
    if tag in ("disp-formula", "inline-formula") and element.select_one("graphic, inline-graphic"):
        inner += "" if element.select_one("tex-math, alternatives") else " [formula shown as a picture] "
    if tag == "list":
        return wrapped("ol" if element.attr("list-type") == "order" else "ul", inner)
    if tag == "ext-link":
        return f'<a href="{escape(element.attr("xlink:href") or "")}">{inner}</a>'
    if tag in ("label", "title", "break"):
        return f"{inner} "
    markup_tag = "p" if tag == "ref" else _TAGS.get(tag)
    return wrapped(markup_tag, inner, element.attr("id") or "") if markup_tag else inner


def text_of(holder: Element, selector: str) -> str:
    found = holder.select_one(selector)
    return "" if found is None else one_line(found.text)


def _name(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _inner(element: Element, rank: int, depth: int, without: tuple[str, ...] = ()) -> str:
    return "".join(
        escape(node.data)
        if isinstance(node, Text | CData)
        else from_jats(node, rank, depth)
        if isinstance(node, Element) and _name(node) not in without
        else ""
        for node in element
    )


def _section(element: Element, children: list[Element], rank: int, depth: int) -> str:
    title = joined(*(child.text for child in children if _name(child) in ("label", "title")), by=" ")
    heading = tagged(f"h{min(rank, 6)}", title or _SECTIONS[_name(element)], element.attr("id") or "")
    return heading + wrapped("div", _inner(element, rank, depth, ("label", "title")))


def _fields(element: Element, depth: int) -> str:
    if depth > _MAX_DEPTH or _name(element) not in (*_FIELDED, "name"):
        return "et al." if _name(element) == "etal" else element.text.strip()
    parts = (_fields(node, depth + 1) if isinstance(node, Element) else node.text.strip() for node in element)
    return joined(*parts, by=" " if _name(element) == "name" else ", ")


def _formula(element: Element) -> str:
    if _name(element) == "math":
        return element.html.replace("<mml:", "<").replace("</mml:", "</")
    # PMC wraps each formula in a whole LaTeX document.
    tex = element.text.rpartition("\\begin{document}")[2].partition("\\end{document}")[0]
    return escape(f"${tex.strip().strip('$')}$")
