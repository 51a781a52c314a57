"""Jupyter notebooks: their text, their code and what that printed."""

import json
import re
from typing import Any

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document, DocumentBuilder, Metadata
from ddg_worker.reading.formats import text as plain
from ddg_worker.reading.formats.format import MEGABYTE, Check, Content, Format, Outcome, empty_page, in_child
from ddg_worker.reading.formats.office.omissions import Omissions
from ddg_worker.reading.formats.office.titles import titled
from ddg_worker.reading.plain_text import spans_of
from ddg_worker.reading.quoting import fenced_code
from ddg_worker.text import one_line, without_invisible

_OPENING = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:'
)
_OWN_KEY = re.compile(rb'"(?:cell_type|nbformat|kernelspec|worksheets|colab|attachments)"\s*:')
_DATA_URL = re.compile(r"data:[\w/+.=;-]{0,100};base64,[A-Za-z0-9+/=%\r\n]*")
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{1000,}={0,2}")
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
# What is printed for an object that has no text of its own.
_PLACEHOLDER = re.compile(r"<(?:Figure size |IPython\.|matplotlib\.|PIL\.)[^\n]*>")
# Best first. Format 3 has the short names.
_TEXT_TYPES = ("text/markdown", "text/latex", "latex", "text/plain", "text")
_PICTURE_TYPES = ("image/", "application/pdf", "png", "jpeg", "svg", "pdf")
_LANGUAGE = re.compile(r"[\w+#-]{1,20}")


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return bool(_OPENING.match(head) and (_OWN_KEY.search(head) or url.partition("?")[0].endswith(".ipynb")))


def child_memory(body: bytes) -> int:
    """Parsed JSON can take thirty times its size."""
    return in_child(body) if len(body) > 2 * MEGABYTE else 0


def read(content: Content, check: Check) -> Outcome:
    try:
        notebook = json.loads(content.body)
        if "cells" not in notebook and "worksheets" not in notebook:
            return plain.read(content, check)
        return _Writer(notebook, check).document()
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise Unreadable("The notebook is damaged or cut short", "Look for another copy.") from None


class _Writer:
    def __init__(self, notebook: dict[str, Any], check: Check) -> None:
        self._notebook, self._check = notebook, check
        self._about = about = notebook.get("metadata") or {}
        self._language = (about.get("language_info") or {}).get("name") or (
            about.get("kernelspec") or {}
        ).get("language")
        self._builder = DocumentBuilder()
        self._left_out = Omissions()

    def document(self) -> Document:
        for sheet in self._notebook.get("worksheets") or [self._notebook]:
            for cell in sheet.get("cells", ()):
                self._check()
                self._cell(cell)
        if not self._builder.spans:
            raise empty_page()
        title, authors = self._about.get("title"), self._about.get("authors")
        names = (
            [each.get("name") if isinstance(each, dict) else each for each in authors]
            if isinstance(authors, list)
            else []
        )
        author = ", ".join([name for name in names if isinstance(name, str)])
        metadata = Metadata(one_line(title, 300) if isinstance(title, str) else "", one_line(author, 200))
        return titled(self._builder.build(metadata, notes=self._left_out.notes))

    def _cell(self, cell: dict[str, Any]) -> None:
        kind, source = cell.get("cell_type"), self._text(cell.get("source") or cell.get("input"))
        self._left_out.count("picture", len(cell.get("attachments") or ()))
        if kind == "code":
            language = cell.get("language") or self._language or ""
            self._code(source, language if _LANGUAGE.fullmatch(language) else "")
            for output in cell.get("outputs") or ():
                self._output(output)
        elif kind == "heading":
            self._markdown(f"{'#' * min(cell.get('level', 1), 6)} {source}")
        else:
            self._markdown(source)

    def _output(self, output: dict[str, Any]) -> None:
        self._check()
        if "ename" in output:
            self._code(
                self._text(
                    "\n".join(output.get("traceback") or [f"{output['ename']}: {output.get('evalue')}"])
                ),
                "output",
            )
            return
        data = output.get("data", output)
        kind = next((kind for kind in _TEXT_TYPES if data.get(kind)), "")
        # A progress bar writes over its own line.
        text = "\n".join(
            [line.rstrip("\r").rpartition("\r")[2] for line in self._text(data.get(kind)).split("\n")]
        )
        is_picture = any(name.startswith(_PICTURE_TYPES) for name in data)
        self._left_out.count("picture", is_picture)
        if not kind or _PLACEHOLDER.fullmatch(text.strip()):
            self._left_out.count(
                "HTML or interactive output", "data" in output and bool(data) and not is_picture
            )
        elif kind in ("text/plain", "text"):
            self._code(text, "output")
        else:
            self._markdown(text)

    def _text(self, value: str | list[str] | None) -> str:
        text, count = _DATA_URL.subn("", _COLOUR.sub("", "".join(value or "")))
        self._left_out.count("picture", count)
        return _BASE64.sub(self._without_base64, text)

    def _without_base64(self, run: re.Match[str]) -> str:
        # A gene or a long number is not base64, which mixes cases and digits.
        if run[0].isalpha() or run[0].isdigit():
            return run[0]
        self._left_out.add("base64 data")
        return "…"

    def _code(self, code: str, language: str) -> None:
        if code := without_invisible(code).strip("\n").rstrip():
            self._builder.add(fenced_code(code, language), "code")

    def _markdown(self, source: str) -> None:
        """Each cell is scanned alone, so that code cannot make the text look like source."""
        source, end = without_invisible(source), 0
        for span in spans_of(Document(source), self._check):
            gap = source[end : span.start] if end else "\n\n"
            self._builder.add(source[span.start : span.end], span.kind, span.level, gap)
            end = span.end


FORMAT = Format("notebook", accepts, read, is_bulky=True, child_memory=child_memory)
