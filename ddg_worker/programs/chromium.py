"""The user's Chromium, Chrome or Edge."""

import os
import shutil

from ddg_worker.settings import TABLE, Settings

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chrome",
    "msedge",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")


def _mac_program(app: str) -> str:
    return os.path.join(app, "Contents", "MacOS", os.path.basename(app).removesuffix(".app"))


def find_browser(settings: Settings) -> str:
    """The program that DDG_BROWSER means. Raises `BadSetting` if there is none."""
    named, environ = settings.browser.rstrip("/"), settings.environ
    candidates = [_mac_program(named) if named.endswith(".app") else named]
    if named == "auto":
        candidates = [*_NAMES, *(_mac_program(f"/Applications/{app}.app") for app in _MAC_APPS)]
        folders = [environ[name] for name in _WINDOWS_FOLDERS if name in environ]
        candidates += [os.path.join(folder, program) for program in _WINDOWS_PROGRAMS for folder in folders]
    for candidate in candidates:
        if program := shutil.which(candidate, path=environ.get("PATH")):
            return os.path.abspath(program)
    raise TABLE["browser"].refuse(
        settings.browser, "off, or an installed Chromium, Chrome or Edge: auto or its path"
    )
