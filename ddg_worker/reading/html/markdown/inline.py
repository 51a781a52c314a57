"""The Markdown inside one block: links, code, scripts and images."""

import re
from collections.abc import Mapping
from itertools import groupby, islice

from ada_url import join_url
from turbohtml import Element

from ddg_worker.reading import notation
from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.blocks import LINE_BREAK, Block, Style
from ddg_worker.reading.html.limits import Budget

_CODE = frozenset({"code", "kbd", "samp", "tt"})
_PERMALINK_MARKS = frozenset(
    {"¶", "#", "§", "🔗", "⚓", "⚓︎", "∞", "[edit]", "Permalink", "permalink", "link"}
)
_NEW_LINE = re.compile(f"[\n{LINE_BREAK}]")
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif)$|^\S*[_\d]\S*$", re.IGNORECASE)
_DECORATION = re.compile(
    r"\b(?:logo|icon|avatar|thumbnail|placeholder|spacer|banner|badge)\b|^(?:image|photo|picture)$", re.I
)
_FORMULA_CLASS = re.compile(r"latex|\b(?:math|tex|equation)\b|formula", re.IGNORECASE)
_TEX_COMMAND = re.compile(r"(?<![:\w])\\[a-z]{2}|[_^]\{")
_BACK_MARKS = ("↩", "↑", "^", "⤴")
_OWN_NUMBER = re.compile(r"[\[^]?(\d{1,3})[\].]? ?")
_NUMERATOR = re.compile(r"\d[/⁄]$")
_PRICE = re.compile(r"[$€£] ?\d(?:[\d,]*\d)?([.,]?)$")
_CENTS = re.compile(r"[.,](?:\d\d|[-–]{1,2}) ?[$€£]?")
# Most addresses are already as the URL standard would write them, and parsing them is the dearest step.
_ORIGIN = r"(https?://(?:[a-z0-9]{1,63}[.-]){1,9}[a-z]{2,63})"
_PLAIN_ORIGIN = re.compile(rf"{_ORIGIN}/")
_PLAIN_ADDRESS = re.compile(rf"{_ORIGIN}?/(?!/)[-\w/.?=&#+,~]*", re.ASCII)
_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "src", "data-srcset", "srcset")
_MAX_NOTE_MARK = 4
_MAX_URL = 2000
_MAX_ALT = 1000


