"""Streamable HTTP: stateless in the modern era, and with a session and resumable streams before it."""

import asyncio
import contextlib
from typing import NamedTuple

import httpx2

from mcplock.core import protocol, strictjson
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport.http.envelope import read_loosely
from mcplock.transport.http.eventstream import EventParser
from mcplock.transport.http.exchange import (
    GET_HEADERS,
    POST_HEADERS,
    Outgoing,
    Refusal,
    deliver_body,
    deliver_events,
    events,
    is_event_stream,
)
from mcplock.transport.http.faults import Declined, Interrupted
from mcplock.transport.http.headers import is_token, modern_headers
from mcplock.transport.http.inbox import Answer, Inbox
from mcplock.transport.http.remote import Headers, Remote, read_body

FRUITLESS_RESUMPTIONS = 5
SHORTEST_RETRY_SECONDS = 0.05
LONGEST_RETRY_SECONDS = 60.0
GOODBYE_SECONDS = 2.0
RENEWAL_SECONDS = 30.0

# The guard let these pass for the definitions of the old session, and the new one may have others.
CHECKED_METHODS = ("tools/call", "prompts/get")


class Session:
    """What `initialize` settled. A server without sessions gives no id."""

    def __init__(self, opening: Outgoing | None = None) -> None:
        self.opening = opening
        self.id = ""
        self.answer: Answer | None = None
        self._result: Json = None

    def result(self, key: str) -> Json:
        if self._result is None and self.answer and self.answer.done():
            self._result = dig(read_loosely(self.answer.result()), "result")
        return dig(self._result, key)

    def headers(self) -> dict[str, str]:
        version = self.result("protocolVersion")
        headers = {"Mcp-Session-Id": self.id, "MCP-Protocol-Version": version if is_token(version) else ""}
        return {name: value for name, value in headers.items() if value}


class Call(NamedTuple):
    outgoing: Outgoing
    answer: Answer | None  # None unless it is a request
    modern_version: str | None


