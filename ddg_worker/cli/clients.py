"""How each desktop client is told about a stdio server."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ddg_worker.text import quoted

_NAME = "ddg-search"


class Launch(NamedTuple):
    command: str
    args: Sequence[str]
    env: Mapping[str, str]

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value}


def _literal(value: object) -> str:
    """A string or a list of them. Written as JSON, it is valid TOML and YAML too."""
    return json.dumps(value, ensure_ascii=False)


def _mcp_servers(launch: Launch) -> str:
    return json.dumps({"mcpServers": {_NAME: launch.fields()}}, indent=2)


def _vscode(launch: Launch) -> str:
    return json.dumps({"servers": {_NAME: {"type": "stdio", **launch.fields()}}}, indent=2)


def _claude_code(launch: Launch) -> str:
    variables = [word for name, value in launch.env.items() for word in ("--env", f"{name}={value}")]
    return shlex.join(
        ["claude", "mcp", "add", _NAME, "--scope", "user", *variables, "--", launch.command, *launch.args]
    )


def _codex(launch: Launch) -> str:
    lines = [
        f"[mcp_servers.{_NAME}]",
        f"command = {_literal(launch.command)}",
        f"args = {_literal(launch.args)}",
    ]
    return "\n".join(lines + [f"env.{name} = {_literal(value)}" for name, value in launch.env.items()])


def _dsh(launch: Launch) -> str:
    config = {"serverName": _NAME, "transport": "stdio", **launch.fields()}
    lines = [
        "- insert:",
        f"    - id: mcp-{_NAME}",
        "      name: '@deepseek-ai/dsh-mcp-client'",
        "      config:",
    ]
    plain = ("serverName", "transport")
    return "\n".join(
        lines
        + [f"        {key}: {value if key in plain else _literal(value)}" for key, value in config.items()]
    )


class Client(NamedTuple):
    write: Callable[[Launch], str]
    instruction: str


CLIENTS = {
    "claude-desktop": Client(
        _mcp_servers, "Merge this into claude_desktop_config.json (Settings, Developer, Edit Config):"
    ),
    "claude-code": Client(_claude_code, "Run this:"),
    "cursor": Client(_mcp_servers, "Merge this into ~/.cursor/mcp.json:"),
    "vscode": Client(_vscode, "Merge this into .vscode/mcp.json:"),
    "codex": Client(_codex, "Add this to ~/.codex/config.toml:"),
    "dsh": Client(_dsh, "Add this to your profile's cordis.patch.yml:"),
}


def client_named(name: str) -> Client:
    """Most clients that are not listed take the same JSON as Claude Desktop."""
    instruction = (
        f"There is no snippet for {quoted(name)}, only for {', '.join(CLIENTS)}.\n"
        "Most clients take this in their MCP settings; the others ask for the same command and arguments:"
    )
    spelling = re.sub(r"[\W_]", "", name.lower())
    known = (client for key, client in CLIENTS.items() if key.replace("-", "") == spelling)
    return next(known, Client(_mcp_servers, instruction))
