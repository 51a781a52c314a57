"""Posts from an API, in the shape of those read from a forum's markup."""

from typing import NamedTuple

from ddg_worker.reading.composing.fields import joined
from ddg_worker.reading.composing.page import contained, tagged


class Post(NamedTuple):
    author: str
    date: str
    markup: str
    # Its score, whether it was accepted, and their like.
    marks: tuple[str, ...] = ()
    anchor: str = ""
    parent: "Post | None" = None

    def html(self) -> str:
        reply = self.parent and joined("reply", self.parent.author, by=" to ")
        line = joined(self.author or "(no name)", self.date, *self.marks, reply or "", by=" · ")
        rank = 3 if self.parent else 2
        heading = tagged(f"h{rank}", "↳ " * bool(self.parent) + line, self.anchor)
        return heading + contained(self.markup, below=rank)
