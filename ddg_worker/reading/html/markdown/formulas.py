"""Replaces rendered mathematics with its TeX source."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from turbohtml import Element, Text

from ddg_worker.reading.characters import one_line

# KaTeX, MathJax and MediaWiki put a drawing of the formula beside its MathML, inside one wrapper.
_WRAPPERS = "mjx-container, .katex, .katex-display, .mwe-math-element"
_DRAWINGS = "[class^=MathJax], .MJXc-display"
_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}")
_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "mover": "{}^{}",
    "munderover": "{}_{}^{}",
    "mfrac": "\\frac{}{}",
    "mroot": "\\sqrt[{1}]{0}",
}
_MAX_DEPTH = 40


def restore_tex(maths: Iterable[Element], scripts: Iterable[Element], check: Callable[[], None]) -> None:
    for script in scripts:
        kind = script.attr("type") or ""
        if kind.startswith("math/tex"):
            check()
            while isinstance(drawing := script.previous_sibling, Element) and drawing.matches(_DRAWINGS):
                drawing.extract()
            _replace(script, script.text, display="display" in kind)
    for math in maths:
        check()
        annotation = math.select_one('annotation[encoding*="tex" i]')
        tex = (
            annotation.text
            if annotation
            else math.attr("alttext") or math.attr("data-latex") or _from_mathml(math, 0)
        )
        wrappers = [
            node
            for node in islice(math.ancestors, 4)
            if isinstance(node, Element) and node.matches(_WRAPPERS)
        ]
        _replace(wrappers[-1] if wrappers else math, tex, display=math.attr("display") == "block")


def _replace(element: Element, tex: str, *, display: bool) -> None:
    tex = one_line(tex)
    if styled := _DISPLAY_STYLE.fullmatch(tex):
        tex = styled[1].strip()
    if element.parent is not None:
        text = Text((f" $${tex}$$ " if display else f"${tex}$") if tex else " ")
        name = element.attr("id")
        element.replace_with(Element("span", {"id": name} if name else {}, [text]))


def _from_mathml(element: Element, depth: int) -> str:
    """TeX for MathML that came without any, so that x squared does not read as x2."""
    children = [
        child for child in element if isinstance(child, Element) and not child.tag.startswith("annotation")
    ]
    if not children or depth > _MAX_DEPTH:
        return element.text.strip()
    parts = [_from_mathml(child, depth + 1) for child in children]
    layout = _LAYOUTS.get(element.tag, "")
    if layout.count("{") == len(parts):
        braced = element.tag in ("mfrac", "mroot")
        return layout.format(*(f"{{{part}}}" if braced or len(part) > 1 else part for part in parts))
    if element.tag == "msqrt":
        return f"\\sqrt{{{''.join(parts)}}}"
    return {"mtable": " \\\\ ", "mtr": " & "}.get(element.tag, "").join(parts)
