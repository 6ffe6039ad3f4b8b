"""Messages in, decisions out. The driver calls one method at a time, and carries out what it returns."""

from collections.abc import Callable

from mcplock.core import messages
from mcplock.core.events import Action, Blocked, Call, RequestId
from mcplock.core.guard import refusals
from mcplock.core.guard.announcer import Announcer
from mcplock.core.guard.client_side import ClientSide
from mcplock.core.guard.ledger import Ledger, Open
from mcplock.core.guard.methods import LISTEN
from mcplock.core.guard.screen import Screen
from mcplock.core.guard.server_side import ServerSide
from mcplock.core.items import LISTINGS
from mcplock.core.messages import Unreadable
from mcplock.core.strictjson import Json
from mcplock.core.trust import Trust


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
        self.screen = screen = Screen(trust, carries, strict=strict)
        self._announcer = announcer = Announcer()
        self._at_server, at_client = Ledger(), Ledger()
        self._client = ClientSide(screen, self._at_server, at_client, announcer, token, self._let_through)
        self._lister = self._client.lister
        self._server = ServerSide(screen, self._at_server, at_client, announcer, self._lister)

    @property
    def refusing(self) -> str:
        """Why nothing passes; empty if things may."""
        return self.screen.refusing

    @property
    def holding(self) -> bool:
        return bool(self._lister.held)

    @property
    def busy(self) -> bool:
        return self.holding or any(request.method != LISTEN for request in self._at_server.all())

    # Lines from the wire. A batch is taken apart, and each of its messages judged and sent by itself.

    def from_client(self, line: bytes) -> list[Action]:
        return _read(line, self.client_message, self._client.unreadable)

    def from_server(self, line: bytes) -> list[Action]:
        return _read(line, self.server_message, self._server.unreadable)

    def unreadable_from_client(self, cause: str) -> list[Action]:
        return self._client.unreadable([], cause)

    # Messages that are well-formed. `line` is sent in place of one that passes unchanged.

    def client_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        return self._client.message(message, line)

    def server_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        return self._server.message(message, line)

    # News from the driver

    def relock(self, trust: Trust) -> list[Action]:
        self.screen.relock(trust)
        return [*self._announcer.changed(LISTINGS)]

    def lock_out(self, reason: str) -> list[Action]:
        """The lock can no longer be relied on. Nothing passes until `relock`."""
        self.screen.lockout = reason
        return [
            Blocked("server", reason),
            *self._lister.refuse_all(reason),
            *self._announcer.changed(LISTINGS),
        ]

    def tick(self) -> list[Action]:
        """Called a few times a second, for whatever waits on a clock."""
        return []

    def fail(self, request_id: RequestId | None, reason: str) -> list[Action]:
        """The server will not answer this request or, with None, any that waits for it."""
        return self._server.fail(request_id, reason)

    def abandon(self, call: Call, reason: str) -> list[Action]:
        """Refuse a `Call` that the driver has not sent."""
        self._at_server.close(_open(call))
        return refusals.refuse(call.request.message, reason, advice=refusals.TELL)

    def _let_through(self, call: Call) -> list[Action]:
        self._at_server.add(_open(call))
        return [call]


def _open(call: Call) -> Open:
    return Open(call.id, call.request.message["method"])


def _read(
    line: bytes,
    judge: Callable[[Json, bytes | None], list[Action]],
    unreadable: Callable[[list[tuple[bool, Json]], str], list[Action]],
) -> list[Action]:
    try:
        batch = messages.read(line)
    except Unreadable as error:
        return unreadable(list(messages.salvage(line)), str(error))
    if line.lstrip().startswith(b"["):
        return [action for message in batch for action in judge(message, None)]
    return judge(batch[0], line)
