"""The commands that use a `Worker` once."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from ddg_worker import replies
from ddg_worker.cli import terminal
from ddg_worker.cli.options import Invocation
from ddg_worker.errors import BadArgument
from ddg_worker.results import Page
from ddg_worker.service import Service
from ddg_worker.settings import Settings
from ddg_worker.text import quoted
from ddg_worker.worker import Worker

# No host name looks like these, so a missing file is reported as one rather than looked up in DNS.
_PLAINLY_A_PATH = re.compile(
    r"\.{0,2}[/\\](?!/)|~|[A-Za-z]:[/\\](?!/)"
    r"|[^/:]*\.(?i:html?|pdf|txt|json|xml|csv|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|ipynb|hwpx?|gz|png|jpe?g)$"
)


def _saved_file(subject: str) -> tuple[Path, str] | None:
    """The path and the fragment, if `subject` names a file."""
    if os.path.isfile(os.path.expanduser(subject)):
        return Path(os.path.expanduser(subject)), ""
    path, _, fragment = subject.partition("#")
    if path.lower().startswith("file://"):
        from urllib.request import url2pathname

        path = url2pathname(path[len("file://") :].removeprefix("localhost"))
    if os.path.isfile(path) or _PLAINLY_A_PATH.match(path):
        return Path(os.path.expanduser(path)), fragment
    return None


def _fetch(worker: Worker, subject: str, given: dict[str, Any]) -> Page:
    output = given.pop("output", "")
    if output:
        given.setdefault("view", "image")
    if bool(output) != (str(given.get("view")).strip().lower() == "image"):
        raise BadArgument(
            "--view image and --output FILE go together", "Name the file for the picture with --output."
        )
    if saved := _saved_file(subject):
        page = worker.call(Service.fetch, given | {"url": f"#{saved[1]}"}, saved[0])
    else:
        page = worker.fetch(subject, **given)
    if not output:
        return page
    path = Path(os.path.expanduser(output))
    if saved and path.exists() and path.samefile(saved[0]):
        raise BadArgument("--output names the file that is being read", "Name another.")
    try:
        path.write_bytes(page.image)
    except OSError as error:
        raise BadArgument(f"Cannot write {quoted(output)}: {error.strerror}", "Check the path.") from error
    return replace(
        page, notes=(*page.notes, f"The picture, of type {page.image_type}, is in {quoted(output)}")
    )


def run_command(invocation: Invocation, settings: Settings) -> int:
    command, subject, _, given = invocation
    form = settings.output_format
    with Worker(settings) as worker, terminal.spinner("Reading" if command == "fetch" else "Searching"):
        if command == "search":
            text = replies.search_reply(worker.search(subject, **given), form)
        else:
            text = replies.fetch_reply(_fetch(worker, subject, given), form)
    terminal.show(text, sys.stdout, is_json=form == "json")
    return 0
