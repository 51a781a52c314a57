"""What the engines' files share for reading markup and writing queries."""

import html
import re
from typing import TYPE_CHECKING

from ddg_worker.arguments import MAX_QUERY_LENGTH
from ddg_worker.searching.engine import Query

if TYPE_CHECKING:
    from bs4 import Tag


def text_of(element: "Tag | None") -> str:
    """Joined before any space is collapsed, or words around a `<b>` would fuse."""
    return element.get_text() if element else ""


def attribute(element: "Tag | None", name: str) -> str:
    return str(element.get(name, "")) if element else ""


def without_tags(fragment: str) -> str:
    """The text of a snippet that an API gives as HTML."""
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", fragment))


def as_words(text: str, commands: str = r"!") -> str:
    """Quote each word that an engine would take for a command, such as a bang or a leading backslash."""
    return re.sub(rf"(?<!\S)(?:{commands})\S*|^\\\S*", r"'\g<0>'", text)


def with_sites(text: str, query: Query, *, most_allowed: int = 10) -> str:
    """Add what `site:` operators fit. The results are filtered afterwards in any case."""
    sites = [f"site:{domain}" for domain in query.domains.sites]
    operators = [f"-site:{domain}" for domain in query.domains.blocked]
    if 0 < len(sites) <= most_allowed:
        operators.insert(0, sites[0] if len(sites) == 1 else f"({' OR '.join(sites)})")
    for operator in operators:
        if len(text) + 1 + len(operator) <= MAX_QUERY_LENGTH:
            text += f" {operator}"
    return text


def with_one_site(query: Query) -> str:
    """For an engine that is not known to take OR or `-site:`."""
    return with_sites(query.text, query._replace(domains=query.domains._replace(blocked=())), most_allowed=1)
