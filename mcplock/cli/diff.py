import click

from mcplock.cli import options, printing
from mcplock.core.results import Report, Severity
from mcplock.project import Project
from mcplock.workflows import reading, reporting


@click.command("diff")
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option("--server", "names", metavar="SERVER", multiple=True, help="Only this server. Repeatable.")
@options.output_format(*options.REPORT_FORMATS)
@options.with_project
def diff_command(
    project: Project, old: str | None, new: str | None, names: tuple[str, ...], format_: str
) -> int:
    """Show what is pending, or compare two locks.

    OLD and NEW are lockfiles or git revisions; NEW defaults to the lock as it is now. It starts no
    server, and exits 1 if there is a difference.
    """

    def compare() -> Report:
        report = reading.pending(project, names) if old is None else reading.between(project, old, new, names)
        return reporting.with_findings(project, report)

    return printing.print_report(project, "diff", format_, compare)


@click.command("lint")
@click.argument("names", metavar="[SERVER]...", nargs=-1, shell_complete=options.complete_server)
@click.option(
    "--fail-on",
    type=click.Choice(reading.SEVERITIES),
    default="medium",
    show_default=True,
    help="Exit 1 for a finding of this severity or above.",
)
@options.output_format(*options.REPORT_FORMATS)
@options.with_project
def lint_command(project: Project, names: tuple[str, ...], fail_on: Severity, format_: str) -> int:
    """Look for poisoned text in the lock's definitions.

    It reads every string of every approved and pending item, offline.
    """
    return printing.print_report(project, "lint", format_, lambda: reading.lint(project, names, fail_on))
