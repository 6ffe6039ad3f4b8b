"""Every configured server. Nothing is expanded here, and no variable's value is read."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcplock import files, limits
from mcplock.configs import dialect, document, entries, places
from mcplock.configs.document import Entry
from mcplock.configs.model import Configured, Target
from mcplock.configs.places import Place
from mcplock.core.launch import Launch
from mcplock.errors import McplockError
from mcplock.files import LOCK_NAME


class Inventory(NamedTuple):
    servers: list[Configured]
    errors: list[McplockError]  # of whole files
    read: set[str]  # sources whose servers are all in `servers` or `broken`
    missing: set[str]  # sources that the lock names, and that do not exist
    broken: dict[str, McplockError]  # servers whose own entry is unusable


def load(
    root: str,
    *,
    explicit: Sequence[str] = (),
    named: Iterable[str] = (),
    user: bool = False,
    lock: str = "",
    policy: str | None = None,
) -> Inventory:
    """`root` is the lock's folder, and `lock` its path if that is not mcplock.yaml there."""
    root = os.path.abspath(root)
    target = Target(lock or os.path.join(root, LOCK_NAME), policy)
    found, missing = locate(root, explicit, named, user)
    inventory = Inventory([], [], set(), missing, {})
    for source, place in found.items():
        try:
            data = files.read_bytes(place.path, limits.CONFIG_BYTES)
            written = document.entries(document.parse(data, place), place)
        except McplockError as error:
            inventory.errors.append(error)
            continue
        inventory.read.add(source)
        for entry in filter(entries.is_server, written):
            try:
                inventory.servers.append(configured(entry, source, target))
            except McplockError as error:
                inventory.broken.setdefault(entry.name.encode(errors="backslashreplace").decode(), error)
    return inventory


def locate(
    root: str, explicit: Sequence[str], named: Iterable[str], user: bool
) -> tuple[dict[str, Place], set[str]]:
    """The configs by source, and those of `named` that do not exist."""
    if explicit:
        found = [places.identify(os.path.abspath(os.path.expanduser(path)), root) for path in explicit]
    elif user:
        found = places.personal()
    else:
        found = places.in_project(root)
        if not found and not places.inside(os.getcwd(), os.path.realpath(root)):  # a lock kept apart
            found = places.in_project(os.getcwd())
    sources, missing = {place.source(root): place for place in found}, set()
    for source in sorted(set(named) - sources.keys()):
        path = os.path.normpath(os.path.join(root, source if "\0" in source else os.path.expanduser(source)))
        if os.path.lexists(path):
            sources[source] = places.identify(path, root)
        else:
            missing.add(source)
    return sources, missing


def configured(entry: Entry, source: str, target: Target) -> Configured:
    """Raises McplockError if the entry cannot be used, unless it is disabled."""
    disabled = entry.switched_off or bool(entries.switches(entry))
    server = Configured(entry.name, Launch("stdio"), entry.place.path, source, entry.client.name, disabled)
    server = server._replace(may_start=not entries.is_surely_off(entry))
    try:
        if not entry.name.strip() or entry.name.encode(errors="replace").decode() != entry.name:
            raise ValueError("its name is empty, or is not valid Unicode")
        reading, guarded = _seen_through(entries.connection(entry), target)
    except ValueError as error:
        if disabled and entry.name.isprintable():
            return server
        message = f'{files.shown(entry.place.path)}: the server "{entry.name}" cannot be used: {error}.'
        raise McplockError(message, "Correct its entry, or disable it.") from None
    return server._replace(
        launch=reading.launch, wrapped=guarded, oauth=reading.oauth, verbatim=reading.verbatim
    )


def start_folder(entry: Entry, launch: Launch, root: str) -> str | None:
    """Where the client starts the entry's command. None where that cannot be told from the config."""
    if "${" in launch.cwd or launch.cwd.startswith("~"):
        return None
    if entry.place.personal and not os.path.isabs(launch.cwd):
        return None
    return os.path.join(root, launch.cwd or dialect.Dialect(entry, root).offset)


def _seen_through(entry: Entry, target: Target) -> tuple[entries.Reading, bool]:
    """The server, and whether it is guarded.

    Anything short of our own proxy on this lock is read as the command that it is, which nobody approved.
    """
    root = os.path.dirname(target.lock)
    as_written = entries.read(entry, root)
    if "proxy" not in as_written.launch.args:
        return as_written, False
    from mcplock.configs import wrapped

    call, folder = wrapped.call_in(entry), start_folder(entry, as_written.launch, root)
    if not call or not wrapped.is_genuine(entry, call, folder, target.lock):
        return as_written, False
    inner = wrapped.unwrapped(entry, call)
    if not inner:
        return as_written, False
    reading = entries.read(inner, root)
    if not wrapped.supplies_honestly(as_written.launch, reading.launch):
        return as_written, False
    return reading, wrapped.keeps_policy(entry, call, folder, target)
