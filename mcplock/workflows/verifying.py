"""`verify`: configs and live servers against the lock. It never writes."""

from collections.abc import Sequence
from typing import NamedTuple

from mcplock import limits, reports
from mcplock.core import results, verify
from mcplock.core.items import LAUNCH, Catalog
from mcplock.core.results import Difference, Problem, Report, ServerResult
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.fetcher import fetch
from mcplock.fetcher.pool import Progress, side_by_side
from mcplock.project import Project
from mcplock.workflows import inventory, reporting
from mcplock.workflows.inventory import Inventory, Server, Start

OFFLINE = "--offline: the lock and the configs were checked, the live server was not"


class Options(NamedTuple):
    names: Sequence[str] = ()
    skip: Sequence[str] = ()
    configs: Sequence[str] = ()
    offline: bool = False
    allow_pending: bool = False
    timeout: float = limits.FETCH_SECONDS


def run(project: Project, options: Options, progress: Progress) -> Report:
    return check(project, inventory.take(project, options.configs), options, progress)


def check(project: Project, found: Inventory, options: Options, progress: Progress) -> Report:
    found.check_known(project, [*options.names, *options.skip])

    def one(name: str) -> ServerResult:
        try:
            return _check(project, found.servers[name], options)
        except McplockError as error:
            return ServerResult(name, errors=(error,))

    names = list(found.servers)
    servers = tuple(map(one, names) if options.offline else side_by_side(one, names, progress).values())
    code = results.exit_code(servers, found.errors, allow_pending=options.allow_pending)
    return reporting.report(project, "verify", servers, found.errors, code)


def _check(project: Project, server: Server, options: Options) -> ServerResult:
    if why := _left_out(server, options):
        if server.name in project.lock:
            project.lock.entry(server.name)  # all stored text is checked on every run
        return ServerResult(server.name, problems=_ignored_switch(project, server, options), unchecked=why)
    if server.error:
        raise server.error
    problems, errors = inventory.membership(project, server)
    if server.entry is None:
        return ServerResult(server.name, problems=tuple(problems))
    trust = project.trust(server.entry)
    problems += (unmet := trust.problems())
    starts = server.starts()
    if server.configured and trust.entry.pin(LAUNCH).denial:
        # Even in a wrapped entry, since nobody has approved the variables that it gives the proxy.
        where, hint = server.configured[0].source, "Take it out of that file, or disable it there."
        problems.append(Problem("denied-launch", f"Its launch is denied, but {where} still has it.", hint))
        starts = []
    if server.lock_only and not starts:
        hint = f"Add it to a client's config, or run `{project.command('add', server.name)} URL`."
        errors.append(McplockError("Neither the lock nor a config says how to reach it.", hint))

    live: list[Difference] = []
    listed: Catalog | None = None
    for start in starts:
        if difference := verify.judge(trust, LAUNCH, [start.pinned], guarded=start.guarded):
            live.append(difference)
        elif not (options.offline or unmet or trust.entry.pin(LAUNCH).denial):
            try:
                listed = _fetch(project, start, options)
                live += verify.drift(trust, listed, guarded=start.guarded)
            except McplockError as error:
                errors.append(error)

    project.lock.entry(server.name)
    differences = verify.merged(live, verify.waiting(trust))
    if listed is None and options.allow_pending and not (options.offline or errors or problems):
        errors.append(
            McplockError("It was not started, as its launch is not approved.", "Add --offline, or approve.")
        )
    return ServerResult(
        server.name,
        tuple(differences),
        tuple(problems),
        tuple(errors),
        unchecked="" if listed is not None or errors else _not_started(trust, options),
        notes=_notes(project, server, live if listed is not None else None, differences),
        approved=len((listed or {}).keys() - {one.item for one in differences} - _denied(trust)),
    )


def _left_out(server: Server, options: Options) -> str:
    if server.name in options.skip:
        return "left out with --skip"
    if options.names and server.name not in options.names:
        return "not named on the command line"
    if server.disabled and not (server.error or server.left or server.missing):
        ignoring = [one.client for one in server.configured if one.may_start]
        doubt = f", with a key that {ignoring[0]} may ignore" if ignoring else ""
        return f"disabled in {server.configured[0].source}{doubt}"
    return ""


def _ignored_switch(project: Project, server: Server, options: Options) -> tuple[Problem, ...]:
    """Where approvals must be signed, a key that the client may ignore is no way around them."""
    asked = server.name not in options.skip and server.name in (options.names or [server.name])
    hint = "Take it out of that file, or enable it and have it approved."
    return tuple(
        Problem("ignored-switch", f"{one.client} may start it, although {one.source} marks it as off.", hint)
        for one in server.configured
        if asked and one.may_start and project.policy.reviewers
    )


def _fetch(project: Project, start: Start, options: Options) -> Catalog:
    listed = fetch(start.endpoint(project.root), options.timeout, meanwhile=reports.preload)
    project.lock.entry(start.server, listed)
    return listed


def _not_started(trust: Trust, options: Options) -> str:
    if options.offline:
        return OFFLINE
    return "not started, since its launch is denied" if trust.entry.pin(LAUNCH).denial else "not started"


def _denied(trust: Trust) -> set[object]:
    return {item for item, pin in trust.entry.pins.items() if pin.denial}


def _notes(
    project: Project, server: Server, live: list[Difference] | None, found: list[Difference]
) -> tuple[str, ...]:
    """`live` is None if the server was not fetched."""
    if live is None or not server.entry:
        return ()
    drifting = {one.item for one in live}
    stale = [
        one.item
        for one in found
        if one.item not in drifting and one.item != LAUNCH
        if any(pending.origin != "seen" for pending in server.entry.pin(one.item).pending)
    ]
    if not stale:
        return ()
    return (
        f"The server is back to what was approved for {stale[0]}; `{project.command('lock')}` drops that change.",
    )
