"""A cookie banner is long prose, which the model may keep on a page that has little other."""

import re

from ddg_worker.reading.html.content.draft import Draft, outwards

_NOTICE = re.compile(
    r"(?:we|(?:this|our) (?:web)?site) uses? cookies|(?:verwende[nt]|nutz(?:en|t)) (?:wir )?cookies"
    r"|utilis(?:ons|e) des cookies|(?:utiliza|usa)(?:mos)? cookies"
)
_BUTTONS = "button, input[type=submit], [role=button]"
_OPENING = 120
_MAX_BANNER = 3500
# In blocks.
_EDGE = 8


def drop_consent(draft: Draft) -> None:
    # Its markup comes before all the content or after it.
    first, end = draft.kept.find(1), draft.kept.rfind(1) + 1
    edges = {*range(first, min(end, first + _EDGE)), *range(max(first, end - _EDGE), end)} if end else ()
    lines = [draft.blocks[at] for at in edges if draft.kept[at] and "ookies" in draft.blocks[at].text]
    notices = [block for block in lines if _NOTICE.search(block.text[:_OPENING].lower())]
    if not notices or re.search("cookie|privacy|datenschutz", draft.page.metadata.title.lower()):
        return
    for block in notices:
        banner = next((box for box in outwards(block.box) if box.element.select_one(_BUTTONS)), None)
        if (
            banner
            and draft.size(banner.first, banner.end) < _MAX_BANNER
            and not block.box.element.closest("article")
            and draft.kept_size(0, banner.first) + draft.kept_size(banner.end, len(draft.blocks))
        ):
            draft.drop(banner.first, banner.end)
