"""`lock`: fetch, and record what is new or changed as pending. It never approves."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mcplock import limits, revisions, seen
from mcplock.core import record, strictjson, verify
from mcplock.core.items import LAUNCH, Catalog, Definition
from mcplock.core.lock import Entry
from mcplock.core.results import OK, UNCHECKED, Report, ServerResult
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.fetcher import fetch
from mcplock.fetcher.pool import Progress, side_by_side
from mcplock.project import Project
from mcplock.workflows import inventory, reporting, unstable
from mcplock.workflows.inventory import Server, Start


class Options(NamedTuple):
    names: Sequence[str] = ()
    configs: Sequence[str] = ()
    timeout: float = limits.FETCH_SECONDS


class _Fetched(NamedTuple):
    catalog: Catalog
    notes: list[str]


def run(project: Project, options: Options, allow: Callable[[Start], None], progress: Progress) -> Report:
    """`allow` is asked about each launch that is not approved, and raises McplockError to refuse."""
    project.lock.entries()  # nothing starts from a damaged lock
    found = inventory.take(project, options.configs)
    if not found.servers and not found.errors:
        raise McplockError(
            "No MCP servers are configured here.",
            "Name a config with --config, use --user for your personal ones, or run `mcplock add NAME URL`.",
        )
    outcomes: dict[str, ServerResult] = {}
    plans: dict[str, list[Start]] = {}
    for server in found.select(project, options.names):
        try:
            if why := _left_out(project, server):
                outcomes[server.name] = ServerResult(server.name, unchecked=why)
            else:
                plans[server.name] = permitted_starts(project, server, allow)
        except McplockError as error:
            outcomes[server.name] = ServerResult(server.name, errors=(error,))

    def attempt(name: str) -> _Fetched | McplockError:
        try:
            return _fetch(project, _trust(project, name), plans[name], options.timeout)
        except McplockError as error:
            return error

    fetches = side_by_side(attempt, list(plans), progress)
    ignored = _ignored(project, [found.servers[name] for name in fetches])
    with project.editing(create=True) as (current, entries):
        for name, fetched in fetches.items():
            if isinstance(fetched, McplockError):
                outcomes[name] = ServerResult(name, errors=(fetched,))
                continue
            entry = record.fetched(_trust(current, name), fetched.catalog)
            sources = {one.source for one in found.servers[name].configured}
            configs = tuple(sorted(sources - ignored or sources))  # no other clone has an ignored one
            if configs != entry.configs:
                fetched.notes.extend(_on_configs(entry, configs, ignored))
            entries[name] = entry._replace(configs=configs)
            outcomes[name] = _pending(current.trust(entry), fetched)
    servers = tuple(outcomes[name] for name in sorted(outcomes))
    failed = found.errors or any(server.errors for server in servers)
    return reporting.report(project, "lock", servers, found.errors, UNCHECKED if failed else OK)


def run_seen(project: Project, names: Sequence[str] = ()) -> Report:
    """Record what the proxy blocked. No server is started."""
    servers, recorded = [], []
    with project.editing() as (current, entries):
        for name in names or current.lock.names:
            trust = current.trust(name)
            blocked = seen.blocked(project.lock_path, name)
            entries[name] = entry = record.seen(trust, blocked)
            recorded.append((name, blocked))
            servers.append(ServerResult(name, tuple(verify.waiting(current.trust(entry)))))
    for name, blocked in recorded:
        seen.forget(project.lock_path, name, blocked)
    return reporting.report(project, "lock", tuple(servers), (), OK)


def permitted_starts(project: Project, server: Server, allow: Callable[[Start], None]) -> list[Start]:
    if server.error:
        raise server.error
    trust = _trust(project, server.name)
    starts = server.starts()
    if not starts:
        raise McplockError(
            "Neither the lock nor a config says how to reach it.", "Give it one with `mcplock add`."
        )
    if trust.entry.pin(LAUNCH).denial:
        raise McplockError(
            "Its launch is denied.", f"Lift that with `{project.command('approve', server.name, 'launch')}`."
        )
    unapproved = [start for start in starts if not trust.match(LAUNCH, start.pinned)]
    if unapproved and server.lock_only:
        starts = unapproved = unapproved[:1]
    if unapproved and len(starts) > 1:
        places = " and ".join(start.configured[0].source for start in starts)
        raise McplockError(
            f"This one name has different launches in {places}.", "Make them the same, or rename one of them."
        )
    for start in unapproved:
        allow(start)
    return starts


def _ignored(project: Project, servers: list[Server]) -> set[str]:
    """Of the configs that the lock does not name yet."""
    new = {
        one.source
        for server in servers
        for one in server.configured
        if not (server.entry and one.source in server.entry.configs)
        and not one.source.startswith(("/", "~", ".."))
    }
    return revisions.ignored(project.root, new) if new else set()


def _on_configs(before: Entry, configs: tuple[str, ...], ignored: set[str]) -> Iterator[str]:
    if before.configs:
        yield f"The lock now has it from {', '.join(configs)}, and had it from {', '.join(before.configs)}."
    for source in sorted(ignored.intersection(configs)):
        yield f"Git ignores {source}, so `verify` fails in any other clone until you commit it."


def _left_out(project: Project, server: Server) -> str:
    if server.error:
        return ""
    if server.disabled:
        return f"disabled in {server.configured[0].source}"
    if server.missing and not server.configured:
        raise inventory.membership(project, server)[1][0]
    if server.left and not server.configured:
        return f"no longer in {server.left[0]}; `{project.command('remove', server.name)}` drops it from the lock"
    if server.entry and server.entry.pin(LAUNCH).denial:
        return "its launch is denied"
    return ""


def _trust(project: Project, name: str) -> Trust:
    return project.trust(name if name in project.lock else Entry(name, {}))


def _fetch(project: Project, trust: Trust, starts: list[Start], timeout: float) -> _Fetched:
    """The lock holds one fetch, so of several approved launches the first that drifted is recorded."""
    for start in starts:
        endpoint = start.endpoint(project.root)
        catalog = fetch(endpoint, timeout) | {LAUNCH: [start.pinned]}
        if differences := verify.drift(trust, catalog):
            break
    notes = list(filter(None, [start.launch.floating()]))
    notes += unstable.advice(project, trust, differences, lambda: fetch(endpoint, timeout))
    return _Fetched({item: list(map(_compact, listed)) for item, listed in catalog.items()}, notes)


def _compact(definition: Definition) -> Definition:
    """As text it takes a fifth of the memory, and every server's catalog waits for the one write."""
    return Definition(definition.digest, strictjson.dumps(definition.value).decode())


def _pending(trust: Trust, fetched: _Fetched) -> ServerResult:
    waiting = verify.waiting(trust)
    settled = fetched.catalog.keys() - {one.item for one in waiting} - {LAUNCH}
    approved = sum(not trust.entry.pin(item).denial for item in settled)
    return ServerResult(trust.entry.name, tuple(waiting), notes=tuple(fetched.notes), approved=approved)
