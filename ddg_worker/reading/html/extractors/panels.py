"""Panels of facts beside the text: an encyclopedia's infobox, and a software package's metadata."""

from ddg_worker.reading.html.content.draft import Draft, outwards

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
_LEAST_LABELS = 3
_MAX_LINE = 100
_MAX_VALUE = 400
_MAX_INFOBOX = 8000


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind:
        return
    if "infobox" in draft.names:
        for box in draft.boxes:
            if "infobox" in box.names and draft.size(box.first, box.end) < _MAX_INFOBOX:
                draft.keep(box.first, box.end)
    _keep_package(draft)


def _keep_package(draft: Draft) -> None:
    labels = {
        place: label
        for place, block in enumerate(draft.blocks)
        if block.size < _MAX_LINE and (label := block.text.partition(":")[0].lower()) in _PACKAGE_LABELS
        if block.linked < block.size
    }
    found = set(labels.values())
    if len(found) < _LEAST_LABELS or not any("licen" in label or "version" in label for label in found):
        return
    for place in labels:
        end = place + 1
        if not draft.blocks[place].text.partition(":")[2]:
            # The value is the rest of the label's own box, or else the next block.
            box = next((box for box in outwards(draft.blocks[place].box) if box.end > end), None)
            end = box.end if box and draft.size(place, box.end) < _MAX_VALUE else end + 1
        draft.keep(place, end)
