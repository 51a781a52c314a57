"""A post's heading, and posts from an API in the shape of those read from a forum's markup."""

from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.reading.composing.fields import joined
from ddg_worker.reading.composing.page import contained, tagged

TOP_RANK = 2
ACCEPTED = "accepted"


class Post(NamedTuple):
    author: str
    date: str
    markup: str
    # Its score, whether it was accepted, and their like.
    marks: tuple[str, ...] = ()
    anchor: str = ""
    parent: "Post | None" = None

    def html(self) -> str:
        depth = int(self.parent is not None)
        line = heading(self.author, self.date, self.marks, depth, self.parent.author if self.parent else "")
        rank = TOP_RANK + depth
        return tagged(f"h{rank}", line, self.anchor) + contained(self.markup, below=rank)


def heading(author: str, date: str, marks: Sequence[str], depth: int, parent_author: str) -> str:
    """The accepted mark follows the name, so that a label which cuts the heading short still has it."""
    reply = joined("reply", parent_author, by=" to ") + f" (depth {depth})" * (depth > 1) if depth else ""
    others = [mark for mark in marks if mark != ACCEPTED]
    facts = (author or "(no name)", ACCEPTED * (ACCEPTED in marks), date, *others, reply)
    return "↳ " * bool(depth) + joined(*facts, by=" · ")
