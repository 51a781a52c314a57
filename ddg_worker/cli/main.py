"""Runs one command. Exits with 0 for success, 1 for a failed call and 2 for bad usage or settings."""

import gc
import os
import sys
from collections.abc import Sequence

from ddg_worker.cli import options, terminal
from ddg_worker.errors import BadSetting, WorkerError
from ddg_worker.settings import TABLE, Settings

_WAITING = """ddg-worker is waiting for an MCP client to speak JSON-RPC on standard input. Ctrl-C stops it.
To try it by hand: ddg-worker search QUERY. To set up a client: ddg-worker config --help."""


def main(argv: Sequence[str] | None = None) -> int:
    # Imports make many objects and no garbage. A server turns collection on again; a command is soon over.
    gc.disable()
    try:
        return _run(options.parse(sys.argv[1:] if argv is None else argv))
    except WorkerError as error:
        from ddg_worker.replies import error_reply

        terminal.show(error_reply(error), sys.stderr)
        return 2 if isinstance(error, BadSetting) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has what it wanted, as with `| head`. Keep the flush at exit from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        gc.freeze()  # Spares the interpreter a last collection.


def _run(invocation: options.Invocation) -> int:
    from ddg_worker.cli.logs import start_logging

    if invocation.options.get("version"):
        from ddg_worker.version import version

        print(f"ddg-worker {version()}")
        return 0
    given = dict(invocation.settings)
    if invocation.command == "config":
        from ddg_worker.cli.config import snippet

        print(snippet(invocation.subject, Settings(**given)))
        return 0
    if invocation.options.pop("json", False):
        given["output_format"] = "json"
    if invocation.command and not os.environ.get(TABLE["log_level"].variable):
        given.setdefault("log_level", "warning")
    settings = Settings(**given)
    start_logging(settings.log_level)
    if invocation.command == "doctor":
        from ddg_worker.cli.doctor import run_doctor

        return run_doctor(settings, invocation.options.get("save"))
    if invocation.command:
        from ddg_worker.cli.commands import run_command

        return run_command(invocation, settings)
    if settings.transport == ("stdio",):
        if given.keys() & {"host", "port"}:
            raise BadSetting(
                "--host and --port need --transport streamable-http or sse; stdio has no address"
            )
        if sys.stdin.isatty():
            terminal.show(_WAITING, sys.stderr)
    from ddg_worker.server.process import serve

    serve(settings)
    return 0
