"""Rich Text Format. Its text is first rewritten to say what a reader sees."""

import re
from dataclasses import dataclass, replace

from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.office import marks, properties, refusals
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.marks import Script

MAX_CONTROLS = 5_000_000
_MAX_DEPTH = 500
_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.?|[{}]|[^\\{}]+", re.DOTALL)
_FONT = re.compile(
    r"(?<!\\)\\f(\d{1,9})(?:\s?\\[a-z]{1,20}\d{0,9}){1,12}\s{0,3}"
    r"(?:\{[^{}]{0,100}\}\s{0,3}){0,3}(Symbol|Wingdings)[;{]"
)
_FONT_TABLE_END = re.compile(r"\\(?:colortbl|stylesheet|pard?)\b")
_HEADING = re.compile(r"\{\\s(\d{1,5})\b[^{};]{0,2000}[Hh]eading ([1-9]);")
# Word writes a symbol as a field with no result.
_SYMBOL_FIELD = re.compile(
    r'\{\\field\s?\{\\\*\\fldinst\s?SYMBOL (\d{1,3}) \\\\f "(\w{1,30})"[^{}]{0,50}\}'
    r"\s?\{\\fldrslt[^{}]{0,50}\}\}"
)
_TIME = r"\{\\%s\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)(?:\\hr(\d\d?)\\min(\d\d?))?"
_CHARACTER = re.compile(r"\\u(-?\d{1,5}) ?(?:\\'..|[^\\])?|\\'([0-9a-fA-F]{2})|\\([^a-z])|\\\w+ ?")
_SCRIPTS = {"super": Script.RAISED, "sub": Script.LOWERED, "nosupersub": Script.LEVEL}
_CHARACTER_WORDS = frozenset(
    {"u", "tab", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"}
)
_NOT_TEXT = frozenset({"fonttbl", "colortbl", "stylesheet", "info", "pict", "fldinst", "listtext", "pntext"})
_LEFT_OUT = {
    **dict.fromkeys(
        ("header", "headerr", "headerf", "footer", "footerr", "footerf"), "page headers and footers"
    ),
    "annotation": "comments",
    "object": "embedded objects (such as formulas or charts)",
}


@dataclass(slots=True)
class _Group:
    script: Script = Script.LEVEL
    is_hidden: bool = False
    is_deleted: bool = False
    font: str = ""
    is_text: bool = True
    # How many characters follow \u, for readers that do not know it.
    fallback: int = 1


def read(body: bytes, draft: Draft) -> None:
    if body.count(b"\\") + body.count(b"{") > MAX_CONTROLS:
        raise refusals.too_large(f"it has more than {MAX_CONTROLS:,} RTF controls")
    refusals.limit_paragraphs(body.count(b"\\par") - body.count(b"\\pard"))
    source = body[body.index(b"{") :].decode("latin-1")
    source = _SYMBOL_FIELD.sub(lambda field: _escaped(marks.in_font(chr(int(field[1])), field[2])), source)
    draft.metadata = _metadata(source)
    convert(_Editor(source, draft).edited().encode("latin-1"), "rtf", draft)


class _Editor:
    def __init__(self, source: str, draft: Draft) -> None:
        self._source, self._left_out = source, draft.left_out
        end = _FONT_TABLE_END.search(source, max(0, source.find("\\fonttbl")))
        self._fonts = dict(_FONT.findall(source, 0, end.start() if end else len(source)))
        self._headings = dict(_HEADING.findall(source, 0, 500_000))
        self._groups = [_Group()]
        self._written: list[str] = []
        self._open_script = Script.LEVEL
        self._to_skip = 0
        # anydoc skips text boxes, so they move to the end.
        self._boxes: list[str] = []
        self._box_depth = self._box_start = 0

    def edited(self) -> str:
        position = 0
        while token := _TOKEN.match(self._source, position):
            position = token.end()
            text, word = token[0], token[1]
            if text == "{":
                self._enter()
            elif text == "}":
                if self._leave():
                    boxes = ["\\par\\pard\\plain Text boxes:\\par", *self._boxes] if self._boxes else []
                    return "".join([*self._written, *boxes, "}"])
            elif word == "bin":
                position += max(0, int(token[2] or 0))
            elif word and word not in _CHARACTER_WORDS:
                self._control(text, word, token[2])
            elif text == "\\*":
                self._groups[-1].is_text = False
                self._written.append(text)
            else:
                self._text(text, token[2] if word == "u" else None)
        self._left_out.remark("The file ends early, so the end of the document may be missing")
        return "".join(self._written)

    def _enter(self) -> None:
        if len(self._groups) > _MAX_DEPTH:
            raise refusals.damaged()
        self._mark(Script.LEVEL)
        self._groups.append(replace(self._groups[-1]))
        self._written.append("{")

    def _leave(self) -> bool:
        """Whether that was the end of the document."""
        self._mark(Script.LEVEL)
        if len(self._groups) == self._box_depth:
            self._boxes += ("{", *self._written[self._box_start :], "\\par}")
            del self._written[self._box_start :]
            self._box_depth = 0
        self._groups.pop()
        if len(self._groups) > 1:
            self._written.append("}")
        return len(self._groups) == 1

    def _control(self, text: str, word: str, number: str | None) -> None:
        group = self._groups[-1]
        self._mark(Script.LEVEL)
        self._written.append(text)
        if word in ("plain", "footnote", "shptxt"):
            self._groups[-1] = _Group(is_text=group.is_text or word != "plain", fallback=group.fallback)
            if word == "shptxt" and not self._box_depth:
                self._box_depth, self._box_start = len(self._groups), len(self._written)
        elif word == "f":
            group.font = self._fonts.get(number, "")
        elif word in _SCRIPTS:
            group.script = Script.LEVEL if number == "0" else _SCRIPTS[word]
        elif word in ("up", "dn"):
            shift = marks.by_shift(int(number or 6) * (1 if word == "up" else -1))
            group.script = shift if shift != Script.LEVEL or number == "0" else group.script
        elif word == "v":
            group.is_hidden = number != "0"
        elif word == "deleted":
            group.is_deleted = number != "0"
        elif word == "uc":
            group.fallback = int(number or 1)
        elif word == "s" and number in self._headings:
            self._written.append(f"\\outlinelevel{int(self._headings[number]) - 1} ")
        elif word in _NOT_TEXT:
            group.is_text = False
        elif word in _LEFT_OUT:
            self._left_out.add(_LEFT_OUT[word])

    def _text(self, text: str, code: str | None) -> None:
        group = self._groups[-1]
        if group.is_text and (group.is_hidden or group.is_deleted):
            if text.strip():
                self._left_out.add("hidden text" if group.is_hidden else "tracked deletions")
            # This ends any control word that the dropped text ended.
            self._written.append("{}")
            return
        if group.is_text and text.strip("\r\n"):
            self._mark(group.script)
            if group.font:
                text = self._in_font(text, code, group)
        self._written.append(text)

    def _in_font(self, text: str, code: str | None, group: _Group) -> str:
        if code:
            self._to_skip = group.fallback
            return _escaped(marks.in_font(chr(int(code) % 0x10000), group.font))
        if text.startswith("\\") and not text.startswith("\\'"):
            return text
        plain = chr(int(text[2:], 16)) if text.startswith("\\'") else text.replace("\r", "").replace("\n", "")
        skipped, self._to_skip = self._to_skip, max(0, self._to_skip - len(plain))
        return _escaped(marks.in_font(plain[skipped:], group.font))

    def _mark(self, script: Script) -> None:
        """Close the run that is open, and open another, unless they are alike."""
        if script != self._open_script:
            self._written.append(_escaped(self._open_script.value[1] + script.value[0]))
            self._open_script = script


def _escaped(text: str) -> str:
    return "{\\uc0" + "".join([f"\\u{(ord(each) + 0x8000) % 0x10000 - 0x8000} " for each in text]) + "}"


def _metadata(source: str) -> Metadata:
    start = source.find("{\\info")
    info = source[start : start + 20_000] if start >= 0 else ""
    page = re.search(r"\\ansicpg(125\d|874|93[26]|949|950)\b", source[:1000])

    def field(name: str) -> str:
        found = re.findall(rf"\{{\\{name} ([^{{}}]*)\}}", info)
        # With \upr, the last copy is the one in Unicode.
        data = _CHARACTER.sub(_byte_or_escape, found[-1].replace("\n", "").replace("\r", "")) if found else ""
        text = data.encode("latin-1").decode(f"cp{page[1] if page else 1252}", "replace")
        return re.sub(r"\x00(\d{1,5});", lambda code: chr(int(code[1])), text)

    def time(name: str) -> str:
        found = re.search(_TIME % name, info)
        return "{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}".format(*found.groups("")) if found else ""

    return properties.trusted(field("title"), field("author"), time("creatim"), time("revtim"))


def _byte_or_escape(match: re.Match[str]) -> str:
    if match[1]:
        return f"\0{int(match[1]) % 0x10000};"
    return chr(int(match[2], 16)) if match[2] else match[3] or ""
