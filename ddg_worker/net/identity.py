"""How the product names itself to an API."""

from ddg_worker.version import version


def api_headers(contact: str = "") -> dict[str, str]:
    """`contact` is DDG_CONTACT: Wikimedia, Crossref and NCBI ask for a way to reach the operator."""
    details = ["open-source MCP search server", "one request for each user query", contact]
    agent = f"ddg-worker/{version()} ({'; '.join(filter(None, details))})"
    return {"User-Agent": agent, "Accept": "application/json"}
