"""Commands that change a server's entry as a whole."""

import os
import re
from collections.abc import Iterable

import click

from mcplock.cli import console, options
from mcplock.cli.lock import beside_configs
from mcplock.configs import dialect
from mcplock.core import record
from mcplock.core.launch import Launch
from mcplock.core.lock import Entry
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe


@click.command("add")
@click.argument("name")
@click.argument("target", metavar="(URL | -- COMMAND...)", nargs=-1, required=True)
@click.option(
    "--env", "-e", multiple=True, metavar="NAME[=${VAR}]", help="A variable for the command. Repeatable."
)
@click.option(
    "--header", "-H", multiple=True, metavar="'NAME: ${VAR}'", help="A header for the URL. Repeatable."
)
@click.option("--cwd", metavar="DIR", default="", help="The command's folder, from the lock's.")
@click.option("--sse", is_flag=True, help="The URL speaks only the older HTTP+SSE.")
@click.option("--owner", metavar="NAME", default="", help="Who answers for this server.")
@options.with_project
def add_command(
    project: Project,
    name: str,
    target: tuple[str, ...],
    env: tuple[str, ...],
    header: tuple[str, ...],
    cwd: str,
    sse: bool,
    owner: str,
) -> None:
    """Add a server that is in no client config, or change its launch.

    The launch is recorded as pending, and nothing is started. Write secrets as placeholders, in single
    quotes: --header 'Authorization: Bearer ${TOKEN}'.
    """
    if not name.strip() or not name.isprintable():
        raise click.UsageError("NAME must be visible text.")
    if not project.has_lock:
        project = beside_configs(project)
    launch = _launch(target, env, header, cwd, sse, project.root)
    if unkept := launch.unkept():
        raise McplockError(
            "The lock keeps no literal secrets or values, so nothing was added.", " ".join(unkept)
        )
    with project.editing(create=True) as (current, entries):
        entry = current.lock.entry(name) if name in current.lock else Entry(name, {})
        if entry.configs:
            raise McplockError(
                f"{name} comes from {entry.configs[0]}.", "Change it there, then run `mcplock lock`."
            )
        entries[name] = record.launch(current.trust(entry), launch.pinned())._replace(
            owner=owner or entry.owner
        )
    console.out(
        safe(f"Added {name}: {launch.command_line()}"),
        *map(safe, filter(None, [launch.floating()])),
        safe(f"Next: run `{project.command('lock', name)}` to fetch what it tells the model."),
    )


def _launch(
    target: tuple[str, ...], env: tuple[str, ...], headers: tuple[str, ...], cwd: str, sse: bool, root: str
) -> Launch:
    remote = len(target) == 1 and "://" in target[0].partition(" ")[0]
    if len(target) == 1 and re.fullmatch(
        r"([a-z0-9-]+\.)+[a-z]+(:\d+)?/[\w/]*|[a-z0-9.-]+:\d+[\w/]*", target[0]
    ):
        raise click.UsageError(
            f"Write a URL whole, as in https://{target[0]}, or a program as ./{target[0]}."
        )
    if (remote and (env or cwd)) or (not remote and (headers or sse)):
        raise click.UsageError("--env and --cwd go with a command; --header and --sse go with a URL.")
    written: dict[str, object]
    if remote:
        written = {"transport": "sse" if sse else "http", "url": target[0]}
        written["headers"] = _by_name(map(_header, headers))
    else:
        command, *args = dialect.split_command(target[0], os.path.join(root, cwd))
        written = {"transport": "stdio", "command": command, "args": [*args, *target[1:]], "cwd": cwd}
        written["env"] = _by_name(map(_variable, env))
    try:
        return Launch.from_json(written)
    except ValueError as error:
        raise McplockError(f"This launch cannot be used: {error}.", "See `mcplock add --help`.") from None


def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise click.UsageError(f"{name} is given twice.")
    return found


def _variable(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not name.isidentifier():
        raise click.UsageError("Write --env as NAME or 'NAME=${VAR}'.")
    return name, value if equals else f"${{{name}}}"


def _header(typed: str) -> tuple[str, str]:
    if not (parts := re.fullmatch(r"([\w!#$%&'*+.^`|~-]+) *[:=] *(.+)", typed)):
        raise click.UsageError("Write --header as 'NAME: ${VAR}'.")
    return parts[1], parts[2]


@click.command("remove")
@click.argument("name", shell_complete=options.complete_server)
@options.with_project
def remove_command(project: Project, name: str) -> None:
    """Drop a server from the lock, with its approvals and denials."""
    with project.editing() as (current, entries):
        configs = current.entry(name).configs
        entries[name] = None
    console.out(
        safe(f"Removed {name} from the lock."),
        *(
            safe(f"If {source} still has it, take it out there too, or `verify` will fail.")
            for source in configs
        ),
    )


@click.command("owner")
@click.argument("server", shell_complete=options.complete_server)
@click.argument("owner")
@options.with_project
def owner_command(project: Project, server: str, owner: str) -> None:
    """Say who answers for a server. An empty OWNER clears it."""
    with project.editing() as (current, entries):
        entries[server] = current.entry(server)._replace(owner=owner.strip())
    console.out(safe(f"{server} is owned by {owner.strip() or 'nobody'}."))
