"""Messages in, decisions out. The driver calls one method at a time, and carries out what it returns."""

from collections.abc import Callable
from typing import NamedTuple

from mcplock import limits
from mcplock.core import messages, paging, protocol
from mcplock.core.events import (
    Action,
    Blocked,
    Call,
    Finished,
    Opened,
    Outcome,
    RequestId,
    Served,
    ToClient,
    ToServer,
)
from mcplock.core.guard import refusals
from mcplock.core.guard.announcer import ACKNOWLEDGED, LISTEN, Announcer
from mcplock.core.guard.screen import Screen
from mcplock.core.guard.shelf import Pass
from mcplock.core.items import LISTINGS, PROMPTS, TOOLS, Item, Listing, identify
from mcplock.core.messages import Unreadable
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.core.trust import Trust

OPENINGS = ("initialize", "server/discover")
CALLS = {"tools/call": TOOLS, "prompts/get": PROMPTS}
LISTS = {listing.method: listing for listing in LISTINGS}
CANCELLED = "notifications/cancelled"
MAX_STALE_PASSES = 3

_GUARDED = {messages.fold(method): method for method in (*OPENINGS, *CALLS, *LISTS)}
_CHANGES = {listing.changed: listing for listing in LISTINGS}
_ERA_KEYS = (protocol.VERSION_KEY, protocol.CAPABILITIES_KEY, protocol.CLIENT_KEY)


class _Open(NamedTuple):
    """A request that the server has yet to answer."""

    id: RequestId
    method: str
    walk: Pass | None = None
    first_page: bool = True
    own: bool = False  # the guard asked, not the client


class _OwnListing(NamedTuple):
    progress: paging.Progress
    params: Json
    attempt: int


