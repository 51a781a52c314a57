"""Panels of facts beside the text: an encyclopedia's infobox, and a software package's metadata."""

from itertools import islice, pairwise

from ddg_worker.reading.html.blocks import Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import outermost

_PACKAGE_LABELS = frozenset(
    {
        "license",
        "licence",
        "licenses",
        "version",
        "latest version",
        "latest release",
        "released",
        "last publish",
    }
    | {"published", "last updated", "repository", "homepage", "maintainers", "owners", "author", "requires"}
    | {"dependencies", "downloads", "weekly downloads", "total downloads", "unpacked size", "install"}
    | {"project links", "required ruby version", "requires python"}
)
_SURE_LABELS = ("Licen", "LICEN", "Version", "VERSION", "Latest version")
# Log odds.
_SURE_ARTICLE = 1.5
_LEAST_LABELS = 3
_MAX_LINE = 100
_MAX_VALUE = 400
_MAX_INFOBOX = 8000


def extract(draft: Draft) -> None:
    if "infobox" in draft.names:
        for box in outermost([box for box in draft.boxes if "infobox" in box.names]):
            if draft.size(box.first, box.end) < _MAX_INFOBOX:
                draft.keep(box.first, box.end)
                _define(draft, box)
    if not (draft.is_whole or draft.kind) and draft.kinds["article"] < _SURE_ARTICLE:
        _keep_package(draft)


def _define(draft: Draft, infobox: Box) -> None:
    """Its cells are too rich for a pipe table. As definitions, it is still clear where each value ends."""
    if infobox not in draft.page.tables:
        cells = [box for box in draft.boxes[infobox.index : infobox.last + 1] if box.tag in ("th", "td")]
        for label, value in pairwise(cells):
            if (
                (label.tag, value.tag) == ("th", "td")
                and label.parent is value.parent
                and not _is_tabled(draft, label)
            ):
                label.tag, value.tag = "dt", "dd"


def _is_tabled(draft: Draft, cell: Box) -> bool:
    return any(box in draft.page.tables for box in islice(outwards(cell), 4))


def _keep_package(draft: Draft) -> None:
    if not any(block.text.startswith(_SURE_LABELS) for block in draft.blocks if block.size < _MAX_LINE):
        return
    labels = {
        place: label
        for place, block in enumerate(draft.blocks)
        if block.size < _MAX_LINE and (label := block.text.partition(":")[0].lower()) in _PACKAGE_LABELS
        if block.linked < block.size
    }
    if len(set(labels.values())) < _LEAST_LABELS:
        return
    for place in labels:
        end = place + 1
        if not draft.blocks[place].text.partition(":")[2]:
            # The value is the rest of the label's own box, or else the next block.
            box = next((box for box in outwards(draft.blocks[place].box) if box.end > end), None)
            end = box.end if box and draft.size(place, box.end) < _MAX_VALUE else end + 1
        draft.keep(place, end)
