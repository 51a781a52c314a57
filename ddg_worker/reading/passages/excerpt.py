"""The units chosen from one page, written as labelled passages."""

from bisect import bisect_left
from collections.abc import Iterable

from ddg_worker.reading.passages.units import Role, Units
from ddg_worker.reading.plain_text import heading_title
from ddg_worker.reading.quoting import defuse

SEPARATOR = "\n\n"
# After the offset of a passage from outside the main content.
OUTSIDE_MARK = " view=full"
_ELLIPSIS = "\n…\n"
# Past this, the next quotation from a definition gets an offset of its own.
_MAX_ELISION = 3000
_MAX_GAP = 100
_MAX_TITLE = 50
# The first label sets the scene, and the others only tell their places apart.
_MAX_FIRST_PATH = 90
_MAX_PATH = 56
_BRACKETS = str.maketrans("[]", "()")


class Excerpt:
    def __init__(self, units: Units, *, is_outside: bool = False) -> None:
        self.units = units
        self._mark = OUTSIDE_MARK if is_outside else ""
        self._chosen: list[int] = []
        self._paths: dict[int, tuple[str, ...]] = {0: ()}

    def __contains__(self, unit: int) -> bool:
        place = bisect_left(self._chosen, unit)
        return place < len(self._chosen) and self._chosen[place] == unit

    def add(self, units: Iterable[int]) -> int:
        """Take in new units, and say by how many characters that lengthens the text."""
        growth = 0
        for unit in units:
            place = bisect_left(self._chosen, unit)
            before = self._chosen[place - 1] if place else None
            growth += len(self._joint(before, unit)) + self.units.ends[unit] - self.units.starts[unit]
            if place < len(self._chosen):
                after = self._chosen[place]
                growth += len(self._joint(unit, after)) - len(self._joint(before, after))
            self._chosen.insert(place, unit)
        return growth

    def remove(self, units: Iterable[int]) -> None:
        for unit in units:
            del self._chosen[bisect_left(self._chosen, unit)]

    def passages(self) -> list[str]:
        labels: list[str] = []
        bodies: list[list[str]] = []
        before = None
        for unit in self._chosen:
            joint = self._continuation(before, unit)
            if joint is None:
                labels.append(self._label(unit, self.units.starts[unit], before))
                bodies.append([])
            bodies[-1] += joint or "", self.units.text_of(unit)
            before = unit
        return [f"{label}\n{defuse(''.join(body))}" for label, body in zip(labels, bodies, strict=True)]

    def clipped(self, unit: int, focus: str, max_length: int) -> str:
        """As much as fits of one unit, around the word that matched."""
        text, start = self.units.text_of(unit), self.units.starts[unit]
        is_brief = len(self._label(unit, start)) > max_length // 2
        longest_label = (
            self._labelled(start + len(text)) if is_brief else self._label(unit, start + len(text))
        )
        # A length too short for any label still gets a few letters, since "" means that nothing matched.
        is_labelled = len(longest_label) + 1 < max_length
        room = max_length - (len(longest_label) + 1) * is_labelled
        place = max(text.lower().find(focus.lower().removesuffix("i")), 0)
        first = max(min(place - room // 3, len(text) - room), 0)
        if first and " " in text[first - 1 : place]:
            first = text.index(" ", first - 1) + 1
        first = min(first + len(text[first:]) - len(text[first:].lstrip()), len(text) - 1)
        quoted = defuse(text[first:])
        if len(quoted) > room:
            quoted = quoted[: room + 1].rpartition(" ")[0] or quoted[:room]
        label = self._labelled(start + first) if is_brief else self._label(unit, start + first)
        return f"{label}\n{quoted}" if is_labelled else quoted

    def _joint(self, before: int | None, unit: int) -> str:
        joint = self._continuation(before, unit)
        if joint is None:
            return f"{SEPARATOR}{self._label(unit, self.units.starts[unit], before)}\n"
        return joint

    def _continuation(self, before: int | None, unit: int) -> str | None:
        """What stands between two units of one passage, or None if the second starts another."""
        units = self.units
        if (
            before is None
            or units.roles[unit] == Role.HEADING
            or units.page_of(before) != units.page_of(unit)
        ):
            return None
        gap = units.starts[unit] - units.ends[before]
        entry = units.entries[unit]
        previous = units.entries[before]
        # A term may follow its parent's text or a fellow term's.
        beside = units.entry_parents[previous] if units.is_definition(previous) else previous
        if entry != previous and units.entry_parents[entry] not in (previous, beside):
            return None
        if unit == before + 1 and gap <= _MAX_GAP:
            return units.text[units.ends[before] : units.starts[unit]]
        if entry != previous:
            return None
        if units.block_headers[units.blocks[unit]] == units.block_headers[units.blocks[before]]:
            is_whole = units.roles[unit] not in (Role.PROSE, Role.ITEM) and units.roles[before] != Role.CODE
            return _ELLIPSIS if is_whole or units.roles[unit] == Role.FENCE or gap < _MAX_ELISION else None
        return _ELLIPSIS if units.is_definition(entry) and gap < _MAX_ELISION else None

    def _label(self, unit: int, offset: int, before: int | None = None) -> str:
        if page := self.units.page_name(unit):
            return self._labelled(offset, page)
        names = self._path(self._parent(unit))
        is_first = before is None
        if before is not None:
            # Outer names that the passage before has too go without saying.
            shares_outer = names[:-1] == self._path(self._parent(before))[: len(names) - 1]
            names = names[self.units.has_title and len(names) > 1 :][-1 if shares_outer else -2 :]
        while len(path := " > ".join(names)) > (_MAX_FIRST_PATH if is_first else _MAX_PATH):
            names = names[1:]
        return self._labelled(offset, path)

    def _labelled(self, offset: int, place: str = "") -> str:
        gap = ": " if self._mark else " "
        return f"[@{offset}{self._mark}{gap}{place}]" if place else f"[@{offset}{self._mark}]"

    def _parent(self, unit: int) -> int:
        """The innermost entry that a label names. A term is not named above itself."""
        entry = self.units.entries[unit]
        return self.units.entry_parents[entry] if self.units.roles[unit] == Role.TERM else entry

    def _path(self, entry: int) -> tuple[str, ...]:
        if entry not in self._paths:
            units = self.units
            title = heading_title(units.text_of(units.entry_firsts[entry]), _MAX_TITLE)
            if units.is_definition(entry):
                title = title.partition("(")[0].strip() or title
            outer = self._path(units.entry_parents[entry])
            self._paths[entry] = (*outer, title.translate(_BRACKETS)) if title else outer
        return self._paths[entry]
