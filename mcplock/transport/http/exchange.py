"""One message POSTed to a server, and the reading of what comes back."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable
from typing import NamedTuple

import httpx2

from mcplock.core import strictjson
from mcplock.core.protocol import MODERN_ERRORS, dig
from mcplock.core.strictjson import Json
from mcplock.transport.http.envelope import RequestId, answers_in, as_id, read_loosely
from mcplock.transport.http.eventstream import Event, EventParser
from mcplock.transport.http.faults import Declined
from mcplock.transport.http.inbox import Answer, Inbox
from mcplock.transport.http.remote import Remote, media_type, read_body

EVENT_STREAM = "text/event-stream"
POST_HEADERS = {"Content-Type": "application/json", "Accept": f"application/json, {EVENT_STREAM}"}
GET_HEADERS = {"Accept": EVENT_STREAM, "Cache-Control": "no-store"}

SLICE_BYTES = 64 * 1024

# These say nothing about the message. A 500 may: some servers answer so to a method that they don't know.
NOT_ABOUT_THE_MESSAGE = (401, 403, 407, 408, 429, *range(502, 600))


class Outgoing(NamedTuple):
    message: Json
    body: bytes
    tool: Json = None
    taken: Callable[[], None] = lambda: None  # called once the server has read it, perhaps repeatedly

    @property
    def method(self) -> Json:
        return dig(self.message, "method")

    @property
    def request_id(self) -> RequestId | None:
        """None for a notification or a response, which get no answer."""
        return None if self.method is None else as_id(dig(self.message, "id"))


class Refusal(NamedTuple):
    """An HTTP response that is no regular answer: an error status, or an error that names no request."""

    response: httpx2.Response
    body: bytes

    @property
    def is_modern(self) -> bool:
        return dig(read_loosely(self.body), "error", "code") in MODERN_ERRORS

    async def report(self, outgoing: Outgoing, remote: Remote, inbox: Inbox) -> None:
        """Deliver the server's own error if it is for this request, and otherwise raise the cause."""
        request_id, error = outgoing.request_id, dig(read_loosely(self.body), "error")
        declined = self.response.status_code not in NOT_ABOUT_THE_MESSAGE
        would_pass_for_legacy = outgoing.method == "server/discover" and not declined
        if request_id is not None and isinstance(error, dict) and not would_pass_for_legacy:
            if answers_in(self.body) == [(request_id, True)]:
                await inbox.deliver(self.body)
                return
            if self.is_modern:  # a server that refuses by the headers alone has not read the id
                await inbox.deliver(strictjson.dumps({"jsonrpc": "2.0", "id": request_id, "error": error}))
                return
        said = dig(error, "message") or error
        if media_type(self.response) == "text/plain":
            said = self.body.decode(errors="replace")
        cause = remote.status_error(self.response, said if isinstance(said, str) else "")
        raise Declined(cause.message, cause.hint, cause.quoted) if declined else cause


def is_event_stream(response: httpx2.Response) -> bool:
    return response.is_success and media_type(response) == EVENT_STREAM


async def events(response: httpx2.Response, parser: EventParser) -> AsyncGenerator[Event, None]:
    parser.restart()
    async for chunk in response.aiter_bytes():
        for start in range(0, len(chunk), SLICE_BYTES):
            if start:  # a chunk that unpacked to much more must not hold up the other servers
                await asyncio.sleep(0)
            for event in parser.feed(chunk[start : start + SLICE_BYTES]):
                yield event


async def deliver_events(stream: AsyncGenerator[Event, None], inbox: Inbox) -> None:
    async with contextlib.aclosing(stream):
        async for event in stream:
            if event.kind == b"message" and event.data.strip():
                await inbox.deliver(event.data)


async def deliver_body(response: httpx2.Response, answer: Answer, inbox: Inbox) -> Refusal | None:
    """Read a response that is no event stream, which has to hold the request's answer."""
    body = await read_body(response)
    if not response.is_success:
        return Refusal(response, body)
    if body.lstrip()[:1] not in (b"{", b"["):
        kind = "a web page" if media_type(response) == "text/html" else "no JSON"
        raise Declined(
            f"The server answered HTTP {response.status_code} with {kind}.",
            "Check that the URL is the server's MCP endpoint.",
        )
    await inbox.deliver(body)
    if answer.done():
        return None
    if dig(read_loosely(body), "error") is not None:
        return Refusal(response, body)
    raise Declined("The server sent a body that is not a valid answer to the request.")
