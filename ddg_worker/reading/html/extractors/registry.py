"""Every extractor, in the order in which they see a page.

An extractor is a function that keeps, drops or adds blocks of a `Draft`. It sees every page, so its first
step is a cheap test that rules most out.
"""

from collections.abc import Callable

from ddg_worker.reading.html.content.draft import Draft

EXTRACTORS: tuple[Callable[[Draft], None], ...] = ()
