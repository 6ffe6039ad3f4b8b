"""A channel to a remote server: a blocking face over the event loop that httpx2 and OAuth need."""

import asyncio
import concurrent.futures
import contextlib
import functools
import threading

from mcplock import limits
from mcplock.core import strictjson
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint, Failure
from mcplock.transport.http.dispatch import Dispatcher
from mcplock.transport.http.exchange import Outgoing
from mcplock.transport.http.headers import mirrored_arguments
from mcplock.transport.http.inbox import Inbox
from mcplock.transport.http.remote import Remote

UNSENT_BYTES = 64 * limits.MIB
MESSAGE_OVERHEAD_BYTES = 4096  # its task and futures, so that a flood of tiny messages is bounded too
CLOSE_SECONDS = 5.0

_starting = threading.Lock()


class HttpChannel:
    def __init__(self, endpoint: Endpoint, *, proxying: bool = False) -> None:
        remote = Remote(endpoint)
        with _starting:
            self._loop = _shared_loop()
        self._inbox = Inbox(self._loop, remote.tokens)
        self._dispatcher = Dispatcher(remote, self._inbox, sse=endpoint.transport == "sse", proxying=proxying)
        self._state = threading.Condition()
        self._unsent: dict[object, int] = {}
        self._unsent_bytes = 0
        self._closing: concurrent.futures.Future[None] | None = None

    def send(self, message: Json, line: bytes | None = None, tool: Json = None) -> None:
        body = strictjson.dumps(message) if line is None else line
        ticket = object()
        with self._state:
            while self._unsent_bytes > UNSENT_BYTES and not self._closing:
                self._state.wait()
            if self._closing:
                return
            self._unsent[ticket] = len(body) + MESSAGE_OVERHEAD_BYTES
            self._unsent_bytes += self._unsent[ticket]
            outgoing = Outgoing(message, body, tool, functools.partial(self._taken, ticket))
            self._loop.call_soon_threadsafe(self._dispatcher.submit, outgoing)

    def receive(self) -> bytes | Failure | None:
        return self._inbox.get()

    def carries(self, tool: Json) -> bool:
        return self._dispatcher.modern_version is None or mirrored_arguments(tool) is not None

    def close(self) -> None:
        self._inbox.end(McplockError("The server was disconnected."))
        with self._state:
            if self._closing is None:
                self._closing = asyncio.run_coroutine_threadsafe(self._dispatcher.close(), self._loop)
                self._state.notify_all()
        with contextlib.suppress(TimeoutError):
            self._closing.result(CLOSE_SECONDS)

    def ending(self) -> McplockError:
        return self._inbox.ending or McplockError("The server is still connected.")

    def _taken(self, ticket: object) -> None:
        with self._state:
            self._unsent_bytes -= self._unsent.pop(ticket, 0)
            self._state.notify_all()


@functools.cache
def _shared_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="mcplock-http", daemon=True).start()
    return loop
