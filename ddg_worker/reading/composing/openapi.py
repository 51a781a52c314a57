"""An OpenAPI or Swagger description as a reference, with a heading for each operation.

A named schema is written once, under "Schemas", so the text grows no faster than the description.
"""

import json
from collections.abc import Iterator
from html import escape
from typing import Any
from urllib.parse import unquote

from ddg_worker.reading.composing.data import parse_json, parse_yaml
from ddg_worker.reading.composing.fields import (
    Record,
    at,
    joined,
    list_at,
    record_at,
    records_at,
    text_at,
    texts_at,
)
from ddg_worker.reading.composing.markdown import from_markdown
from ddg_worker.reading.composing.page import Composed, bullets, compose, labelled, section, tagged, wrapped
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.html.limits import Budget

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_FLAGS = ("deprecated", "nullable", "readOnly", "writeOnly", "uniqueItems")
_BOUNDS = (
    *("const", "default", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "pattern", "example"),
)
_COMBINATIONS = {"allOf": "all of", "oneOf": "one of", "anyOf": "any of"}
_MAX_DEPTH = 8
# What a step is taken to cost, so that references to empty things cannot multiply without end.
_STEP = 10


def parse_description(text: str, check: Check) -> Record | None:
    description = parse_json(text)
    if description is None and ("openapi" in text or "swagger" in text):
        description = parse_yaml(text, check)
    return description if is_description(description) else None


def is_description(value: Any) -> bool:
    has_parts = any(record_at(value, part) for part in ("info", "paths"))
    return has_parts and bool(text_at(value, "openapi") or text_at(value, "swagger"))


def reference(description: Record, check: Check) -> Composed:
    writer = _Reference(description, Budget(check))
    parts = list(writer.parts())
    return compose(
        Metadata(text_at(description, "info", "title") or "API reference"),
        parts,
        "Examples of whole requests and responses are left out" * writer.skipped_examples,
        "Parts that the description keeps in other files are only named" * writer.has_outside_parts,
    )


