"""Between one SDK session and the guard. It turns the SDK's calls into messages, and decides nothing.

Decisions are made without awaiting, so tasks cannot interleave within one.
"""

import dataclasses
import itertools
from collections import deque
from collections.abc import Awaitable, Callable

import anyio
from mcp import ClientSession, MCPError
from mcp.client import MCPMessage, SendNext
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError
from mcp.types import CONNECTION_CLOSED, REQUEST_TIMEOUT

from mcplock.api import sdk
from mcplock.api.survey import Survey
from mcplock.core import protocol
from mcplock.core.events import Action, RequestId, ToClient
from mcplock.core.guard.methods import CANCELLED
from mcplock.core.strictjson import Json
from mcplock.enforcer import Enforcer, Outgoing, token

TICK_SECONDS = 0.25


class _Mailbox:
    """What the guard has decided about one request: to send it, or what its answer is."""

    def __init__(self) -> None:
        self._decisions: deque[ToClient | Outgoing] = deque()
        self._arrived: anyio.Event | None = None

    def put(self, decision: ToClient | Outgoing) -> None:
        self._decisions.append(decision)
        if self._arrived:
            self._arrived.set()

    async def take(self, timeout: float | None = None) -> ToClient | Outgoing:
        if not self._decisions:
            self._arrived = anyio.Event()
            with anyio.move_on_after(timeout):
                await self._arrived.wait()
        if not self._decisions:
            raise RequestTimeoutError(REQUEST_TIMEOUT, "Timed out while mcplock waited for the server's list")
        return self._decisions.popleft()


