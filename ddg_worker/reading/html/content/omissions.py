"""Notes that say what a reply lacks, so that nobody takes a part for the whole."""

import re
from collections.abc import Iterator

from ddg_worker.reading.html.blocks import Block
from ddg_worker.reading.html.content.continuation import next_page
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import COMMENT, outermost

_NOTABLE_SHARE = 0.1
_LEFT_OUT = "% of the page's text, navigation aside, is left out; read it with view=full"
_LEAST_COMMENTS = 60

# Every notice has one of these, which are far quicker to look for.
_WALL_WORDS = (" reading", " to read", " to unlock", " to access", "subscribers", "member", "lesen", "abonn")
_FOREIGN_WALL_WORDS = (
    *("abbonati", "suscr", "assinantes", "подписчикам"),
    *("继续", "繼續", "全文", "この記事は", "유료"),
)
_WALL = re.compile(
    r"(?:subscribe|subscription|sign (?:in|up)|log ?in|register|account|member|upgrade).{0,60} to "
    r"(?:(?:continue|keep) reading|(?:read|unlock|access) "
    r"(?:the (?:full|rest|whole|entire)|this (?:article|story|post)|on\b))"
    r"|to (?:continue|keep) reading.{0,60}(?:subscri|sign|log ?in|register)|keep reading with a"
    r"|(?:article|story|post|content) is (?:only |exclusively )?(?:available |reserved |exclusive )?"
    r"(?:only )?(?:for|to) (?:our |paid |paying |premium ){0,2}(?:subscribers|members)|member-only story"
    r"|réservée? (?:à nos|aux) abonnés|abonnez-vous pour lire|riservato agli abbonati"
    r"|weiterlesen mit|(?:abo|anmelden).{0,40}weiter(?:zu)?lesen|только подписчикам"
    r"|(?:exclusivo|solo|sólo) para (?:suscriptores|assinantes)|suscríbete para (?:seguir|continuar)"
    r"|(?:订阅|付费|登录|訂閱).{0,6}(?:继续|繼續|全文)|この記事は.{0,6}(?:有料|会員限定)"
    r"|유료 ?(?:회원|기사)"
)
_WALL_NAME = re.compile(r"pay-?_?wall|regwall", re.IGNORECASE)
_LEAST_NOTICE, _MAX_NOTICE = 12, 400
_NOTICE_REACH = 6
# With more text than this, an article was probably sent whole, whatever its page says.
_MAX_TEASER, _MAX_SILENT_TEASER = 6000, 1200

_NOT_SUBSTANCE = re.compile(
    r"(?<![a-z])ads?(?![a-z])|adserv|advert|doubleclick|googlesyn|tagmanager|captcha|consent|banner|track|pixel|share"
    r"|/plugins/|widgets?[./]|comment|newsletter|subscri|login|sidebar|cookie",
    re.IGNORECASE,
)
_LITTLE_TEXT = 1000
_LEAST_FRAME, _TALL_FRAME = 150, 800
_MAX_FRAMES = 20


def notes(draft: Draft) -> Iterator[str]:
    if is_cut_short(draft):
        yield "A paywall or sign-in seems to cut this page short, so this may be only its opening"
    if address := next_page(draft):
        yield f"This continues on another page: {address}"
    if address := _frame(draft):
        yield f"Part of this page is in a frame, which is not included: {address}"
    if draft.is_whole:
        return
    if not draft.has_noted_comments and _has_comments(draft):
        yield "The page also has comments by readers; read with view=full"
    yield from share_notes(draft)


def share_notes(draft: Draft) -> Iterator[str]:
    if (share := _share_left_out(draft)) >= _NOTABLE_SHARE:
        yield f"About {min(95, 5 * round(20 * share))}{_LEFT_OUT}"


def is_share_note(note: str) -> bool:
    return note.endswith(_LEFT_OUT)


