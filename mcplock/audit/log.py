"""The writer that the proxy and the Python wrapper use: one instance, and one chain, for each connection."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mcplock import limits
from mcplock.audit import layout, records
from mcplock.audit.chain import Chain
from mcplock.audit.records import Fields
from mcplock.audit.retention import Sweeper
from mcplock.audit.store import Store
from mcplock.core.events import Blocked, Call, Event, Finished, Opened, RequestId, Served
from mcplock.core.items import Definition, Kind
from mcplock.errors import McplockError

FORMAT = 1


class _OldPart(NamedTuple):
    number: int
    last_seq: int
    size: int
    ended: float


class AuditLog:
    """Not safe for two threads at once. Only `write` raises."""

    def __init__(
        self,
        folder: str | None,
        *,
        server: str,
        launch: Definition | None,
        lock_digest: str,
        redact: Callable[[str], str],
    ) -> None:
        self.connection = layout.new_connection()
        self._folder = layout.Folder(folder)
        self._chain = Chain(self._folder, self.connection, server)
        self._store = Store(self._folder, self.connection, 0)
        self._describe = records.Describer(redact)
        self._sweeper = Sweeper(self._folder)
        self._about: Fields = {"format": FORMAT, **records.process(), "lock": lock_digest}
        self._about |= {"launch": launch and launch.value, "launch_digest": launch and launch.digest}
        self._lists: dict[Kind, list[Served]] = {}
        self._calls: dict[RequestId, records.OpenCall] = {}
        self._old_parts: deque[_OldPart] = deque()
        self._kept_from = 1
        self._full_at = self._lost = 0
        self._stale_at = 0.0
        self._introduced = self._closed = False
        with contextlib.suppress(OSError):  # the first `write` tries again, and says why it cannot
            self._prepare()

    def write(self, event: Event) -> None:
        """Hand the event's record to the operating system, or raise McplockError. Later calls may work."""
        if isinstance(event, Call):
            self._record(*self._describe.call(event))
            if len(self._calls) >= limits.OPEN_REQUESTS:
                del self._calls[next(iter(self._calls))]
            self._calls[event.id] = self._chain.seq, event.item, time.monotonic_ns()
        elif isinstance(event, Finished):
            self._record(records.finished(event, self._calls.pop(event.id, None)))
        elif isinstance(event, Served):
            try:
                self._record(*records.served(event))
            finally:
                self._remember(event)
        elif isinstance(event, Blocked):
            self._record(*self._describe.blocked(event))
        elif isinstance(event, Opened):
            client = self._describe.opened(event)
            self._about |= client
            self._record({"event": "client", **client})
        else:
            self._record(*self._describe.confirmed(event))

    def relocked(self, lock_digest: str) -> None:
        """If this cannot be written now, the record that resumes the log has the new digest."""
        self._about["lock"] = lock_digest
        with contextlib.suppress(McplockError):
            self._record({"event": "relocked", "lock": lock_digest})

    def close(self, reason: str) -> None:
        """If this cannot be written, the connection will look as if it had crashed."""
        with contextlib.suppress(McplockError):
            for request in list(self._calls):
                self.write(Finished(request, "failed"))
            self._record({"event": "closed", "reason": self._describe.text(reason)})
        self._closed = True
        self._sweeper.finish()
        self._chain.close()

    def _record(self, fields: Fields, texts: Sequence[Definition] = ()) -> None:
        if self._closed:
            raise McplockError("The audit log of this connection is closed.", "Connect again.")
        try:
            self._prepare()
            if texts:
                self._store.keep(texts)
            self._chain.append(fields)
        except OSError as error:
            self._lost += 1
            self._introduced = False
            raise McplockError(
                f"Cannot write the audit log in {self._folder.path}: {error.strerror or error}.",
                "Check the folder, its permissions and its free space, or name another with --audit-dir.",
            ) from None

    def _prepare(self) -> None:
        chain = self._chain
        if not chain.in_place() or (
            self._introduced
            and (chain.size + self._store.size >= self._full_at or time.time() >= self._stale_at)
        ):
            self._next_part()
        if not self._introduced:
            self._introduce()

    def _next_part(self) -> None:
        chain = self._chain
        ended = _OldPart(chain.part, chain.seq, chain.size + self._store.size, time.time())
        chain.next_part()
        if ended.number:
            self._old_parts.append(ended)
        self._store = Store(self._folder, self.connection, chain.part)
        self._introduced = False
        self._full_at = 0
        self._stale_at = time.time() + layout.DAY

    def _introduce(self) -> None:
        """Say who is connected and what they can see, so that a part makes sense without the earlier ones.

        The same goes for what follows a failure, when a list may have been served without its record.
        """
        expired = self._expired_parts()
        if expired:
            self._kept_from = max(self._kept_from, expired[-1].last_seq + 1)
        event = "continued" if self._chain.seq else "connection"
        self._chain.append({"event": event, **self._about, "kept_from": self._kept_from, "lost": self._lost})
        self._lost = 0
        for part in expired:  # only now that the chain says so
            self._old_parts.popleft()
            for path in (self._folder.part, self._folder.uses):
                with contextlib.suppress(OSError):
                    os.unlink(path(self.connection, part.number))
        for pages in self._lists.values():
            for fields, texts in map(records.served, pages):
                self._store.keep(texts)
                self._chain.append(fields | {"repeated": True})
        if not self._full_at:
            self._full_at = self._chain.size + self._store.size + limits.AUDIT_PART_BYTES
            self._sweeper.start(at_once=self._chain.part > 1)
        self._introduced = True

    def _expired_parts(self) -> list[_OldPart]:
        excess = sum(part.size for part in self._old_parts) + limits.AUDIT_PART_BYTES
        excess -= limits.AUDIT_CONNECTION_BYTES
        oldest, expired = time.time() - limits.AUDIT_DAYS * layout.DAY, []
        for part in self._old_parts:
            if excess <= 0 and part.ended >= oldest:
                break
            expired.append(part)
            excess -= part.size
        return expired

    def _remember(self, page: Served) -> None:
        pages = self._lists.setdefault(page.kind, [])
        if page.first_page:
            pages.clear()
        # A client that asks for a later page again and again must not fill the memory.
        if len(pages) < limits.PAGES and not (pages and pages[-1].last_page):
            pages.append(page)
