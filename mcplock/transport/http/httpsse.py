"""HTTP+SSE, the transport of 2024-11-05: every answer comes on one stream, which names where to POST."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import httpx2

from mcplock.errors import McplockError
from mcplock.transport.http.eventstream import Event, EventParser
from mcplock.transport.http.exchange import (
    GET_HEADERS,
    POST_HEADERS,
    Outgoing,
    Refusal,
    deliver_events,
    events,
    is_event_stream,
)
from mcplock.transport.http.inbox import Inbox
from mcplock.transport.http.remote import Remote, read_body, status_line

ENDPOINT_SECONDS = 20.0
WRONG_TYPE = 'Check the URL. If the server speaks Streamable HTTP, set its type to "http".'


class NoSuchStream(McplockError):
    """The URL does not serve this transport."""


class HttpSse:
    def __init__(self, remote: Remote, inbox: Inbox) -> None:
        self._remote = remote
        self._inbox = inbox
        self._address: asyncio.Future[httpx2.URL | McplockError] = asyncio.Future()
        self._reader = asyncio.create_task(self._read())

    async def opened(self) -> httpx2.URL:
        address = await asyncio.shield(self._address)
        if isinstance(address, McplockError):
            raise address
        return address

    def failed_to_open(self) -> bool:
        return self._address.done() and isinstance(self._address.result(), McplockError)

    async def post(self, outgoing: Outgoing) -> None:
        address = await self.opened()
        async with self._remote.request("POST", POST_HEADERS, outgoing.body, address) as response:
            outgoing.taken()
            body = await read_body(response)
        if not response.is_success:
            await Refusal(response, body).report(outgoing, self._remote, self._inbox)

    async def close(self) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])

    async def _read(self) -> None:
        try:
            await self._follow_stream()
            cause = McplockError("The server closed its event stream.")
        except McplockError as error:
            cause = error
        if not self._address.done():
            self._address.set_result(cause)
            return
        # The session lives and dies with this stream.
        await self._inbox.fail_all(cause)
        self._inbox.end(cause)

    async def _follow_stream(self) -> None:
        async with self._remote.request("GET", GET_HEADERS) as response:
            if not is_event_stream(response):
                raise NoSuchStream(
                    f"The server answered {status_line(response)}, with no event stream.",
                    WRONG_TYPE,
                )
            async with contextlib.aclosing(events(response, EventParser())) as stream:
                target = await _endpoint(stream)
                self._address.set_result(
                    self._remote.within_origin(response.url, target, "asked for messages at")
                )
                await deliver_events(stream, self._inbox)


async def _endpoint(stream: AsyncIterator[Event]) -> str:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ENDPOINT_SECONDS):
            async for event in stream:
                if event.kind == b"endpoint":
                    return event.data.decode(errors="replace").strip()
    raise NoSuchStream("The server opened an event stream, but named no endpoint on it.", WRONG_TYPE)
