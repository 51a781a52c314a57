"""Carries what anydoc would lose through it, as noncharacters in the text, and writes that out again."""

import re
from enum import Enum

from ddg_worker.reading import notation
from ddg_worker.reading.characters import one_line


class Script(Enum):
    """The marks that go before and after a run of text."""

    LEVEL = ("", "")
    RAISED = ("\ufdd0", "\ufdd1")
    LOWERED = ("\ufdd2", "\ufdd3")

    def around(self, text: str) -> str:
        return text.join(self.value) if text else text


# Opens a paragraph that holds only a slide's number.
SLIDE = "\ufdd4"

# In half-points. Converters shift whole lines by less than this, to align them.
_LEAST_SHIFT = 4
_SCRIPT = re.compile("([\ufdd0\ufdd2])([^\ufdd0-\ufdd3]*)[\ufdd1\ufdd3]")
_MARK = re.compile("[\ufdd0-\ufdd4]")
# Symbol fonts keep their glyphs at these private code points, as well as at those of Latin-1.
_PRIVATE = 0xF000
_UNKNOWN_GLYPH = re.compile("[\uf021-\uf0ff]")
_SYMBOL = {
    0x22: "∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_WINGDINGS = {0x6C: "●❍■□", 0x78: "☒", 0xA7: "▪☐", 0xDF: "←→↑↓", 0xFB: "✗✓☒☑"}
_FONTS = {
    font: {
        base + first + index: glyph
        for base in (0, _PRIVATE)
        for first, glyphs in runs.items()
        for index, glyph in enumerate(glyphs)
    }
    for font, runs in {"symbol": _SYMBOL, "wingdings": _WINGDINGS}.items()
}


def by_sign(offset: float) -> Script:
    return Script.RAISED if offset > 0 else Script.LOWERED if offset < 0 else Script.LEVEL


def by_shift(half_points: float) -> Script:
    return by_sign(half_points) if abs(half_points) >= _LEAST_SHIFT else Script.LEVEL


def by_name(name: str | None) -> Script:
    return by_sign({"superscript": 1, "subscript": -1}.get(name or "", 0))


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS


def in_font(text: str, font: str) -> str:
    """The characters that a reader sees: in the Symbol font, "mg" is "μg"."""
    return text.translate(glyphs) if (glyphs := _FONTS.get(font.lower())) else text


def lines_of(text: str) -> list[str]:
    """The lines of a paragraph or a cell, as they are shown."""
    return [line for line in map(one_line, with_scripts(text).splitlines()) if line]


def with_scripts(text: str) -> str:
    """The text with its marks written as a page's are: 10^3, H_2O."""
    if text.isascii():
        return text
    joined = text.replace("\ufdd1\ufdd0", "").replace("\ufdd3\ufdd2", "")
    # A glyph that we cannot name must not vanish from between a number and its unit.
    return _UNKNOWN_GLYPH.sub("\ufffd", _MARK.sub("", _SCRIPT.sub(_written, joined)))


def _written(match: re.Match[str]) -> str:
    inner, core = match[2], match[2].strip()
    if not core:
        return inner
    if len(core) > notation.MAX_SCRIPT:
        return f" {inner} "
    before, _, after = inner.partition(core)
    following = after or match.string[match.end() : match.end() + 1]
    sign = "^" if match[1] == Script.RAISED.value[0] else "_"
    return before + notation.script(sign, core, following) + after
