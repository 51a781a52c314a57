"""Reads the providers file. No message shows a field's value, which might be a misplaced key."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ddg_worker import values
from ddg_worker.errors import AddressRefused, BadSetting
from ddg_worker.net import urls
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.presets import PRESETS
from ddg_worker.text import quoted

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_SHAPE = "Write each entry as [providers.NAME], or as [[providers]] with a name."
_PRESET_FIELDS = ("max_results", "timeout")
_ONLY_WITH = {"url": ("allow_private",), "command": ("args", "env"), "key_env": ("key_in", "key_name")}
_KEY_PLACES = {"url": ("bearer", "header", "query"), "command": ("env",)}


class _Mistake(BadSetting):
    """Its cause completes "DDG_PROVIDERS_FILE is PATH: ..."."""


def _matching(pattern: str, expected: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not (isinstance(value, str) and re.fullmatch(pattern, value.strip())):
            raise ValueError(expected)
        return value.strip()

    return read


_text = _matching(r"[^\x00-\x1f]+", "text in quotes")


def _url(value: object) -> str:
    try:
        return urls.parse(_text(value)).href
    except (AddressRefused, ValueError):
        raise ValueError("an http or https URL, with no user name or password") from None


def _word(value: object, expected: str) -> str:
    """An argument or a variable's value, where a number or a switch may be written bare."""
    if not isinstance(value, str | int | float) or "\0" in str(value):
        raise ValueError(expected)
    return value if isinstance(value, str) else json.dumps(value)


def _args(value: object) -> tuple[str, ...]:
    expected = 'a list such as ["-y", "package"]'
    if not isinstance(value, list):
        raise ValueError(expected)
    return tuple(_word(each, expected) for each in value)


def _env(value: object) -> dict[str, str]:
    expected = 'a table such as { NAME = "value" }'
    if not (isinstance(value, dict) and all(re.fullmatch(r"\w+", name) for name in value)):
        raise ValueError(expected)
    return {name: _word(each, expected) for name, each in value.items()}


def _extra_arguments(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError('a table such as { depth = "basic" }')
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("values that JSON can carry; put a date in quotes") from None
    return value


def _max_results(value: object) -> int:
    if (number := values.number(value)) < 1 or number % 1:
        raise ValueError("a whole number, 1 or more")
    return int(number)


def _timeout(value: object) -> float:
    if not 0 < (number := values.number(value)) <= 3600:
        raise ValueError("seconds, above 0 and at most 3600")
    return number


_FIELDS: Mapping[str, Callable[[object], Any]] = {
    "url": _url,
    "command": _text,
    "args": _args,
    "env": _env,
    "key_env": _matching(r"[A-Z_][A-Z0-9_]*", "the upper-case name of a variable, not the key itself"),
    "key_in": values.choice("bearer", "header", "query", "env"),
    "key_name": _matching(r"[A-Za-z0-9_.-]+", "the name of a header, a query parameter or a variable"),
    "tool": _text,
    "query_param": _text,
    "query_is_list": values.boolean,
    "count_param": _text,
    "extra_arguments": _extra_arguments,
    "max_results": _max_results,
    "timeout": _timeout,
    "allow_private": values.boolean,
}


def _entries(document: dict[str, Any]) -> Iterator[tuple[str, dict[str, object]]]:
    listed = document.pop("providers", [])
    if document:
        raise _Mistake(f"{quoted(next(iter(document)))} is not inside an entry", _SHAPE)
    if not isinstance(listed, dict | list):
        raise _Mistake("'providers' holds no entries", _SHAPE)
    for label, entry in listed.items() if isinstance(listed, dict) else enumerate(listed, 1):
        if not isinstance(entry, dict):
            raise _Mistake(f"entry {quoted(label)} is not a table of fields", _SHAPE)
        name = entry.pop("name", label)
        if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}", name.strip())):
            shown = quoted(name if isinstance(name, str) else label)
            raise _Mistake(f"entry {shown}, field 'name': expected a short name of letters, digits and -")
        if isinstance(label, str) and name != label:
            raise _Mistake(f"entry {quoted(label)}, field 'name': it differs from the heading", "Remove it.")
        yield name.strip(), entry


def _check(fields: Mapping[str, Any], mistake: Callable[..., _Mistake]) -> None:
    """Raise unless the fields of a custom provider fit together."""
    if ("url" in fields) == ("command" in fields):
        raise mistake("url", "expected either url or command, and not both")
    if "tool" not in fields:
        raise mistake("tool", "it is missing", "Give the name of the server's search tool.")
    for needed, dependants in _ONLY_WITH.items():
        for field in dependants:
            if field in fields and needed not in fields:
                raise mistake(field, f"it applies only to an entry with {needed}")
    way = "url" if "url" in fields else "command"
    place = fields.get("key_in", _KEY_PLACES[way][0])
    if place not in _KEY_PLACES[way]:
        raise mistake("key_in", f"with {way}, expected {' or '.join(_KEY_PLACES[way])}")
    if place in ("header", "query") and "key_name" not in fields:
        raise mistake("key_name", f'it is missing, and key_in = "{place}" needs it')
    if place == "bearer" and "key_name" in fields:
        raise mistake("key_name", "a bearer token has no name", 'Add key_in = "header" or "query".')


def _declaration(typed: str, entry: Mapping[str, object], taken: Collection[str]) -> Declaration:
    def mistake(field: str, problem: str, advice: str = "") -> _Mistake:
        return _Mistake(f"entry {quoted(typed)}, field {quoted(field)}: {problem}", advice)

    name, fields = typed.lower().replace("_", "-"), {}
    if name in taken:
        raise mistake("name", "a built-in engine or an earlier entry has that name", "Choose another.")
    for field, value in entry.items():
        if name in PRESETS and field not in _PRESET_FIELDS:
            raise mistake(field, f"an entry named after a preset may set only {' and '.join(_PRESET_FIELDS)}")
        if field not in _FIELDS:
            raise mistake(field, "there is no such field", f"Choose from name, {', '.join(_FIELDS)}.")
        try:
            fields[field] = _FIELDS[field](value)
        except ValueError as error:
            raise mistake(field, f"expected {error}") from None
    if name in PRESETS:
        return PRESETS[name]._replace(**fields)
    _check(fields, mistake)
    if "key_env" in fields:
        fields.setdefault("key_in", "bearer" if "url" in fields else "env")
        fields.setdefault("key_name", fields["key_env"])
    return Declaration(name, **fields)


def _document(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise _Mistake(f"it cannot be read ({error.strerror})") from None
    except UnicodeDecodeError:
        raise _Mistake("it is not UTF-8 text", "Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        hint = "Use straight quotes, single ones around backslashes, and no non-breaking spaces."
        raise _Mistake(f"it is not valid TOML: {error}", hint) from None


def read_declarations(path: str, built_in: Collection[str]) -> dict[str, Declaration]:
    """The file's entries by name. Raises `BadSetting` at the first mistake."""
    declarations: dict[str, Declaration] = {}
    try:
        for typed, entry in _entries(_document(path)):
            declaration = _declaration(typed, entry, {*built_in, *declarations})
            declarations[declaration.name] = declaration
    except _Mistake as mistake:
        raise BadSetting(f"DDG_PROVIDERS_FILE is {quoted(path)}: {mistake.cause}", mistake.advice) from None
    return declarations
