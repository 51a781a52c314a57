"""What the name of a key says about its value."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MAX_KEY = 100


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})s?\b")


_NOT_THE_PAGES = _words(
    # Other pages, and other people.
    r"related|recommend\w*|popular|trending|similar|suggest\w*|teaser|latest|next|prev|previous|more|other"
    r"|author|comment|review|promo\w*|ad|advert\w*|sponsor\w*|newsletter"
    # The interface.
    r"|i 18 n|l 10 n|intl|locale|translation|message|dictionary|string|label|menu|nav|navigation"
    r"|banner|modal|cookie|consent|legal|disclaimer|config|setting|seo|error|not found"
    r"|footer|sidebar|css|style|script|compiled"
    # What was never published.
    r"|note|notepad|draft|internal|private|unpublished|hidden|revision|memo|embargo\w*|admin|editor|editorial"
)
_BODY = _words("body|content|text|html|markdown|md|block|paragraph|section|story|copy")
_DETAIL = _words("description|instruction|step|direction|method|abstract|answer|transcript|detail")
_TITLE = _words("title|headline|name|subject")
_WITHHELD = _words(
    r"paywall\w*|premium|locked|gated|paid|(?:subscriber|member)s? only|requires? (?:subscription|login)"
)
_ACCESS = _words("access|visibility|audience|tier|restriction")
_FOR_PAYERS = re.compile("paid|premium|locked|subscri|member|meter|regist", re.IGNORECASE)


@lru_cache(4096)
def _role(key: str) -> str:
    words = " ".join(_WORD.findall(key)).lower()
    if _WITHHELD.search(words):
        return "withheld"
    if words.endswith(("accessible for free", "is free", "has access")):
        return "free"
    roles = {"foreign": _NOT_THE_PAGES, "access": _ACCESS, "title": _TITLE, "body": _BODY, "detail": _DETAIL}
    return next((role for role, pattern in roles.items() if pattern.search(words)), "")


def role_of(key: str) -> str:
    """One of withheld, free, foreign, access, title, body and detail, or nothing."""
    return _role(key[:_MAX_KEY])


def label_of(key: str) -> str:
    """The word that makes it a detail, as a heading."""
    match = _DETAIL.search(" ".join(_WORD.findall(key[:_MAX_KEY])).lower())
    return match[0].capitalize() if match else ""


def is_left_out(key: str) -> bool:
    return role_of(key) in ("foreign", "withheld")


def withholds(record: dict[str, object]) -> bool:
    """Whether it says that its text is for those who pay, or is not published."""
    for key, value in record.items():
        role, said = (
            role_of(key),
            value.lower() if isinstance(value, str) and len(value) < _MAX_KEY else value,
        )
        if (
            (role == "withheld" and (said in (True, "true", "y", "yes", "hard") or _is_on(value)))
            or (role == "free" and said in (False, "false", "n", "no"))
            or (role == "access" and isinstance(said, str) and _FOR_PAYERS.search(said))
            or (role == "access" and isinstance(value, dict) and withholds(_flat(value)))
            or (key == "status" and said in ("draft", "unpublished", "private"))
        ):
            return True
    return False


def _is_on(value: object) -> bool:
    return isinstance(value, dict) and any(flag is True for flag in value.values())


def _flat(record: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in record.items() if not isinstance(value, dict)}
