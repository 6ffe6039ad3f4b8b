"""The proxy's command line, for frameworks that take only a command."""

from collections.abc import Sequence
from typing import NamedTuple

from mcplock.api.arguments import StrPath, audit_folder, explained, project_for
from mcplock.configs.wrapped import own_command
from mcplock.errors import McplockError


class Command(NamedTuple):
    command: str
    args: list[str]


def proxy_command(
    server: str,
    launch: Sequence[str] = (),
    *,
    lock: StrPath | None = None,
    policy: StrPath | None = None,
    strict: bool = False,
    confirm: bool = False,
    audit: bool | StrPath = True,
) -> Command:
    """The `command` and `args` that start `mcplock proxy` for a server, from any folder and with any PATH.

    `launch` is the server's own command, needed only where the lock has masked a secret in it. `audit` is
    False for no log, or the log's folder. Raises McplockError if the lock is missing or lacks the server.
    """
    with explained():
        project, folder = project_for(server, lock, policy), audit_folder(audit)
        if isinstance(launch, str) or not all(isinstance(word, str) for word in launch):
            raise McplockError("The launch must be a list of strings.", 'Write it as ["node", "server.js"].')
        if server not in project.lock:
            raise project.unknown(server, project.lock.names)
    options = ["--lock", project.lock_path]
    if project.named_policy:
        options += ["--policy", project.named_policy]
    if folder:
        options += ["--audit-dir", folder]
    switches = {"--strict": strict, "--confirm": confirm, "--no-audit": not audit}
    options += [switch for switch, on in switches.items() if on]
    if server.startswith("-"):
        words = [*options, "--", server, *launch]
    else:
        words = [server, *options, *(["--", *launch] if launch else [])]
    program, *before = own_command()
    return Command(program, [*before, "proxy", *words])
