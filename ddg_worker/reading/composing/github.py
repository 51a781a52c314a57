"""GitHub's issues, from its REST API or from the query result that an issue's page embeds."""

from collections.abc import Iterable
from typing import Any

from ddg_worker.reading.composing.fields import Record, at, joined, number_at, records_at, text_at
from ddg_worker.reading.composing.markdown import from_markdown
from ddg_worker.reading.composing.page import Composed, compose, labelled
from ddg_worker.reading.composing.thread import Post
from ddg_worker.reading.document import Metadata


def post_of(record: Record, anchor: str = "", *marks: str) -> Post:
    date = _either(record, "created_at", "createdAt", "submitted_at")[:10]
    votes = number_at(record, "reactions", "+1") - number_at(record, "reactions", "-1")
    return Post(
        text_at(record, "user", "login") or text_at(record, "author", "login"),
        date,
        from_markdown(text_at(record, "body")) or _either(record, "body_html", "bodyHTML"),
        (f"score {votes}" * bool(votes), *marks),
        anchor,
    )


def issue_page(issue: Record, posts: Iterable[Post], *notes: str) -> Composed:
    opening = post_of(issue)
    labels = [*records_at(issue, "labels"), *_nodes(at(issue, "labels"))]
    state = (
        "merged"
        if at(issue, "merged_at") or at(issue, "pull_request", "merged_at")
        else text_at(issue, "state")
    )
    reason = _either(issue, "state_reason", "stateReason").replace("_", " ")
    facts = labelled(
        ("State", joined(state, reason, "draft" * (issue.get("draft") is True)).lower()),
        ("Labels", joined(*(text_at(label, "name") for label in labels))),
        ("Branches", joined(text_at(issue, "head", "label"), text_at(issue, "base", "label"), by=" into ")),
    )
    about = Metadata(text_at(issue, "title"), opening.author, opening.date)
    return compose(about, [facts, *(post.html() for post in (opening, *posts))], *notes)


def embedded_issue(data: Any) -> Composed | None:
    queries = records_at(data, "payload", "preloadedQueries")
    issues = (
        each for query in queries for each in records_at(query, "result", "data", "repository", "issue")
    )
    if not (issue := next((each for each in issues if "body" in each and text_at(each, "title")), None)):
        return None
    front, back = issue.get("frontTimelineItems"), issue.get("backTimelineItems")
    events = [*_nodes(front), *_nodes(back)]
    comments = {
        text_at(event, "databaseId") or f"-{place}": event
        for place, event in enumerate(events)
        if event.get("__typename") == "IssueComment"
    }
    total = number_at(front, "totalCount")
    is_partial = at(front, "pageInfo", "hasNextPage") is True and not 0 < total <= len(events)
    return issue_page(
        issue,
        [post_of(comment, f"issuecomment-{name}") for name, comment in comments.items()],
        "The page holds only part of a long discussion, so some comments are missing" * is_partial,
    )


def _nodes(connection: Any) -> list[Record]:
    return [node for edge in records_at(connection, "edges") for node in records_at(edge, "node")]


def _either(record: Record, *keys: str) -> str:
    return next(filter(None, (text_at(record, key) for key in keys)), "")
