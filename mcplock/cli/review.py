import os
import signal
import sys
from typing import TYPE_CHECKING

import click

from mcplock.cli import console, options, signer
from mcplock.core.results import DRIFT
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.workflows.decisions import NotApproved, Terms

if TYPE_CHECKING:  # `--help` and completion load this module too
    from mcplock.review.ledger import Ledger
    from mcplock.review.screen import Screen


@click.command("review")
@click.argument("servers", metavar="[SERVER]...", nargs=-1, shell_complete=options.complete_server)
@signer.by
@signer.key
@signer.expires
@options.with_project
def review_command(
    project: Project, servers: tuple[str, ...], by: str | None, key: str | None, expires: str | None
) -> int:
    """Read what is pending, and decide, one change at a time.

    Launches come first, then the riskiest items. Decisions are saved as they are made, and --key signs
    them all at the end. It starts no server, and exits 1 if something is left pending.
    """
    if not console.interactive() or os.name == "nt":
        raise McplockError(
            f"`mcplock review` needs a {'Unix ' if os.name == 'nt' else ''}terminal.",
            f"Without one, read with `{project.command('diff')}`, then decide with "
            f"`{project.command('approve')} SERVER [ITEM...] --by NAME` or `{project.command('deny')}`.",
        )
    from mcplock.review import closing, plan, tty
    from mcplock.review.ledger import Ledger
    from mcplock.review.screen import Screen
    from mcplock.review.sitting import Sitting

    names = [project.entry(name).name for name in dict.fromkeys(servers)] or project.lock.names
    terms = Terms(expires=signer.expiry(expires, project.now))
    reviewer = signer.reviewer(project, by, key)
    try:
        reviewer.check_standing(project)
    except NotApproved as refusal:
        console.error(refusal)
        return DRIFT
    who = f"{'signing' if key else 'deciding'} as {safe(reviewer.name)}"
    ledger, sitting = Ledger(project, reviewer), None
    try:
        with tty.opened() as terminal:
            screen = Screen(terminal, console.colored(sys.stderr), who)
            if current := _with_blocked(project, names, screen):
                sitting = Sitting(current, plan.to_decide(current, names, reviewer), ledger, terms)
                screen.review(sitting)
    finally:  # after Ctrl-C too
        _seal(ledger)
        console.out(*closing.decided(project, ledger, sitting.half_approved() if sitting else []))
        lines, code = closing.left(project.again(), names, ledger)
        console.out(*lines)
    return code


def _with_blocked(project: Project, names: list[str], screen: "Screen") -> Project | None:
    """The project, after the offer to record what the proxy blocked. None to quit."""
    from mcplock.reports import summary
    from mcplock.workflows import recording, status

    blocked = {name: items for name in names if (items := status.newly_blocked(project, name))}
    if not blocked:
        return project
    paragraphs = [
        "The proxy blocked text that the lock does not hold:",
        "",
        *(f"{summary.name(name)}: {summary.names(items)}" for name, items in blocked.items()),
        "",
        "Record it as pending, so that you can read it here? That approves nothing.",
    ]
    answer = screen.ask("Blocked by the proxy", paragraphs, "record it")
    if answer:
        recording.run_seen(project, list(blocked))
        return project.again()
    return None if answer is None else project


def _seal(ledger: "Ledger") -> None:
    while True:
        try:
            return ledger.seal()
        except McplockError as error:
            console.error(error)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if not (console.interactive() and click.confirm("Try again?", default=True, err=True)):
                raise McplockError(
                    "Your decisions are not signed, and none of them has replaced a signed approval.",
                    "Review again with a key that works.",
                ) from None
