"""The command table."""

import importlib

import click

from mcplock import __version__
from mcplock.cli import console
from mcplock.core.results import OK, UNCHECKED
from mcplock.errors import McplockError

# Each command's module, which is imported only when it runs.
SECTIONS = {
    "Pin and check": {
        "demo": "demo",
        "lock": "lock",
        "verify": "verify",
        "add": "servers",
        "remove": "servers",
    },
    "Read": {"status": "status", "diff": "diff", "show": "show", "lint": "diff"},
    "Decide": {"review": "review", "approve": "approve", "deny": "approve", "discard": "approve"},
    "Enforce": {
        "wrap": "wrap",
        "unwrap": "wrap",
        "proxy": "proxy",
        "login": "login",
        "logout": "login",
        "audit": "audit",
    },
    "Teams": {"reviewer": "reviewer", "owner": "servers", "gate": "gate"},
    "Shell": {"completion": "completion"},
}
MODULES = {command: module for section in SECTIONS.values() for command, module in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            if ctx.resilient_parsing:
                return None
            import difflib

            close = "".join(
                f" Did you mean {name}?" for name in difflib.get_close_matches(cmd_name, MODULES, 1)
            )
            ctx.fail(f'There is no command "{cmd_name}".{close}')
        command: click.Command = getattr(
            importlib.import_module(f"mcplock.cli.{MODULES[cmd_name]}"), f"{cmd_name}_command"
        )
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(10), c.get_short_help_str(66)) for name, c in commands.items()]
                )


@click.group(
    "mcplock",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 all checked and approved, 1 drift or something unapproved, 2 could not check.",
)
@click.version_option(__version__, message="mcplock %(version)s")
def mcplock() -> None:
    """Pin what MCP servers tell the model, and block what drifts.

    \b
      mcplock lock      fetch the configured servers
      mcplock review    read what they say, and decide
      mcplock verify    fail on any change since
    """


def run() -> int:
    try:
        return int(mcplock.main(prog_name="mcplock", standalone_mode=False, windows_expand_args=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        console.say(error.format_message())
        return UNCHECKED
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f"See `{context.command_path} --help`." if context else ""
        raise McplockError(error.format_message(), hint) from None
    except click.Abort:
        raise KeyboardInterrupt from None
    except SystemExit as stop:  # click's way out after shell completion, and at a closed pipe
        return UNCHECKED if stop.code else OK
