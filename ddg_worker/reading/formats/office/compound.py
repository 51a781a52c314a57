"""The streams of an OLE compound file, which holds .doc, .ppt, .xls and .hwp. See [MS-CFB]."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.reading.formats.office import refusals

_ENTRY = struct.Struct("<64sHBxIII36xII4x")
_HEADER_SECTORS = 109
_LAST_SECTOR = 0xFFFFFFFA
_SMALL_SECTOR = 64
_SMALL_STREAM = 4096


class _Entry(NamedTuple):
    raw_name: bytes
    name_size: int
    kind: int
    left: int
    right: int
    child: int
    start: int
    size: int

    @property
    def name(self) -> str:
        return self.raw_name[: max(0, self.name_size - 2)].decode("utf-16-le", "replace").lower()


class Compound:
    def __init__(self, body: bytes) -> None:
        self.body = bytearray(body)
        shift, directory, small_table, more = struct.unpack_from("<30xH16xI8xI4xI", body)
        if shift not in (9, 12):
            raise refusals.damaged()
        self._sector = 1 << shift
        sectors = list(struct.unpack_from(f"<{_HEADER_SECTORS}I", body, 76))
        while more < _LAST_SECTOR and len(sectors) * self._sector < len(body):
            *listed, more = _numbers(self._join([self._offset(more)]))
            sectors += listed
        sectors = sectors[: len(body) // self._sector]
        self._table = _numbers(self._join([self._offset(each) for each in sectors if each < _LAST_SECTOR]))
        self._small_table = _numbers(self._join(self._offsets(small_table)))
        self._entries = [_Entry(*each) for each in _ENTRY.iter_unpack(self._join(self._offsets(directory)))]
        self._top = self._children(self._entries[0])

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._top

    def count_inside(self, storage: str) -> int:
        return len(self._children(self._top[storage.lower()])) if storage in self else 0

    def read(self, name: str) -> bytes:
        entry = self._top[name.lower()]
        offsets, step = self._places(entry)
        data = b"".join([self.body[offset : offset + step] for offset in offsets])
        if len(data) < entry.size:
            raise refusals.damaged()
        return data[: entry.size]

    def overwrite(self, name: str, data: bytes | bytearray) -> None:
        """Change a stream in `body`, to data of the same length."""
        offsets, step = self._places(self._top[name.lower()])
        for offset, start in zip(offsets, range(0, len(data), step), strict=False):
            piece = data[start : start + step]
            self.body[offset : offset + len(piece)] = piece

    def _places(self, entry: _Entry) -> tuple[list[int], int]:
        """Where a stream's sectors are in the file, and how long each is."""
        if entry.size >= _SMALL_STREAM:
            return self._offsets(entry.start), self._sector
        holder = self._offsets(self._entries[0].start)
        chain = self._chain(entry.start, self._small_table) if entry.size else []
        places = (divmod(each * _SMALL_SECTOR, self._sector) for each in chain)
        return [holder[sector] + within for sector, within in places], _SMALL_SECTOR

    def _children(self, storage: _Entry) -> dict[str, _Entry]:
        found: dict[int, _Entry] = {}
        waiting = [storage.child]
        while waiting:
            if (index := waiting.pop()) < len(self._entries) and index not in found:
                found[index] = entry = self._entries[index]
                waiting += (entry.left, entry.right)
        return {entry.name: entry for entry in found.values()}

    def _chain(self, sector: int, table: Sequence[int]) -> list[int]:
        chain: dict[int, None] = {}
        while sector < _LAST_SECTOR:
            if sector in chain:
                raise refusals.damaged()
            chain[sector] = None
            sector = table[sector]
        return list(chain)

    def _offset(self, sector: int) -> int:
        offset: int = (sector + 1) * self._sector
        if offset >= len(self.body):
            raise refusals.damaged()
        return offset

    def _offsets(self, start: int) -> list[int]:
        return [self._offset(sector) for sector in self._chain(start, self._table)]

    def _join(self, offsets: list[int]) -> bytes:
        return b"".join([self.body[at : at + self._sector].ljust(self._sector, b"\0") for at in offsets])


def _numbers(data: bytes) -> Sequence[int]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def number_at(data: bytes | bytearray | memoryview, offset: int, code: str = "I") -> int:
    """A little-endian integer of the type that `struct` calls `code`."""
    value: int = struct.unpack_from(f"<{code}", data, offset)[0]
    return value
