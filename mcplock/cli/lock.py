import os
import sys

import click

from mcplock.cli import console, options, printing
from mcplock.configs import discover
from mcplock.core.results import Report
from mcplock.errors import McplockError
from mcplock.files import LOCK_NAME
from mcplock.project import Project, search_path
from mcplock.safe import safe
from mcplock.workflows import recording
from mcplock.workflows.inventory import Start


@click.command("lock")
@click.argument("names", metavar="[SERVER]...", nargs=-1, shell_complete=options.complete_server)
@click.option("--yes", "-y", is_flag=True, help="Start launches that are not approved without asking.")
@click.option("--seen", is_flag=True, help="Record what the proxy blocked, instead of fetching.")
@options.config
@options.timeout
@options.output_format(*options.REPORT_FORMATS)
@options.with_project
def lock_command(
    project: Project,
    names: tuple[str, ...],
    yes: bool,
    seen: bool,
    configs: tuple[str, ...],
    timeout: float,
    format_: str,
) -> int:
    """Fetch the servers, and record what is new or changed as pending.

    It never approves. Before it starts a command or calls a URL that is not approved, it shows that
    launch and asks.
    """
    if not (project.has_lock or configs):
        project = beside_configs(project)

    def record() -> Report:
        if seen:
            return recording.run_seen(project, names)
        with console.running_servers() as progress:
            asked = recording.Options(names, configs, timeout)
            return recording.run(project.or_empty(), asked, lambda start: allow_launch(start, yes), progress)

    return printing.print_report(project, "lock", format_, record)


def beside_configs(project: Project) -> Project:
    """The first lock goes where the configs are, which may be above the working directory."""
    if project.lock_path == Project().lock_path:
        for folder in search_path():
            found = discover.load(folder)
            if (found.servers or found.errors or found.broken) and folder != os.path.expanduser("~"):
                return Project(os.path.join(folder, LOCK_NAME), project.named_policy)
    return project


def allow_launch(start: Start, yes: bool) -> None:
    """Show a launch that is not approved, whole. Raises McplockError unless the user allows it."""
    from mcplock.reports.text import definition_lines

    source = f" from {safe(start.configured[0].source)}" if start.configured else ""
    console.say(
        f"{console.styled(safe(start.server), 'bold', sys.stderr)}{source} has a launch that is not approved:",
        *definition_lines(start.pinned, color=console.colored(sys.stderr), width=console.width(sys.stderr)),
    )
    if yes:
        return
    if not console.interactive():
        raise McplockError(
            "Its launch is not approved, and there is no terminal to ask on.",
            "Read it, then run again with --yes.",
        )
    if not click.confirm("Call it?" if start.launch.url else "Start it?", default=False, err=True):
        raise McplockError(
            "You chose not to use its launch, so nothing was recorded.", "Correct or disable it."
        )
