"""What becomes of each message from the client. `admit` is the only way for a request to the server."""

from collections.abc import Callable

from mcplock import limits
from mcplock.core import messages, protocol
from mcplock.core.events import Action, Blocked, Call, Finished, Opened, ToClient, ToServer
from mcplock.core.guard import refusals
from mcplock.core.guard.announcer import Announcer
from mcplock.core.guard.ledger import Ledger, Open
from mcplock.core.guard.lister import Lister
from mcplock.core.guard.methods import CALLS, CANCELLED, INITIALIZED, LISTEN, LISTS, OPENINGS
from mcplock.core.guard.screen import Screen
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

_GUARDED = {messages.fold(method): method for method in (*OPENINGS, *CALLS, *LISTS)}


class ClientSide:
    def __init__(
        self,
        screen: Screen,
        at_server: Ledger,
        at_client: Ledger,
        announcer: Announcer,
        token: Callable[[], str],
        let_through: Callable[[Call], list[Action]],
    ) -> None:
        self.lister = Lister(screen, at_server, announcer, token, self.admit)
        self._screen = screen
        self._at_server = at_server
        self._at_client = at_client
        self._announcer = announcer
        self._let_through = let_through
        self._introduced = False

    def message(self, message: Json, line: bytes | None) -> list[Action]:
        method = message.get("method")
        if method is None:
            return self._answer(message, line)
        guarded = method if method in CALLS else _GUARDED.get(messages.fold(method).strip())
        if "id" not in message:
            if guarded:
                return [Blocked("message", "a request came without an id")]
            return self._notification(message, line)
        if guarded not in (None, method):
            return refusals.refuse(message, "its method differs from a standard one only in case or spacing")
        if self._at_server.find(message["id"]) or str(message["id"]) in self.lister.held:
            return self.unreadable([(True, message["id"])], "its id is already in use")
        if len(self._at_server) + len(self.lister.held) >= limits.OPEN_REQUESTS:
            return refusals.refuse(message, f"more than {limits.OPEN_REQUESTS:,} requests are open")
        if self._introduced and method != "initialize":
            return self.admit(ToServer(message, line))
        self._introduced = True
        return [_introduction(message), *self.admit(ToServer(message, line))]

    def admit(self, request: ToServer) -> list[Action]:
        message, screen = request.message, self._screen
        method = message["method"]
        if reason := screen.refusing:
            return refusals.refuse(message, reason, "server")
        if unlisted := self.lister.unlisted(message):
            return self.lister.hold(request, unlisted)
        if method in CALLS:
            verdict = screen.call(request)
            return (
                refusals.refuse(message, verdict) if isinstance(verdict, str) else self._let_through(verdict)
            )
        if method == LISTEN:
            self._announcer.listen(message)
        cursor = dig(message, "params", "cursor")
        walk = screen.shelves[LISTS[method]].pass_for(cursor) if method in LISTS else None
        self._at_server.add(Open(message["id"], method, walk, first_page=cursor is None))
        return [request]

    def unreadable(self, found: list[tuple[bool, Json]], cause: str) -> list[Action]:
        """`found` is (is a request, id) of each message that may have been meant. Nobody is left waiting."""
        reason = f"a message from the client was not forwarded, as {cause}"
        actions: list[Action] = [Blocked("message", reason)]
        for is_request, request_id in dict.fromkeys(found or [(True, None)]):
            if is_request:
                code = protocol.PARSE_ERROR if request_id is None else protocol.INVALID_REQUEST
                actions.append(ToClient(refusals.failure(request_id, reason, code)))
            elif request := self._at_client.find(request_id):
                self._at_client.close(request)
                actions.append(ToServer(refusals.failure(request.id, reason)))
        return actions

    def _answer(self, message: Json, line: bytes | None) -> list[Action]:
        request_id = message.get("id")
        request = self._at_client.find(request_id)
        if request is None and self._at_client.is_late(request_id):
            return []
        if request is None or request.id != request_id:
            return self.unreadable([(False, request_id)], "it answers no open request")
        self._at_client.close(request)
        if reason := self._screen.refusing:
            return [ToServer(refusals.failure(request.id, reason))]
        return [ToServer(message, line)]

    def _notification(self, message: Json, line: bytes | None) -> list[Action]:
        if message["method"] == CANCELLED:
            return self._cancellation(message, line)
        # Without `initialized`, the server would be of no use once the lock is repaired.
        if self._screen.refusing and message["method"] != INITIALIZED:
            return []
        return [ToServer(message, line)]

    def _cancellation(self, message: Json, line: bytes | None) -> list[Action]:
        request_id = dig(message, "params", "requestId")
        if self.lister.cancel(request_id):
            return []
        request = self._at_server.find(request_id)
        if request is None or request.own:
            return [] if request or self._screen.refusing else [ToServer(message, line)]
        self._at_server.give_up(request)
        self._announcer.forget(request.id)
        finished = [Finished(request.id, "cancelled")] if request.method in CALLS else []
        return [*finished, ToServer(message, line)]


def _introduction(request: Json) -> Opened:
    params = request.get("params")
    client = dig(params, "clientInfo") or dig(params, "_meta", protocol.CLIENT_KEY)
    version = protocol.modern_version(request) or dig(params, "protocolVersion")
    said = dig(client, "name"), dig(client, "version"), version
    return Opened(*(text if isinstance(text, str) else "" for text in said))
