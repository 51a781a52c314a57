"""Every extractor, in the order in which they see a page."""

EXTRACTORS = ()
