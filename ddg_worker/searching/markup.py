"""What the engines' files share for reading markup and writing queries."""

import html
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ddg_worker.arguments import MAX_QUERY_LENGTH
from ddg_worker.searching.engine import Query
from ddg_worker.version import version

if TYPE_CHECKING:
    from bs4 import Tag


def text_of(element: "Tag | None") -> str:
    """Joined before any space is collapsed, or words around a `<b>` would fuse."""
    return element.get_text() if element else ""


def attribute(element: "Tag | None", name: str) -> str:
    return str(element.get(name, "")) if element else ""


def hidden_fields(form: "Tag") -> dict[str, str]:
    fields = form.find_all("input", type="hidden")
    return {attribute(field, "name"): attribute(field, "value") for field in fields if field.get("name")}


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


def language_header(query: Query) -> Mapping[str, str]:
    country, language, _ = query.region
    return {"Accept-Language": f"{language}-{country.upper()},{language};q=0.9"} if country else {}


def api_headers() -> Mapping[str, str]:
    agent = f"ddg-worker/{version()} (open-source MCP search server; one request for each user query)"
    return {"User-Agent": agent, "Accept": "application/json"}
