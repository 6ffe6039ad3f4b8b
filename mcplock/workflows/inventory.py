"""Every server that the configs or the lock know, with what each says about it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from mcplock.configs import discover, resolve
from mcplock.configs.model import Configured
from mcplock.core.items import LAUNCH, Definition
from mcplock.core.launch import Launch
from mcplock.core.lock import Entry
from mcplock.core.results import Problem
from mcplock.errors import McplockError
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
    servers: dict[str, Server]
    errors: tuple[McplockError, ...]

    def select(self, project: Project, names: Sequence[str]) -> list[Server]:
        """The named servers, or all. A name that nobody knows is an error, never an empty success."""
        for name in names:
            if name not in self.servers:
                raise self.errors[0] if self.errors else project.unknown(name, list(self.servers))
        return [server for server in self.servers.values() if not names or server.name in names]


def take(project: Project, explicit: Sequence[str] = ()) -> Inventory:
    _ = project.policy  # a damaged one stops everything
    entries: dict[str, Entry] = {}
    damaged: dict[str, McplockError] = {}
    for name in project.lock.names:
        try:
            entries[name] = project.lock.entry_to_launch(name)
        except McplockError as error:
            damaged[name] = error
    named = sorted({source for entry in entries.values() for source in entry.configs})
    found = discover.load(project.root, explicit=explicit, named=named, user=project.user)
    configured: dict[str, list[Configured]] = {}
    for one in found.servers:
        configured.setdefault(one.name, []).append(one)

    def server(name: str) -> Server:
        entry, error = entries.get(name), damaged.get(name) or found.broken.get(name)
        absent = set(entry.configs if entry else ()) - {one.source for one in configured.get(name, ())}
        if unread := sorted(absent - found.read - found.missing):
            error = error or McplockError(
                f"Its config {unread[0]} could not be read.", "Correct that file first."
            )
        left, missing = sorted(absent & found.read), sorted(absent & found.missing)
        return Server(name, entry, tuple(configured.get(name, ())), tuple(left), tuple(missing), error)

    names = sorted({*project.lock.names, *configured, *found.broken})
    return Inventory({name: server(name) for name in names}, tuple(found.errors))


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
