"""Has anydoc parse a document, and writes the blocks that it finds as Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import anydoc
from anydoc import Block, Inline

from ddg_worker.reading.formats.office import refusals
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import Grid, Merge, cell_text
from ddg_worker.reading.formats.office.marks import SLIDE, Script, lines_of, with_scripts
from ddg_worker.reading.quoting import fenced_code
from ddg_worker.text import one_line, without_invisible

_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|[ew]mf|tiff?|bmp)$|^\S*$|^\w+ \d+$", re.IGNORECASE)
# Digits and signs are upright anyway.
_NEEDLESS_UPRIGHT = re.compile(r"(?<![_^])\\mathrm\{([\d=+\-−().,<>]{1,50})\}")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_MAX_ALT = 1000
_MAX_LETTERED = 4000


def convert(body: bytes, kind: anydoc.Format, draft: Draft) -> None:
    try:
        # Unlike `to_markdown`, this function has no way to reach the hosted service.
        parsed = anydoc.to_document(body, kind)
    except anydoc.EncryptedError:
        raise refusals.encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise refusals.too_large(f"it is past the parser's limit {one_line(error.limit, 40)}") from None
    except anydoc.ConvertError:
        raise refusals.damaged() from None
    _Writer(draft, kind).write(parsed)


class _Writer:
    def __init__(self, draft: Draft, kind: anydoc.Format) -> None:
        self._draft = draft
        self._has_slides = kind in ("pptx", "odp")
        # See doc.py.
        self._styles_are_scripts = kind == "doc"
        self._note_numbers: dict[str, int] = {}

    def write(self, parsed: anydoc.Document) -> None:
        self._blocks(parsed.blocks)
        notes = {note.id: note for note in parsed.notes}
        # A note that nothing cites belonged to hidden or deleted text.
        for name, number in list(self._note_numbers.items()):
            if name in notes:
                self._draft.add_paragraph(f"[^{number}]: " + "\n".join(self._lines(notes[name].blocks)))

    def _blocks(self, blocks: Sequence[Block]) -> None:
        draft = self._draft
        for block in blocks:
            kind = block.kind
            if kind == "paragraph":
                text = self._inline(block.content)
                if self._has_slides and text.startswith(SLIDE) and text[1:].isdecimal():
                    draft.add_slide(int(text[1:]))
                else:
                    draft.add_paragraph(text)
            elif kind == "heading":
                self._heading(block)
            elif table := block.table:
                self._table(table)
            elif listing := block.list:
                self._list(listing, "")
            elif kind == "code_block":
                if code := "\n".join(self._lines([block])):
                    draft.add(fenced_code(code, block.lang or ""), "code")
            elif kind == "block_quote" and self._has_slides:
                draft.add_speaker_notes("\n".join(self._lines(block.blocks or ())))
            elif text := "\n".join(self._lines([block])):
                draft.add(text)

    def _heading(self, block: Block) -> None:
        count = len(self._draft.spans)
        self._draft.add_heading(self._inline(block.content), block.level or 1)
        if block.anchor and len(self._draft.spans) > count:
            self._draft.anchors.setdefault(block.anchor, self._draft.spans[-1].start)

    def _list(self, listing: anydoc.List, indent: str) -> None:
        for label, item in _labelled(listing):
            inner = indent + " " * len(label)
            opening = indent + label
            for block in item.blocks:
                if nested := block.list:
                    self._list(nested, inner)
                elif block.kind in ("heading", "table"):
                    self._blocks([block])
                elif lines := list(self._lines([block])):
                    self._draft.add_item(opening + f"\n{inner}".join(lines))
                    opening = inner

    def _table(self, table: anydoc.Table) -> None:
        cells = [
            (top, left, cell)
            for top, row in enumerate(table.grid)
            for left, slot in enumerate(row)
            if (cell := slot.cell)
        ]
        # A page is often laid out with a table, whose cells hold whole sections.
        holds_sections = len(cells) < 5 and any(
            b.kind == "heading" for *_, cell in cells for b in cell.blocks
        )
        if table.kind == "layout" or len(cells) == 1 or holds_sections:
            for *_, cell in cells:
                self._blocks(cell.blocks)
            return
        grid, merges = Grid(self._draft.allowance), []
        for top, left, cell in cells:
            if text := self._cell(cell):
                grid.add(top, {left: text})
                if cell.row_span > 1 or cell.col_span > 1:
                    merges.append(Merge(top, left, top + cell.row_span - 1, left + cell.col_span - 1))
        if grid.rows:
            grid.merge(merges)
            self._draft.add(grid.table(sorted(grid.rows), has_header=table.header_rows > 0), "table")

    def _cell(self, cell: anydoc.Cell) -> str:
        lines = list(self._lines(blocks := cell.blocks))
        # Impress puts a list around any text in a cell.
        if len(lines) == 1 and (listing := blocks[0].list) and listing.marker == "bullet":
            lines = [lines[0].partition(" ")[2]]
        return cell_text("\n".join(lines))

    def _lines(self, blocks: Sequence[Block]) -> Iterator[str]:
        """Blocks that lie inside a cell, an item, a quotation or a note."""
        for block in blocks:
            if listing := block.list:
                for label, item in _labelled(listing):
                    for number, line in enumerate(self._lines(item.blocks)):
                        yield (" " * len(label) if number else label) + line
            elif table := block.table:
                for row in table.grid:
                    texts = [" ".join(self._lines(slot.cell.blocks)) if slot.cell else "" for slot in row]
                    if any(texts):
                        yield " / ".join(texts)
            elif block.kind == "block_quote":
                yield from (f"> {line}" for line in self._lines(block.blocks or ()))
            elif block.kind == "code_block":
                yield from without_invisible(with_scripts(block.text or "")).splitlines()
            elif block.kind == "math":
                yield f"$${_formula(block.text)}$$"
            else:
                yield from lines_of(self._inline(block.content))

    def _inline(self, content: Sequence[Inline] | None) -> str:
        pieces = []
        for (is_struck, is_code), run in groupby(content or (), _marks):
            text = "".join(map(self._piece, run))
            if (is_struck or is_code) and (core := text.strip()):
                marked = f"`{core}`" if is_code and "`" not in core else core
                text = text.replace(core, f"~~{marked}~~" if is_struck else marked, 1)
            pieces.append(text)
        return "".join(pieces)

    def _piece(self, inline: Inline) -> str:
        kind = inline.kind
        if kind == "text":
            text = inline.text or ""
            if self._styles_are_scripts and (style := inline.style) and (style.bold or style.italic):
                return (Script.RAISED if style.bold else Script.LOWERED).around(text)
            return text
        if kind == "link":
            text, target = self._inline(inline.content), inline.target
            return self._draft.link(text, target.value) if target and target.kind != "anchor" else text
        if kind == "note_ref":
            return f"[^{self._note_numbers.setdefault(inline.note_id or '', len(self._note_numbers) + 1)}]"
        if kind == "image":
            self._draft.left_out.count("picture")
            alt = one_line((inline.alt or "")[:_MAX_ALT])
            return " " if alt.isascii() and _FILE_NAME.search(alt) else f" ![{alt}]() "
        if kind == "math":
            return f"${_formula(inline.text)}$"
        if kind == "checkbox":
            return "[x] " if inline.checked else "[ ] "
        return "\n" if kind == "line_break" else ""


def _marks(inline: Inline) -> tuple[bool, bool]:
    return (style.strike, style.code) if (style := inline.style) else (False, False)


def _formula(tex: str | None) -> str:
    return one_line(_NEEDLESS_UPRIGHT.sub(r"\1", tex or ""))


def _labelled(listing: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    marker = listing.marker
    for number, item in enumerate(listing.items, listing.start):
        if marker == "bullet":
            yield "- ", item
        else:
            yield f"{one_line(item.marker_label or '') or _numeral(number, marker) + '.'} ", item


def _numeral(number: int, marker: str) -> str:
    if marker == "decimal" or not 0 < number < _MAX_LETTERED:
        return str(number)
    if marker.endswith("alpha"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if marker.startswith("upper") else text
