"""Keeps logins out of replies, logs and reports. Every `WorkerError` and log line passes through here."""

import re

_LOGIN = re.compile(
    r"""(?<=://)(?:
        # A password is often typed raw, so after `user:` that no port follows, it may hold anything.
        [^\s/?\#:\[]{0,256} : (?![0-9]{1,5}\.?(?:[/?\#\s'",;)]|$))
        [^\n@]{0,1024} @ (?:(?:(?!://)\S){0,256}@)?
        | [^\s/?\#]{1,2048} @
    )""",
    re.VERBOSE,
)


def redact(text: str) -> str:
    """Replace the user and password of each URL in `text`. Cut text short only afterwards."""
    return _LOGIN.sub("…@", text) if "@" in text else text


def redact_address(text: str) -> str:
    """For text that was meant as one URL, but may lack its scheme or its slashes."""
    return re.sub(r"^([a-zA-Z]+:/+)?[^/]*@", r"\1…@", redact(text))
