"""Public Google Docs and Sheets, through their export addresses."""

import re
from email.message import Message
from urllib.parse import parse_qsl, urlencode, urlsplit

from ddg_worker.errors import HTTPStatusError
from ddg_worker.net.exchange import Response
from ddg_worker.pages.download import is_route
from ddg_worker.pages.sources import copies
from ddg_worker.pages.sources.sites.rule import Rule, page_of
from ddg_worker.pages.sources.source import Found, Retrieval

_PICTURE = re.compile(rb"^\[image\d{1,9}\]: <data:.*\n?", re.MULTILINE)
_CHOOSING = ("gid", "tab", "resourcekey")
_UNKNOWN_FORMAT = (400, 404)


async def _get(retrieval: Retrieval, match: re.Match[str]) -> Found:
    url = retrieval.url
    query, route = urlsplit(url.href).query, url.fragment if is_route(url.fragment) else ""
    fields = [(name, value) for name, value in parse_qsl(f"{query}&{route}") if name in _CHOOSING]

    async def export(kind: str) -> Response:
        wanted = urlencode(dict([("format", kind), *fields]))
        address = f"https://docs.google.com/{match[1]}/d/{match[2]}/export?{wanted}"
        return await copies.file_at(retrieval, address)

    if match[1] == "spreadsheets":
        response, content_type = await export("csv"), "text/csv"
        sheet = "that sheet" if "gid" in dict(fields) else "the first sheet"
        lacks = f"It has {sheet} only; #gid=N on the URL names another"
    else:
        content_type, lacks = "text/markdown", "Its pictures and comments are left out"
        try:
            response = await export("md")
        except HTTPStatusError as error:
            if error.status not in _UNKNOWN_FORMAT:
                raise
            response = await export("txt")
    body = await copies.compute(retrieval, len(response.body), lambda _: _PICTURE.sub(b"", response.body))
    notes = (f"The text comes from Google's export of the document. {lacks}",)
    download = page_of(retrieval)._replace(
        content_type=f"{content_type}; charset=utf-8", body=body, notes=notes
    )
    return await copies.read_file(retrieval, download, _title(response))


def _title(response: Response) -> str:
    """The plain file name has lost its spaces, so the encoded one goes first."""
    message = Message()
    message["content-disposition"] = re.sub(
        r'filename="[^"]*"; ?(?=filename\*)', "", response.header("content-disposition")
    )
    return (message.get_filename() or "").rpartition(".")[0]


RULE = Rule(
    r"docs\.google\.com/(document|spreadsheets)/(?:u/\d+/)?d/(?!e/)([\w-]+)(?:/(?:edit|view|preview|htmlview)?/?)?",
    _get,
)
