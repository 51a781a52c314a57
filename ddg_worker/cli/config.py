"""`ddg-worker config`: this installation's command, with the settings in force."""

import os
import shutil
import sys
import sysconfig

from ddg_worker.cli import terminal
from ddg_worker.cli.clients import CLIENTS, Launch
from ddg_worker.cli.shown import spelt
from ddg_worker.searching.roster import key_variables
from ddg_worker.settings import TABLE, Settings

_HTTP_ONLY = (
    *("transport", "host", "port", "json_response", "auth_token"),
    *("allowed_hosts", "allowed_origins", "disable_dns_rebinding_protection"),
)
_PATHS = ("ca_certs", "providers_file")


def _flags(settings: Settings) -> list[str]:
    """Flags rather than variables, since desktop apps pass on little of the shell's environment."""
    defaults, flags = Settings(environ={}), []
    for name, setting in TABLE.items():
        value = getattr(settings, name)
        if name in _HTTP_ONLY or value == getattr(defaults, name):
            continue
        if isinstance(value, bool):
            flags.append(setting.flag if value else setting.flag.replace("--", "--no-"))
        else:
            flags += [setting.flag, os.path.abspath(value) if name in _PATHS else spelt(settings, setting)]
    return flags


def snippet(client: str, settings: Settings) -> str:
    script = shutil.which("ddg-worker", path=sysconfig.get_path("scripts"))
    command, *args = [script] if script else [sys.executable, "-m", "ddg_worker"]
    keys = {variable: f"<your {variable}>" for variable in key_variables(settings)}
    # On stderr, so that the snippet alone can be piped.
    terminal.show(CLIENTS[client].instruction, sys.stderr)
    return CLIENTS[client].write(Launch(command, [*args, *_flags(settings)], keys))
