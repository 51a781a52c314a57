"""GitHub's files, issues, pull requests and gists. Without a key its API allows 60 requests an hour."""

import re
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from ddg_worker.errors import Unreadable, WorkerError
from ddg_worker.net.exchange import Response
from ddg_worker.pages.sources import copies
from ddg_worker.pages.sources.sites.api import Api
from ddg_worker.pages.sources.sites.rule import Rule, page_of
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.reading.composing.fields import Record, joined, number_at, record_at, records_at, text_at
from ddg_worker.reading.composing.github import issue_page, post_of
from ddg_worker.reading.composing.page import Composed, compose, listing, tagged
from ddg_worker.reading.composing.thread import Post
from ddg_worker.reading.document import Metadata

_PAGE_SIZE = 100
_MAX_PAGES = 10
_HOUR = 3600
_LFS_POINTER = b"version https://git-lfs"
_REPOSITORY = r"github\.com/([\w.-]+/[\w.-]+)"


def _rest_asked(response: Response) -> float:
    if response.header("x-ratelimit-remaining") != "0":
        return 0
    reset = response.header("x-ratelimit-reset")[:12]
    return min(int(reset) - time.time(), _HOUR) if reset.isdecimal() else _HOUR


_API = Api("GitHub's API", "https://api.github.com", rest_asked=_rest_asked)


async def _file(retrieval: Retrieval, match: re.Match[str]) -> Found:
    address = f"https://raw.githubusercontent.com/{match[1]}/{match[2]}"
    response = await copies.file_at(retrieval, address)
    if response.body.startswith(_LFS_POINTER):
        raise Unreadable("The file is kept in Git LFS")
    download = page_of(retrieval)._replace(
        content_type="text/markdown; charset=utf-8"
        if address.endswith(".md")
        else response.header("content-type"),
        body=response.body,
        base_url=address,
        notes=(f"The text comes from the raw file at {address}",),
    )
    return await copies.read_file(retrieval, download, f"{match[1]}: {unquote(match[2])}")


class _Discussion:
    """Gathers an issue's lists of comments, and notes on those that could not be had."""

    def __init__(self, retrieval: Retrieval) -> None:
        self._retrieval = retrieval
        self.size = 0
        self.notes: list[str] = []

    async def record(self, path: str) -> Any:
        return (await self._get(path))[0]

    async def listed(self, path: str, noun: str, *, is_needed: bool = False) -> list[Record]:
        found: list[Record] = []
        for number in range(1, _MAX_PAGES + 1):
            try:
                records, response = await self._get(f"{path}?per_page={_PAGE_SIZE}&page={number}")
                if not isinstance(records, list):
                    raise _API.unexpected()
            except WorkerError as error:
                if is_needed and not found:
                    raise
                self.notes.append(f"Only {len(found)} of its {noun} could be read: {error.clause}")
                return found
            found += records_at(records)
            links = response.header("link")
            if not ('rel="next"' in links or (not links and len(records) == _PAGE_SIZE)):
                return found
        self.notes.append(f"Only its first {len(found):,} {noun} are here")
        return found

    async def _get(self, path: str) -> tuple[Any, Response]:
        response = await _API.get(self._retrieval, path, "application/vnd.github+json")
        self.size += len(response.body)
        return await _API.parsed(self._retrieval, response), response


async def _issue(retrieval: Retrieval, match: re.Match[str]) -> Found:
    discussion, root, number = _Discussion(retrieval), f"/repos/{match[1]}", match[3]
    issue = await discussion.record(f"{root}/{'pulls' if match[2] == 'pull' else 'issues'}/{number}")
    if not text_at(issue, "title"):
        raise _API.unexpected()
    comments, reviews, remarks = [], [], []
    if issue.get("comments") != 0:
        comments = await discussion.listed(f"{root}/issues/{number}/comments", "comments", is_needed=True)
    if match[2] == "pull" or "pull_request" in issue:
        reviews = await discussion.listed(f"{root}/pulls/{number}/reviews", "reviews")
        if issue.get("review_comments") != 0:
            remarks = await discussion.listed(f"{root}/pulls/{number}/comments", "comments on the code")
        discussion.notes.append(f"The changes are at https://github.com/{match[1]}/pull/{number}.diff")
    return await _API.read(
        retrieval,
        discussion.size,
        lambda: issue_page(issue, _posts(comments, reviews, remarks), *discussion.notes),
    )


def _posts(comments: list[Record], reviews: list[Record], remarks: list[Record]) -> Iterator[Post]:
    """In order of time, with replies to a remark on the code under that remark."""
    groups = [
        (text_at(each, "created_at"), [post_of(each, f"issuecomment-{text_at(each, 'id')}")])
        for each in comments
    ]
    for review in reviews:
        verdict = text_at(review, "state").lower().replace("_", " ")
        if text_at(review, "body") or verdict != "commented":
            post = post_of(
                review, f"pullrequestreview-{text_at(review, 'id')}", joined("review", verdict, by=": ")
            )
            groups.append((text_at(review, "submitted_at"), [post]))
    threads: dict[str, list[Post]] = {}
    for remark in remarks:
        name = text_at(remark, "id")
        if thread := threads.get(text_at(remark, "in_reply_to_id") or "none"):
            thread.append(post_of(remark, f"discussion_r{name}")._replace(parent=thread[0]))
            continue
        place = joined(
            text_at(remark, "path"), text_at(remark, "line") or text_at(remark, "original_line"), by=":"
        )
        post = post_of(remark, f"discussion_r{name}", place and f"on {place}")
        # A hunk ends at the line that is meant.
        lines = listing("\n".join(text_at(remark, "diff_hunk").split("\n")[-4:]), "diff")
        threads[name] = [post._replace(markup=lines + post.markup)]
        groups.append((text_at(remark, "created_at"), threads[name]))
    for _, posts in sorted(groups, key=lambda group: group[0]):
        yield from posts


async def _gist(retrieval: Retrieval, match: re.Match[str]) -> Found:
    discussion = _Discussion(retrieval)
    gist = await discussion.record(f"/gists/{match[1]}")
    comments = (
        await discussion.listed(f"/gists/{match[1]}/comments", "comments")
        if number_at(gist, "comments")
        else []
    )
    return await _API.read(retrieval, discussion.size, lambda: _gist_page(gist, comments, discussion.notes))


def _gist_page(gist: Any, comments: list[Record], notes: list[str]) -> Composed | None:
    if not (files := record_at(gist, "files")):
        return None
    parts = []
    for name, file in files.items():
        parts.append(tagged("h2", name, "file-" + re.sub(r"\W", "-", name.lower())))
        parts.append(listing(text_at(file, "content"), text_at(file, "language").lower()))
        if record_at(file).get("truncated") is True:
            notes.append(f"{name[:100]} is cut short; the whole file is at {text_at(file, 'raw_url')[:500]}")
    parts += [post_of(each, f"gistcomment-{text_at(each, 'id')}").html() for each in comments]
    about = Metadata(
        text_at(gist, "description") or next(iter(files)),
        text_at(gist, "owner", "login"),
        text_at(gist, "created_at")[:10],
        text_at(gist, "updated_at")[:10],
    )
    return compose(about, parts, *notes[:_MAX_PAGES])


FILE = Rule(rf"{_REPOSITORY}/blob/([^/]+/.+)", _file)
ISSUE = Rule(rf"{_REPOSITORY}/(issues|pull)/(\d{{1,10}})/?", _issue)
GIST = Rule(r"gist\.github\.com/(?:[\w-]+/)?([0-9a-f]{20,32}|\d{1,10})/?", _gist)
