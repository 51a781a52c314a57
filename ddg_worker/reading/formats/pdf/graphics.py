"""What a page draws besides text: straight lines, and how much of it pictures cover."""

import ctypes
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, repeat
from typing import Any

from ddg_worker.reading.formats.pdf.pdfium import address, quick, raw
from ddg_worker.reading.formats.pdf.words import Box, Rule, Rules

# A page with more is a map or a plot, and its lines say nothing about its text.
_MAX_PATHS = 6000
_MAX_SEGMENTS = 20_000
_MAX_DEPTH = 6
_TEXT = raw.FPDF_PAGEOBJ_TEXT
# In points.
_THICKEST_RULE = 2.5
_SHORTEST_RULE = 3

_kind_of = quick(raw.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
_page_object = quick(raw.FPDFPage_GetObject, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)

_Matrix = tuple[float, float, float, float, float, float]


class Graphics:
    def __init__(self, page: Any, turns: int) -> None:
        self.paths = 0
        self.picture_area = 0.0
        self._segments = 0
        self._level: list[Rule] = []
        self._upright: list[Rule] = []
        self._numbers = [ctypes.c_float() for _ in range(4)]
        self._fill, self._stroke = ctypes.c_int(), ctypes.c_int()
        cosine, sine = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        frame = (cosine, -sine, sine, cosine, 0, 0)
        # Some files draw each letter as an object of its own, so these are passed over at once.
        objects = map(_page_object, repeat(address(page.raw)), range(raw.FPDFPage_CountObjects(page.raw)))
        numbers = [number for number, kind in enumerate(map(_kind_of, objects)) if kind != _TEXT]
        self._walk(map(partial(raw.FPDFPage_GetObject, page.raw), numbers), frame, 0)
        is_drawing = self.paths > _MAX_PATHS or self._segments > _MAX_SEGMENTS
        self.rules = Rules([], []) if is_drawing else Rules(_joined(self._level), _joined(self._upright))

    def _walk(self, objects: Iterator[Any], matrix: _Matrix, depth: int) -> None:
        for item in objects:
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self.paths += 1
                if self.paths > _MAX_PATHS:
                    return
                self._add_path(item, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                box = self._bounds(item, matrix)
                self.picture_area += (box.right - box.left) * (box.top - box.bottom)
                self._add_if_thin(box)  # as dvips draws its rules
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
                inner = map(
                    partial(raw.FPDFFormObj_GetObject, item), range(raw.FPDFFormObj_CountObjects(item))
                )
                self._walk(inner, _within(item, matrix), depth + 1)

    def _bounds(self, item: Any, matrix: _Matrix) -> Box:
        raw.FPDFPageObj_GetBounds(item, *self._numbers)
        left, bottom, right, top = [number.value for number in self._numbers]
        return _box(_moved(left, bottom, matrix), _moved(right, top, matrix))

    def _add_path(self, path: Any, matrix: _Matrix) -> None:
        raw.FPDFPath_GetDrawMode(path, self._fill, self._stroke)
        count = raw.FPDFPath_CountSegments(path)
        if not self._stroke.value and count <= 5:
            self._add_if_thin(self._bounds(path, matrix))
            return
        self._segments += count
        if self._segments > _MAX_SEGMENTS:
            return
        for points in self._outlines(path, count, _within(path, matrix)):
            if self._stroke.value:
                for start, end in pairwise(points):
                    self._add_if_thin(_box(start, end), thickest=0.5)
            else:
                self._add_if_thin(_box(*points))

    def _outlines(self, path: Any, count: int, matrix: _Matrix) -> Iterator[list[tuple[float, float]]]:
        """The corners of each of its parts that has no curve."""
        x, y = self._numbers[:2]
        points: list[tuple[float, float]] = []
        for number in range(count):
            segment = raw.FPDFPath_GetPathSegment(path, number)
            kind = raw.FPDFPathSegment_GetType(segment)
            if kind != raw.FPDF_SEGMENT_LINETO:
                if len(points) > 1:
                    yield points
                points = []
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            points.append(_moved(x.value, y.value, matrix))
        if len(points) > 1:
            yield points

    def _add_if_thin(self, box: Box, thickest: float = _THICKEST_RULE) -> None:
        width, height = box.right - box.left, box.top - box.bottom
        if height <= thickest and _SHORTEST_RULE < width < 1e6:
            self._level.append(Rule((box.bottom + box.top) / 2, box.left, box.right))
        elif width <= thickest and _SHORTEST_RULE < height < 1e6:
            self._upright.append(Rule((box.left + box.right) / 2, box.bottom, box.top))


def _moved(x: float, y: float, matrix: _Matrix) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def _within(item: Any, outer: _Matrix) -> _Matrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, own)
    linear = (*outer[:4], 0, 0)
    return (*_moved(own.a, own.b, linear), *_moved(own.c, own.d, linear), *_moved(own.e, own.f, outer))


def _box(*points: tuple[float, float]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _joined(pieces: list[Rule]) -> list[Rule]:
    """A table's lines are often drawn a cell at a time."""
    at, levelled = -1e9, []
    for piece in sorted(pieces):
        at = piece.at if piece.at - at > 1 else at
        levelled.append(Rule(at, piece.start, piece.end))
    rules: list[Rule] = []
    for piece in sorted(levelled):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + 2.5:
            rules[-1] = Rule(piece.at, rules[-1].start, max(piece.end, rules[-1].end))
        else:
            rules.append(piece)
    return rules