class Streamable:
    def __init__(self, remote: Remote, inbox: Inbox, *, proxying: bool) -> None:
        self._remote = remote
        self._inbox = inbox
        self._proxying = proxying
        self._session = Session()
        self._renewing = asyncio.Lock()
        self._listener: asyncio.Task[None] | None = None

    async def post(self, call: Call) -> Refusal | None:
        """Send a message and deliver what comes back, except for a refusal, which is returned."""
        outgoing, session = call.outgoing, self._session
        if call.modern_version:
            headers = modern_headers(outgoing.message, call.modern_version, outgoing.tool)
            return await self._exchange(call, headers, None, self._inbox)
        if outgoing.method == "initialize":
            self._session = Session(outgoing)
            return await self._initialize(self._session, call, self._inbox)
        refusal = await self._exchange(call, session.headers(), session, self._inbox)
        if refusal and refusal.response.status_code == 404 and session.id:
            return await self._after_expiry(call, session)
        if outgoing.method == "notifications/initialized":
            self._start_listening()
        return refusal

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])
        if self._session.id:
            with contextlib.suppress(McplockError, TimeoutError):  # the server will expire it in time
                async with asyncio.timeout(GOODBYE_SECONDS):
                    async with self._remote.request("DELETE", self._session.headers()):
                        pass

    async def _initialize(self, session: Session, call: Call, inbox: Inbox) -> Refusal | None:
        session.answer = call.answer
        return await self._exchange(call, {}, session, inbox)

    async def _exchange(
        self, call: Call, headers: Headers, session: Session | None, inbox: Inbox
    ) -> Refusal | None:
        outgoing, answer = call.outgoing, call.answer
        parser = EventParser()
        try:
            async with self._remote.request("POST", {**POST_HEADERS, **headers}, outgoing.body) as response:
                outgoing.taken()
                if session and outgoing is session.opening and response.is_success:
                    session.id = response.headers.get("mcp-session-id", "")
                if answer is None:
                    return await _acknowledgement(response)
                if not is_event_stream(response):
                    return await deliver_body(response, answer, inbox)
                await deliver_events(events(response, parser), inbox)
        except Interrupted:
            if not (session and parser.last_id):
                raise
        if session and parser.last_id and answer:
            await self._resume(session, parser, answer, inbox)
        if answer and not answer.done():
            raise Declined("The server closed its event stream without answering.")
        return None

    async def _resume(self, session: Session, parser: EventParser, answer: Answer, inbox: Inbox) -> None:
        fruitless = 0
        while not answer.done() and fruitless < FRUITLESS_RESUMPTIONS:
            await _pause(parser.retry_seconds)
            before = parser.last_id
            with contextlib.suppress(Interrupted):
                if not await self._read_get_stream(session, parser, inbox):
                    return
            fruitless = fruitless + 1 if parser.last_id == before else 0

    async def _read_get_stream(self, session: Session, parser: EventParser, inbox: Inbox) -> bool:
        """Read it to its end. False if the server offers none."""
        position = {"Last-Event-ID": parser.last_id} if parser.last_id else {}
        async with self._remote.request("GET", {**GET_HEADERS, **session.headers(), **position}) as response:
            if response.is_server_error:
                raise Interrupted(self._remote.status_error(response).message)
            if not is_event_stream(response):
                return False
            await deliver_events(events(response, parser), inbox)
        return True

    def _start_listening(self) -> None:
        if self._listener:
            self._listener.cancel()
        if self._proxying:
            self._listener = asyncio.create_task(self._listen(self._session))

    async def _listen(self, session: Session) -> None:
        """Keep the stream open on which a legacy server speaks unasked."""
        parser, failures = EventParser(), 0
        while True:
            try:
                if not await self._read_get_stream(session, parser, self._inbox):
                    return
                failures = 0
            except McplockError:
                failures = min(failures + 1, 10)
            await _pause(max(parser.retry_seconds, SHORTEST_RETRY_SECONDS) * 2**failures)

    async def _after_expiry(self, call: Call, expired: Session) -> Refusal | None:
        if not self._proxying:  # a fetch must not mix the lists of two sessions
            raise McplockError("The server ended its session early (HTTP 404).", "Try again.")
        async with self._renewing:
            if self._session is expired and expired.opening:
                await self._renew(expired.opening)
        if call.outgoing.method in CHECKED_METHODS:
            raise McplockError(
                "The server had ended its session, so the request was not run.", "Send it again."
            )
        if call.answer is None:
            return None
        return await self._exchange(call, self._session.headers(), self._session, self._inbox)

    async def _renew(self, opening: Outgoing) -> None:
        """Repeat the client's handshake, as a stdio client has no way to, and announce new lists."""
        session = Session(opening)
        unseen = Inbox(asyncio.get_running_loop())  # the client has had its answer to this request
        handshake = Call(opening, unseen.expect(opening.message["id"], opening.method), None)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(RENEWAL_SECONDS):
                await self._initialize(session, handshake, unseen)
        if session.result("protocolVersion") != self._session.result("protocolVersion"):
            raise McplockError(
                "The server ended its session and did not open another like it.", "Restart the client."
            )
        done = protocol.notification("notifications/initialized")
        closing = Call(Outgoing(done, strictjson.dumps(done)), None, None)
        await self._exchange(closing, session.headers(), session, unseen)
        for kind in ("tools", "prompts", "resources"):
            if dig(self._session.result("capabilities"), kind) is not None:
                changed = protocol.notification(f"notifications/{kind}/list_changed")
                await self._inbox.deliver(strictjson.dumps(changed))
        self._session = session
        self._start_listening()


async def _acknowledgement(response: httpx2.Response) -> Refusal | None:
    if is_event_stream(response):  # nothing is due on it, and it may never end
        return None
    body = await read_body(response)
    return None if response.is_success else Refusal(response, body)


async def _pause(seconds: float) -> None:
    await asyncio.sleep(min(max(seconds, SHORTEST_RETRY_SECONDS), LONGEST_RETRY_SECONDS))
