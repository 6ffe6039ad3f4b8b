import sys

import click

from mcplock.cli import console


@click.command("demo")
def demo_command() -> None:
    """See a hidden change caught and blocked, on a bundled server.

    It runs the real commands in a temporary folder, and needs no network and no account.
    """
    from mcplock.demo import stage, story
    from mcplock.reports import text

    terminal = text.stdout_terminal(console.colored(sys.stdout), console.width(sys.stdout))
    with stage.temporary() as folder:
        story.Story(folder, terminal, console.out).tell()
