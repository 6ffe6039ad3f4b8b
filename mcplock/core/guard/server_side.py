"""What becomes of each message from the server. An answer is read by what its request asked for."""

from mcplock import limits
from mcplock.core import protocol
from mcplock.core.events import Action, Blocked, Finished, Outcome, Served, ToClient, ToServer
from mcplock.core.guard import refusals
from mcplock.core.guard.announcer import Announcer
from mcplock.core.guard.ledger import Ledger, Open
from mcplock.core.guard.lister import Lister
from mcplock.core.guard.methods import ACKNOWLEDGED, CALLS, CANCELLED, CHANGES, LISTEN, LISTS, OPENINGS
from mcplock.core.guard.screen import Screen
from mcplock.core.messages import Unreadable
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

_SAMPLING_REFUSED = "a sampling request holds tools that are not approved"


class ServerSide:
    def __init__(
        self, screen: Screen, at_server: Ledger, at_client: Ledger, announcer: Announcer, lister: Lister
    ) -> None:
        self._screen = screen
        self._at_server = at_server
        self._at_client = at_client
        self._announcer = announcer
        self._lister = lister

    def message(self, message: Json, line: bytes | None) -> list[Action]:
        is_request, request_id = "method" in message, message.get("id")
        try:
            if is_request:
                return self._request_or_notification(message, line)
            request = self._at_server.find(request_id)
            if request is None:
                late = self._at_server.is_late(request_id)
                return [] if late else self.unreadable([], "it answers no open request")
            if request.id != request_id:
                raise Unreadable("its id is of another type than that of the request")
            return self._answer(request, message, line)
        except Unreadable as error:
            return self.unreadable([(is_request, request_id)], str(error))

    def unreadable(self, found: list[tuple[bool, Json]], cause: str) -> list[Action]:
        """`found` is (is a request, id) of each message that may have been meant. Nobody is left waiting."""
        reason = f"a message from the server was not forwarded, as {cause}"
        actions: list[Action] = [Blocked("message", reason)]
        for is_request, request_id in dict.fromkeys(found):
            if not is_request:
                actions += self.fail(request_id, reason)
            elif request_id is not None:
                actions.append(ToServer(refusals.failure(request_id, reason, protocol.INVALID_REQUEST)))
        return actions

    def fail(self, request_id: Json, reason: str) -> list[Action]:
        """Answer a request in the server's place or, with None, all that wait for it."""
        if request_id is not None:
            request = self._at_server.find(request_id)
            return self._end(request, refusals.failure(request.id, reason), reason) if request else []
        actions = self._lister.refuse_all(reason)
        for request in self._at_server.all():
            actions += self.fail(request.id, reason)
        return actions

    def _request_or_notification(self, message: Json, line: bytes | None) -> list[Action]:
        method = message["method"]
        if listing := CHANGES.get(method):
            self._screen.shelves[listing].invalidate()
        blocks = self._screen.sampling(message)
        if reason := _SAMPLING_REFUSED if blocks else self._screen.refusing:
            answer = [ToServer(refusals.failure(message["id"], reason))] if "id" in message else []
            return [*blocks, *answer]
        if "id" in message:
            if self._at_client.find(message["id"]) or len(self._at_client) >= limits.OPEN_REQUESTS:
                raise Unreadable("its id is already in use, or too many requests are open")
            self._at_client.add(Open(message["id"], method))
        elif method == CANCELLED and (request := self._at_client.find(dig(message, "params", "requestId"))):
            self._at_client.give_up(request)
        elif method == ACKNOWLEDGED and (changed := self._announcer.acknowledge(message)):
            return [ToClient(changed)]
        return [ToClient(message, line)]

    def _answer(self, request: Open, message: Json, line: bytes | None) -> list[Action]:
        """The request stays open until its answer has been read, so that a bad one can still fail it."""
        if blocks := self._screen.sampling(message):
            return [*blocks, *self._withhold(request, _SAMPLING_REFUSED)]
        if request.own and request.walk:
            return self._lister.answered(request, request.walk, message)
        unknown = request.method == LISTEN and dig(message, "error", "code") == protocol.METHOD_NOT_FOUND
        if unknown and (acknowledgement := self._announcer.stand_in(request.id)):
            return [ToClient(acknowledgement)]
        actions = self._passing(request, message, line)
        if reason := self._screen.refusing:  # perhaps because of this very answer
            actions = [action for action in actions if not isinstance(action, Served | ToClient | Finished)]
            return actions + self._withhold(request, reason)
        self._at_server.close(request)
        self._announcer.forget(request.id)
        return actions

    def _passing(self, request: Open, message: Json, line: bytes | None) -> list[Action]:
        """An answer that carries definitions is rebuilt from what was checked. Any other is sent as it came."""
        if request.method in CALLS:
            code = dig(message, "error", "code")
            finished = Finished(request.id, _outcome(message), code if type(code) is int else None)
            return [finished, ToClient(message, line)]
        if "result" in message and request.walk:
            listing, first = LISTS[request.method], request.first_page
            result, events, outdated = self._screen.page(
                listing, request.walk, message["result"], first=first
            )
            announcements = self._announcer.changed([listing]) if outdated else []
            return [*events, ToClient(protocol.result(request.id, result)), *announcements]
        if "result" in message and request.method in OPENINGS:
            result, events = self._screen.opening(message["result"])
            result = self._announcer.opened(result, legacy=request.method == "initialize")
            return [*events, ToClient(protocol.result(request.id, result))]
        return [ToClient(message, line)]

    def _withhold(self, request: Open, reason: str) -> list[Action]:
        return self._end(request, protocol.error(request.id, protocol.REFUSED, refusals.text(reason)), reason)

    def _end(self, request: Open, error: Json, reason: str) -> list[Action]:
        if request.own:
            return self._lister.failed(request, reason)
        self._at_server.give_up(request)
        self._announcer.forget(request.id)
        finished = [Finished(request.id, "failed")] if request.method in CALLS else []
        return [*finished, ToClient(error)]


def _outcome(answer: Json) -> Outcome:
    result = answer.get("result")
    if not isinstance(result, dict):
        return "error"
    if result.get("resultType") == "input_required":
        return "input-required"
    if result.get("resultType") == "task" or "task" in result:
        return "task"
    return "tool-error" if result.get("isError") is True else "ok"
