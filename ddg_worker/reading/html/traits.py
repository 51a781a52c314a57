"""What an element's classes and inline style say about how it is shown, as far as that changes its meaning.

A page repeats its classes and styles many times over, so each is judged once.
"""

import re
from collections.abc import Iterable, Mapping

from ddg_worker.reading.html.markdown.code import LISTING_CLASSES
from ddg_worker.reading.html.markdown.gutters import GUTTER_CLASSES

# It may be hidden, a listing or a listing's line numbers.
DOUBTFUL = 1
STRUCK = 2
# Its line breaks are shown.
LINED = 4
# An inline element that is laid out as a box.
SPACED = 8
SIDE_NOTE = 16
MENU = 32
# Those that take a closer look at the element.
TO_EXAMINE = DOUBTFUL | LINED | MENU

_CLASSES = {
    DOUBTFUL: " ".join(GUTTER_CLASSES | LISTING_CLASSES),
    STRUCK: "line-through strike strikethrough strike-through strikeout struck text-decoration-line-through "
    "text-strike text-line-through a-text-strike price-was was-price old-price price-old",
    LINED: "whitespace-pre-wrap whitespace-pre-line whitespace-pre whitespace-break-spaces pre-wrap pre-line "
    "prewrap preline text-pre-wrap text-pre-line ws-pre-wrap",
    SPACED: "block d-block flex d-flex grid table-cell",
    SIDE_NOTE: "sidenote side-note marginnote margin-note footnote inline-footnote ltx_note_outer",
}
_OF_CLASS = {name: trait for trait, names in _CLASSES.items() for name in names.split()}
_MENU = re.compile(r"(?:^| )(?!has|with|no|is|show)[a-z_-]{0,30}(?:menu|nav|navbar|navigation|footer)(?: |$)")
_STYLES = (
    (DOUBTFUL, r"none|hidden|collapse|-\d{4}|rect|(?:size|opacity) ?: ?0|pre"),
    (STRUCK, r"text-decoration(?:-line)? ?:[^;]{0,40}line-through"),
    (LINED, r"white-space(?:-collapse)? ?: ?(?:pre|break-spaces)"),
    (SPACED, r"display ?: ?(?:block|flex|grid|table-cell)"),
)
_OF_STYLE = [(trait, re.compile(pattern).search) for trait, pattern in _STYLES]


class ClassTraits(dict[str, int]):
    """The traits for each value of a class attribute."""

    def __init__(self, hiding: Iterable[str], styled: Mapping[str, int]) -> None:
        """Both have the classes of the page's own style sheets."""
        self._of_class = _OF_CLASS | dict(styled) | dict.fromkeys(hiding, DOUBTFUL)
        self._are_ordinary = frozenset(self._of_class).isdisjoint

    def __missing__(self, classes: str) -> int:
        traits = 0
        if not self._are_ordinary(names := classes.split()):
            for name in names:
                traits |= self._of_class.get(name, 0)
        if ("menu" in classes or "nav" in classes or "footer" in classes) and _MENU.search(classes):
            traits |= MENU
        self[classes] = traits
        return traits


class StyleTraits(dict[str, int]):
    """The traits for each value of a style attribute."""

    def __missing__(self, style: str) -> int:
        self[style] = traits = of_style(style)
        return traits


def of_style(declarations: str) -> int:
    text = " ".join(declarations.lower().split())
    return sum([trait for trait, search in _OF_STYLE if search(text)])
