"""All that is known of a provider before it is reached. A preset and an entry of the file each give one."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_NOTHING: Mapping[str, str] = MappingProxyType({})


class Filter(NamedTuple):
    """A parameter of the provider's tool that takes one part of a query."""

    parameter: str
    # The provider's word for each of ours. Without a table, it takes ours as they are.
    words: Mapping[str, str] | None = None


class Declaration(NamedTuple):
    name: str
    tool: str
    url: str = ""
    allow_private: bool = False
    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = _NOTHING
    cwd: str | None = None

    key_env: str = ""
    key_is_optional: bool = False
    # Added to the URL when there is no key.
    keyless_query: str = ""
    # "bearer", "header", "query" or "env", and the name that the key goes under there.
    key_in: str = ""
    key_name: str = ""

    # Where these are empty, the tool's schema is to tell.
    query_param: str = ""
    # The query goes as a list of one, whatever the schema says.
    query_is_list: bool = False
    # The query goes as `objective` too, whatever the schema says.
    needs_objective: bool = False
    count_param: str = ""
    extra_arguments: Mapping[str, object] = _NOTHING
    # The least and the most results that may be asked for.
    counts: tuple[int, int] = (1, 100)
    max_results: int = 100
    timeout: float = 15.0

    time_range: Filter | None = None
    safe_search: Filter | None = None
    # Ours is the ISO code in upper case.
    country: Filter | None = None
    # Ours is the ISO code, or that and the country's, as in pt-br.
    language: Filter | None = None
    # For the allowed domains, and for the blocked ones.
    domain_params: tuple[str, str] = ("", "")
    # One list for both kinds of domain, in which a minus marks a blocked one.
    signed_domains_param: str = ""
    # The tool refuses blocked domains beside allowed ones, or beside `site:`.
    excludes_only_alone: bool = False
    # A key of the request's `_meta`, and the parameters that go under it and not among the arguments.
    meta_key: str = ""
    meta_params: tuple[str, ...] = ()
    takes_site_operators: bool = False
    max_query_length: int | None = None
    max_query_words: int | None = None
    # Its titles and snippets hold highlighting tags and character references.
    writes_html: bool = False
    # The engine whose index it searches, if that is not its own.
    web_index: str = ""
