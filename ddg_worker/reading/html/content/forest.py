"""Boosted decision trees, evaluated for all of a page's units at once without numpy.

A column of 7-bit features is read as one big integer, a byte to a unit. One addition then compares every
unit with a threshold, as the top bit of each byte. A tree has eight such tests, which together make one
byte for each unit, and `bytes.translate` looks up its leaf.
"""

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

TOP = 127
TESTS = 8
_BATCH = 4096


class Tree(NamedTuple):
    # Test `i` is `column > threshold`, and sets bit `i` of the index into `leaves`.
    tests: Sequence[tuple[int, int]]
    leaves: bytes


class Forest(NamedTuple):
    # At most 257, since their leaves are summed in 16 bits.
    trees: Sequence[Tree]
    # The log odds are `offset + step * (sum of leaves)`.
    offset: float
    step: float

    def log_odds(self, columns: Sequence[bytes], check: Callable[[], None]) -> list[float]:
        offset, step = self.offset, self.step
        odds: list[float] = []
        for start in range(0, len(columns[0]), _BATCH):
            check()
            totals = self._totals([column[start : start + _BATCH] for column in columns])
            odds += [offset + step * total for total in totals]
        return odds

    def _totals(self, columns: Sequence[bytes]) -> list[int]:
        count = len(columns[0])
        pairs = (count + 1) // 2
        number = int.from_bytes
        values = [number(column, "little") for column in columns]
        ones = number(b"\x01" * count, "little")
        top_bits = ones << 7
        even_bytes = number(b"\xff\x00" * pairs, "little")
        headroom = [ones * (TOP - threshold) for threshold in range(TOP + 1)]
        total = even = 0
        for tests, leaves in self.trees:
            index = 0
            for column, threshold in tests:
                index = index >> 1 | (values[column] + headroom[threshold]) & top_bits
            found = number(index.to_bytes(count, "little").translate(leaves), "little")
            total += found
            even += found & even_bytes
        totals = [0] * (2 * pairs)
        totals[::2] = struct.unpack(f"<{pairs}H", even.to_bytes(2 * pairs, "little"))
        totals[1::2] = struct.unpack(f"<{pairs}H", ((total - even) >> 8).to_bytes(2 * pairs, "little"))
        return totals[:count]
