"""The Markdown inside one block: links, code, scripts and images."""

import re
from itertools import groupby, islice

from ada_url import join_url
from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.blocks import LINE_BREAK, Block, Style
from ddg_worker.reading.html.limits import Budget

_CODE = frozenset({"code", "kbd", "samp", "tt"})
_PERMALINK_MARKS = frozenset(
    {"¶", "#", "§", "🔗", "⚓", "⚓︎", "∞", "[edit]", "Permalink", "permalink", "link"}
)
_SIMPLE_SCRIPT = re.compile(r"[-+−]?\w+|[^\w\s]+")
_ORDINALS = frozenset({"st", "nd", "rd", "th", "er", "re", "e", "®", "™", "©", "*", "†", "‡"})
_NEW_LINE = re.compile(f"[\n{LINE_BREAK}]")
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif)$|^\S*[_\d]\S*$", re.IGNORECASE)
_DECORATION = re.compile(
    r"\b(?:logo|icon|avatar|thumbnail|placeholder|spacer|banner|badge)\b|^(?:image|photo|picture)$", re.I
)
_FORMULA_CLASS = re.compile(r"latex|\b(?:math|tex|equation)\b|formula", re.IGNORECASE)
_TEX_COMMAND = re.compile(r"(?<![:\w])\\[a-z]{2}|[_^]\{")
_URL_ESCAPES = str.maketrans({"(": "%28", ")": "%29", " ": "%20", "|": "%7C"})
_MAX_URL = 2000
_MAX_ALT = 1000
# Anything longer is small print.
_MAX_SCRIPT = 30


class Inline:
    def __init__(self, base_url: str, budget: Budget, *, links: bool) -> None:
        self._budget = budget
        self._base_url = base_url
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
        marks = {element.tag for style in block.styles for element in style}
        if marks and (marks != {"a"} or self._targets or is_title or block.text.endswith("¶")):
            text = self._render(list(zip(block.parts, block.styles, strict=True)), 0)
        elif LINE_BREAK in block.parts:
            text = "".join(block.parts)
        else:
            return [block.text]
        return [line for line in map(one_line, text.split(LINE_BREAK)) if line]

    def _render(self, pieces: list[tuple[str, Style]], depth: int) -> str:
        out: list[str] = []
        previous = ("", "")
        for marks, group in groupby(pieces, lambda piece: piece[1][depth : depth + 1]):
            if not marks:
                out += [text for text, _ in group]
                previous = ("", "")
                continue
            self._budget.spend()
            element = marks[0]
            tag = element.tag
            inner = list(group)
            if tag == "img":
                out += [self._image(element, in_link=bool(depth)) for _ in inner]
                continue
            plain = tag in _CODE or (len(inner) == 1 and len(inner[0][1]) == depth + 1)
            text = "".join([text for text, _ in inner]) if plain else self._render(inner, depth + 1)
            core = text.strip()
            if not core:
                out.append(text)
                continue
            marked = self._mark(element, core)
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
            return LINE_BREAK.join(_code_span(line) for line in map(one_line, text.split(LINE_BREAK)) if line)
        if tag in ("sup", "sub"):
            if text in _ORDINALS or text[0] == "[" or len(text) > _MAX_SCRIPT:
                return text
            if tag == "sup" and element.find("a"):
                return f"[{text}]"
            sign = "^" if tag == "sup" else "_"
            return sign + text if _SIMPLE_SCRIPT.fullmatch(text) else f"{sign}({text})"
        return f"“{text}”" if tag == "q" else f"~~{text}~~"

    def _link(self, link: Element, text: str) -> str:
        href = (link.attr("href") or "").strip()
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
        source = (
            self._absolute(image.attr("data-src") or image.attr("src") or "data:") if self._all_links else ""
        )
        return f" !{_markdown_link(alt.replace('[', '(').replace(']', ')'), source)} "

    def _absolute(self, reference: str) -> str:
        """The address as Markdown can hold it, or nothing if it leads nowhere that could be read."""
        try:
            url = join_url(self._base_url, reference)
        except ValueError:
            return ""
        self._budget.spend(len(url))
        followable = url.startswith(("http:", "https:", "mailto:", "ftp:", "file:", "tel:"))
        return url.translate(_URL_ESCAPES) if followable and len(url) <= _MAX_URL else ""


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


def _code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = "`" * (max(map(len, re.findall("`+", code))) + 1)
    return f"{ticks} {code} {ticks}"
