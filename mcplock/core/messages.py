"""JSON-RPC messages that every reader would understand in the same way."""

import json
import re
from collections.abc import Iterable

from mcplock.core import strictjson
from mcplock.core.strictjson import BadJson, Json

# Some parsers, Go's among them, match keys whatever their case. These are the keys that we act on.
_DECISIVE = (
    *("jsonrpc", "id", "method", "params", "result", "error", "name", "arguments", "cursor", "nextCursor"),
    *("tools", "prompts", "resourceTemplates", "instructions", "inputRequests", "task", "tasks", "_meta"),
)
_ID_BYTES = 1024


class Unreadable(ValueError):
    """Malformed or ambiguous. The text is our own wording; `detail` may quote the message."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.detail = detail or cause


def read(line: bytes) -> list[Json]:
    """The message on a line, or those of a batch. Raises Unreadable."""
    if b"\r" in line and b"\r" in line.rstrip(b"\r\n"):
        raise Unreadable("it has a raw carriage return, which some readers take for the end of a line")
    try:
        value = strictjson.loads(line)
    except BadJson as error:
        cause = "it is not JSON, repeats a key, or is nested too deeply"
        raise Unreadable(cause, str(error)) from None
    batch = value if isinstance(value, list) and value else [value]
    for message in batch:
        _check(message)
    return batch


def one_way(fields: Json) -> Json:
    """`fields`, unless it is an object in which case could change what a key means."""
    if isinstance(fields, dict) and not fields.keys() <= _PLAIN:
        folded = {fold(key): key for key in fields}
        if len(folded) < len(fields) or any(_SPELLING.get(form, key) != key for form, key in folded.items()):
            raise Unreadable("it has a key that differs from another, or from a standard one, only in case")
    return fields


def fold(key: str) -> str:
    """A key as the most lenient parser sees it. A parser in C stops at NUL."""
    return key.partition("\0")[0].replace("İ", "i").upper().casefold()


def salvage(line: bytes) -> Iterable[tuple[bool, Json]]:
    """For an unreadable line: (is a request, id) of each message that a lenient reader might find in it.

    The id is None where it cannot be told. A line of plain logging yields nothing.
    """
    pieces = line.rstrip().split(b"\r", 100)
    for piece in [line, *pieces] if len(pieces) > 1 else pieces:
        text = piece.decode(errors="replace").lstrip("\ufeff \t")
        if not re.match(r'(\[\s*)?\{\s*"', text):
            continue
        for pairs in _lenient_objects(text):
            keys = {fold(key) for key, _ in pairs}
            ids = [value for key, value in pairs if fold(key) == "id"]
            if keys.isdisjoint(("result", "error")):
                is_answer = "jsonrpc" in keys and "method" not in keys and any(map(is_id, ids))
            else:
                is_answer = "jsonrpc" in keys or any(map(is_id, ids))
            if is_answer or ("method" in keys and ids):
                yield from ((not is_answer, one if is_id(one) else None) for one in ids or [None])


def is_id(value: Json) -> bool:
    return type(value) is int or (type(value) is str and len(value) <= _ID_BYTES)


def _check(message: Json) -> None:
    if not isinstance(one_way(message), dict) or message.get("jsonrpc") != "2.0":
        raise Unreadable("it is not a JSON-RPC message")
    if ("method" in message) + ("result" in message) + ("error" in message) != 1:
        raise Unreadable("it is not exactly one of a request, a result and an error")
    if "method" in message:
        if not isinstance(message["method"], str) or ("id" in message and not is_id(message["id"])):
            raise Unreadable("its method or its id is of the wrong type")
        one_way(message.get("params"))
    elif not is_id(message.get("id")) and not ("error" in message and message.get("id") is None):
        raise Unreadable("its id is missing or of the wrong type")
    elif not isinstance(message.get("error", {}), dict):
        raise Unreadable("its error is not an object")
    else:
        one_way(message.get("result"))


def _lenient_objects(text: str) -> list[tuple[tuple[str, Json], ...]]:
    try:
        value = json.loads(
            text, strict=False, object_pairs_hook=tuple, parse_int=lambda digits: int(digits[:100])
        )
    except (ValueError, RecursionError):
        return [pairs] if (pairs := _envelope(text)) else []
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, tuple)]


def _envelope(text: str) -> tuple[tuple[str, Json], ...]:
    """The keys around a body that cannot be parsed. SDKs put the id either before the body or after it."""
    body = re.search(r'"(result|error|method)"\s*:', text[: 2 * _ID_BYTES])
    if not body:
        return ()
    pattern = r'"id"\s*:\s*(?:(-?\d{1,100})|"([^"\\]*)")'
    found = re.search(pattern, text[: body.start()]) or re.search(pattern + r"[^{}]*}\s*$", text[-_ID_BYTES:])
    request_id = found and (int(found[1]) if found[1] else found[2])
    envelope = ("jsonrpc", None), (body[1], None), ("id", request_id)
    return (
        envelope
        if found or (body[1] != "method" and '"jsonrpc"' in text[:_ID_BYTES] + text[-_ID_BYTES:])
        else ()
    )


_SPELLING = {fold(key): key for key in _DECISIVE}
_PLAIN = frozenset((*_DECISIVE, "content", "isError", "structuredContent", "resultType"))
