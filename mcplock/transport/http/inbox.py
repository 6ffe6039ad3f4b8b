"""What an HTTP server sends, on its way from the event loop to the thread that receives it."""

import asyncio
import json
import queue
import threading
from collections.abc import Callable

from mcplock import limits
from mcplock.core import strictjson
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport.channel import Failure

RequestId = int | str

BACKLOG_BYTES = 8 * limits.MIB
ENTRY_BYTES = 256  # so that a flood of tiny messages is bounded too

# A tab is white space between tokens and an error inside a string, exactly as a line break is.
BREAKS_TO_TABS = bytes.maketrans(b"\r\n", b"\t\t")


class Inbox:
    """A bounded queue that knows which requests are open. Only `get` and `end` are for other threads."""

    def __init__(self, loop: asyncio.AbstractEventLoop, hide_tokens: Callable[[str], str] = str) -> None:
        self._loop = loop
        self._hide_tokens = hide_tokens
        self._queue: queue.SimpleQueue[bytes | Failure | None] = queue.SimpleQueue()
        self._bytes = 0
        self._counting = threading.Lock()
        self._drained = asyncio.Event()
        self._open: dict[RequestId, asyncio.Future[Json]] = {}
        self.ending: McplockError | None = None

    def get(self) -> bytes | Failure | None:
        entry = self._queue.get()
        if entry is None:
            self._queue.put(None)
            return None
        with self._counting:
            was_full = self._bytes > BACKLOG_BYTES
            self._bytes -= _weight(entry)
            if was_full and self._bytes <= BACKLOG_BYTES:
                self._loop.call_soon_threadsafe(self._drained.set)
        return entry

    def end(self, cause: McplockError) -> None:
        with self._counting:
            if self.ending is None:
                self.ending = cause
                self._queue.put(None)

    def expect(self, request_id: RequestId) -> "asyncio.Future[Json]":
        """Open a request. The future gives its parsed answer, or None after a failure."""
        answer = self._open[request_id] = self._loop.create_future()
        return answer

    def settle(self, request_id: RequestId, answer: Json = None) -> bool:
        """Close a request, and say whether it was open."""
        waiting = self._open.pop(request_id, None)
        if waiting is not None and not waiting.done():
            waiting.set_result(answer)
        return waiting is not None

    async def deliver(self, data: bytes) -> None:
        """Hand a message on as it came, but for its line breaks, and any token of ours in an error."""
        await self._room()
        if b"\n" in data or b"\r" in data:
            data = data.translate(BREAKS_TO_TABS)
        try:
            message, fault = strictjson.loads(data), None
        except strictjson.BadJson as error:
            message, fault = read_loosely(data), error
        said = dig(message, "error", "message")
        if not fault and isinstance(said, str) and (hidden := self._hide_tokens(said)) != said:
            data = strictjson.dumps(message | {"error": message["error"] | {"message": hidden}})
        self._put(data)
        request_id = answered_id(message)
        if request_id is not None and self.settle(request_id, None if fault else message) and fault:
            cause = McplockError(f"The server sent an answer that is not valid JSON: {fault}.")
            self._put(Failure(request_id, cause))

    async def fail(self, failure: Failure) -> None:
        """Report a failure, unless its request has ended already."""
        await self._room()
        if failure.request_id is None or self.settle(failure.request_id):
            self._put(failure)

    async def fail_all(self, cause: McplockError) -> None:
        for request_id in list(self._open):
            await self.fail(Failure(request_id, cause))

    async def _room(self) -> None:
        while self._bytes > BACKLOG_BYTES:
            self._drained.clear()
            await self._drained.wait()

    def _put(self, entry: bytes | Failure) -> None:
        with self._counting:
            if self.ending is None:
                self._bytes += _weight(entry)
                self._queue.put(entry)


def read_loosely(data: bytes) -> Json:
    """A guess at what the sender meant, for routing and error texts only. None if there is none."""
    try:
        return json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def answered_id(message: Json) -> RequestId | None:
    is_answer = isinstance(message, dict) and ("result" in message or "error" in message)
    return as_id(dig(message, "id")) if is_answer and "method" not in message else None


def as_id(value: Json) -> RequestId | None:
    """`True` and `1.0` equal 1 in Python, and are no ids."""
    return value if type(value) in (int, str) else None


def _weight(entry: bytes | Failure) -> int:
    return ENTRY_BYTES + (len(entry) if isinstance(entry, bytes) else 0)
