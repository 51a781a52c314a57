"""Files saved on disk. Only the command line reads these; the tool never does."""

import mimetypes
from functools import partial
from pathlib import Path

from ddg_worker.errors import Unreadable
from ddg_worker.net.exchange import LimitOf, too_large
from ddg_worker.pages.download import Download
from ddg_worker.pages.parser import Parser
from ddg_worker.pages.sources.pointed import read_itself
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Elsewhere, Options, Refresh
from ddg_worker.text import quoted


def _load(path: Path, limit_of: LimitOf) -> Download:
    content_type = mimetypes.guess_type(path.name)[0] or ""
    try:
        with path.open("rb") as file:
            limit = limit_of(file.peek(), content_type)
            body = file.read(limit.size + 1)
        url = path.resolve().as_uri()
    except OSError as error:
        raise Unreadable(f"Cannot read {quoted(path)}: {error.strerror}", "Check the path.") from error
    if len(body) > limit.size:
        raise too_large(limit)
    return Download(url, content_type, body)


async def read_saved(parser: Parser, path: Path, options: Options, end: float) -> tuple[Download, Document]:
    download, outcome = await parser.read(
        await parser.compute(0, lambda _: _load(path, parser.limit_of)), options, end
    )
    if isinstance(outcome, Refresh):
        raise Unreadable(f"The file only redirects to {quoted(outcome.target)}", "Fetch that instead.")
    if isinstance(outcome, Elsewhere):
        reason = "a saved file is read without the network"
        download, outcome = await read_itself(
            partial(parser.read, options=options, end=end), download, outcome, reason
        )
    assert isinstance(outcome, Document), "a format must read a settled download"
    return download, outcome
