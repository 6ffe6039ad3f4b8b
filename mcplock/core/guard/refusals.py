"""What the client is told. A model reads it and may have a shell, so it names no command that approves."""

from typing import Literal

from mcplock.core import protocol
from mcplock.core.events import Action, Blocked, ToClient
from mcplock.core.guard.methods import CALLS, called
from mcplock.core.strictjson import Json

_REVIEW = "Tell the user, who can look into it by running `mcplock review` in a terminal."
TELL = "Tell the user."  # where no review would help


def text(reason: str, advice: str = _REVIEW) -> str:
    return f"Blocked by mcplock: {reason.rstrip('.')}. Do not try to work around this. {advice}"


def refuse(
    request: Json, reason: str, what: Literal["message", "server"] = "message", advice: str = _REVIEW
) -> list[Action]:
    """The alarm and the answer for a request that does not pass."""
    if request["method"] in CALLS:
        block = Blocked("call", reason, called(request), None, protocol.dig(request, "params", "arguments"))
    else:
        block = Blocked(what, reason)
    return [block, _refusal(request, text(reason, advice))]


def _refusal(request: Json, said: str) -> ToClient:
    """A tool's failure is a result, since clients need not show the model a protocol error."""
    if request["method"] != "tools/call" or protocol.dig(request, "params", "task") is not None:
        return ToClient(protocol.error(request["id"], protocol.REFUSED, said))
    result = {"content": [{"type": "text", "text": said}], "isError": True}
    modern = {"resultType": "complete"} if protocol.modern_version(request) else {}
    return ToClient(protocol.result(request["id"], result | modern))


def failure(request_id: int | str | None, reason: str, code: int = protocol.REFUSED) -> Json:
    return protocol.error(request_id, code, f"mcplock: {reason.rstrip('.')}.")