class Inline:
    def __init__(
        self, base_url: str, budget: Budget, note_marks: Mapping[Element, tuple[str, str]], *, links: bool
    ) -> None:
        self._note_marks = note_marks
        # The side notes of the block under way, and how many the document has had.
        self._side_notes: list[str] = []
        self._side_note_count = 0
        self._budget = budget
        self._base_url = base_url
        self._origin = match[1] if (match := _PLAIN_ORIGIN.match(base_url)) else ""
        self._all_links = links
        self._targets = links
        self._is_title = False
        self._alone = False

    def lines(
        self, block: Block, *, is_title: bool = False, in_table: bool = False, may_link: bool = True
    ) -> list[str]:
        """The block's lines. A title (a heading or a term) loses its permalink."""
        if len(block.parts) == 1 and not block.styles[0]:
            return [block.text]
        self._targets = self._all_links or (may_link and block.linked * 2 > block.size)
        self._is_title = is_title
        self._alone = not block.text and not in_table
        if (
            len(block.parts) == 1
            and len(block.styles[0]) == 1
            and block.styles[0][0].tag == "a"
            and block.text
        ):
            # The commonest styled block by far, which needs no grouping of pieces.
            self._budget.spend()
            line = self._link(block.styles[0][0], block.text)
            return [line] if line else []
        elements: set[Element] = set().union(*block.styles)
        if elements and (self._targets or is_title or self._has_marks(block, elements)):
            text = self._render(list(zip(block.parts, block.styles, strict=True)), 0)
            if self._side_notes:
                text = LINE_BREAK.join([text, *self._side_notes])
                self._side_notes = []
        elif LINE_BREAK in block.parts:
            text = "".join(block.parts)
        else:
            return [block.text]
        return [line for line in map(one_line, text.split(LINE_BREAK)) if line]

    def _has_marks(self, block: Block, elements: set[Element]) -> bool:
        """Whether it has more than text and links whose targets are left out."""
        return (
            {element.tag for element in elements} != {"a"}
            or not self._note_marks.keys().isdisjoint(elements)
            or block.text.rstrip("\ufe0e\ufe0f").endswith(("¶", "↩"))
            or block.text.startswith(_BACK_MARKS)
        )

    def _render(self, pieces: list[tuple[str, Style]], depth: int) -> str:
        out: list[str] = []
        previous = ("", "")
        end = 0
        for marks, group in groupby(pieces, lambda piece: piece[1][depth : depth + 1]):
            inner = list(group)
            end += len(inner)
            if not marks:
                out += [text for text, _ in inner]
                previous = ("", "")
                continue
            self._budget.spend()
            element = marks[0]
            tag = element.tag
            if tag in ("img", "amp-img"):
                out += [self._image(element, in_link=bool(depth)) for _ in inner]
                continue
            plain = tag in _CODE or (len(inner) == 1 and len(inner[0][1]) == depth + 1)
            text = "".join([text for text, _ in inner]) if plain else self._render(inner, depth + 1)
            core = text.strip()
            if not core:
                out.append(text)
                continue
            if tag in ("sup", "sub"):
                following = pieces[end][0] if end < len(pieces) else ""
                marked = _in_number(core, "".join(out[-4:]), following) or _script(
                    element, core, text[len(text.rstrip()) :] + following
                )
            else:
                marked = self._side_note(core, out) if tag == "aside" else self._mark(element, core)
            if tag in _CODE and self._targets and (link := _sole_link(inner, depth)):
                marked = self._link(link, marked)
            # Neighbouring links are set apart by style sheets more often than by spaces.
            href = element.attr("href") or ""
            touches = tag == previous[0] and (tag in _CODE or href != previous[1])
            before = text[: text.index(core[0])] or " " * touches
            out += (before, marked, text[len(text.rstrip()) :])
            previous = (tag, href)
        return "".join(out)

    def _mark(self, element: Element, text: str) -> str:
        tag = element.tag
        if tag == "a":
            return self._link(element, text)
        if tag in _CODE:
            return LINE_BREAK.join(code_span(line) for line in map(one_line, text.split(LINE_BREAK)) if line)
        return f"“{text}”" if tag == "q" else f"~~{text}~~"

    def _side_note(self, text: str, before: list[str]) -> str:
        """Leave a mark in the sentence, and put the note on a line after the block."""
        if len(text) <= _MAX_NOTE_MARK:
            return text if text[0] == "[" else f"[{text.lstrip('^')}]"
        own = _OWN_NUMBER.match(text)
        if own and "".join(before[-4:]).rstrip("] ").endswith(own[1]):
            self._side_notes.append(f"[{own[1]}] {text[own.end() :].replace(LINE_BREAK, ' ')}")
            return ""
        self._side_note_count += 1
        mark = f"[^{self._side_note_count}]"
        self._side_notes.append(f"{mark}: {text.replace(LINE_BREAK, ' ')}")
        return mark

    def _link(self, link: Element, text: str) -> str:
        href = (link.attr("href") or "").strip()
        if note := self._note_marks.get(link):
            return (
                f"[{note[0]}]"
                if not self._all_links
                else _markdown_link(f"[{note[0]}]", self._absolute(href))
            )
        if href.startswith("#") and text.rstrip("\ufe0e\ufe0f") in _BACK_MARKS:
            return ""
        if "#" in href and (text == "¶" or (self._is_title and one_line(text) in _PERMALINK_MARKS)):
            return ""
        if not self._targets or href in ("", "#") or (self._is_title and href[0] == "#"):
            return text
        target = self._absolute(href)
        if text.rstrip("/") == target.rstrip("/"):
            return text
        return _markdown_link(text, target) if target and one_line(text) else text

    def _image(self, image: Element, *, in_link: bool) -> str:
        alt = one_line(image.attr("alt") or "")[:_MAX_ALT]
        if alt and (_FORMULA_CLASS.search(image.attr("class") or "") or _TEX_COMMAND.search(alt)):
            return alt if alt.startswith(("$", "\\(", "\\[")) else f"${alt}$"
        if not alt or (len(alt) <= 2 and not alt.isascii() and not alt.isalpha()):
            return alt
        if _FILE_NAME.search(alt) or _DECORATION.search(alt) or image.attr("width") in ("0", "1"):
            return ""
        if (in_link or self._alone) and not self._all_links and alt.isascii() and " " not in alt:
            # One word names an arrow or an ornament, unless it is a table's "Yes" or stands in a sentence.
            return ""
        source = self._absolute(_source(image)) if self._all_links else ""
        return f" !{_markdown_link(alt.replace('[', '(').replace(']', ')'), source)} "

    def _absolute(self, reference: str) -> str:
        """The address as Markdown can hold it, or nothing if it leads nowhere that could be read."""
        if self._origin and (plain := _PLAIN_ADDRESS.fullmatch(reference)) and "/." not in reference:
            url = reference if plain[1] else self._origin + reference
            self._budget.spend(len(url))
            return url if len(url) <= _MAX_URL else ""
        try:
            url = join_url(self._base_url, reference)
        except ValueError:
            return ""
        self._budget.spend(len(url))
        followable = url.startswith(("http:", "https:", "mailto:", "ftp:", "file:", "tel:"))
        return notation.link_target(url) if followable and len(url) <= _MAX_URL else ""


