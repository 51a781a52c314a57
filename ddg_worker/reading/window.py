"""Where a window of a document ends."""

import re
from bisect import bisect_right

from ddg_worker.reading.document import Document

_NEAR = 1000
# The last of each kind of boundary, best kind first.
_BOUNDARIES = [
    re.compile(f"(?s:.*){boundary}") for boundary in (r"\n\n", r"\n", r"(?:[.!?][\"')”’]* |[。！？])", " ")
]


def window_end(document: Document, start: int, max_length: int) -> int:
    """At a block, line or sentence if one is near. The next window starts exactly there."""
    text, end = document.text, start + max_length
    if end >= len(text):
        return len(text)
    earliest = end - min(max_length // 5, _NEAR)
    spans = document.spans
    index = bisect_right(spans, end, key=lambda span: span.start) - 1
    if index > 0 and spans[index - 1].kind == "heading" and spans[index - 1].start >= earliest:
        index -= 1  # A heading stays with its text.
    if index >= 0 and spans[index].start >= earliest:
        return spans[index].start
    matches = (boundary.match(text, earliest, end) for boundary in _BOUNDARIES)
    return next((match.end() for match in matches if match), end)
