"""What an HTTP server sends, on its way from the event loop to the thread that receives it."""

import asyncio
import queue
import threading
from collections.abc import Callable, Iterable

from mcplock import limits
from mcplock.core.items import LISTINGS
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport.channel import Failure
from mcplock.transport.http.envelope import RequestId, answers_in

Answer = asyncio.Future[bytes]  # empty after a failure

BACKLOG_BYTES = 8 * limits.MIB
ENTRY_BYTES = 256  # so that a flood of tiny messages is bounded too

# A tab is white space between tokens and an error inside a string, exactly as a line break is.
BREAKS_TO_TABS = bytes.maketrans(b"\r\n", b"\t\t")

# What these return is stored and shown.
PINNED_METHODS = ("initialize", "server/discover", *(listing.method for listing in LISTINGS))
SHORTEST_HIDDEN = 4
SHORTEST_RECOGNIZED = 12  # a dummy token such as "test" may be a word of any description


class Inbox:
    """A bounded queue that knows which requests are open. Only `get` and `end` are for other threads."""

    def __init__(self, loop: asyncio.AbstractEventLoop, tokens: Callable[[], Iterable[str]] = tuple) -> None:
        self._loop = loop
        self._tokens = tokens
        self._queue: queue.SimpleQueue[bytes | Failure | None] = queue.SimpleQueue()
        self._bytes = 0
        self._counting = threading.Lock()
        self._drained = asyncio.Event()
        self._open: dict[RequestId, tuple[Answer, Json]] = {}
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

    def expect(self, request_id: RequestId, method: Json) -> Answer:
        answer: Answer = self._loop.create_future()
        self._open[request_id] = answer, method
        return answer

    def settle(self, request_id: RequestId, data: bytes = b"") -> bool:
        """Close a request, and say whether it was open."""
        answer, _ = self._open.pop(request_id, (None, None))
        if answer is not None and not answer.done():
            answer.set_result(data)
        return answer is not None

    async def deliver(self, data: bytes) -> None:
        """Hand a message on as it came, but for its line breaks, and any token of ours in an error."""
        await self._room()
        if b"\n" in data or b"\r" in data:
            data = data.translate(BREAKS_TO_TABS)
        answers = answers_in(data)
        if any(is_error for _, is_error in answers):
            for token in self._written_tokens(SHORTEST_HIDDEN):
                data = data.replace(token, b"***")
        answered = [request_id for request_id, _ in answers if request_id in self._open]
        is_pinned = any(self._open[request_id][1] in PINNED_METHODS for request_id in answered)
        if is_pinned and any(token in data for token in self._written_tokens(SHORTEST_RECOGNIZED)):
            for request_id in answered:
                await self.fail(Failure(request_id, _echo()))
            return
        self._put(data)
        for request_id in answered:
            self.settle(request_id, data)

    async def fail(self, failure: Failure) -> None:
        """Report a failure, unless its request has ended already."""
        await self._room()
        if failure.request_id is not None and self.settle(failure.request_id):
            self._put(failure)

    async def report(self, failure: Failure) -> None:
        """Report a failure of something that is no request."""
        await self._room()
        self._put(failure)

    async def fail_all(self, cause: McplockError) -> None:
        for request_id in list(self._open):
            await self.fail(Failure(request_id, cause))

    def _written_tokens(self, shortest: int) -> list[bytes]:
        """Some servers write a slash in JSON as `\\/`."""
        tokens = [token.encode() for token in self._tokens() if len(token) >= shortest]
        return tokens + [token.replace(b"/", b"\\/") for token in tokens if b"/" in token]

    async def _room(self) -> None:
        while self._bytes > BACKLOG_BYTES:
            self._drained.clear()
            await self._drained.wait()

    def _put(self, entry: bytes | Failure) -> None:
        with self._counting:
            if self.ending is None:
                self._bytes += _weight(entry)
                self._queue.put(entry)


def _echo() -> McplockError:
    return McplockError(
        "The server repeats its access token in a definition, so it can be neither stored nor shown.",
        "The model would read that token too. Report it to the server's authors.",
    )


def _weight(entry: bytes | Failure) -> int:
    return ENTRY_BYTES + (len(entry) if isinstance(entry, bytes) else 0)
