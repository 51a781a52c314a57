"""The user's Tesseract."""

import os
import shutil
import subprocess

from ddg_worker.reading.formats.format import Ocr
from ddg_worker.settings import TABLE, Settings
from ddg_worker.text import one_line

# Where it finds its languages and libraries. Some packages install it as a script, which needs PATH.
_VARIABLES = ("TESSDATA_PREFIX", "PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_START_SECONDS = 20


def find_ocr(settings: Settings) -> Ocr | None:
    """None if OCR is off. Raises `BadSetting` if it is on and cannot work."""
    if not (wanted := settings.ocr_languages):
        return None
    refuse = TABLE["ocr_languages"].refuse
    if not (found := shutil.which("tesseract", path=settings.environ.get("PATH"))):
        raise refuse(wanted, "the program tesseract on PATH; install it, or unset this")
    variables = {name: settings.environ[name] for name in _VARIABLES if name in settings.environ}
    # A child has another current folder.
    program = os.path.abspath(found)
    if "TESSDATA_PREFIX" in variables:
        variables["TESSDATA_PREFIX"] = os.path.abspath(variables["TESSDATA_PREFIX"])
    # With more threads, a page takes four times as long on a busy machine.
    variables["OMP_THREAD_LIMIT"] = "1"
    try:
        installed = _installed_languages(program, variables)
    except (OSError, subprocess.SubprocessError) as error:
        raise refuse(wanted, f"a tesseract that runs ({one_line(str(error), 200)})") from error
    spellings = {name.lower(): name for name in installed}
    if missing := [name for name in wanted if name.lower() not in spellings]:
        has = ", ".join(installed) or "none"
        raise refuse(wanted, f"languages that Tesseract has ({has}); install {', '.join(missing)}")
    return Ocr(program, tuple(spellings[name.lower()] for name in wanted), tuple(variables.items()))


def _installed_languages(program: str, variables: dict[str, str]) -> list[str]:
    listing = subprocess.run(
        [program, "--list-langs"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=variables,
        timeout=_START_SECONDS,
        check=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    # The first line is a caption, and `osd` only tells which way up a page is.
    return [name for name in listing.stdout.decode(errors="replace").splitlines()[1:] if name != "osd"]
