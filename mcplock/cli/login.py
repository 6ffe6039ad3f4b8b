import click

from mcplock.cli import console, options
from mcplock.cli.lock import allow_launch, beside_configs
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.workflows import inventory, recording

server_argument = click.argument("name", metavar="SERVER", shell_complete=options.complete_server)


@click.command("login")
@server_argument
@click.option("--yes", "-y", is_flag=True, help="Call a URL that is not approved without asking.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=300,
    metavar="SECONDS",
    help="How long to wait for the browser.  [default: 300]",
)
@options.config
@options.with_project
def login_command(project: Project, name: str, yes: bool, timeout: int, configs: tuple[str, ...]) -> None:
    """Log in to a remote server with OAuth.

    It opens your browser, and prints the URL in case there is none. lock, verify and proxy then use the
    stored token and refresh it.
    """
    project, server = _remote_server(project, name, configs)
    starts = recording.permitted_starts(project, server, lambda start: allow_launch(start, yes))
    endpoints = [start.endpoint(project.root) for start in starts if start.launch.url]

    from mcplock.oauth import signin

    for endpoint in {endpoint.url: endpoint for endpoint in endpoints}.values():
        signin.log_in(endpoint, timeout, _confirm_issuer)
    step = project.command("verify" if server.entry else "lock", name)
    console.out(f"Logged in to {safe(name)}. Next: {safe(step)}")


@click.command("logout")
@server_argument
@options.config
@options.with_project
def logout_command(project: Project, name: str, configs: tuple[str, ...]) -> None:
    """Forget the login for a remote server.

    The authorization server is asked to revoke the tokens too.
    """
    from mcplock.oauth import signin

    project, server = _remote_server(project, name, configs, disabled_too=True)
    outcomes = [signin.log_out(start.endpoint(project.root)) for start in server.starts() if start.launch.url]
    revoked = [outcome for outcome in outcomes if outcome is not None]
    if not revoked:
        console.out(f"There is no login for {safe(name)}.")
    else:
        fate = "were revoked" if all(revoked) else "were deleted here, but could not be revoked"
        console.out(f"Logged out of {safe(name)}. Its tokens {fate}.")


def _remote_server(
    project: Project, name: str, configs: tuple[str, ...], *, disabled_too: bool = False
) -> tuple[Project, inventory.Server]:
    if not (project.has_lock or configs):
        project = beside_configs(project)
    found = inventory.take(project.or_empty(), configs)
    if name not in found.servers and not (found.errors or project.user):
        unknown = project.unknown(name, list(found.servers))
        raise McplockError(unknown.message, f"{unknown.hint} For one of your personal servers, add --user.")
    (server,) = found.select(project, [name])
    if server.error:
        raise server.error
    if disabled_too:
        server = server._replace(configured=tuple(one._replace(disabled=False) for one in server.configured))
    if server.disabled:
        raise McplockError(f"{name} is disabled in {server.configured[0].source}.", "Enable it first.")
    if not any(start.launch.url for start in server.starts()):
        raise McplockError(
            f"{name} has no URL, and only remote servers have logins.",
            "A server that runs as a command takes its credentials from `env` in its config.",
        )
    return project, server


def _confirm_issuer(issuer: str) -> bool:
    question = f"The server names {safe(issuer)} as its authorization server. Send it your client secret?"
    return console.interactive() and click.confirm(question, default=False, err=True)
