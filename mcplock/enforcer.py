"""The guard with what surrounds it in the proxy and in the Python wrapper: the lock on disk, alarms, the log."""

import os
from typing import TYPE_CHECKING, NamedTuple

from mcplock.alarms import Alarms
from mcplock.core.events import Action, Blocked, Call, Event, Served, ToClient, ToServer
from mcplock.core.guard.machine import Guard
from mcplock.core.items import Definition
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.watch import Watch

if TYPE_CHECKING:
    from mcplock.audit.log import AuditLog


class Outgoing(NamedTuple):
    """A message for the server, with the definition of the tool that it calls."""

    message: Json
    line: bytes | None
    tool: Json = None


def token() -> str:
    return os.urandom(16).hex()


class Enforcer:
    """Not for two threads at once."""

    def __init__(
        self, guard: Guard, watch: Watch, alarms: Alarms, log: "AuditLog | None", launch: Definition | None
    ) -> None:
        self.guard = guard
        self._watch = watch
        self._alarms = alarms
        self._log = log
        self._launch = launch

    def refresh(self) -> list[Action]:
        """Bring a changed lock or policy, or an expiry, into effect. Call it before each request."""
        if not self._watch.stale():
            return []
        try:
            trust = self._watch.reload(self._launch, self._log.relocked if self._log else lambda digest: None)
        except McplockError as error:
            self._alarms.error(error)
            return self.guard.lock_out(error.message)
        return self.guard.relock(trust) if trust else []

    def carry_out(self, actions: list[Action]) -> list[ToClient | Outgoing]:
        """Log and raise alarms; return what is to be sent. A call that cannot be logged is refused."""
        messages: list[ToClient | Outgoing] = []
        for action in actions:
            if isinstance(action, ToClient):
                messages.append(action)
            elif isinstance(action, ToServer):
                messages.append(Outgoing(*action))
            elif not isinstance(action, Call):
                self._note(action)
            elif failure := self._note(action):
                reason = f"the call could not be written to the audit log. {failure.message}"
                messages += self.carry_out(self.guard.abandon(action, reason))
            else:
                messages.append(Outgoing(*action.request, action.definition.value))
        if self._alarms.withheld and not any(map(_continues_a_list, actions)):
            self._alarms.flush()
        return messages

    def close(self, reason: str) -> None:
        self._alarms.flush()
        if self._log:
            self._log.close(reason)

    def _note(self, event: Event) -> McplockError | None:
        if isinstance(event, Blocked):
            denied = event.item and self.guard.screen.trust.entry.pin(event.item).denial
            self._alarms.blocked(event, denied=bool(denied))
        try:
            if self._log:
                self._log.write(event)
        except McplockError as error:
            self._alarms.error(error)
            return error
        return None


def _continues_a_list(action: Action) -> bool:
    """Alarms wait for a list's last page, so that they can be told together."""
    if isinstance(action, Served):
        return not action.last_page
    return isinstance(action, ToServer) and dig(action.message, "params", "cursor") is not None
