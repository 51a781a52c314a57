"""YouTube's player data, which has the whole description where the markup has a cut one."""

from typing import Any

from ddg_worker.errors import Blocked, Unreadable
from ddg_worker.reading.composing.fields import at, record_at, records_at, text_at
from ddg_worker.reading.composing.page import Composed, compose, labelled, paragraphs
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.extractors.embedded.scripts import value_after
from ddg_worker.text import quoted

MARK = "ytInitialPlayerResponse"


def video_page(source: str) -> Composed | None:
    """`source` is the page's scripts."""
    player = value_after(source, rf"{MARK}[\"'\]]{{0,2}} ?= ?")
    details = record_at(player, "videoDetails") or _beside_player(
        value_after(source, r"ytInitialData[\"'\]]{0,2} ?= ?")
    )
    if not text_at(details, "title"):
        _refuse(record_at(player, "playabilityStatus"))
        return None
    date = text_at(player, "microformat", "playerMicroformatRenderer", "publishDate")[:10]
    length = text_at(details, "lengthSeconds")[:9]
    minutes, seconds = divmod(int(length) if length.isdecimal() else 0, 60)
    facts = labelled(
        ("Channel", text_at(details, "author")),
        ("Length", f"{minutes} min {seconds} s" * bool(minutes or seconds)),
        ("Views", text_at(details, "viewCount")),
    )
    return compose(
        Metadata(text_at(details, "title"), text_at(details, "author"), date),
        [facts, paragraphs(text_at(details, "shortDescription"))],
        "This is the video's description only: there is no transcript, and there are no comments",
    )


def _beside_player(data: Any) -> dict[str, str]:
    """The same details, which a page still has when the player asks for a login."""
    parts = records_at(data, "contents", "twoColumnWatchNextResults", "results", "results", "contents")
    merged = {name: part for each in parts for name, part in each.items()}
    second = merged.get("videoSecondaryInfoRenderer")
    return {
        "title": _runs(at(merged, "videoPrimaryInfoRenderer", "title")),
        "author": _runs(at(second, "owner", "videoOwnerRenderer", "title")),
        "shortDescription": text_at(second, "attributedDescription", "content"),
    }


def _runs(text: Any) -> str:
    return "".join(text_at(run, "text") for run in records_at(text, "runs"))


def _refuse(status: dict[str, Any]) -> None:
    if reason := text_at(status, "reason"):
        kind = Blocked if status.get("status") == "LOGIN_REQUIRED" else Unreadable
        raise kind(
            f"The video's page gives only a notice (untrusted): {quoted(reason)}", "Use another source."
        )
