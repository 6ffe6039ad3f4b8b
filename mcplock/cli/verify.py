import click

from mcplock.cli import options, printing
from mcplock.project import Project
from mcplock.workflows import verifying


@click.command("verify")
@click.argument("names", metavar="[SERVER]...", nargs=-1, shell_complete=options.complete_server)
@click.option("--skip", metavar="SERVER", multiple=True, help="Leave a server out. Repeatable.")
@click.option("--offline", is_flag=True, help="Start nothing: check the lock, and the configs against it.")
@click.option(
    "--allow-pending", is_flag=True, help="Pass what is recorded for review, as in a pre-commit hook."
)
@options.config
@options.timeout
@options.output_format(*options.REPORT_FORMATS)
@options.with_project
def verify_command(
    project: Project,
    names: tuple[str, ...],
    skip: tuple[str, ...],
    offline: bool,
    allow_pending: bool,
    configs: tuple[str, ...],
    timeout: float,
    format_: str,
) -> int:
    """Check the live servers against what was approved.

    Exits 1, with the whole changed text, on any drift and on anything pending, and 2 if a server could
    not be checked. It never writes the lock, and never starts a launch that is not approved.
    """
    asked = verifying.Options(names, skip, configs, offline, allow_pending, timeout)
    return printing.verify(project, asked, format_)
