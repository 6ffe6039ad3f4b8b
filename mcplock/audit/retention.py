"""Removing connections that have ended, by age and by size, and the definitions that only they used.

A running connection is never touched here: it drops its own oldest parts, and says so in its chain.
"""

import contextlib
import os
import threading
import time
from collections import Counter
from typing import NamedTuple

from mcplock import files, limits
from mcplock.audit import layout
from mcplock.errors import McplockError
from mcplock.files import BLOCK_BYTES

EVERY_SECONDS = 600
START_UP_SECONDS = 10  # a sweep waits this long, so as not to slow the first list
FRESH_SECONDS = 2  # a file this new may belong to a writer that we have not seen; also covers coarse clocks
REMEMBERED = 100_000  # names of removed connections


class Sweeper:
    """Sweeps in the background, since the time that it takes grows with the folder."""

    def __init__(self, folder: layout.Folder) -> None:
        self._folder = folder
        self._now = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, *, at_once: bool) -> None:
        if at_once:
            self._now.set()
        if not (self._thread and self._thread.is_alive()) and (at_once or self._due()):
            thread = threading.Thread(target=self._run, name="mcplock-audit-sweep", daemon=True)
            with contextlib.suppress(RuntimeError):  # out of threads, or the interpreter is exiting
                thread.start()
                self._thread = thread

    def finish(self) -> None:
        self._now.set()
        if self._thread:
            self._thread.join()

    def _due(self) -> bool:
        return abs(time.time() - _modified(self._folder.swept)) > EVERY_SECONDS

    def _run(self) -> None:
        self._now.wait(START_UP_SECONDS)
        with contextlib.suppress(OSError, McplockError):  # the next sweep tries again
            sweep(self._folder)


class _Connection(NamedTuple):
    ended: float
    name: str
    paths: list[str]  # the head is last, so that an interrupted removal is found again
    uses: list[str]


def sweep(folder: layout.Folder) -> None:
    with open(folder.swept, "ab", opener=layout.private) as stamp:
        if not layout.try_lock(stamp.fileno()):
            return
        began = time.time()
        connections = _survey(folder)
        users = Counter(digest for connection in connections for digest in _used_by(connection))
        stored = [found[1] for found in layout.named(folder.definitions, r"([0-9a-f]{64})\.json")]
        sizes = {digest: _size(folder.definition(digest)) for digest in stored}
        _remove(folder, _choose(folder, connections, users, sizes, began))
        for digest in stored:
            if not users[digest]:
                _remove_unless_fresh(folder.definition(digest), began)
        for leftover in layout.named(folder.definitions, rf"({layout.CONNECTION})\.tmp"):
            if not folder.is_running(leftover[1]):
                _unlink(os.path.join(folder.definitions, leftover[0]))
        os.utime(folder.swept)


def _survey(folder: layout.Folder) -> list[_Connection]:
    uses: dict[str, list[str]] = {}
    for found in layout.named(folder.index, rf"({layout.CONNECTION})\.\d+\.uses"):
        uses.setdefault(found[1], []).append(os.path.join(folder.index, found[0]))
    parts, connections = folder.connections(), []
    for name in parts.keys() | uses.keys():
        logs = [folder.part(name, number) for number in parts.get(name, ())]
        ended = max(map(_modified, logs or [folder.head(name)]))
        paths = [*logs, *uses.get(name, ()), folder.head(name)]
        connections.append(_Connection(ended, name, paths, uses.get(name, [])))
    return sorted(connections)


def _choose(
    folder: layout.Folder,
    connections: list[_Connection],
    users: Counter[str],
    sizes: dict[str, int],
    now: float,
) -> list[_Connection]:
    """The connections to remove, oldest first. Takes them out of the count of `users`."""
    own = {connection.name: sum(map(_size, connection.paths)) for connection in connections}
    total = sum(own.values()) + sum(size for digest, size in sizes.items() if users[digest])
    half_removed, chosen = set(folder.expired_connections()), []
    for connection in connections:
        age = now - connection.ended
        due = age > limits.AUDIT_DAYS * layout.DAY or (total > limits.AUDIT_BYTES and age > FRESH_SECONDS)
        if (due or connection.name in half_removed) and not folder.is_running(connection.name):
            chosen.append(connection)
            used = _used_by(connection)
            users.subtract(used)
            total -= own[connection.name] + sum(sizes.get(digest, 0) for digest in used if not users[digest])
    return chosen


def _remove(folder: layout.Folder, connections: list[_Connection]) -> None:
    if not connections:
        return
    names = list(dict.fromkeys([*folder.expired_connections(), *(each.name for each in connections)]))
    kept = names[-max(REMEMBERED, len(connections)) :]
    files.replace(folder.expired, "".join(f"{name}\n" for name in kept).encode(), new_mode=0o600)
    for connection in connections:
        for path in connection.paths:
            _unlink(path)


def _remove_unless_fresh(path: str, began: float) -> None:
    """A writer may take up the definition at any moment, so look again once it is out of reach."""
    if _modified(path) < began - FRESH_SECONDS:
        aside = os.path.join(os.path.dirname(path), "removing.tmp")
        os.replace(path, aside)
        if _modified(aside) < began - FRESH_SECONDS:
            os.unlink(aside)
        else:
            os.replace(aside, path)


def _used_by(connection: _Connection) -> set[str]:
    digests: set[str] = set()
    for path in connection.uses:
        with contextlib.suppress(FileNotFoundError), open(path, encoding="ascii", errors="replace") as file:
            digests.update(file.read().split())
    return digests


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0.0


def _size(path: str) -> int:
    try:
        return max(BLOCK_BYTES, os.stat(path).st_size)
    except FileNotFoundError:
        return 0


def _unlink(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
