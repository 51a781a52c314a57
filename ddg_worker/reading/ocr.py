"""Reads the words in a picture with Tesseract. Only a child imports this."""

import io
import re
import subprocess
import time
from itertools import groupby
from typing import NamedTuple

from PIL import Image

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.format import Ocr
from ddg_worker.text import one_line

# Fewer lose words, and more only take longer.
DPI = 200
MAX_PIXELS = 12_000_000
# Tesseract refuses a side of more than 32,767.
MAX_SIDE = 30_000

# Of Tesseract's confidence, from 0 to 100. Good pages have about 90, and upside-down ones 35.
_SURE_PAGE, _LEGIBLE_PAGE = 80, 65
_SURE_WORD, _LEGIBLE_WORD = 60, 30
_ROTATION = re.compile(r"^Rotate: (90|180|270)", re.MULTILINE)


class OutOfTime(Exception):
    """The page was not finished."""


class SeenWord(NamedTuple):
    """Measured in pixels from the top left."""

    text: str
    left: int
    top: int
    width: int
    height: int
    confidence: float


SeenLines = list[list[SeenWord]]


def scale_for(width: float, height: float, wanted: float) -> float:
    return float(min(wanted, (MAX_PIXELS / (width * height)) ** 0.5, MAX_SIDE / max(width, height)))


def recognise(image: Image.Image, ocr: Ocr, end: float) -> SeenLines:
    """Its lines, with doubtful words marked. There are none if it cannot be read with confidence."""
    image = image.convert("L")
    best = _lines(image, ocr, end)
    if best and (_confidence(best) < _SURE_PAGE or _is_sideways(best)):
        for angle in _likely_turns(image, ocr, end, is_sideways=_is_sideways(best)):
            turned = _lines(image.rotate(-angle, expand=True), ocr, end)
            if not _is_sideways(turned) and _confidence(turned) > _confidence(best) - 5 * _is_sideways(best):
                best = turned
                if _confidence(best) >= _SURE_PAGE:
                    break
    letters = sum(character.isalnum() for line in best for word in line for character in word.text)
    # In a photograph it finds a stray letter or two.
    if _confidence(best) < (_LEGIBLE_PAGE if letters > 20 else _SURE_PAGE) or letters < 3:
        return []
    return [[_marked(word) for word in line] for line in best]


def _likely_turns(image: Image.Image, ocr: Ocr, end: float, *, is_sideways: bool) -> list[int]:
    """Clockwise. Tesseract's own guess needs the `osd` data and a few lines of text."""
    guess = _ROTATION.search(_run(image, ocr, end, "--psm", "0"))
    turns = [90, 270] if is_sideways else [180]
    return list(dict.fromkeys([int(guess[1]), *turns] if guess else turns))


def _is_sideways(lines: SeenLines) -> bool:
    words = [word for line in lines for word in line if len(word.text) > 3]
    return sum(word.height > word.width for word in words) * 2 > len(words)


def _confidence(lines: SeenLines) -> float:
    words = [word for line in lines for word in line]
    length = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / (length or 1)


def _marked(word: SeenWord) -> SeenWord:
    if word.confidence >= _SURE_WORD:
        return word
    return word._replace(text=word.text * (word.confidence >= _LEGIBLE_WORD) + "[?]")


def _lines(image: Image.Image, ocr: Ocr, end: float) -> SeenLines:
    # Asked for by variable, since a folder of downloaded languages lacks the `tsv` configuration file.
    table = _run(image, ocr, end, "-l", "+".join(ocr.languages), "-c", "tessedit_create_tsv=1")
    rows = (row.split("\t") for row in table.splitlines()[1:])
    # Level, page, block, paragraph, line, word, left, top, width, height, confidence, text.
    words = (row for row in rows if len(row) == 12 and row[11].strip(" |"))
    return [
        [SeenWord(row[11].strip(), *map(int, row[6:10]), float(row[10])) for row in line]  # type: ignore[call-arg]
        for _, line in groupby(words, key=lambda row: row[:5])
    ]


def _run(image: Image.Image, ocr: Ocr, end: float, *options: str) -> str:
    """It is sent only pixels that we encoded: it would take other input for a list of files to read."""
    pixels = io.BytesIO()
    image.save(pixels, "PPM")
    try:
        finished = subprocess.run(
            [ocr.program, "stdin", "stdout", "--dpi", str(DPI), *options],
            input=pixels.getvalue(),
            capture_output=True,
            env=dict(ocr.variables),
            timeout=max(0.0, end - time.monotonic()),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise OutOfTime from None
    except OSError as error:
        raise _failed(str(error)) from None
    # Looking for the rotation fails on any page with little text.
    if finished.returncode and "--psm" not in options:
        raise _failed(finished.stderr.decode(errors="replace") or f"exit status {finished.returncode}")
    return finished.stdout.decode(errors="replace")


def _failed(reason: str) -> Unreadable:
    return Unreadable(f"Tesseract failed ({one_line(reason, 200)})", "Pass view=image to see it instead.")
