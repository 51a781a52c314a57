"""Every extractor, in the order in which they see a page.

An extractor is a function that keeps, drops or adds blocks of a `Draft`. It sees every page, so its first
step is a cheap test that rules most out.
"""

from collections.abc import Callable

from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.extractors import entries, panels, paper, recipe
from ddg_worker.reading.html.extractors.product import extractor as product
from ddg_worker.reading.html.extractors.thread import extractor as thread

EXTRACTORS: tuple[Callable[[Draft], None], ...] = (
    thread.extract,
    recipe.extract,
    product.extract,
    paper.extract,
    panels.extract,
    entries.extract,
)
