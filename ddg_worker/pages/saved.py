"""Pages and PDFs saved on disk. Only the command line reads these; the tool never does."""

import mimetypes
from pathlib import Path

from ddg_worker.errors import Unreadable
from ddg_worker.net.exchange import LimitOf, too_large
from ddg_worker.pages.library import Library, Source, View
from ddg_worker.text import quoted


def _read(path: Path, limit_of: LimitOf) -> tuple[str, bytes]:
    content_type = mimetypes.guess_type(path.name)[0] or ""
    try:
        with path.open("rb") as file:
            limit = limit_of(file.peek(), content_type)
            body = file.read(limit.size + 1)
    except OSError as error:
        raise Unreadable(f"Cannot read {quoted(path)}: {error.strerror}. Check the path.") from error
    if len(body) > limit.size:
        raise too_large(limit)
    return content_type, body


async def open_saved(library: Library, path: Path, view: View) -> Source:
    content_type, body = await library.compute(0, lambda _: _read(path, library.limit_of))
    source = await library.open(path.resolve().as_uri(), content_type, body, view)
    if not isinstance(source, Source):
        raise Unreadable(f"The file only redirects to {quoted(source.target)}. Fetch that instead.")
    return source
