"""The names and numbers of MCP that more than one module needs."""

from mcplock.core.strictjson import Json

MODERN_VERSIONS = ("2026-07-28",)
LEGACY_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")

# Keys of `_meta` in the modern era.
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
CLIENT_KEY = "io.modelcontextprotocol/clientInfo"
SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
HEADER_MISMATCH = -32020
CAPABILITY_MISSING = -32021
UNSUPPORTED_VERSION = -32022
MODERN_ERRORS = (HEADER_MISMATCH, CAPABILITY_MISSING, UNSUPPORTED_VERSION)
REFUSED = -31900  # ours, outside the range that JSON-RPC reserves


def dig(value: Json, *keys: str | int) -> Json:
    """The value under a chain of keys, or None where the other side sent another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def modern_version(message: Json) -> Json:
    """The version that a modern request carries; None for a legacy one."""
    return dig(message, "params", "_meta", VERSION_KEY)


def request(request_id: int | str, method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def notification(method: str, params: Json = None) -> Json:
    return {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params})


def result(request_id: int | str, value: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": value}


def error(request_id: int | str | None, code: int, text: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": text}}