class _Reference:
    def __init__(self, description: Record, budget: Budget) -> None:
        self._root, self._budget = description, budget
        self.skipped_examples = self.has_outside_parts = False

    def parts(self) -> Iterator[str]:
        root = self._root
        servers = [text_at(server, "url") for server in records_at(root, "servers")]
        yield labelled(
            ("Version", text_at(root, "info", "version")),
            ("Servers", joined(*servers) or text_at(root, "host") + text_at(root, "basePath")),
            ("Authentication", self._security(root)),
        )
        yield self._described(at(root, "info"), 1)
        tags = [tag for tag in records_at(root, "tags") if text_at(tag, "description")]
        yield section("Tags", bullets(self._entry(text_at(tag, "name"), "", tag) for tag in tags))
        for heading, key in (("Operations", "paths"), ("Webhooks", "webhooks")):
            yield section(heading, "".join(self._operations(record_at(root, key))))
        schemes = record_at(root, "components", "securitySchemes") or record_at(root, "securityDefinitions")
        yield section("Authentication", bullets(self._scheme(*each) for each in schemes.items()))
        schemas = record_at(root, "components", "schemas") or record_at(root, "definitions")
        yield section("Schemas", "".join(self._named_schema(*each) for each in schemas.items()))

    def _operations(self, paths: Record) -> Iterator[str]:
        for path, item in paths.items():
            item = self._resolved(item)
            if "$ref" in item:
                yield tagged("h3", path) + tagged("p", f"Described in {text_at(item, '$ref')}")
            for method, operation in item.items():
                self._budget.spend(_STEP)
                if method in _METHODS and isinstance(operation, dict):
                    yield from map(self._spent, self._operation(f"{method.upper()} {path}", operation, item))

    def _operation(self, name: str, operation: Record, item: Record) -> Iterator[str]:
        identifier = text_at(operation, "operationId")
        yield tagged("h3", joined(name, text_at(operation, "summary"), by=": "), identifier)
        yield self._described(operation, 3)
        yield labelled(
            ("Deprecated", "yes" * (operation.get("deprecated") is True)),
            ("Operation ID", identifier),
            ("Tags", joined(*texts_at(operation, "tags"))),
            ("Authentication", self._security(operation)),
        )
        # An operation's parameter takes the place of its path's.
        listed = map(self._resolved, [*list_at(item, "parameters"), *list_at(operation, "parameters")])
        parameters = {(text_at(p, "name") or text_at(p, "$ref"), text_at(p, "in")): p for p in listed}
        yield _under("Parameters:", bullets(self._parameter(*key, each) for key, each in parameters.items()))
        if body := self._resolved(operation.get("requestBody")):
            label = "Request body (required):" if body.get("required") is True else "Request body:"
            yield tagged("p", label) + self._described(body) + self._contents(body)
        responses = record_at(operation, "responses").items()
        yield _under("Responses:", bullets(self._response(*each) for each in responses))

    def _parameter(self, name: str, place: str, parameter: Record) -> str:
        # Swagger 2 puts a schema's keys in the parameter itself.
        schema = record_at(parameter, "schema") or parameter
        facts = [place, self._summary(schema, parameter.get("required") is True)]
        facts += self._constraints(parameter) if schema is not parameter else []
        described = parameter if text_at(parameter, "description") else schema
        return (
            self._entry(name, joined(*facts), described)
            + self._members(schema, 1)
            + self._contents(parameter)
        )

    def _response(self, status: str, response: Any) -> str:
        response = self._resolved(response)
        headers = record_at(response, "headers").items()
        return (
            self._entry(status, text_at(response, "$ref"), response)
            + self._contents(response)
            + bullets(self._parameter(name, "header", self._resolved(each)) for name, each in headers)
        )

    def _contents(self, holder: Record) -> str:
        """Media types that share a schema share a line."""
        types: dict[str, list[str]] = {}
        contents = record_at(holder, "content") or (
            {"": holder} if "schema" in holder and "in" not in holder else {}
        )
        for media_type, content in contents.items():
            self.skipped_examples |= bool(at(content, "example") or at(content, "examples"))
            schema = record_at(content, "schema")
            written = escape(self._summary(schema)) + self._described(schema) + self._members(schema, 1)
            types.setdefault(written, []).append(self._spent(media_type))
        return bullets(joined(escape(joined(*names)), written, by=": ") for written, names in types.items())

    def _named_schema(self, name: str, schema: Any) -> str:
        schema = record_at(schema)
        parts = (tagged("p", self._summary(schema)), self._described(schema, 3), self._members(schema, 0))
        return tagged("h3", name) + "".join(parts)

    def _members(self, schema: Record, depth: int) -> str:
        """Properties and alternatives that have no name of their own."""
        self._budget.spend(_STEP)
        if depth > _MAX_DEPTH:
            return tagged("p", "(nested further)") if "properties" in schema else ""
        required = set(map(self._spent, texts_at(schema, "required")))
        items = [
            self._entry(name, self._summary(record_at(member), name in required), member)
            + self._members(record_at(member), depth + 1)
            for name, member in record_at(schema, "properties").items()
        ]
        for key, words in _COMBINATIONS.items():
            for number, member in enumerate(records_at(schema, key), 1):
                if inner := self._described(member) + self._members(member, depth + 1):
                    items.append(f"{words}, part {number}:{inner}")
        holders = filter(None, (record_at(schema, key) for key in ("items", "additionalProperties")))
        return bullets(items) + "".join(self._members(inner, depth + 1) for inner in holders)

    def _summary(self, schema: Record, is_required: bool = False) -> str:
        return joined(self._type(schema, 0), "required" * is_required, *self._constraints(schema))

    def _type(self, schema: Record, depth: int) -> str:
        self._budget.spend(_STEP)
        if target := text_at(schema, "$ref"):
            self.has_outside_parts |= not target.startswith("#")
            return self._spent(target.rpartition("/")[2] if target.startswith("#") else target)
        kind = joined(*texts_at(schema, "type"), by=" or ") or "object" * ("properties" in schema)
        kind = self._spent(joined(kind, text_at(schema, "format"), by=" "))
        if depth > _MAX_DEPTH:
            return kind
        for key, words in _COMBINATIONS.items():
            if members := [self._inner_type(member, depth) for member in records_at(schema, key)]:
                return members[0] if len(members) == 1 else f"{words} ({' | '.join(members)})"
        for key, words in (("items", "array of"), ("additionalProperties", "map of")):
            if inner := record_at(schema, key):
                return f"{words} {self._inner_type(inner, depth)}"
        return kind

    def _inner_type(self, schema: Record, depth: int) -> str:
        kind, constraints = self._type(schema, depth + 1) or "any", joined(*self._constraints(schema))
        return f"{kind} [{constraints}]" if constraints else kind

    def _constraints(self, schema: Record) -> list[str]:
        facts = [flag for flag in _FLAGS if schema.get(flag) is True]
        if choices := joined(*map(_literal, list_at(schema, "enum")), by=" | "):
            facts.append(f"one of {choices}")
        facts += [f"{key} {value}" for key in _BOUNDS if key in schema and (value := _literal(schema[key]))]
        self.skipped_examples |= isinstance(schema.get("example"), dict | list)
        return list(map(self._spent, facts))

    def _security(self, holder: Record) -> str:
        ways = [
            joined(*(joined(name, *texts_at(scopes), by=" ") for name, scopes in way.items()), by=" and ")
            for way in records_at(holder, "security")
        ]
        return joined(*(way or "none" for way in ways), by=", or ") or "none" * (holder.get("security") == [])

    def _scheme(self, name: str, scheme: Any) -> str:
        facts = [text_at(scheme, key) for key in ("type", "scheme", "bearerFormat", "in", "name")]
        for flow in (scheme, *record_at(scheme, "flows").values()):
            facts += [text_at(flow, key) for key in ("authorizationUrl", "tokenUrl", "openIdConnectUrl")]
        return self._entry(name, joined(*facts), scheme)

    def _entry(self, name: str, facts: str, described: Any) -> str:
        opening = self._spent(tagged("code", name) + escape(f" ({facts})" if facts else ""))
        text = text_at(described, "description").strip()
        if "\n" in text:
            return opening + self._described(described)
        return joined(opening, self._spent(escape(text)), by=": ")

    def _described(self, holder: Any, below: int = 5) -> str:
        return self._spent(from_markdown(text_at(holder, "description"), below))

    def _resolved(self, value: Any) -> Record:
        """What a reference within the description names."""
        self._budget.spend(_STEP)
        for _ in range(_MAX_DEPTH):
            target = text_at(value, "$ref")
            if not target.startswith("#/"):
                self.has_outside_parts |= bool(target)
                break
            steps = (unquote(step).replace("~1", "/").replace("~0", "~") for step in target.split("/")[1:])
            value = at(self._root, *steps) or value
        return record_at(value)

    def _spent(self, text: str) -> str:
        self._budget.spend(len(text) + 1)
        return text


def _under(label: str, markup: str) -> str:
    return wrapped("p", label) + markup if markup else ""


def _literal(value: Any) -> str:
    """Nothing for a collection, which would not fit on a line."""
    return "" if isinstance(value, dict | list) else (isinstance(value, str) and value) or json.dumps(value)
