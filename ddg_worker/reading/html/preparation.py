"""Changes a page's tree so that its text says what a browser would show."""

from collections.abc import Callable, Mapping

import turbohtml
from turbohtml import Element

from ddg_worker.reading.html.markdown.code import drop_gutters
from ddg_worker.reading.html.markdown.formulas import restore_tex

# The tags whose elements are gathered in one walk.
GATHERED = ("meta", "title", "base", "script", "style", "math", "time", "h1", "pre", "template")


def prepare(tree: turbohtml.Document, found: Mapping[str, list[Element]], check: Callable[[], None]) -> None:
    _show_shadow_roots(found["template"])
    restore_tex(found["math"], found["script"], check)
    drop_gutters(found["pre"])


def _show_shadow_roots(templates: list[Element]) -> None:
    """A declarative shadow root is the one kind of template that browsers show."""
    for template in reversed(templates):
        if template.attr("shadowrootmode"):
            template.replace_with(*[node for content in template for node in content])
