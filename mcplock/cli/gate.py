import click

from mcplock.cli import options, printing
from mcplock.project import Project
from mcplock.workflows import gating


@click.command("gate")
@click.argument("base")
@click.option(
    "--waive",
    is_flag=True,
    help="A maintainer accepts a weaker policy, a moved lock, or the removal of a server with denials.",
)
@options.config
@options.output_format(*options.REPORT_FORMATS)
@options.with_project
def gate_command(project: Project, base: str, waive: bool, configs: tuple[str, ...], format_: str) -> int:
    """Check a pull request against its base, offline.

    BASE is a git revision, such as origin/main. The lock is verified under the policy that BASE has. If
    that policy lists reviewers, the gate also fails where the policy is weakened, a denial has gone or an
    old approval has come back; otherwise it only reports these.
    """
    return printing.print_report(
        project, "gate", format_, lambda: gating.run(project, base, configs, waive=waive)
    )
