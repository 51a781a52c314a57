"""PowerPoint 97-2003 files. See [MS-PPT] and [MS-ODRAW].

They are read here because anydoc runs their slides together and their tables into one column.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ddg_worker.reading.formats.office import refusals
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import Grid, Merge, cell_text
from ddg_worker.reading.formats.office.marks import lines_of
from ddg_worker.reading.formats.office.ppt_records import Record, record_at
from ddg_worker.reading.formats.office.ppt_text import Text, texts_in

_ENCRYPTED_TOKEN = 0xF3D1C4DF
_SLIDE_ATOM, _ENVIRONMENT, _SLIDE_ENTRY, _SHOW_INFO, _DRAWING = 1007, 1010, 1011, 1017, 1036
_FONTS, _OBJECT, _TEXT_REFERENCE, _FONT, _SLIDE_LIST = 2005, 3009, 3998, 4023, 4080
_DRAWING_ROOT, _GROUP, _SHAPE, _OPTIONS, _TEXT_BOX = 0xF002, 0xF003, 0xF004, 0xF00B, 0xF00D
_ANCHOR, _CLIENT_DATA, _MORE_OPTIONS = 0xF00F, 0xF011, 0xF122
_PICTURE_OPTION, _TABLE_OPTION, _FLAGS_OPTION = 0x104, 0x39F, 0x3BF
_HIDDEN_SHAPE, _HIDDEN_SLIDE = 0x20002, 0x4
_SLIDES, _NOTES = 0, 2
# How far a cell may reach into the next, in 576ths of an inch.
_OVERLAP = 8


class _Page(NamedTuple):
    """A slide or a page of notes."""

    record: Record
    # The texts of its placeholders, which are kept apart from its shapes.
    outline: list[Text]


def read(file: Compound, draft: Draft) -> None:
    user = file.read("Current User")
    if number_at(user, 12) == _ENCRYPTED_TOKEN or "EncryptedSummary" in file:
        raise refusals.encrypted()
    _Deck(memoryview(file.read("PowerPoint Document")), number_at(user, 16), draft).write()


class _Deck:
    def __init__(self, stream: memoryview, last_edit: int, draft: Draft) -> None:
        self._stream, self._draft = stream, draft
        self._places = _places(stream, last_edit)
        self._unread = len(stream)
        self._root = self._persisted(number_at(stream, last_edit + 24))
        self._fonts = [
            bytes(font.data[:64]).decode("utf-16-le", "replace").partition("\0")[0]
            for font in self._root.find(_ENVIRONMENT, _FONTS, _FONT)
        ]

    def write(self) -> None:
        notes = dict(self._pages(_NOTES))
        for number, (_, slide) in enumerate(self._pages(_SLIDES), 1):
            if any(number_at(info.data, 10, "H") & _HIDDEN_SLIDE for info in slide.record.find(_SHOW_INFO)):
                self._draft.left_out.count("hidden slide")
                continue
            self._draft.add_slide(number)
            for group in slide.record.find(_DRAWING, _DRAWING_ROOT, _GROUP):
                self._write_group(group, slide)
            for atom in slide.record.find(_SLIDE_ATOM):
                if page := notes.pop(number_at(atom.data, 16), None):
                    shapes = page.record.find(_DRAWING, _DRAWING_ROOT, _GROUP, _SHAPE)
                    texts = [text.plain for shape in shapes for text in self._texts(shape, page)]
                    self._draft.add_speaker_notes("\n".join(texts))

    def _persisted(self, key: int) -> Record:
        record = record_at(self._stream, self._places[key])
        # Otherwise a small file could list one large slide many times.
        self._unread -= len(record.data)
        if self._unread < 0:
            raise refusals.damaged()
        return record

    def _pages(self, instance: int) -> Iterator[tuple[int, _Page]]:
        """With the id by which a slide names its notes."""
        entries: list[list[Record]] = []
        for listing in self._root.find(_SLIDE_LIST):
            for record in listing.children() if listing.instance == instance else ():
                if record.kind == _SLIDE_ENTRY:
                    entries.append([])
                entries[-1].append(record)
        for entry, *rest in entries:
            page = _Page(self._persisted(number_at(entry.data, 0)), texts_in(rest, self._fonts))
            yield number_at(entry.data, 12), page

    def _write_group(self, group: Record, page: _Page) -> None:
        # The first shape describes the group itself.
        own, *members = group.children()
        if self._is_hidden(own):
            return
        if _options(own).get(_TABLE_OPTION, 0) & 1:
            self._write_table(members, page)
            return
        for member in members:
            if member.kind == _GROUP:
                self._write_group(member, page)
            elif member.kind == _SHAPE and not self._is_hidden(member):
                if any(member.find(_CLIENT_DATA, _OBJECT)):
                    self._draft.left_out.count("embedded object")
                elif _PICTURE_OPTION in _options(member):
                    self._draft.left_out.count("picture")
                for text in self._texts(member, page):
                    self._write_text(text)

    def _is_hidden(self, shape: Record) -> bool:
        is_hidden = _options(shape).get(_FLAGS_OPTION, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE
        self._draft.left_out.count("hidden shape", is_hidden)
        return is_hidden

    def _write_text(self, text: Text) -> None:
        if text.is_title:
            self._draft.add_heading(text.plain, 2)
            return
        for paragraph in text.paragraphs:
            if not paragraph.has_bullet:
                self._draft.add_paragraph(paragraph.text)
            elif lines := lines_of(paragraph.text):
                self._draft.add_item(f"{'  ' * paragraph.depth}- {' '.join(lines)}")

    def _write_table(self, shapes: list[Record], page: _Page) -> None:
        """A table is a group of boxes and lines, so a cell's place gives its row and column."""
        grid, merges = Grid(self._draft.allowance), []
        for shape in shapes:
            text = cell_text("\n".join([each.plain for each in self._texts(shape, page)]))
            for anchor in shape.find(_ANCHOR):
                left, top, right, bottom = struct.unpack_from("<4i", anchor.data)
                if text:
                    grid.add(top, {left: text})
                    merges.append(Merge(top, left, bottom - _OVERLAP, right - _OVERLAP))
        if grid.rows:
            lefts = sorted({merge.left for merge in merges})
            # Only a box that reaches past the start of the next column is merged across.
            following = dict(pairwise(lefts))
            grid.merge(
                [
                    each if each.right >= following.get(each.left, inf) else each._replace(right=each.left)
                    for each in merges
                ]
            )
            self._draft.add(grid.table(sorted(grid.rows)), "table")

    def _texts(self, shape: Record, page: _Page) -> list[Text]:
        texts = []
        for box in shape.find(_TEXT_BOX):
            texts += texts_in(box.children(), self._fonts)
            for reference in box.find(_TEXT_REFERENCE):
                texts += page.outline[number_at(reference.data, 0) :][:1]
        for text in texts:
            self._draft.allowance.spend(len(text.paragraphs), len(text.plain))
        return texts


def _places(stream: memoryview, edit: int) -> dict[int, int]:
    """Where each object now is. Every save appends a directory of those that it changed."""
    places: dict[int, int] = {}
    unread = len(stream)
    while edit:
        edit, directory = struct.unpack_from("<II", stream, edit + 16)
        data, at = record_at(stream, directory).data, 0
        if (unread := unread - len(data) - 8) < 0:
            raise refusals.damaged()
        while at < len(data):
            count, first = divmod(number_at(data, at), 1 << 20)
            for key, place in enumerate(struct.unpack_from(f"<{count}I", data, at + 4), first):
                places.setdefault(key, place)
            at += 4 + 4 * count
    return places


def _options(shape: Record) -> dict[int, int]:
    return {
        key & 0x3FFF: value
        for table in (*shape.find(_OPTIONS), *shape.find(_MORE_OPTIONS))
        for key, value in struct.iter_unpack("<HI", table.data[: 6 * table.instance])
    }
