"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import click

from mcplock import limits
from mcplock.errors import McplockError
from mcplock.project import Project

Command: TypeAlias = Callable[..., Any]
FILE = click.Path(dir_okay=False, readable=False)
REPORT_FORMATS = ("text", "json", "markdown", "sarif", "html", "github")


def with_project(command: Command) -> Command:
    """Adds --lock, --user and --policy, and passes the command a `project` in their place."""

    @click.option("--lock", type=FILE, help="The lockfile, instead of the nearest mcplock.yaml.")
    @click.option("--user", is_flag=True, help="Your personal servers and lock, instead of the project's.")
    @click.option("--policy", type=FILE, help="The policy, instead of mcplock.policy.yaml beside the lock.")
    @functools.wraps(command)
    def wrapper(lock: str | None, user: bool, policy: str | None, **others: Any) -> Any:
        if "" in (lock, policy):  # an unset variable in a script must not switch the policy off
            raise click.UsageError("--lock and --policy need a file name, and one was empty.")
        return command(project=Project(lock, policy, user), **others)

    return wrapper


def _seconds(context: click.Context, option: click.Parameter, value: float) -> float:
    if not 0 < value <= 86_400:
        raise click.BadParameter("give a number of seconds above 0 and up to 86400.")
    return value


config = click.option(
    "--config",
    "configs",
    type=FILE,
    multiple=True,
    help="A client config to read instead of searching. Repeatable.",
)


def seconds(default: float, purpose: str) -> Callable[[Command], Command]:
    described = f"{purpose}  [default: {default:g}]"
    return click.option(
        "--timeout", type=float, callback=_seconds, default=default, metavar="SECONDS", help=described
    )


timeout = seconds(limits.FETCH_SECONDS, "How long one server may take.")


def output_format(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats or ("text", "json"))
    return click.option("--format", "format_", type=choice, default="text", help="The form of the output.")


def complete_server(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    try:
        names = Project(context.params.get("lock"), user=bool(context.params.get("user"))).lock.names
    except McplockError:
        return []
    return [name for name in names if name.startswith(typed) and name.isprintable()]