class Link:
    session: sdk.Session

    def __init__(self, enforcer: Enforcer, survey: Survey | None) -> None:
        self._enforcer = enforcer
        self._guard = enforcer.guard
        self._survey = survey
        # Middleware never sees the ids on the wire, so the guard gets ours, which no server can name.
        self._ids = map(f"{token()}-{{}}".format, itertools.count())
        self._waiting: dict[RequestId, _Mailbox] = {}
        self._own_requests: set[anyio.Event] = set()
        self._closed = False

    async def start(self) -> bool:
        """Call it after the handshake. False if a strict guard refuses the server."""
        if self._survey and not await self._admits_a_request():
            return False
        self._survey = None
        self.session.spawn(self._watch)
        return True

    def close(self, reason: str) -> None:
        if not self._closed:
            self._closed = True
            self._route(self._guard.fail(None, "the connection is closing"))
            self._enforcer.close(reason)

    # From the client

    async def send(self, message: MCPMessage[ClientSession], call_next: SendNext) -> Json:
        """The middleware."""
        if self._closed:
            raise ConnectionClosedError(CONNECTION_CLOSED, "Connection closed")
        if message.is_notification:
            notification = protocol.notification(message.method, dict(message.params))
            return await call_next(message) if self._relay(self._guard.client_message, notification) else {}
        options = sdk.options()
        request_id = options.get("request_id") or next(self._ids)
        request = protocol.request(request_id, message.method, dict(message.params))
        mailbox = self._waiting[request_id] = _Mailbox()
        failure = None
        try:
            self._decide(self._guard.client_message, request)
            decision = await mailbox.take(options.get("timeout"))
            if isinstance(decision, Outgoing):
                failure = await self._exchange(request, call_next(message))
                decision = await mailbox.take()
        except BaseException:
            self._withdraw(request_id)
            raise
        finally:
            del self._waiting[request_id]
        if "result" in decision.message:
            return decision.message["result"]
        if failure and (type(failure) is not MCPError or _error_of(failure) == decision.message["error"]):
            raise failure
        raise _exception(decision.message)

    async def _exchange(self, request: Json, response: Awaitable[Json]) -> Exception | None:
        """Give the guard the server's answer, or tell it that none will come. Returns what the SDK raised."""
        try:
            result = await response
        except Exception as error:
            if type(error) is MCPError:  # its subclasses are the SDK's own: a timeout, a closed connection
                answer = {"jsonrpc": "2.0", "id": request["id"], "error": _error_of(error)}
                self._decide(self._guard.server_message, answer)
            else:
                self._route(self._guard.fail(request["id"], f"the request ended in {type(error).__name__}"))
            return error
        if self._survey:
            self._survey.note(request, result)
        self._decide(self._guard.server_message, protocol.result(request["id"], result))
        return None

    def _withdraw(self, request_id: RequestId) -> None:
        """Only for the guard's books: the SDK tells the server itself."""
        if not self._closed:
            cancelled = protocol.notification(CANCELLED, {"requestId": request_id})
            self._route(self._guard.client_message(cancelled), subject=cancelled)

    async def _admits_a_request(self) -> bool:
        """A strict guard reads every list before it admits a request. Offer it one, and never send it."""
        probe, _ = self.session.stamped(protocol.request(next(self._ids), "mcplock/start", {}))
        mailbox = self._waiting[probe["id"]] = _Mailbox()
        try:
            self._decide(self._guard.client_message, probe)
            decision = await mailbox.take()
            while self._own_requests:  # so that the diff covers every list
                await next(iter(self._own_requests)).wait()
        finally:
            self._withdraw(probe["id"])
            del self._waiting[probe["id"]]
        return isinstance(decision, Outgoing)

    # From the server

    def notified(self, message: MCPMessage[ClientSession]) -> MCPMessage[ClientSession] | None:
        """The notification filter."""
        if self.session.injecting:
            return message
        notification = protocol.notification(message.method, dict(message.params))
        passed = self._relay(self._guard.server_message, notification)
        if passed is None:
            return None
        return message if passed is notification else dataclasses.replace(message, params=passed["params"])

    async def asked(self, method: str, params: sdk.Params, answer: Callable[[], Awaitable[Json]]) -> Json:
        """A request from the server, on its way to the sampling callback or another one."""
        request = protocol.request(next(self._ids), method, dict(params or {}))
        mailbox = self._waiting[request["id"]] = _Mailbox()
        try:
            self._decide(self._guard.server_message, request)
            decision = await mailbox.take()
            if isinstance(decision, ToClient):
                result = {}  # if the callback fails, the SDK answers, and the guard need only close its books
                try:
                    result = await answer()
                finally:
                    self._decide(self._guard.client_message, protocol.result(request["id"], result))
                decision = await mailbox.take()
        finally:
            del self._waiting[request["id"]]
        if "error" in decision.message:
            raise _exception(decision.message)
        return decision.message["result"]

    # The guard's decisions

    def _decide(self, step: Callable[[Json], list[Action]], message: Json) -> None:
        if not self._closed:  # `close` has answered every request that was open
            self._route(self._enforcer.refresh())
            self._route(step(message))

    def _relay(self, step: Callable[[Json], list[Action]], notification: Json) -> Json:
        """The notification as it may pass; None if it may not."""
        self._route(self._enforcer.refresh())
        return self._route(step(notification), subject=notification)

    def _route(self, actions: list[Action], subject: Json = None) -> Json:
        """Carry out the actions. One that passes on the notification `subject` is returned instead."""
        passed = None
        if self._survey:
            self._survey.note_blocks(actions)
        for decision in self._enforcer.carry_out(actions) if actions else ():
            message = decision.message
            if "id" not in message:
                if subject and passed is None and message["method"] == subject["method"]:
                    passed = message
                elif isinstance(decision, ToClient) and not self._closed:
                    self.session.inject(message)
            elif mailbox := self._waiting.get(message["id"]):
                mailbox.put(decision)
            elif isinstance(decision, Outgoing) and "method" in message and not self._closed:
                done = anyio.Event()
                self._own_requests.add(done)
                self.session.spawn(self._ask, message, done)
        return passed

    async def _ask(self, request: Json, done: anyio.Event) -> None:
        """The guard's own request has a task to itself, since any call that waits for it may be cancelled."""
        try:
            await self._exchange(request, self.session.request(request))
        finally:
            self._own_requests.remove(done)
            done.set()

    async def _watch(self) -> None:
        """An idle client, too, must hear that the lock has changed."""
        while True:
            await anyio.sleep(TICK_SECONDS)
            self._route(self._enforcer.refresh())


def _error_of(error: MCPError) -> Json:
    return {"code": error.code, "message": error.message} | (
        {} if error.data is None else {"data": error.data}
    )


def _exception(answer: Json) -> MCPError:
    error = answer["error"]
    return MCPError(error["code"], error["message"], error.get("data"))
