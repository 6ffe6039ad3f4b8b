"""`wrap` and `unwrap`."""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any

import click

from mcplock import files
from mcplock.cli import console, options
from mcplock.configs import wrapping
from mcplock.configs.wrapping import Plan, Request, Step
from mcplock.core.items import LAUNCH
from mcplock.core.results import UNCHECKED
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe


def _shared(command: options.Command) -> options.Command:
    for decorate in (
        click.option("--dry-run", is_flag=True, help="Show the change, and write nothing."),
        click.option("--yes", "-y", is_flag=True, help="Do not ask."),
        options.config,
        options.with_project,
        click.argument("servers", nargs=-1, metavar="[SERVER]...", shell_complete=options.complete_server),
    ):
        command = decorate(command)
    return command


@click.command("wrap")
@_shared
@click.option("--confirm", is_flag=True, help="Start the proxy with its --confirm option.")
def wrap_command(project: Project, servers: tuple[str, ...], confirm: bool, **others: Any) -> int:
    """Make the clients start their servers through the proxy.

    Only the servers' entries change, and `unwrap` gives back the same bytes.
    """
    return _rewrite(project, Request(project.lock_path, servers, confirm=confirm), **others)


@click.command("unwrap")
@_shared
def unwrap_command(project: Project, servers: tuple[str, ...], **others: Any) -> int:
    """Make the clients start their servers directly again.

    It works entry by entry, so later edits are kept.
    """
    return _rewrite(project, Request(project.lock_path, servers, undo=True), **others)


def _rewrite(project: Project, request: Request, configs: tuple[str, ...], yes: bool, dry_run: bool) -> int:
    verb = "unwrap" if request.undo else "wrap"
    plans, errors = wrapping.plan_all(request, configs, _recorded_configs(project, request), project.user)
    for plan in plans:
        console.out(*_shown(plan))
    for error in errors:
        console.error(error)
    steps = [step for plan in plans for step in plan.steps]
    if not request.undo:
        for warning in dict.fromkeys(text for step in steps for text in _warnings(project, step)):
            console.say(f"{console.styled('warning:', 'yellow', sys.stderr)} {safe(warning)}")
    summary = f"{console.count(len(steps), 'server')} in {console.count(len(plans), 'file')}"
    if not steps:
        console.out(f"There is nothing to {verb}.")
    elif dry_run:
        console.out(f"This would {verb} {summary}. Nothing was written.")
    elif yes or _agreed(f"{verb.capitalize()} {summary}?"):
        for plan in plans:
            wrapping.write(plan, request)
        console.out(f"{verb.capitalize()}ped {summary}. Restart the clients for it to take effect.")
        if not request.undo and not all(plan.place.personal for plan in plans):
            console.out(*map(safe, _installation()))
    else:
        console.say("Nothing was written.")
        return UNCHECKED
    return UNCHECKED if errors else 0


def _recorded_configs(project: Project, request: Request) -> set[str]:
    """`unwrap` is the way out, so it works whatever has become of the lock."""
    try:
        lock = project.or_empty().lock
        return {source for name in lock.names for source in lock.entry_to_launch(name).configs}
    except McplockError:
        if request.undo:
            return set()
        raise


def _shown(plan: Plan) -> Iterator[str]:
    yield console.styled(safe(files.shown(plan.place.path)), "bold")
    for step in plan.steps:
        yield f"  {safe(step.server.name)}"
        yield console.styled(f"    - {safe(step.before)}", "red")
        yield console.styled(f"    + {safe(step.after)}", "green")


def _warnings(project: Project, step: Step) -> Iterator[str]:
    name, launch = step.server.name, step.server.launch
    trust = project.trust(name) if name in project.lock else None
    steps = f"Run `{project.command('lock', name)}`, then `{project.command('review')}`."
    if not trust or not any(trust.approved(item) for item in trust.entry.pins if item != LAUNCH):
        yield f'"{name}" has nothing approved, so the proxy will block all of it. {steps}'
    elif not trust.match(LAUNCH, launch.pinned()):
        yield f'The launch of "{name}" is not approved, so the proxy will not start it. {steps}'
    if launch.url and not launch.headers and not step.server.wrapped:
        login = project.command("login", name)
        yield f'The proxy cannot use a client\'s login to "{name}". If it needs one, run `{login}`.'
    if "PATH" in dict(launch.env) and not os.path.isabs(step.after.lstrip("'")):
        yield f'"{name}" sets its own PATH, on which its client must be able to find mcplock.'


def _agreed(question: str) -> bool:
    if not console.interactive():
        raise McplockError(
            "Nothing was written, since there is no terminal to ask on.", "Add --yes to go ahead."
        )
    return click.confirm(question, err=True)


def _installation() -> Iterator[str]:
    yield "Everyone who uses these configs needs this mcplock on their PATH: `pipx install .` in a clone of it."
    yield "The package of the same name on PyPI is another project."
    if not shutil.which("mcplock"):
        yield "It is not on your own PATH yet, so your clients cannot start these servers until it is."
