"""`wrap` and `unwrap`."""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any

import click

from mcplock import files
from mcplock.cli import console, options
from mcplock.cli.lock import beside_configs
from mcplock.configs import resolve, wrapping
from mcplock.configs.model import Target
from mcplock.configs.wrapping import Plan, Request, Step
from mcplock.core.items import LAUNCH
from mcplock.core.launch import Launch, words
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
@click.option("--strict", is_flag=True, help="Have the proxy refuse a whole server if anything has drifted.")
@click.option("--confirm", is_flag=True, help="Have the proxy ask before each tool that is not read-only.")
def wrap_command(project: Project, strict: bool, confirm: bool, **others: Any) -> int:
    """Make the clients start their servers through the proxy.

    It shows the change and asks. Only the servers' entries change, and `unwrap` gives back the same bytes.
    """
    switches = ["--strict"] * strict + ["--confirm"] * confirm
    return _rewrite(project, undo=False, switches=switches, **others)


@click.command("unwrap")
@_shared
def unwrap_command(project: Project, **others: Any) -> int:
    """Make the clients start their servers directly again.

    It works entry by entry, so later edits are kept.
    """
    return _rewrite(project, undo=True, switches=[], **others)


def _rewrite(
    project: Project,
    servers: tuple[str, ...],
    configs: tuple[str, ...],
    undo: bool,
    switches: list[str],
    yes: bool,
    dry_run: bool,
) -> int:
    if not (project.has_lock or configs):
        project = beside_configs(project)
    request = Request(Target(project.lock_path, project.named_policy), servers, undo, switches)
    verb = "unwrap" if undo else "wrap"
    plans, errors = wrapping.plan_all(request, configs, _recorded_configs(project, request), project.user)
    for plan in plans:
        console.out(*_shown(plan))
    for error in errors:
        console.error(error)
    if not undo:
        warnings = (text for plan in plans for step in plan.steps for text in _warnings(project, step))
        for warning in dict.fromkeys(warnings):
            console.say(f"{console.styled('warning:', 'yellow', sys.stderr)} {safe(warning)}")
    if not plans:
        console.out(f"Nothing was {verb}ped." if errors else f"There is nothing to {verb}.")
    elif dry_run:
        console.out(f"This would {verb} {_summary(plans)}. Nothing was written.")
    elif not (yes or _agreed(f"{verb.capitalize()} {_summary(plans)}?")):
        console.say("Nothing was written.")
        return UNCHECKED
    else:
        written = [plan for plan in plans if _write(plan, request)]
        if written:
            console.out(
                f"{verb.capitalize()}ped {_summary(written)}. Restart the clients for it to take effect."
            )
        if not undo and not all(plan.place.personal for plan in written):
            console.out(*map(safe, _installation()))
        if len(written) < len(plans):
            return UNCHECKED
    return UNCHECKED if errors else 0


def _write(plan: Plan, request: Request) -> bool:
    """One file that cannot be written does not stop the others."""
    try:
        wrapping.write(plan, request)
    except McplockError as error:
        console.error(error)
        return False
    return True


def _summary(plans: list[Plan]) -> str:
    names = {step.server.name for plan in plans for step in plan.steps}
    return f"{console.count(len(names), 'server')} in {console.count(len(plans), 'file')}"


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
    has_credential = any(words.names_secret(header) for header, _ in launch.headers)
    if launch.url and not has_credential and not step.server.wrapped and not _logged_in(project, step):
        login = project.command("login", name)
        yield f'The proxy cannot use a client\'s login to "{name}". If it needs one, run `{login}`.'


def _logged_in(project: Project, step: Step) -> bool:
    from mcplock.oauth import places

    try:
        url = resolve.from_config(step.server, project.root, os.environ).url
    except McplockError:
        return False
    return os.path.exists(places.login_marker(url))


def _agreed(question: str) -> bool:
    if not console.interactive():
        raise McplockError(
            "Nothing was written, since there is no terminal to ask on.", "Add --yes to go ahead."
        )
    return click.confirm(question, err=True)


def _installation() -> Iterator[str]:
    yield f"Everyone who uses these configs needs this mcplock on their PATH: {_install_command()}."
    yield "The package of the same name on PyPI is another project."
    if not shutil.which("mcplock"):
        yield "It is not on your own PATH yet, so your clients cannot start these servers until it is."


def _install_command() -> str:
    """From the repository and commit that this installation came from, where teammates can reach them."""
    import json
    from importlib import metadata

    installed = next(iter(metadata.distributions(name="mcplock-cli")), None)
    origin = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return "`pipx install .` in a clone of its repository"
    source = f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return f"`{Launch('stdio', 'pipx', ('install', source)).command_line()}`"
