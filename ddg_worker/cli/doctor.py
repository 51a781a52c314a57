"""`ddg-worker doctor`: what is configured, what is reachable, and what to change."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ddg_worker.cli import terminal
from ddg_worker.cli.additions import PROGRAM_SETTINGS, check_additions
from ddg_worker.cli.shown import spelt
from ddg_worker.errors import (
    Blocked,
    CertificateError,
    DNSError,
    NetworkError,
    TimedOut,
    Unrecognised,
    WorkerError,
)
from ddg_worker.searching.checkup import Checkup
from ddg_worker.service import Service
from ddg_worker.settings import TABLE, Settings
from ddg_worker.text import one_line, quoted
from ddg_worker.version import version
from ddg_worker.worker import Worker

_NO_ROUTE = (
    "If this network needs a proxy, set HTTPS_PROXY; if it bars the engine, list others in DDG_ENGINES."
)


class _Verdict(NamedTuple):
    kind: type[WorkerError]
    status: str
    advice: str
    # For the first line, if most engines share it.
    summary: str


_UNREACHED = "no web engine can be reached. Set HTTPS_PROXY to this network's proxy."
# The first that fits is used.
_VERDICTS = (
    _Verdict(
        Blocked,
        "blocked",
        "Wait, lower DDG_SEARCH_RPM, use a proxy (HTTPS_PROXY), or list others in DDG_ENGINES.",
        "the engines turn this address away. List another engine or a provider in DDG_ENGINES.",
    ),
    _Verdict(
        Unrecognised,
        "unrecognised",
        "Upgrade, or report it with the page that --save FOLDER keeps.",
        "the engines' replies are not recognised. Unless a sign-in page answers for them, upgrade.",
    ),
    _Verdict(
        CertificateError,
        "unreachable",
        "If a proxy inspects TLS here, set DDG_CA_CERTS to its CA's PEM file.",
        "the engines' certificates are not trusted. Set DDG_CA_CERTS to your network's CA file.",
    ),
    _Verdict(DNSError, "unreachable", f"Check this machine's DNS. {_NO_ROUTE}", _UNREACHED),
    _Verdict(NetworkError, "unreachable", _NO_ROUTE, _UNREACHED),
    _Verdict(TimedOut, "unreachable", _NO_ROUTE, _UNREACHED),
    _Verdict(
        WorkerError,
        "unreachable",
        "Check its address and key, or take it out of DDG_ENGINES.",
        "the engines answer with errors. List another engine or a provider in DDG_ENGINES.",
    ),
)


def _verdict(checkup: Checkup) -> _Verdict:
    return next(verdict for verdict in _VERDICTS if isinstance(checkup.error, verdict.kind))


def _save(page: bytes, folder: str, engine: str) -> str:
    path = Path(folder).expanduser() / f"{engine}.html"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page)
    except OSError as error:
        raise WorkerError(
            f"Cannot write {quoted(path)}: {error.strerror}", "Give --save another folder."
        ) from error
    return f"Saved as {path}. It may show your address or location, so read it before you share it."


def _finding(checkup: Checkup, folder: str | None) -> dict[str, Any]:
    error = checkup.error
    if checkup.skipped:
        status, detail, advice = "skipped", f"it {checkup.skipped}", "Change DDG_SAFE_SEARCH or DDG_ENGINES."
    elif error is None:
        status, detail, advice = "fine", f"{checkup.results} results", ""
    else:
        _, status, advice, _ = _verdict(checkup)
        detail = one_line(error.clause) or "it did not answer in time"
        if checkup.is_paid and isinstance(error, Blocked):
            advice = "Wait, or check the account's plan and quota."
        elif checkup.is_paid and type(error) is WorkerError:
            advice = error.advice or advice
        if folder and isinstance(error, Unrecognised):
            advice = _save(error.page, folder, checkup.engine)
    seconds = round(checkup.seconds, 2)
    return {
        "engine": checkup.engine,
        "status": status,
        "detail": detail,
        "seconds": seconds,
        "advice": advice,
    }


def _network(worker: Worker, checkups: list[Checkup]) -> list[str]:
    proxies, trust = worker.service.client.router.proxies, worker.service.client.trust
    source = " (the system's)" if proxies.from_system else ""
    lines = [
        f"Proxy for {scheme}: {f'{proxy!r}{source}' if proxy else 'none'}"
        for scheme, proxy in proxies.by_scheme.items()
    ]
    authorities = f"the system's store, and {trust.path}" if trust.uses_system else trust.path
    lines.append(f"Certificate authorities: {authorities if trust.verify else 'not checked'}")
    refusals = [checkup.page_refusal for checkup in checkups if checkup.page_refusal]
    return lines + [
        f"Pages may be refused, as an engine's own name would be: {error}" for error in refusals[:1]
    ]


def _summary(needed: list[Checkup], has_proxy: bool) -> str:
    """One line. Where search fails, it names the one change that would help the most engines."""
    if working := [checkup.engine for checkup in needed if not (checkup.error or checkup.skipped)]:
        return f"Search works, through {', '.join(working)}."
    if not (failed := [checkup for checkup in needed if checkup.error]):
        return "Search does not work: no engine can honour the settings. Set DDG_SAFE_SEARCH=MODERATE."
    commonest = Counter(_verdict(checkup).summary for checkup in failed).most_common(1)[0][0]
    if has_proxy and commonest == _UNREACHED:
        commonest = "no web engine can be reached through the proxy. Correct HTTPS_PROXY."
    return f"Search does not work: {commonest}"


def _rows(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    for row, advice in rows:
        yield f"  {row}"
        if advice:
            yield f"    {advice}"


def _as_text(report: dict[str, Any]) -> str:
    engine, addition = "{engine}: {status} ({detail}; {seconds} s)", "{name}: {status} ({detail})"
    sections = {
        "Engines": _rows((engine.format_map(row), row["advice"]) for row in report["engines"]),
        "Reading": _rows((addition.format_map(row), row["advice"]) for row in report["reading"]),
        "Network": _rows((line, "") for line in report["network"]),
        f"Settings of ddg-worker {report['version']}": _rows(
            (f"{name}={value}", "") for name, value in report["settings"].items()
        ),
    }
    return "\n\n".join([report["summary"], *("\n".join([title, *rows]) for title, rows in sections.items())])


def _examine(worker: Worker, save_folder: str | None, settings: Settings) -> tuple[str, int]:
    """The report on `settings`, and the exit status: 0 if search works."""
    checkups = worker.call(Service.check_engines)
    needed = [checkup for checkup in checkups if checkup.is_general] or checkups
    works = any(not (checkup.error or checkup.skipped) for checkup in needed)
    report = {
        "summary": _summary(needed, any(worker.service.client.router.proxies.by_scheme.values())),
        "version": version(),
        "ok": works,
        "settings": {setting.variable: spelt(settings, setting) for setting in TABLE.values()},
        "network": _network(worker, checkups),
        "engines": [_finding(checkup, save_folder) for checkup in checkups],
        "reading": [addition._asdict() for addition in check_additions(settings)],
    }
    text = json.dumps(report, indent=2) if settings.output_format == "json" else _as_text(report)
    return text, int(not works)


def run_doctor(settings: Settings, save_folder: str | None) -> int:
    # A missing program stops a worker's start, and here is only a row of the report.
    kept = {name: getattr(settings, name) for name in settings.given if name not in PROGRAM_SETTINGS}
    unset = {TABLE[name].variable: "" for name in PROGRAM_SETTINGS}
    with Worker(Settings(environ=settings.environ | unset, **kept)) as worker, terminal.spinner("Checking"):
        text, status = _examine(worker, save_folder, settings)
    terminal.show(text, sys.stdout, is_json=settings.output_format == "json")
    return status
