"""A page's whitespace, and lengths that mean the same in every script."""

from ddg_worker.text import without_invisible

# In UTF-8, Han, kana and Hangul start with the bytes E3 to ED.
_NARROW_BYTES = bytes(byte for byte in range(256) if not 0xE3 <= byte <= 0xED)
_SLICE = 1 << 16


def one_line(text: str) -> str:
    """Collapse whitespace as a browser does, and drop what cannot be seen."""
    if len(text) > _SLICE:
        text = _collapse_in_slices(text)
        return _collapse_in_slices(without_invisible(text))
    text = text.strip()
    # No whitespace but the space is printable, so this is the common case of a text with nothing to change.
    if text.isprintable() and "  " not in text:
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(without_invisible(text).split())


def _collapse_in_slices(text: str) -> str:
    """A list of all the words in a huge text would take twenty times its memory."""
    pieces: list[str] = []
    gap = False
    for start in range(0, len(text), _SLICE):
        piece = text[start : start + _SLICE]
        if words := " ".join(piece.split()):
            pieces.append(" " + words if pieces and (gap or piece[0].isspace()) else words)
        gap = piece[-1].isspace()
    return "".join(pieces)


def weight(text: str) -> int:
    """Length in Latin letters. A Chinese, Japanese or Korean character says about as much as three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * len(text.encode().translate(None, _NARROW_BYTES))
