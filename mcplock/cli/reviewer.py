import os

import click

from mcplock import files, limits, signing
from mcplock.cli import console, options
from mcplock.errors import McplockError
from mcplock.lockfile import policy
from mcplock.project import Project
from mcplock.safe import safe

_NEW_POLICY = b"# Whose signed approvals count in mcplock.yaml.\nreviewers: {}\nthreshold: 1\n"


@click.group("reviewer")
def reviewer_command() -> None:
    """Manage the policy's reviewers and their keys."""


@reviewer_command.command("add")
@click.argument("name")
@click.argument("key", metavar="PUBLIC_KEY")
@options.with_project
def add(project: Project, name: str, key: str) -> None:
    """List a reviewer's Ed25519 key, given as a .pub file or as its line.

    Once the policy has a reviewer, only signed approvals count.
    """
    if not name.strip() or not name.isprintable():
        raise click.UsageError("NAME must be visible text.")
    _add_key(project, _public_key(key), name.strip())
    console.out(
        safe(f"{name} is a reviewer in {files.shown(project.policy_path)}. Only signed approvals count now."),
        safe(f"Next: they sign with `{project.command('review', '--key', 'FILE')}`."),
    )


@reviewer_command.command("revoke")
@click.argument("key", metavar="PUBLIC_KEY")
@options.with_project
def revoke(project: Project, key: str) -> None:
    """Revoke a key, so that nothing it ever signed counts."""
    if not project.policy.reviewers:
        raise McplockError(
            f"No reviewers are listed in {files.shown(project.policy_path)}, so no key counts.",
            "Run this beside the policy, or name it with --policy.",
        )
    revoked = _public_key(key)
    _add_key(project, revoked, None)
    holders = ", ".join(name for name, keys in project.policy.reviewers.items() if revoked in keys)
    whose = f"The key of {holders} is revoked." if holders else "The key is revoked, but no reviewer had it."
    console.out(safe(f"{whose} `{project.command('status')}` shows what needs signing again."))


def _public_key(typed: str) -> bytes:
    is_line = " " in typed and not os.path.exists(typed) and not typed.endswith(".pub")
    return signing.parse_public_key(typed, "that key") if is_line else signing.read_public_key(typed)


def _add_key(project: Project, key: bytes, reviewer: str | None) -> None:
    path, name = project.policy_path, files.shown(project.policy_path)
    with files.exclusive(path):
        data = files.read_bytes(path, limits.CONFIG_BYTES) if os.path.lexists(path) else _NEW_POLICY
        before = policy.parse(data, name)
        holders = [other for other, keys in before.reviewers.items() if key in keys]
        if reviewer and key in before.revoked_keys:
            raise McplockError("That key is revoked.", "Give a new one.")
        if reviewer and holders and reviewer not in holders:
            raise McplockError(
                f"That key is listed for {holders[0]} already.", "Each reviewer needs their own."
            )
        if not (holders if reviewer else key in before.revoked_keys):
            files.replace(path, policy.with_key(data, name, key, reviewer=reviewer))
