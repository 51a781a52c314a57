"""The nested records that make up a PowerPoint 97-2003 file."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = struct.Struct("<HHI")


class Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview

    def children(self) -> Iterator["Record"]:
        at = 0
        while at + _HEADER.size <= len(self.data):
            child = record_at(self.data, at)
            yield child
            at += _HEADER.size + len(child.data)

    def find(self, kind: int, *deeper: int) -> Iterator["Record"]:
        """The records at the end of a path of kinds."""
        for child in self.children():
            if child.kind == kind:
                yield from child.find(*deeper) if deeper else (child,)


def record_at(data: memoryview, at: int) -> Record:
    flags, kind, size = _HEADER.unpack_from(data, at)
    start = at + _HEADER.size
    return Record(kind, flags >> 4, data[start : start + size])
