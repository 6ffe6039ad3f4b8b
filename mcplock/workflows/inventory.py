"""Every server that the configs or the lock know, with what each says about it."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mcplock.configs import discover, resolve
from mcplock.configs.model import Configured
from mcplock.core.items import LAUNCH, Definition
from mcplock.core.launch import Launch
from mcplock.core.lock import Entry
from mcplock.core.results import Problem
from mcplock.errors import McplockError
from mcplock.lockfile.document import LockDocument
from mcplock.project import Project
from mcplock.transport.channel import Endpoint


class Start(NamedTuple):
    """One way to start a server."""

    server: str
    pinned: Definition
    configured: tuple[Configured, ...] = ()  # none where the lock alone knows the server

    @property
    def launch(self) -> Launch:
        return Launch.from_json(self.pinned.value)

    @property
    def guarded(self) -> bool:
        return all(one.wrapped for one in self.configured)

    def endpoint(self, root: str) -> Endpoint:
        if self.configured:
            return resolve.from_config(self.configured[0], root, os.environ)
        return resolve.from_lock(self.server, self.launch, root, os.environ)


class Server(NamedTuple):
    name: str
    entry: Entry | None  # with only its launch's text checked so far
    configured: tuple[Configured, ...]
    left: tuple[str, ...]  # configs that the entry names, and that no longer have the server
    missing: tuple[str, ...]  # configs that the entry names, and that do not exist
    error: McplockError | None  # its entry, or a config that has it, cannot be read

    @property
    def disabled(self) -> bool:
        return bool(self.configured) and all(one.disabled for one in self.configured)

    @property
    def lock_only(self) -> bool:
        return not self.configured and not (self.entry and self.entry.configs)

    def starts(self) -> list[Start]:
        """The distinct launches in the configs or, for a server in none, those in the lock."""
        if self.entry and self.lock_only:
            return [Start(self.name, text) for text in self.entry.pin(LAUNCH).texts()]
        same: dict[Definition, list[Configured]] = {}
        for one in self.configured:
            if not one.disabled:
                same.setdefault(one.launch.pinned(), []).append(one)
        return [Start(self.name, pinned, tuple(configured)) for pinned, configured in same.items()]


class Inventory(NamedTuple):
    servers: Mapping[str, Server]
    errors: tuple[McplockError, ...]

    def check_known(self, project: Project, names: Sequence[str]) -> None:
        """A name that nobody knows is an error, never an empty success."""
        for name in names:
            if name not in self.servers:
                raise self.errors[0] if self.errors else project.unknown(name, list(self.servers))

    def select(self, project: Project, names: Sequence[str]) -> list[Server]:
        """The named servers, or all."""
        self.check_known(project, names)
        return [self.servers[name] for name in self.servers if not names or name in names]


def take(project: Project, explicit: Sequence[str] = ()) -> Inventory:
    _ = project.policy  # a damaged one stops everything
    found = discover.load(
        project.root,
        explicit=explicit,
        named=named_configs(project.lock),
        user=project.user,
        lock=project.lock_path,
        policy=project.named_policy,
    )
    return Inventory(_Servers(project.lock, found), tuple(found.errors))


def named_configs(lock: LockDocument) -> set[str]:
    named: set[str] = set()
    for name in lock.names:
        with contextlib.suppress(McplockError):  # reported with that server
            named.update(lock.configs(name))
    return named


class _Servers(Mapping[str, Server]):
    """An entry is read when it is asked for, so that the first servers start while the others are read."""

    def __init__(self, lock: LockDocument, found: discover.Inventory) -> None:
        self._lock = lock
        self._found = found
        names = sorted({*lock.names, *(one.name for one in found.servers), *found.broken})
        self._configured: dict[str, list[Configured]] = {name: [] for name in names}
        for one in found.servers:
            self._configured[one.name].append(one)

    def __iter__(self) -> Iterator[str]:
        return iter(self._configured)

    def __len__(self) -> int:
        return len(self._configured)

    def __getitem__(self, name: str) -> Server:
        configured, found = tuple(self._configured[name]), self._found
        entry, error = None, found.broken.get(name)
        try:
            entry = self._lock.entry_to_launch(name) if name in self._lock else None
        except McplockError as damage:
            error = damage
        absent = set(entry.configs if entry else ()) - {one.source for one in configured}
        if not error and (unread := sorted(absent - found.read - found.missing)):
            error = McplockError(f"Its config {unread[0]} could not be read.", "Correct that file first.")
        left, missing = sorted(absent & found.read), sorted(absent & found.missing)
        return Server(name, entry, configured, tuple(left), tuple(missing), error)


def membership(project: Project, server: Server) -> tuple[list[Problem], list[McplockError]]:
    """Where the configs and the lock disagree on whether the server exists."""
    if server.entry is None:
        where = server.configured[0].source
        hint = f"Record it with `{project.command('lock', server.name)}`."
        return [Problem("not-in-lock", f"It is configured in {where}, but is not in the lock.", hint)], []
    if server.configured:
        hint = f"If that is intended, record it with `{project.command('lock', server.name)}`."
    else:
        hint = f"If it is gone for good, run `{project.command('remove', server.name)}`."
    return (
        [Problem("left-config", f"It is no longer in {source}.", hint) for source in server.left],
        [McplockError(f"Its config {source} does not exist.", hint) for source in server.missing],
    )
