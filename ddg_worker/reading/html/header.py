"""The author and dates that a page shows beside its headline, which outrank those that it declares."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.blocks import HEADINGS, Block, Box, Layout
from ddg_worker.reading.html.dates import date_in_path, iso_date, mentions
from ddg_worker.reading.html.metadata import names_line
from ddg_worker.reading.html.parsing import Page

_PUBLISHED = re.compile(
    r"publi[scézeké]|posted|\bwritten|submitted|created|veröffentlicht|erstellt|geschrieben|erschienen"
    r"|posté|mise? en ligne|pubblicat|postado|geplaatst|opublikowan|dodano|опублик|опублік|yayı[mn]"
    r"|julkaistu|发布|发表|發[布佈表]|公開|投稿|掲載|配信|입력|등록|작성|게시|نشر"
)
_UPDATED = re.compile(
    r"updat|modifi|edited|revised|last (?:change|review)|aktuali[sz]|geändert|bearbeitet|\bstand\b"
    r"|mise? à jour|actualiz|atualiz|aggiorna|bijgewerkt|gewijzigd|uppdater|opp?dater|обновл|оновл"
    r"|güncelle|päivitetty|更新|修改|수정|업데이트|تحديث"
)
_OF_SOMETHING_ELSE = re.compile(
    r"\bevent|deadline|calendar|expir|until|\bvalid|deliver|\bdue\b|\bwhen\b|joined|\bends?\b|current-?date"
    r"|edited by|latest|last (?:post|reply|activity)|neuester|letzter beitrag"
)
_DATE_NAME = re.compile(r"(?<!up)date|datum|time(?!line)|publish|posted|byline|meta|author|post-?info")
_AUTHOR_NAME = re.compile(r"author(?!i[zst])|byline|autor|auteur|writer")
_AUTHOR_MARKS = "[rel~=author], [itemprop~=author], .author-name, .author, .fn, a[href*='/author']"
_NAME_WORD = r"(?:[^\W\da-z_][\w.'’-]{0,30}|and|und|et|y|&|van|von|de|der)"
_BYLINE = re.compile(
    r"(?:^|[|·•] |\d )(?i:(?:(?:written|posted|story|words) )?(?:by|von|par|por|door)):? "
    rf"({_NAME_WORD}(?:,? {_NAME_WORD}){{0,11}}),?(?=$| ?[|·•(/–—-]| (?:on |am |le |\d))"
)
# What is left of a date that follows a name.
_DAY_AFTER_NAME = re.compile(r",? (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b.*")
_ASIDE_NAME = re.compile(
    r"comment|related|sidebar|widget-area|teaser|recent|popular|trending|recommend|(?<!p)review"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORD = re.compile(r"[^\W\d_]{2,}")
_DAY_FIRST = re.compile(r"(?!zh|ja|ko|en)[a-z]{2}|en-(?:gb|au|ie|nz|in)", re.IGNORECASE)
_HEADLINE_TAGS = frozenset({"h1", "h2", "h3"})
# In blocks, from the headline.
_REACH_BEFORE, _REACH_AFTER = 4, 14
_MAX_LINE = 200
_MAX_STANDFIRSTS = 2
_MIN_HEADLINE = 4
_MAX_HEADINGS = 60
_MAX_DATED_LINES = 40
_MAX_WORDS_BESIDE_DATE = 2


def _headline(page: Page) -> Box | None:
    """The heading that the page's titles repeat, or else its only <h1>."""
    titles = f"{page.metadata.title} {page.declared.meta.get('og:title', '')}".lower()
    site = page.declared.meta.get("og:site_name", "").lower()
    blocks = page.layout.blocks
    headings = [box for box in page.layout.boxes if box.tag in _HEADLINE_TAGS and box.end > box.first]
    texts = {box: blocks[box.end - 1].text.lower() for box in headings[:_MAX_HEADINGS]}
    firsts = [box for box, text in texts.items() if box.tag == "h1" and text != site]
    named = [
        box
        for box, text in texts.items()
        if len(text) >= (_MIN_HEADLINE if box.tag == "h1" else len(page.metadata.title) // 3 + _MIN_HEADLINE)
        and text != site
        and text[:60].rstrip("¶# ") in titles
    ]
    if named:
        return max(named, key=lambda box: (len(texts[box]), box.tag == "h1"))
    return firsts[0] if len(firsts) == 1 else None


def with_shown(page: Page) -> Metadata:
    declared = page.metadata
    path = "/" + page.base_url.partition("?")[0].partition("//")[2].partition("/")[2]
    heading = _headline(page)
    lines = list(_lines(heading, page.layout)) if heading else []
    if heading and declared.published:
        # Above the headline, a date with no label may be today's.
        below = page.layout.blocks[heading.end : heading.end + _REACH_AFTER]
        lines = [
            block for block in lines if block in below or _label(block.text) or _BYLINE.search(block.text)
        ]
    language = (page.tree.root.attr("lang") if page.tree.root else "") or ""
    day_first = _DAY_FIRST.match(language) is not None
    shown: dict[str, str] = {}
    for block in lines:
        if (dates := list(_dates(block, day_first))) and not _is_aside(block.box, heading):
            if _is_in_list(block, heading, page.layout):
                break
            shown = dict(reversed(dates)) | shown
    if not shown and not declared.published:
        shown = _labelled_dates(page.layout, heading, day_first)
    # A date with no label is the one that the page declares it to be.
    plain = shown.get("plain", "")
    # On a site's front page, it is the latest post's.
    if path == "/" or (declared.published and plain in (declared.updated, _swapped(declared.published))):
        plain = ""
    published = shown.get("published") or plain or declared.published or date_in_path(path)
    updated = shown.get("updated") or declared.updated
    latest = (date.today() + timedelta(days=2)).isoformat()
    return declared._replace(
        author=_author(declared.author, lines, heading),
        published=published if published <= latest else "",
        updated=updated if published < updated <= latest else "",
    )


def _swapped(day: str) -> str:
    """What a date reads as where its figures are taken in the wrong order."""
    return f"{day[:4]}-{day[8:]}-{day[5:7]}"


def _lines(heading: Box, layout: Layout) -> Iterator[Block]:
    """The short blocks between the headline and the text, and then those just above it in the same box."""
    paragraphs = 0
    for block in layout.blocks[heading.end : heading.end + _REACH_AFTER]:
        is_teaser = block.box.tag in HEADINGS and block.linked > 30
        is_prose = block.size > _MAX_LINE or (block.size > _MAX_LINE // 2 and block.text[-1] in ".。!?")
        paragraphs += is_prose and block.box.tag not in ("li", "figcaption")
        if paragraphs > _MAX_STANDFIRSTS or is_teaser or block.box.tag == "h1":
            break
        if block.size <= _MAX_LINE:
            yield block
    holder = heading.parent
    while holder and holder.first == heading.first:
        holder = holder.parent
    if holder and holder.tag not in ("body", "html") and heading.first - holder.first <= _REACH_BEFORE:
        above = layout.blocks[holder.first : heading.first]
        yield from (block for block in above if block.size <= _MAX_LINE)


def _apart_from(box: Box | None, heading: Box | None) -> Iterator[Box]:
    """The box and those around it, as far as they do not hold the headline."""
    while box and box.parent and not (heading and box.index <= heading.index <= box.last):
        yield box
        box = box.parent


def _is_aside(inner: Box, heading: Box | None) -> bool:
    return any(
        box.tag in ("nav", "blockquote", "figure", "pre")
        or (box.tag == "aside" and not _DATE_NAME.search(box.names))
        or _ASIDE_NAME.search(box.names.lower())
        for box in _apart_from(inner, heading)
    )


def _is_in_list(block: Block, heading: Box | None, layout: Layout) -> bool:
    """Whether it dates one of several like entries."""
    for box in _apart_from(block.box, heading):
        twin = layout.boxes[box.last + 1] if box.last + 1 < len(layout.boxes) else None
        if twin and twin.parent is box.parent and _pattern(twin) == _pattern(box):
            is_entry = box.end - box.first > 1 or block.linked > 20
            others = layout.blocks[twin.first : min(twin.end, twin.first + _REACH_AFTER)]
            if is_entry and any(
                _pattern(other.box) == _pattern(block.box) and _is_dated(other) for other in others
            ):
                return True
    return False


def _pattern(box: Box) -> tuple[str, str]:
    return box.tag, box.names.partition(" ")[0].rstrip("0123456789")


def _is_dated(block: Block) -> bool:
    return block.size <= _MAX_LINE and bool(_YEAR.search(block.text) or _stamp(block))


def _stamp(block: Block) -> Element | None:
    """The element that gives a machine the date which the block may show only as "2 days ago"."""
    is_alone = block.box.end - block.box.first == 1
    return block.box.element.select_one("[datetime], abbr.published[title]") if is_alone else None


def _dates(block: Block, day_first: bool) -> Iterator[tuple[str, str]]:
    """Each date that the line gives for the page, as "published", "updated" or "plain"."""
    text = block.text
    found = mentions(text, day_first=day_first) if _YEAR.search(text) else []
    stamp = _stamp(block)
    if not (found or stamp):
        return
    around = [block.box, *filter(None, [block.box.parent])]
    names = " ".join([block.lead, *[box.names for box in around]]).lower()
    if _OF_SOMETHING_ELSE.search(f"{names} {text.lower()}"):
        return
    if stamp and not found and (day := iso_date(stamp.attr("datetime") or stamp.attr("title") or "")):
        yield _label(text) or "plain", day
    end = 0
    for mention in found:
        kind = _label(text[max(end, mention.start - 40) : mention.start])
        if len(found) == 1:
            kind = kind or _label(text[mention.end : mention.end + 12], whole=False)
        others = len(_WORD.findall(text[: found[0].start] + " " + text[found[-1].end :]))
        is_dateline = stamp or _DATE_NAME.search(names) or _BYLINE.search(text)
        is_bare = others <= _MAX_WORDS_BESIDE_DATE and ":" not in text[: mention.start] and len(found) == 1
        if kind or is_dateline or (is_bare and block.box.tag not in ("td", "dd", *HEADINGS)):
            yield kind or ("updated" if "modified" in names else "plain"), mention.date
        end = mention.end


def _label(words: str, *, whole: bool = True) -> str:
    """`whole` is for the words before a date. After it, only Chinese and Japanese put its label."""
    words = words.lower()
    if not whole and words.isascii():
        return ""
    return "updated" if _UPDATED.search(words) else "published" if _PUBLISHED.search(words) else ""


def _labelled_dates(layout: Layout, heading: Box | None, day_first: bool) -> dict[str, str]:
    """Away from the headline, a date counts only if it says what it is, and is the only one that does."""
    lines = [block for block in layout.blocks if block.size <= _MAX_LINE // 2 and "20" in block.text]
    found: dict[str, set[str]] = {"published": set(), "updated": set()}
    for block in lines if len(lines) <= _MAX_DATED_LINES else ():
        if _label(block.text) and not _is_aside(block.box, heading) and not _is_entry(block, heading):
            for kind, day in _dates(block, day_first):
                found.get(kind, set()).add(day)
    return {kind: days.pop() for kind, days in found.items() if len(days) == 1}


def _is_entry(block: Block, heading: Box | None) -> bool:
    return any(
        box.tag in ("article", "li", "tr") and (box.end - box.first > 1 or block.linked > 20)
        for box in _apart_from(block.box, heading)
    )


def _author(declared: str, lines: list[Block], heading: Box | None) -> str:
    first_name = declared.replace(";", ",").partition(",")[0].lower()
    if declared and any(
        first_name in block.text.lower() and not _is_aside(block.box, heading) for block in lines
    ):
        return declared
    shown = next((name for line in lines if (name := _byline(line)) and not _is_aside(line.box, heading)), "")
    # One word may be a section's name or a login.
    return shown if " " in shown or not declared else declared


def _byline(block: Block) -> str:
    dates = mentions(block.text) if _YEAR.search(block.text) else []
    text = f"{block.text[: dates[0].start]}| {block.text[dates[0].end :].lstrip()}" if dates else block.text
    if match := _BYLINE.search(text):
        return names_line([_DAY_AFTER_NAME.sub("", match[1])])
    if block.box.end - block.box.first > 1 or not block.parts:
        return ""
    marked = [one_line(element.text) for element in block.box.element.select(_AUTHOR_MARKS)[:20]]
    if not marked and _AUTHOR_NAME.search(f"{block.box.names} {block.lead}".lower()):
        marked = [block.text]
    names = [name for name in marked if name in block.text and _is_name(name)]
    return names_line(name for name in names if not any(other in name and other != name for other in names))


def _is_name(text: str) -> bool:
    return (
        1 < len(text) <= 60
        and text.count(" ") <= 5
        and not re.search(r"\d|[?!:]$", text)
        and not _label(text)
    )
