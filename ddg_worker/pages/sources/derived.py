"""The sources that ask for another address than the one given: site rules, and what a page points to."""

from ddg_worker.pages.sources.source import Source

BEFORE_PLAIN: tuple[Source, ...] = ()
AFTER_PLAIN: tuple[Source, ...] = ()
