"""Which request a message answers. This only routes: whoever receives the message reads it strictly."""

import json
import re

from mcplock.core.strictjson import Json

RequestId = int | str

# How the SDKs write a result. Seeing that saves parsing every large message twice.
_PLAIN_ID = rb'(?:(0|[1-9]\d{0,18})|"([\w.:-]{1,100})")'
_ID_FIRST = re.compile(rb'\{"jsonrpc":"2\.0","id":' + _PLAIN_ID + rb',"result":')
_ID_LAST = re.compile(rb',"jsonrpc":"2\.0","id":' + _PLAIN_ID + rb"\}\Z")
_TAIL_BYTES = 200


def answers_in(data: bytes) -> list[tuple[RequestId | None, bool]]:
    """(id, is an error) for each answer in a message or a batch."""
    found = _ID_LAST.search(data[-_TAIL_BYTES:]) if data.startswith(b'{"result":') else _ID_FIRST.match(data)
    if found:
        return [(int(found[1]) if found[1] else found[2].decode(), False)]
    value = read_loosely(data)
    batch = value if isinstance(value, list) else [value]
    return [(as_id(message.get("id")), "error" in message) for message in batch if _is_answer(message)]


def read_loosely(data: bytes) -> Json:
    """A guess at what the sender meant. None if there is none."""
    try:
        return json.loads(data.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None


def as_id(value: Json) -> RequestId | None:
    """`True` and `1.0` equal 1 in Python, and are no ids."""
    return value if type(value) in (int, str) else None


def _is_answer(message: Json) -> bool:
    return (
        isinstance(message, dict) and "method" not in message and ("result" in message or "error" in message)
    )
