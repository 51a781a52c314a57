"""The command line's grammar, generated from the tables of settings and tool parameters."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from ddg_worker import arguments, values
from ddg_worker.cli.clients import CLIENTS
from ddg_worker.settings import TABLE

_COMMANDS = {
    "search": ("QUERY", "search the web"),
    "fetch": ("URL", "read a page, or a saved file from a path"),
    "doctor": ("", "show the settings, try each engine, and say what to change"),
    "config": ("CLIENT", f"print a snippet for {', '.join(CLIENTS)}, or any other"),
}
_PARAMETERS = {"search": arguments.SEARCH, "fetch": arguments.FETCH}
_FLAG_SHAPES: dict[str, dict[str, Any]] = {
    "boolean": {"action": argparse.BooleanOptionalAction},
    "array": {"action": "extend", "nargs": "+", "metavar": "ITEM"},
    "integer": {"metavar": "N"},
    "string": {"metavar": "VALUE"},
}


class Invocation(NamedTuple):
    command: str  # empty to serve
    subject: str
    settings: dict[str, Any]
    options: dict[str, Any]


def _parser(command: str) -> argparse.ArgumentParser:
    if command:
        subject, summary = _COMMANDS[command]
        usage, description = (
            f"ddg-worker {command} {subject}".strip() + " [options]",
            summary[0].upper() + summary[1:],
        )
    else:
        usage = "ddg-worker [COMMAND] [options]"
        listing = (f"  {f'{name} {subject}':15} {summary}" for name, (subject, summary) in _COMMANDS.items())
        description = (
            "Web search and page reading for any LLM, with no API key.\n"
            "With no command, serves MCP: over stdio, or over HTTP with --transport streamable-http.\n\n"
            "commands (each has its own --help):\n" + "\n".join(listing)
        )
    parser = argparse.ArgumentParser(
        prog="ddg-worker",
        usage=usage,
        description=description,
        argument_default=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", default=[], help=argparse.SUPPRESS)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parameters = _PARAMETERS.get(command, ())[1:]
    for parameter in parameters:
        choices = f" One of {', '.join(parameter.choices)}." if parameter.choices else ""
        flag = "--" + parameter.name.replace("_", "-")
        parser.add_argument(flag, help=parameter.description + choices, **_FLAG_SHAPES[parameter.type])
    if command in ("search", "fetch", "doctor"):
        parser.add_argument("--json", action="store_true", help="print JSON")
    if command == "fetch":
        parser.add_argument("--output", metavar="FILE", help="with --view image, write the picture there")
    if command == "doctor":
        parser.add_argument(
            "--save", metavar="FOLDER", help="save each unrecognised page there, for a bug report"
        )
    _add_settings(parser, {parameter.name for parameter in parameters})
    return parser


def _add_settings(parser: argparse.ArgumentParser, taken: set[str]) -> None:
    group = parser.add_argument_group("settings", "Each flag overrides the environment variable beside it.")
    for setting in TABLE.values():
        if setting.is_secret or setting.name in taken:
            continue
        kind = "boolean" if setting.read is values.boolean else "array" if setting.is_list else "string"
        shape: dict[str, Any] = _FLAG_SHAPES[kind] | (
            {"nargs": "?"} if setting.name == "disable_progress_notifications" else {}
        )
        default = f", default {setting.default}" if setting.default else ""
        group.add_argument(setting.flag, help=f"{setting.help} [{setting.variable}{default}]", **shape)


def _split_command(argv: Sequence[str]) -> tuple[str, list[str]]:
    """The command may come after settings, even after a list that would otherwise swallow it."""
    for index, word in enumerate(argv):
        if word in _COMMANDS and (index == 0 or argv[index - 1] not in ("--search-tool-name", "--host")):
            return word, [*argv[index + 1 :], *argv[:index]] if "--" not in argv else [
                *argv[:index],
                *argv[index + 1 :],
            ]
    return "", list(argv)


def parse(argv: Sequence[str]) -> Invocation:
    command, rest = _split_command(argv)
    parser = _parser(command)
    given = vars(parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest))
    words, subject = given.pop("words"), _COMMANDS[command][0] if command else ""
    if subject and not words:
        # In `search --engines yahoo cats`, the list has taken the query.
        lists = [value for value in given.values() if isinstance(value, list) and len(value) > 1]
        words = [lists[-1].pop()] if lists else parser.error(f"{subject} is missing")
    if words and not command:
        parser.error(f"there is no command {words[0]!r}; choose from {', '.join(_COMMANDS)}")
    if command != "search" and len(words) > bool(subject):
        parser.error(f"{words[-1]!r} was not expected")
    own = {parameter.name for parameter in _PARAMETERS.get(command, ())}
    settings = {name: given.pop(name) for name in TABLE if name in given and name not in own}
    return Invocation(command, " ".join(words), settings, given)
