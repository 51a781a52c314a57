"""Results as the text or JSON of a reply."""

import json

from ddg_worker.reading.quoting import defuse
from ddg_worker.results import Page, SearchResult, SearchResults
from ddg_worker.text import encodable, one_line

_TITLE_LENGTH = 300
_OPTIONAL_FIELDS = ("author", "published", "updated", "description")


def search_reply(found: SearchResults, output_format: str) -> str:
    doubts = _doubts(found)
    if output_format == "json":
        unread = [f"Result {n} has no passages: {r.unread}" for n, r in enumerate(found, 1) if r.unread]
        return _json({"results": list(map(_result_fields, found)), "notes": [*found.notes, *doubts, *unread]})
    engines, *notes = found.notes
    heading = (
        f"Found {len(found)} search results:"
        if found
        else "No results were found. Try other words or fewer filters."
    )
    entries = [_result_text(number, result) for number, result in enumerate(found, 1)]
    return _with_footer("\n\n".join([heading, *entries]), engines, [*notes, *doubts])


def _doubts(found: SearchResults) -> list[str]:
    """Each of the results' notes once, with the results that it is about."""
    numbers: dict[str, list[str]] = {}
    for number, result in enumerate(found, 1):
        for note in result.notes:
            numbers.setdefault(note, []).append(str(number))
    return [f"{note} (result{'s' * (len(each) > 1)} {', '.join(each)})" for note, each in numbers.items()]


def fetch_reply(page: Page, output_format: str) -> str:
    if output_format == "json":
        return _json(_page_fields(page) | ({"more": list(map(_page_fields, page.more))} if page.more else {}))
    further = (f"\n\n---\n[Next URL: {each.url}]\n{_page_text(each)}" for each in page.more)
    return _page_text(page) + "".join(further)


def _known(page: Page) -> dict[str, str]:
    return {name: one_line(value) for name in _OPTIONAL_FIELDS if (value := getattr(page, name))}


def _page_fields(page: Page) -> dict[str, object]:
    if page.error:
        return {"url": page.url, "error": one_line(page.error)}
    needs = [f"Offsets count with {page.offsets_need}"] if page.offsets_need else []
    return {
        "url": page.url,
        "title": one_line(page.title, _TITLE_LENGTH),
        **_known(page),
        "content": page.content,
        "start_index": page.start_index,
        "next_index": page.next_index,
        "total_length": page.total_length,
        "notes": [*page.notes, *needs],
    }


def _page_text(page: Page) -> str:
    if page.error:
        return f"URL: {page.url}\nError: {one_line(page.error)}"
    header = f"Title: {one_line(page.title, _TITLE_LENGTH) or '(untitled)'}\nURL: {page.url}\n"
    header += "".join(f"{name.capitalize()}: {value}\n" for name, value in _known(page).items())
    # The other forms hold labels of the server's own, so they are defused as they are made.
    content = defuse(page.content) if page.form in ("window", "image") else page.content.rstrip()
    return _with_footer(f"{header}\n{content}", f"Content info: {_position(page)}", list(page.notes))


def error_reply(error: Exception) -> str:
    return f"Error: {one_line(str(error))}"


def _json(reply: dict[str, object]) -> str:
    return encodable(json.dumps(reply, ensure_ascii=False))


def _with_footer(body: str, first: str, notes: list[str]) -> str:
    lines = [first, *(f"Note: {note}" for note in notes)]
    return encodable(body) + "\n\n---\n" + "\n".join(f"[{one_line(line)}]" for line in lines)


def _position(page: Page) -> str:
    needs = f" with {page.offsets_need}" if page.offsets_need else ""
    if page.form == "image":
        return "Showing an image"
    if page.form not in ("window", "links"):
        shown = f"Showing the {page.form} of a page of {page.total_length} characters"
        if page.form != "matches":
            return f"{shown}. Use an offset as start_index{needs} to read from there"
        if page.next_index is not None:
            shown += f". Use start_index={page.next_index} with the same find to see more"
        return (
            f"{shown}. To read at an offset, drop find and use it as start_index{needs}"
            if "\n" in page.content
            else shown
        )
    end = page.start_index + len(page.content)
    shown = f"Showing characters {page.start_index}-{end} of {page.total_length} total"
    return shown if page.next_index is None else f"{shown}. Use start_index={end}{needs} to see more"


def _result_fields(result: SearchResult) -> dict[str, object]:
    optional = {"published": result.published, "passages": result.passages}
    fields = {"title": result.title, "url": result.url, "snippet": result.snippet, "engine": result.engine}
    return fields | {name: value for name, value in optional.items() if value}


def _result_text(number: int, result: SearchResult) -> str:
    fields = {"Published": result.published, "Summary": result.snippet, "No passages": result.unread}
    lines = [f"URL: {result.url}", *(f"{name}: {value}" for name, value in fields.items() if value)]
    # Quoted line by line, so that nothing in a page can pass for another result.
    lines += [f"> {line}".rstrip() for line in "\n\n".join(result.passages).splitlines()]
    return "\n   ".join([f"{number}. {result.title}", *lines])
