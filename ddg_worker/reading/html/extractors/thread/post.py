"""One post of a thread, and where on the page its parts are."""

from collections.abc import Sequence
from dataclasses import dataclass

from turbohtml import Element

from ddg_worker.reading.html.blocks import Box


@dataclass(slots=True, eq=False)
class Post:
    # What its author wrote, and the smallest box that has it.
    text: Element
    body: Box
    # The elements that also hold its author, date and buttons. Replies may be inside them too.
    holders: Sequence[Element]
    # Its blocks, up to its first reply.
    first: int
    end: int
    depth: int = 0
    author: str = ""
    # Whether the markup says that this is an author, or links to a profile.
    has_profile: bool = False
    date: str = ""
    score: str = ""
    is_accepted: bool = False

    @property
    def margins(self) -> list[int]:
        """Its blocks above and below the text."""
        return [*range(self.first, self.body.first), *range(self.body.end, self.end)]


def owner(element: Element, posts: dict[Element, Post | None]) -> Post | None:
    """The post that the nearest of these elements around this one stands for. Those passed are remembered."""
    passed = []
    node: object = element
    while isinstance(node, Element) and node not in posts:
        passed.append(node)
        node = node.parent
    found = posts[node] if isinstance(node, Element) else None
    posts.update(dict.fromkeys(passed, found))
    return found
