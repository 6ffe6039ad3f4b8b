import click

from mcplock import limits
from mcplock.cli import console, options
from mcplock.project import Project
from mcplock.proxy import serve


@click.command("proxy")
@click.argument("server", shell_complete=options.complete_server)
@click.argument("argv", metavar="[-- COMMAND...]", nargs=-1)
@click.option("--strict", is_flag=True, help="Refuse the whole server if anything has drifted.")
@click.option(
    "--confirm", is_flag=True, help="Ask the person before each tool that is not approved as read-only."
)
@options.seconds(limits.CONFIRM_SECONDS, "How long --confirm waits for an answer.")
@click.option("--audit-dir", metavar="DIR", type=click.Path(readable=False), help="Where the audit log goes.")
@click.option("--no-audit", is_flag=True, help="Keep no audit log.")
@options.with_project
def proxy_command(
    project: Project,
    server: str,
    argv: tuple[str, ...],
    strict: bool,
    confirm: bool,
    timeout: float,
    audit_dir: str | None,
    no_audit: bool,
) -> int:
    """Stand between a client and a server, and pass only what is approved.

    Clients run this as a stdio server; `mcplock wrap` sets that up. With no COMMAND it uses the lock's
    launch or URL.
    """
    return serve.serve(
        project, serve.Options(server, argv, strict, confirm, not no_audit, audit_dir, timeout), console.say
    )
