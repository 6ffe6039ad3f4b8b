import click

from mcplock.cli import console


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and server names.

    \b
      bash, zsh:  eval "$(mcplock completion bash)"
      fish:       mcplock completion fish | source
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    console.out(completer(context.find_root().command, {}, "mcplock", "_MCPLOCK_COMPLETE").source())
