"""From a query to the arguments of a provider's search tool."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ddg_worker.errors import WorkerError
from ddg_worker.searching.engine import Query
from ddg_worker.searching.markup import with_sites
from ddg_worker.searching.providers.declaring.declaration import Declaration, Filter
from ddg_worker.text import one_line

Schema = Mapping[str, Any]

# Names that make a parameter's purpose plain, without case or punctuation.
_QUERY_NAMES = ("query", "q", "searchquery", "searchterm", "keywords", "keyword")
_COUNT_NAMES = ("maxresults", "numresults", "count", "limit", "num", "topk", "numberofresults", "n", "k")
_DOMAIN_NAMES = (("alloweddomains", "includedomains"), ("blockeddomains", "excludedomains"))
_MOST_SIGNED_DOMAINS = 20
_QUERY_LIST_NAMES = ("queries", "searchqueries", *_QUERY_NAMES)
# What the search is for, in words. Exa and Parallel require it beside the query.
_OBJECTIVE = "objective"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _keyword(schema: object, keyword: str) -> Any:
    """A keyword's value, also where the schema of an optional parameter wraps it in `anyOf`."""
    if not isinstance(schema, dict):
        return None
    options = schema["anyOf"] if isinstance(schema.get("anyOf"), list) else []
    found = (each.get(keyword) for each in (schema, *options) if isinstance(each, dict))
    return next((value for value in found if value not in (None, "null")), None)


def _word(filter: Filter | None, ours: str) -> Iterator[tuple[str, str]]:
    if filter and (theirs := ours if filter.words is None else filter.words.get(ours)):
        yield filter.parameter, theirs


class Tool:
    """The declaration's tool, as the server describes it. Raises `WorkerError` if the two do not fit."""

    def __init__(self, declaration: Declaration, schemas: Mapping[str, Schema]) -> None:
        self._declaration = declaration
        alike = (name for name in schemas if _plain(name) == _plain(declaration.tool))
        self.name = declaration.tool if declaration.tool in schemas else next(alike, "")
        if not self.name:
            raise WorkerError(
                f"It has no tool {declaration.tool}, only {', '.join(schemas) or 'none at all'}"
            )
        self._schema = schemas[self.name]
        self._parameters: Schema = self._schema.get("properties") or {}
        self._query_param = (
            declaration.query_param
            or self._named(_QUERY_NAMES, "string")
            or self._named(_QUERY_LIST_NAMES, "array")
            or self._only_text()
        )
        self._count_param = declaration.count_param or self._named(_COUNT_NAMES, "integer", "number")
        self._domain_params = [
            known or self._named(names, "array")
            for known, names in zip(declaration.domain_params, _DOMAIN_NAMES, strict=True)
        ]

    def call(self, query: Query) -> dict[str, object]:
        """The parameters of `tools/call`."""
        call: dict[str, object] = {"name": self.name, "arguments": self.arguments(query)}
        meta = {
            name: value
            for name, value in self._hints(query)
            if value and name in self._declaration.meta_params
        }
        return call | {"_meta": {self._declaration.meta_key: meta}} if meta else call

    def arguments(self, query: Query) -> dict[str, object]:
        declaration, text = self._declaration, self._text(query)
        hints = (hint for hint in self._hints(query) if hint[0] not in declaration.meta_params)
        is_list = (
            declaration.query_is_list or _keyword(self._parameters.get(self._query_param), "type") == "array"
        )
        return {
            **dict(self._accepted(hints)),
            **(
                {_OBJECTIVE: text}
                if _OBJECTIVE in self._of_type("string") or declaration.needs_objective
                else {}
            ),
            **declaration.extra_arguments,
            # Nothing can make up for these two afterwards, so a refusal is better than leaving them out.
            **dict(_word(declaration.time_range, query.time_range)),
            **dict(_word(declaration.safe_search, query.safe_search)),
            self._query_param: [text] if is_list else text,
        }

    def _hints(self, query: Query) -> Iterator[tuple[str, object]]:
        """The arguments without which a search is still right."""
        declaration, (country, language, _) = self._declaration, query.region
        allowed, blocked = query.domains.sites, list(query.domains.blocked)
        if declaration.excludes_only_alone:
            # It obeys the text's own operators.
            blocked = [] if allowed or query.operators.domains.restrict else blocked
        else:
            allowed = allowed or query.operators.domains.sites
            blocked += [site for site in query.operators.domains.blocked if "/" not in site]
        yield self._count_param, self._count(query)
        yield from _word(declaration.country, country.upper())
        yield from [
            *_word(declaration.language, f"{language}-{country}"),
            *_word(declaration.language, language),
        ][:1]
        yield from zip(self._domain_params, (allowed, blocked), strict=True)
        if len(allowed) <= _MOST_SIGNED_DOMAINS:
            # The two kinds cannot be mixed. Results are filtered afterwards in any case.
            signed = allowed or [f"-{domain}" for domain in blocked[:_MOST_SIGNED_DOMAINS]]
            yield declaration.signed_domains_param, signed

    def _accepted(self, hints: Iterable[tuple[str, object]]) -> Iterator[tuple[str, object]]:
        is_closed = self._schema.get("additionalProperties") is False
        for name, value in hints:
            if not (name and value) or (is_closed and name not in self._parameters):
                continue
            choices = _keyword(self._parameters.get(name), "enum")
            choices = choices if isinstance(choices, list) else [value]
            yield from [(name, each) for each in choices if str(each).lower() == str(value).lower()][:1]

    def _count(self, query: Query) -> int:
        least, most = self._declaration.counts
        schema = self._parameters.get(self._count_param)
        if isinstance(minimum := _keyword(schema, "minimum"), int | float):
            least = max(least, math.ceil(minimum))
        if isinstance(maximum := _keyword(schema, "maximum"), int | float):
            most = min(most, math.floor(maximum))
        return min(max(min(query.max_results, self._declaration.max_results), least), most)

    def _text(self, query: Query) -> str:
        text = with_sites(query.text, query) if self._declaration.takes_site_operators else query.text
        return text if self._cut(text) == text else self._cut(query.text)

    def _cut(self, text: str) -> str:
        if words := self._declaration.max_query_words:
            text = " ".join(text.split()[:words])
        if length := self._declaration.max_query_length:
            # JavaScript measures text in UTF-16 units.
            text = text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
        return text

    def _of_type(self, *types: str) -> list[str]:
        def has_type(schema: object) -> bool:
            declared = _keyword(schema, "type") or types[0]
            return any(each in types for each in (declared if isinstance(declared, list) else [declared]))

        fixed = self._declaration.extra_arguments
        return [name for name, schema in self._parameters.items() if name not in fixed and has_type(schema)]

    def _named(self, names: Iterable[str], *types: str) -> str:
        by_plain_name = {_plain(name): name for name in self._of_type(*types)}
        return next((by_plain_name[name] for name in names if name in by_plain_name), "")

    def _only_text(self) -> str:
        texts = self._of_type("string")
        candidates = [name for name in texts if name in (self._schema.get("required") or ())] or texts
        if len(candidates) != 1:
            names = one_line(", ".join(self._parameters)) or "none"
            raise WorkerError(f"Its entry needs query_param, one of the parameters of {self.name} ({names})")
        return candidates[0]