def _source(image: Element) -> str:
    """An image that loads late has a placeholder for its `src`."""
    for name in _SOURCES:
        value = (image.attr(name) or "").strip()
        if value and not value.startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("set") else value
    return "data:"


def _script(element: Element, text: str, following: str) -> str:
    tag = element.tag
    # French writes 2e for second, and shops raise the currency.
    if len(text) > notation.MAX_SCRIPT or (tag == "sup" and text in ("e", "$", "€", "£")):
        return text
    if tag == "sup" and text[0] != "[" and text not in "*†‡" and element.find("a"):
        return f"[{text}]"
    return notation.script("^" if tag == "sup" else "_", text, following)


def _in_number(text: str, before: str, following: str) -> str:
    """Raised or lowered digits as they read in a fraction or a price, if that is where they are."""
    if not text.isdecimal():
        return text if _CENTS.fullmatch(text) and before[-1:].isdigit() else ""
    if following.strip() in ("/", "⁄"):
        return f" {text}" if before[-1:].isdigit() else text
    if _NUMERATOR.search(before[-3:]):
        return text
    price = _PRICE.search(before[-16:]) if len(text) == 2 else None
    return "" if not price else text if price[1] else f".{text}"


def sole_code(block: Block) -> Element | None:
    """The <code> that is the whole block and has several lines, and so is a listing in all but its tag."""
    first = block.styles[0]
    if not first or first[0].tag not in _CODE or not _NEW_LINE.search("".join(block.parts).strip()):
        return None
    pieces = list(filter(None, map(str.strip, block.parts)))
    return first[0] if list(islice(first[0].stripped_strings, len(pieces) + 1)) == pieces else None


def _markdown_link(text: str, target: str) -> str:
    if text.count("[") != text.count("]"):
        text = text.replace("[", "\\[").replace("]", "\\]")
    return f"[{text.replace(LINE_BREAK, ' ')}]({target})"


def _sole_link(pieces: list[tuple[str, Style]], depth: int) -> Element | None:
    """The link that fills a code span. Markdown can only put it around the span."""
    inner = {style[depth + 1 : depth + 2] for _, style in pieces}
    marks = inner.pop()
    return marks[0] if marks and not inner and marks[0].tag == "a" else None


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = "`" * (max(map(len, re.findall("`+", code))) + 1)
    return f"{ticks} {code} {ticks}"
