"""Who is deciding: the options that `approve`, `deny` and `review` share."""

import getpass
import re
from datetime import datetime, timedelta

import click

from mcplock.cli import console, options
from mcplock.core import times
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.workflows.decisions import Reviewer

by = click.option("--by", metavar="NAME", help="Who decides. On a terminal it defaults to you.")
key = click.option(
    "--key", type=options.FILE, help="Sign with this SSH key, or with the agent's key for this .pub file."
)
expires = click.option(
    "--expires", metavar="WHEN", help="A date (2027-06-30), a duration (90d, 12w, 36h), or never."
)

_UNITS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}


def reviewer(project: Project, name: str | None, key_path: str | None) -> Reviewer:
    if name is None and not console.interactive():
        raise click.UsageError("Say who decides with --by NAME; it has a default only on a terminal.")
    if name is not None and (not name.strip() or not name.isprintable()):
        raise click.UsageError("--by needs a name, with no hidden characters.")
    project.lock.entries()  # before anyone types a passphrase for nothing
    signer = None
    if key_path is not None:
        from mcplock import signing

        def ask() -> str:
            return str(click.prompt(f"Passphrase for {safe(key_path)}", hide_input=True, err=True))

        signer = signing.load(key_path, ask if console.interactive() else None)
    owners = (one for one, keys in project.policy.reviewers.items() if signer and signer.key in keys)
    return Reviewer(project, (name or next(owners, None) or getpass.getuser()).strip(), signer)


def expiry(when: str | None, now: datetime) -> tuple[datetime | None] | None:
    if when is None or when == "never":
        return None if when is None else (None,)
    try:
        duration = re.fullmatch(
            rf"(\d+) ?({'|'.join(_UNITS)})(?:econds?|utes?|ours?|ays?|eeks?|ears?)?", when.lower()
        )
        moment = (
            now + timedelta(seconds=int(duration[1]) * _UNITS[duration[2]]) if duration else times.parse(when)
        )
    except (ValueError, OverflowError):
        raise McplockError(
            f'--expires cannot read "{when}".',
            "Give a date such as 2027-06-30, or a duration such as 90d, 12w or 36h.",
        ) from None
    if moment <= now:
        raise McplockError(
            f"--expires {when} is not in the future.", "A date means the start of that day, in UTC."
        )
    return (moment,)
