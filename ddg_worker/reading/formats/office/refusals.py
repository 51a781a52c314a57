"""The errors that every kind of document shares."""

from ddg_worker.errors import TooLarge, Unreadable

# Those in table cells count. anydoc takes 2 kB for each, and a manual of 400 pages has 10,000.
MAX_PARAGRAPHS = 250_000


def limit_paragraphs(count: int) -> None:
    if count > MAX_PARAGRAPHS:
        raise too_large(f"it has more than {MAX_PARAGRAPHS:,} paragraphs")


def damaged(what: str = "document") -> Unreadable:
    return Unreadable(f"The {what} is damaged or cut short, and cannot be read", "Look for another copy.")


def encrypted(how: str = "with a password") -> Unreadable:
    return Unreadable(f"The document is encrypted {how}", "Look for an unprotected copy.")


def too_large(reason: str, advice: str = "Look for a version in parts, or as text or CSV.") -> TooLarge:
    return TooLarge(f"The document is too large: {reason}", advice)


def not_a_document(what: str) -> Unreadable:
    return Unreadable(
        f"This is {what}",
        "Only web pages, documents, feeds and text files can be read; look for a page that describes it.",
    )
