"""Hangul Word Processor files, HWP and HWPX, which need the `hwp` extra."""

import json
import re

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.office import properties, refusals
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.marks import Script, with_scripts
from ddg_worker.reading.plain_text import spans_of
from ddg_worker.text import without_invisible

_HAS_PASSWORD, _IS_VIEW_ONLY, _HAS_DRM = 0x2, 0x4, 0x10
_TAGS = {"<u>": "", "</u>": ""}
_TAGS |= zip(
    ("<sup>", "</sup>", "<sub>", "</sub>"), (*Script.RAISED.value, *Script.LOWERED.value), strict=True
)
_TAG = re.compile("|".join(_TAGS))
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(assets/[^)\n]{0,200}\)")
_STAND_IN = "상위 버전의 배포용 문서"


def read_compound(file: Compound, draft: Draft) -> None:
    header = file.read("FileHeader")
    if not header.startswith(b"HWP Document File"):
        raise refusals.damaged()
    flags = number_at(header, 36)
    if flags & (_HAS_PASSWORD | _HAS_DRM):
        raise refusals.encrypted("with a password" if flags & _HAS_PASSWORD else "with DRM")
    if flags & _IS_VIEW_ONLY:
        raise _view_only()
    read(bytes(file.body), draft)


def read(body: bytes, draft: Draft) -> None:
    try:
        import unhwp  # type: ignore[import-not-found, import-untyped, unused-ignore]
    except ImportError:
        raise Unreadable(
            "This is a Hangul (HWP) document, which needs the `hwp` extra",
            "Have the operator install ddg-worker[hwp], or look for a PDF version.",
        ) from None
    except OSError:
        raise Unreadable(
            "This is a Hangul (HWP) document, and the `hwp` extra has no build for this system",
            "Look for a PDF version.",
        ) from None
    options = unhwp.RenderOptions(max_heading_level=6, escape_special_chars=False)
    try:
        with unhwp.parse_bytes(body, render_options=options) as parsed:
            markdown, model = parsed.markdown, json.loads(parsed.json)
    except unhwp.UnhwpError as error:
        if error.kind == unhwp.ErrorKind.DISTRIBUTION_RESTRICTED:
            raise _view_only() from None
        raise (
            refusals.encrypted() if error.kind == unhwp.ErrorKind.ENCRYPTED else refusals.damaged()
        ) from None
    about = model["metadata"]
    if about["is_distribution"] or (len(markdown) < 300 and _STAND_IN in markdown):
        raise _view_only()
    draft.metadata = properties.trusted(
        *(about[key] or "" for key in ("title", "author", "created", "modified"))
    )
    draft.left_out.count("damaged section", len(model["skipped_sections"]))
    markdown, pictures = _PICTURE.subn("", markdown)
    draft.left_out.count("picture", pictures)
    text = without_invisible(with_scripts(_TAG.sub(lambda tag: _TAGS[tag[0]], markdown)))
    for span in spans_of(Document(text)):
        if span.kind == "item":
            draft.add_item(text[span.start : span.end])
        else:
            draft.add(text[span.start : span.end], span.kind, span.level)


def _view_only() -> Unreadable:
    return Unreadable(
        "The document is a view-only HWP file, whose text is encrypted", "Look for a PDF or an ordinary copy."
    )
