"""Finding the tool definitions that sampling requests carry, which no list ever shows."""

from collections.abc import Iterator

from mcplock.core import messages
from mcplock.core.strictjson import Json

_SAMPLING = messages.fold("sampling/createMessage")


def tools_in(message: Json) -> Iterator[Json]:
    """In the message itself, and in the `inputRequests` of a result, a task or a list of tasks."""
    if not isinstance(messages.one_way(message), dict):
        return
    method, params = message.get("method"), messages.one_way(message.get("params"))
    if isinstance(method, str) and isinstance(params, dict) and messages.fold(method).strip() == _SAMPLING:
        yield from _each(params.get("tools"))
    for holder in (params, message.get("result"), message.get("task"), *_each(message.get("tasks"))):
        if isinstance(holder, dict):
            yield from tools_in(holder)
    requests = message.get("inputRequests")
    for request in requests.values() if isinstance(requests, dict) else _each(requests):
        yield from tools_in(request)


def _each(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [] if value is None else [value]
