"""One server's approvals, kept current while a guard runs."""

import os
import time
from collections.abc import Callable
from datetime import datetime

from mcplock.core.items import LAUNCH, Definition
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project


class Watch:
    """Make it before the first read, so that no change can fall between the two."""

    def __init__(self, project: Project, server: str) -> None:
        self.project = project
        self.server = server
        self._stamp = self._stamps()
        self._expiry: datetime | None = None
        self._trust: Trust | None = None

    def trust(self, launch: Definition | None = None) -> Trust:
        """Raises McplockError where nothing may pass. `launch` is the one in use, which must stay approved."""
        self._trust = None
        trust = usable(self.project.trust(self.server))
        if launch and not trust.match(LAUNCH, launch):
            raise McplockError(
                f"The launch of {self.server} is no longer approved.", "Review it, then restart."
            )
        self._trust, self._expiry = trust, trust.next_expiry()
        return trust

    def stale(self) -> bool:
        """Cheap enough to ask before every message."""
        return self._stamps() != self._stamp or bool(self._expiry and time.time() >= self._expiry.timestamp())

    def reload(self, launch: Definition | None, on_read: Callable[[str], object]) -> Trust | None:
        """The new approvals; None if they are the same for this server. `on_read` gets the lock's digest."""
        before, expiry = self._trust, self._expiry
        self._stamp, self._expiry, self.project = self._stamps(), None, self.project.again()
        trust = self.trust(launch)
        on_read(self.project.lock.digest)
        same = (
            before and (before.entry, before.policy) == (trust.entry, trust.policy) and expiry == self._expiry
        )
        return None if same else trust

    def _stamps(self) -> tuple[object, object]:
        # `access` first: a missing policy is the common case, and an exception is slow.
        policy = self.project.policy_path
        return _stamp(self.project.lock_path), os.access(policy, os.F_OK) and _stamp(policy)


def usable(trust: Trust) -> Trust:
    for problem in trust.problems():
        raise McplockError(f"{trust.entry.name}: {problem.message}", problem.hint)
    if trust.entry.pin(LAUNCH).denial:
        raise McplockError(f"The launch of {trust.entry.name} is denied.", "Approve it by name to lift that.")
    return trust


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
