"""`ddg-worker doctor`: what is configured, what is reachable, and what to change."""

import json
from pathlib import Path
from typing import Any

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
from ddg_worker.settings import TABLE
from ddg_worker.text import one_line, quoted
from ddg_worker.version import version
from ddg_worker.worker import Worker

_NO_ROUTE = (
    "If this network needs a proxy, set HTTPS_PROXY; if it bars the engine, list others in DDG_ENGINES."
)
# The first that fits is used.
_VERDICTS: tuple[tuple[type[WorkerError], str, str], ...] = (
    (
        Blocked,
        "blocked",
        "Wait, lower DDG_SEARCH_RPM, use a proxy (HTTPS_PROXY), or list others in DDG_ENGINES.",
    ),
    (Unrecognised, "unrecognised", "Upgrade, or report it with the page that --save FOLDER keeps."),
    (CertificateError, "unreachable", "If a proxy inspects TLS here, set DDG_CA_CERTS to its CA's PEM file."),
    (DNSError, "unreachable", f"Check this machine's DNS. {_NO_ROUTE}"),
    (NetworkError, "unreachable", _NO_ROUTE),
    (TimedOut, "unreachable", _NO_ROUTE),
    (WorkerError, "unreachable", "Check its address and key, or take it out of DDG_ENGINES."),
)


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
        status, advice = next(verdict[1:] for verdict in _VERDICTS if isinstance(error, verdict[0]))
        detail = one_line(error.clause) or "it did not answer in time"
        if checkup.is_paid and isinstance(error, Blocked):
            advice = "Wait, or check the account's plan and quota."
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
    proxies, trust = worker.service.client.router.proxies.by_scheme, worker.service.client.trust
    lines = [f"Proxy for {scheme}: {repr(proxy) if proxy else 'none'}" for scheme, proxy in proxies.items()]
    lines.append(f"Certificate authorities: {trust.path if trust.verify else 'not checked'}")
    refusals = [checkup.page_refusal for checkup in checkups if checkup.page_refusal]
    return lines + [
        f"Pages may be refused, as an engine's own name would be: {error}" for error in refusals[:1]
    ]


def examine(worker: Worker, save_folder: str | None) -> tuple[str, int]:
    """The report, and the exit status: 0 if search works."""
    settings = worker.settings
    checkups = worker.call(Service.check_engines)
    findings = [_finding(checkup, save_folder) for checkup in checkups]
    needed = [checkup for checkup in checkups if checkup.is_general] or checkups
    works = any(not (checkup.error or checkup.skipped) for checkup in needed)
    in_force = {setting.variable: spelt(settings, setting) for setting in TABLE.values()}
    network = _network(worker, checkups)
    if settings.output_format == "json":
        report = {
            "version": version(),
            "ok": works,
            "settings": in_force,
            "network": network,
            "engines": findings,
        }
        return json.dumps(report, indent=2), int(not works)
    lines = [
        f"ddg-worker {version()}",
        "",
        "Settings",
        *(f"  {name}={value}" for name, value in in_force.items()),
    ]
    lines += ["", "Network", *(f"  {line}" for line in network), "", "Engines"]
    for finding in findings:
        lines.append("  {engine}: {status} ({detail}; {seconds} s)".format_map(finding))
        lines += [f"    {finding['advice']}"] * bool(finding["advice"])
    lines += ["", "Search works." if works else "Search does not work: no web engine answered."]
    return "\n".join(lines), int(not works)
