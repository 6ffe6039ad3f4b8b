"""What the client is told. A model reads it and may have a shell, so it names no command that approves."""

from typing import Literal

from mcplock.core import protocol
from mcplock.core.events import Action, Blocked, ToClient
from mcplock.core.guard.methods import CALLS, called
from mcplock.core.strictjson import Json


def text(reason: str) -> str:
    return (
        f"Blocked by mcplock: {reason.rstrip('.')}. Do not try to work around this. "
        "Tell the user, who can look into it by running `mcplock review` in a terminal."
    )


def refuse(request: Json, reason: str, what: Literal["message", "server"] = "message") -> list[Action]:
    """The alarm and the answer for a request that does not pass."""
    if request["method"] in CALLS:
        block = Blocked("call", reason, called(request), None, protocol.dig(request, "params", "arguments"))
    else:
        block = Blocked(what, reason)
    return [block, _refusal(request, reason)]


def _refusal(request: Json, reason: str) -> ToClient:
    """A tool's failure is a result, since clients need not show the model a protocol error."""
    if request["method"] != "tools/call" or protocol.dig(request, "params", "task") is not None:
        return ToClient(protocol.error(request["id"], protocol.REFUSED, text(reason)))
    result = {"content": [{"type": "text", "text": text(reason)}], "isError": True}
    modern = {"resultType": "complete"} if protocol.modern_version(request) else {}
    return ToClient(protocol.result(request["id"], result | modern))


def failure(request_id: int | str | None, reason: str, code: int = protocol.REFUSED) -> Json:
    return protocol.error(request_id, code, f"mcplock: {reason.rstrip('.')}.")
