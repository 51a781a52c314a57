"""A provider's key: where it comes from, and how it is kept out of text."""

import re
from collections.abc import Mapping
from pathlib import Path

from ddg_worker.errors import BadSetting
from ddg_worker.searching.providers.declaring.declaration import Declaration

# Letters only, so that a URL that held a key is still a URL.
_MASK = "REDACTED"
# A shorter key is a placeholder that may well be part of ordinary words.
_DISTINCTIVE_LENGTH = 8


def _spellings(character: str) -> str:
    """A pattern for one character as URLs, JSON and HTML write it."""
    if character.isalnum():
        return character
    code, itself = ord(character), re.escape(character) if character != " " else "[ +]"
    in_json, in_url = rf"\\{{0,3}}{itself}|\\{{1,2}}u{code:04x}", f"%(?:25)?{code:02x}"
    return f"(?:{in_json}|{in_url}|&#(?:{code}|x{code:x});|&[a-z]{{2,4}};)"


class Key:
    """Its `value` is empty if the provider has none."""

    def __init__(self, variable: str = "", value: str = "") -> None:
        self.variable, self.value = variable, value
        pattern = "".join(map(_spellings, value))
        if len(value) < _DISTINCTIVE_LENGTH:
            pattern = rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def redact(self, text: str) -> str:
        return self._pattern.sub(_MASK, text) if self.value else text


def read_key(declaration: Declaration, environ: Mapping[str, str]) -> Key:
    """Raises `BadSetting` if a key that is needed is missing or cannot be sent."""
    if not (variable := declaration.key_env):
        return Key()
    value, path = environ.get(variable, "").strip(), environ.get(f"{variable}_FILE", "").strip()
    if value and path:
        raise BadSetting(f"{variable} and {variable}_FILE are both set", "Unset one of them.")
    if path:
        variable += "_FILE"
        try:
            value = Path(path).expanduser().read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeDecodeError) as error:
            why = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
            raise BadSetting(f"The file that {variable} names cannot be read: {why}") from None
        if not value:
            raise BadSetting(
                f"The file that {variable} names is empty", f"Put the key of {declaration.name} in it."
            )
    if not (value or declaration.key_is_optional):
        raise BadSetting(
            f"DDG_ENGINES lists {declaration.name}, which needs a key", f"Set {variable} or {variable}_FILE."
        )
    if not (value.isascii() and value.isprintable()):
        raise BadSetting(f"{variable} cannot be used: expected a key of one line, in ASCII characters")
    return Key(variable, value)
