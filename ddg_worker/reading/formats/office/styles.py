"""The part of a text's style that changes what it says, and how styles inherit it."""

from typing import NamedTuple

from ddg_worker.reading.formats.office.marks import Script, in_font

_MAX_ANCESTORS = 50


class Look(NamedTuple):
    """A field that is None is inherited."""

    script: Script | None = None
    is_hidden: bool | None = None
    font: str | None = None

    def over(self, base: "Look") -> "Look":
        if base == PLAIN or self == PLAIN:
            return self if base == PLAIN else base
        return Look(
            self.script or base.script,
            base.is_hidden if self.is_hidden is None else self.is_hidden,
            self.font or base.font,
        )

    def shown(self, text: str) -> str:
        if self.is_hidden:
            return ""
        text = in_font(text, self.font) if self.font else text
        return self.script.around(text) if self.script else text


PLAIN = Look()


class Styles:
    def __init__(self) -> None:
        self._defined: dict[str, tuple[str, Look]] = {}
        self._resolved: dict[str, Look] = {}

    def define(self, name: str, parent: str, look: Look) -> None:
        if name:
            self._defined[name] = (parent, look)

    def __getitem__(self, name: str) -> Look:
        if name not in self._resolved:
            look, ancestor = PLAIN, name
            for _ in range(_MAX_ANCESTORS):
                if ancestor not in self._defined:
                    break
                ancestor, own = self._defined[ancestor]
                look = look.over(own)
            self._resolved[name] = look
        return self._resolved[name]
