"""Definition levels for text whose only structure is its indentation."""

from ddg_worker.reading.document import SpanKind

_MAX_LEVEL = 8


class Nesting:
    """Takes blocks in order. A term encloses the blocks after it that are indented further."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._margins: list[float] = []

    @property
    def depth(self) -> int:
        return len(self._margins)

    def level(self, margin: float, kind: SpanKind) -> int:
        while self._margins and margin < self._margins[-1] + self._tolerance:
            self._margins.pop()
        level = len(self._margins)
        if kind == "term" and level < _MAX_LEVEL:
            self._margins.append(margin)
        return level

    def reset(self) -> None:
        self._margins.clear()
