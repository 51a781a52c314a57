"""`ddg-worker config`: this installation's command, with the settings in force."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable

from ddg_worker.cli import terminal
from ddg_worker.cli.clients import Launch, client_named
from ddg_worker.cli.shown import spelt
from ddg_worker.searching.roster import key_variables
from ddg_worker.service import Service
from ddg_worker.settings import TABLE, Settings

_HTTP_ONLY = (
    *("transport", "host", "port", "json_response", "auth_token"),
    *("allowed_hosts", "allowed_origins", "disable_dns_rebinding_protection"),
)


def _argument(settings: Settings, name: str) -> str:
    """A path is made absolute, since the app starts us in a folder of its own."""
    text = spelt(settings, TABLE[name])
    is_path = name in ("ca_certs", "providers_file") or (name == "browser" and os.path.dirname(text))
    return os.path.abspath(text) if is_path else text


def _flags(settings: Settings) -> list[str]:
    """Flags rather than variables, since desktop apps pass on little of the shell's environment."""
    flags = []
    for name, setting in TABLE.items():
        value = getattr(settings, name)
        if name in _HTTP_ONLY or name not in settings.given or value in ("", ()):
            continue
        if isinstance(value, bool):
            flags.append(setting.flag if value else setting.flag.replace("--", "--no-"))
        else:
            flags += [setting.flag, _argument(settings, name)]
    return flags


def _check(settings: Settings, keys: Iterable[str]) -> None:
    """Raise what the server would at its start, once the user has filled in the keys."""
    environ = settings.environ.copy()
    for variable in keys:
        environ |= {variable: "placeholder", f"{variable}_FILE": ""}
    Service(Settings(environ=environ, **{name: getattr(settings, name) for name in settings.given}))


def snippet(name: str, settings: Settings) -> str:
    script = shutil.which("ddg-worker", path=sysconfig.get_path("scripts"))
    command, *args = [script] if script else [sys.executable, "-m", "ddg_worker"]
    env = {variable: f"<your {variable}>" for variable in key_variables(settings)}
    _check(settings, env)
    if settings.ocr_languages or settings.browser:
        # An app's own PATH is often too bare to find the program.
        env["PATH"] = settings.environ.get("PATH", os.defpath)
    client = client_named(name)
    # On stderr, so that the snippet alone can be piped.
    terminal.show(client.instruction, sys.stderr)
    return client.write(Launch(command, [*args, *_flags(settings)], env))