def _share_left_out(draft: Draft) -> float:
    count = len(draft.blocks)
    left_out = draft.prose(0, count) - draft.kept_prose()
    for box in outermost([box for box in draft.boxes if box.tag == "nav"]):
        left_out -= 0 if any(draft.kept[box.first : box.end]) else draft.prose(box.first, box.end)
    return left_out / (left_out + draft.kept_size(0, count) or 1)


def _has_comments(draft: Draft) -> bool:
    if "omment" not in draft.names or draft.kind == "thread":
        return False
    boxes = outermost([box for box in draft.boxes if "omment" in box.names and COMMENT.search(box.names)])
    unread = [
        box for box in boxes if not any(draft.kept[box.first : box.end]) and not box.element.find("textarea")
    ]
    return draft.kind != "list" and sum([draft.prose(box.first, box.end) for box in unread]) > _LEAST_COMMENTS


def is_cut_short(draft: Draft) -> bool:
    size = _content_size(draft)
    if size > _MAX_TEASER or draft.kind in ("thread", "product", "list"):
        return False
    for place in _possible_walls(draft):
        if _is_wall(draft, place, draft.blocks[place]):
            draft.keep(place, place + 1)
            return True
    if size > _MAX_SILENT_TEASER:
        return False
    free = [str(item.get("isAccessibleForFree")).lower() for item in draft.page.declared.json_ld]
    boxes = draft.boxes if "wall" in draft.names.lower() else []
    walls = [box for box in boxes if box.tag != "body" and _WALL_NAME.search(box.names)]
    return "false" in free or any(
        0 < draft.size(box.first, box.end) > draft.kept_size(box.first, box.end) for box in walls
    )


def _possible_walls(draft: Draft) -> list[int]:
    start = draft.headline or 0
    lines = {
        place: block.text
        for place, block in enumerate(draft.blocks[start:], start)
        if _LEAST_NOTICE <= block.size < _MAX_NOTICE
    }
    # Bytes are put in lower case and searched several times faster than text in a mix of scripts.
    text = "\n".join(lines.values()).encode(errors="replace").lower()
    words = [word for word in (*_WALL_WORDS, *_FOREIGN_WALL_WORDS) if word.encode() in text]
    return sorted({place for word in words for place, line in lines.items() if word in line.lower()})


def _content_size(draft: Draft) -> int:
    count = len(draft.blocks)
    return draft.prose(draft.headline or 0, count) if draft.is_whole else draft.kept_size(0, count)


def _is_wall(draft: Draft, place: int, block: Block) -> bool:
    text = block.text.lower()
    # A common blog plugin asks for subscribers in the same words, under posts that are whole.
    if not _WALL.search(text) or "full archive" in text or block.box.element.closest("nav, body > footer"):
        return False
    return block.linked < block.size or draft.kept.find(1, max(0, place - _NOTICE_REACH), place + 1) >= 0


def _frame(draft: Draft) -> str:
    """A frame amid the content, if it is tall or there is little else."""
    hidden = set(draft.page.layout.hidden if draft.page.frames else ())
    for frame in draft.page.frames[:_MAX_FRAMES]:
        source = frame.attr("src") or frame.attr("data-src") or ""
        sizes = [(frame.attr(name) or "")[:6].removesuffix("px") for name in ("width", "height")]
        width, height = (int(size) if size.isdecimal() else _LEAST_FRAME for size in sizes)
        is_large = height >= _TALL_FRAME or _content_size(draft) < _LITTLE_TEXT
        if not is_large or min(width, height) < _LEAST_FRAME or frame.closest("aside, footer, nav, header"):
            continue
        box = draft.box_around(frame)
        names = " ".join([around.names for around in outwards(box) if around.end - around.first < 3])
        is_shown = hidden.isdisjoint([frame, *frame.ancestors])
        is_amid = draft.kept.find(1, max(0, box.first - 3), box.end + 3) >= 0
        is_clutter = _NOT_SUBSTANCE.search(f"{source[:200]} {frame.attr('id')} {names}")
        if is_shown and is_amid and not is_clutter and (address := draft.address(source)):
            return address
    return ""