class Guard:
    def __init__(
        self,
        trust: Trust,
        *,
        token: Callable[[], str],
        strict: bool = False,
        carries: Callable[[Json], bool] = lambda tool: True,
    ) -> None:
        """`token` makes ids that nobody can guess; `carries` says whether the transport allows a tool."""
        self.screen = Screen(trust, carries)
        self._token = token
        self._strict = strict
        self._lockout = ""
        self._announcer = Announcer()
        self._introduced = False
        # By `str(id)`, because clients take "1" for 1.
        self._open: dict[str, _Open] = {}
        self._held: dict[str, ToServer] = {}  # until the guard has listed
        self._held_bytes = 0
        self._asked_of_client: dict[str, RequestId] = {}
        self._listing: dict[Listing, _OwnListing] = {}

    @property
    def refusing(self) -> str:
        """Why nothing passes; empty if things may."""
        if self._strict and self.screen.drifted and not self._lockout:
            return "this server differs from what was approved, and strict mode refuses all of it"
        return self._lockout

    @property
    def holding(self) -> bool:
        return bool(self._held)

    @property
    def busy(self) -> bool:
        return self.holding or any(request.method != LISTEN for request in self._open.values())

    # From the driver

    def relock(self, trust: Trust) -> list[Action]:
        self._lockout = ""
        self.screen.relock(trust)
        return [*self._announcer.changed(LISTINGS)]

    def lock_out(self, reason: str) -> list[Action]:
        """The lock can no longer be relied on. Nothing passes until `relock`."""
        self._lockout = reason
        return [Blocked("server", reason), *self._release(), *self._announcer.changed(LISTINGS)]

    def tick(self) -> list[Action]:
        """Called a few times a second, for whatever waits on a clock."""
        return []

    def fail(self, request_id: RequestId | None, reason: str) -> list[Action]:
        """The server will not answer this request or, with None, any that is open."""
        failed = list(self._open) if request_id is None else [str(request_id)]
        return [
            action for key in failed if key in self._open for action in self._fail(self._close(key), reason)
        ]

    def abandon(self, call: Call, reason: str) -> list[Action]:
        """Refuse a `Call` that the driver has not sent."""
        self._close(str(call.id))
        return self._refuse(call.request.message, reason)

    # From the client

    def from_client(self, line: bytes) -> list[Action]:
        try:
            batch = _parsed(line)
        except Unreadable as error:
            return self.unreadable_from_client(list(messages.salvage(line)), str(error))
        return [action for message, raw in batch for action in self.client_message(message, raw)]

    def unreadable_from_client(self, found: list[tuple[bool, Json]], cause: str) -> list[Action]:
        reason = f"a message from the client was not forwarded, as {cause}"
        actions: list[Action] = [Blocked("message", reason)]
        for is_request, request_id in dict.fromkeys(found or [(True, None)]):
            if is_request:
                code = protocol.PARSE_ERROR if request_id is None else protocol.INVALID_REQUEST
                actions.append(ToClient(refusals.failure(request_id, reason, code)))
            elif str(request_id) in self._asked_of_client:
                actions.append(ToServer(refusals.failure(self._asked_of_client.pop(str(request_id)), reason)))
        return actions

    def client_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        method, key = message.get("method"), str(message.get("id"))
        if method is None:
            if key not in self._asked_of_client or self._asked_of_client[key] != message.get("id"):
                return self.unreadable_from_client([(False, message.get("id"))], "it answers no open request")
            del self._asked_of_client[key]
            return [ToServer(message, line)]
        guarded = method if method in CALLS else _GUARDED.get(messages.fold(method).strip())
        if "id" not in message:
            return (
                [Blocked("message", "a request came without an id")]
                if guarded
                else self._notify(message, line)
            )
        if guarded not in (None, method):
            return self._refuse(message, "its method differs from a standard one only in case or spacing")
        if key in self._open or key in self._held:
            return self.unreadable_from_client([(True, message["id"])], "its id is already in use")
        if len(self._open) + len(self._held) >= limits.OPEN_REQUESTS:
            return self._refuse(message, f"more than {limits.OPEN_REQUESTS:,} requests are open")
        if self._introduced and method != "initialize":
            return self._admit(ToServer(message, line))
        self._introduced = True
        return [_introduction(message), *self._admit(ToServer(message, line))]

    def _notify(self, message: Json, line: bytes | None) -> list[Action]:
        finished: list[Action] = []
        if message["method"] == CANCELLED:
            key = str(dig(message, "params", "requestId"))
            if key in self._held:
                self._held_bytes -= len(self._held.pop(key).line or b"")
                return []
            if key in self._open and (request := self._close(key)).method in CALLS:
                finished.append(Finished(request.id, "cancelled"))
        return [*finished, ToServer(message, line)]

    def _admit(self, request: ToServer) -> list[Action]:
        message = request.message
        request_id, method = message["id"], message["method"]
        if self.refusing:
            return self._refuse(message, self.refusing)
        if unlisted := self._unlisted(message):
            return self._hold(request, unlisted)
        if method in CALLS:
            return self._call(request)
        if method == LISTEN:
            self._announcer.listen(message)
        cursor = dig(message, "params", "cursor")
        walk = self.screen.shelves[LISTS[method]].pass_for(cursor) if method in LISTS else None
        self._open[str(request_id)] = _Open(request_id, method, walk, first_page=cursor is None)
        return [request]

    def _call(self, request: ToServer) -> list[Action]:
        message = request.message
        listing, item = CALLS[message["method"]], _called(message)
        variant = item and self.screen.listed_as(listing, item)
        if (
            not item
            or not variant
            or dig(self.screen.shelves[listing].live[item].value, "name") != message["params"]["name"]
        ):
            listed = item in self.screen.shelves[listing].live
            approved = item and self.screen.trust.approved(item)
            why = (
                self.screen.objection(item)
                if item and (listed or not approved)
                else "the server does not list it"
            )
            return self._refuse(message, f"this {listing.kind} cannot be used, as {why}")
        live = self.screen.shelves[listing].live[item]
        definition = live if live == variant.definition else variant.definition
        arguments = message["params"].get("arguments")
        return self._let_through(
            Call(message["id"], item, definition, self.screen.approvers(item, variant), arguments, request)
        )

    def _let_through(self, call: Call) -> list[Action]:
        self._open[str(call.id)] = _Open(call.id, call.request.message["method"])
        return [call]

    def _refuse(self, message: Json, reason: str) -> list[Action]:
        if message["method"] in CALLS:
            block = Blocked("call", reason, _called(message), None, dig(message, "params", "arguments"))
        else:
            block = Blocked("server" if self.refusing else "message", reason)
        return [block, refusals.refusal(message, reason)]

    # Listing on the client's behalf

    def _unlisted(self, message: Json) -> list[Listing]:
        """The lists that must be read before this request can be judged."""
        method, shelves, trust = message["method"], self.screen.shelves, self.screen.trust
        if self._strict and method not in (*OPENINGS, "ping"):
            if all(shelf.complete for shelf in shelves.values()):
                return []
            declared, pinned = self._announcer.declared, {item.kind for item in trust.entry.pins}
            for listing, shelf in shelves.items():
                if not (declared is None or listing in (TOOLS, *declared) or listing.kind in pinned):
                    shelf.complete = True
            return [listing for listing, shelf in shelves.items() if not shelf.complete]
        if method not in CALLS or shelves[CALLS[method]].complete:
            return []
        item = _called(message)
        return (
            [CALLS[method]]
            if item and item not in shelves[CALLS[method]].live and trust.approved(item)
            else []
        )

    def _hold(self, request: ToServer, unlisted: list[Listing]) -> list[Action]:
        size = len(request.line or b"")
        if self._held_bytes + size > 2 * limits.MESSAGE_BYTES:
            return self._refuse(request.message, "too much is waiting for the server to list its tools")
        self._held[str(request.message["id"])] = request
        self._held_bytes += size
        meta = dig(request.message, "params", "_meta")
        params = {}
        if protocol.modern_version(request.message):
            params = {"_meta": {key: meta[key] for key in _ERA_KEYS if key in meta}}
        return [self._list(listing, params, 1) for listing in unlisted if listing not in self._listing]

    def _list(self, listing: Listing, params: Json, attempt: int) -> Action:
        self._listing[listing] = _OwnListing(paging.Progress(), params, attempt)
        return self._ask_for_page(listing, self.screen.shelves[listing].pass_for(None), {})

    def _ask_for_page(self, listing: Listing, walk: Pass, cursor: Json) -> Action:
        request_id = f"mcplock-{self._token()}"
        self._open[request_id] = _Open(request_id, listing.method, walk, first_page=not cursor, own=True)
        return ToServer(protocol.request(request_id, listing.method, self._listing[listing].params | cursor))

    def _own_answer(self, request: _Open, walk: Pass, message: Json) -> list[Action]:
        listing = LISTS[request.method]
        own, result = self._listing[listing], message.get("result")
        if "error" in message:
            if dig(message, "error", "code") != protocol.METHOD_NOT_FOUND or not request.first_page:
                return self._fail(request, "the server answered with an error")
            result = {listing.field: []}
        values, cursor = paging.page(listing, result)
        own.progress.advance(len(values), cursor)
        _, events, outdated = self.screen.page(listing, walk, result, first=request.first_page)
        actions: list[Action] = [event for event in events if not isinstance(event, Served)]
        actions += self._announcer.changed([listing] if outdated else [])
        if cursor is not None:
            return [*actions, self._ask_for_page(listing, walk, {"cursor": cursor})]
        if self.screen.shelves[listing].complete:
            del self._listing[listing]
            return actions + self._release()
        if own.attempt < MAX_STALE_PASSES:
            return [*actions, self._list(listing, own.params, own.attempt + 1)]
        return actions + self._fail(request, "the server keeps changing its list")

    def _release(self, failed: Listing | None = None, cause: str = "") -> list[Action]:
        held, self._held, self._held_bytes = self._held, {}, 0
        actions: list[Action] = []
        for request in held.values():
            if failed in self._unlisted(request.message):
                actions += self._refuse(request.message, f"the server's list could not be checked: {cause}")
            else:
                actions += self._admit(request)
        return actions

    # From the server

    def from_server(self, line: bytes) -> list[Action]:
        try:
            batch = _parsed(line)
        except Unreadable as error:
            return self._unreadable_from_server(list(messages.salvage(line)), str(error))
        return [action for message, raw in batch for action in self.server_message(message, raw)]

    def _unreadable_from_server(self, found: list[tuple[bool, Json]], cause: str) -> list[Action]:
        reason = f"a message from the server was not forwarded, as {cause}"
        actions: list[Action] = [Blocked("message", reason)]
        for is_request, request_id in dict.fromkeys(found):
            if not is_request:
                actions += self.fail(request_id, reason)
            elif request_id is not None:
                actions.append(ToServer(refusals.failure(request_id, reason, protocol.INVALID_REQUEST)))
        return actions

    def server_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        is_request, request_id = "method" in message, message.get("id")
        request = None if is_request or request_id is None else self._open.get(str(request_id))
        if not is_request and (request is None or request.id != request_id):
            found = [(False, request_id)] if request else []
            return self._unreadable_from_server(found, "it answers no open request")
        try:
            if blocks := self.screen.sampling(message):
                return [*blocks, *self._stop(message, "a sampling request holds tools that are not approved")]
            if request is None:
                return self._server_request(message, line)
            return self._answer(request, message, line)
        except Unreadable as error:
            return self._unreadable_from_server([(is_request, request_id)], str(error))

    def _answer(self, request: _Open, message: Json, line: bytes | None) -> list[Action]:
        """The request stays open until its answer has been read, so that a bad one can still fail it."""
        actions: list[Action] = []
        if request.own and request.walk:
            actions = self._own_answer(request, request.walk, message)
            self._open.pop(str(request.id), None)
            return actions
        after: list[Action] = []
        if "error" in message:
            unknown = request.method == LISTEN and dig(message, "error", "code") == protocol.METHOD_NOT_FOUND
            if unknown and (acknowledgement := self._announcer.stand_in(request.id)):
                return [ToClient(acknowledgement)]
        elif request.walk:
            listing = LISTS[request.method]
            result, events, outdated = self.screen.page(
                listing, request.walk, message["result"], first=request.first_page
            )
            actions, message, line = [*events], protocol.result(request.id, result), None
            after += self._announcer.changed([listing] if outdated else [])
        elif request.method in OPENINGS:
            result, events = self.screen.opening(message["result"])
            result = self._announcer.opened(result, legacy=request.method == "initialize")
            actions, message, line = [*events], protocol.result(request.id, result), None
        if self.refusing:
            return [action for action in actions if not isinstance(action, Served)] + self._stop(
                message, self.refusing
            )
        self._close(str(request.id))
        if request.method in CALLS:
            actions.append(self._finished(request.id, message))
        return [*actions, ToClient(message, line), *after]

    def _finished(self, request_id: RequestId, answer: Json) -> Finished:
        code = dig(answer, "error", "code")
        return Finished(request_id, _outcome(answer), code if type(code) is int else None)

    def _server_request(self, message: Json, line: bytes | None) -> list[Action]:
        method = message["method"]
        if listing := _CHANGES.get(method):
            self.screen.shelves[listing].invalidate()
        if self.refusing:
            return self._stop(message, self.refusing)
        if "id" in message:
            if (
                str(message["id"]) in self._asked_of_client
                or len(self._asked_of_client) >= limits.OPEN_REQUESTS
            ):
                raise Unreadable("its id is already in use, or too many requests are open")
            self._asked_of_client[str(message["id"])] = message["id"]
        elif method == CANCELLED:
            self._asked_of_client.pop(str(dig(message, "params", "requestId")), None)
        elif method == ACKNOWLEDGED and (changed := self._announcer.acknowledge(message)):
            return [ToClient(changed)]
        return [ToClient(message, line)]

    def _stop(self, message: Json, reason: str) -> list[Action]:
        """Keep a server's message from the client, and leave nobody waiting for it."""
        if "method" not in message:
            return self._fail(self._close(str(message["id"])), reason, refused=True)
        return [ToServer(refusals.failure(message["id"], reason))] if "id" in message else []

    def _fail(self, request: _Open, reason: str, *, refused: bool = False) -> list[Action]:
        if request.own:
            del self._listing[LISTS[request.method]]
            return self._release(LISTS[request.method], reason)
        error = protocol.error(request.id, protocol.REFUSED, refusals.text(reason))
        answer = ToClient(error if refused else refusals.failure(request.id, reason))
        return [Finished(request.id, "failed"), answer] if request.method in CALLS else [answer]

    def _close(self, key: str) -> _Open:
        request = self._open.pop(key)
        if request.method == LISTEN:
            self._announcer.forget(request.id)
        return request


def _parsed(line: bytes) -> list[tuple[Json, bytes | None]]:
    """A batch is taken apart, and each of its messages judged and sent by itself."""
    batch = messages.read(line)
    return [(message, None) for message in batch] if line.lstrip().startswith(b"[") else [(batch[0], line)]


def _called(message: Json) -> Item | None:
    params = message.get("params")
    return identify(CALLS[message["method"]], params) if isinstance(dig(params, "name"), str) else None


def _introduction(request: Json) -> Opened:
    params = request.get("params")
    client = dig(params, "clientInfo") or dig(params, "_meta", protocol.CLIENT_KEY)
    said = (
        dig(client, "name"),
        dig(client, "version"),
        protocol.modern_version(request) or dig(params, "protocolVersion"),
    )
    return Opened(*(text if isinstance(text, str) else "" for text in said))


def _outcome(answer: Json) -> Outcome:
    result = answer.get("result")
    if not isinstance(result, dict):
        return "error"
    if result.get("resultType") == "input_required":
        return "input-required"
    if result.get("resultType") == "task" or "task" in result:
        return "task"
    return "tool-error" if result.get("isError") is True else "ok"
