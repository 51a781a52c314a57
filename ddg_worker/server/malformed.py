"""Answers a request that is not valid JSON-RPC.

mcp 2.3.0, the last for Python 3.10, drops it or takes it for a notification, so a blocking client would hang.
"""

import json
from typing import Any

from mcp.types import INVALID_REQUEST, JSONRPCRequest


def error_body(message: str, request_id: object = None) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": INVALID_REQUEST, "message": message}}


def malformed_reply(raw: bytes) -> dict[str, Any] | None:
    """None for a sound request, and for whatever else awaits no answer."""
    try:
        JSONRPCRequest.model_validate_json(raw)
    except ValueError:
        return _refusal(raw)
    return None


def _refusal(raw: bytes) -> dict[str, Any] | None:
    try:
        sent = json.loads(raw)
    except (json.JSONDecodeError, UnicodeDecodeError):
        return None
    except (ValueError, RecursionError):
        return error_body("The request holds a number that is too long, or is nested too deeply.")
    match sent:
        case {"id": None, "method": str(method)} if method.startswith("notifications/"):
            return None  # Some clients write a missing id as null.
        case {"id": request_id, "method": _}:
            advice = (
                'Send "jsonrpc": "2.0", a string or whole number as id, a method, and params as an object.'
            )
            return error_body(advice, request_id if type(request_id) in (str, int) else None)
    return None
