"""Files as they stand in git revisions."""

import os
import subprocess

from mcplock import limits
from mcplock.errors import McplockError


def read(path: str, revision: str) -> bytes | None:
    """The file's bytes in that revision; None if it has no such file. Raises if the revision is unknown."""
    folder, name = os.path.split(path)
    listed = git(folder, "ls-tree", "-z", "--long", commit_of(folder, revision), "--", name).split(maxsplit=4)
    if not listed:
        return None
    mode, _, blob, size, _ = listed
    if not mode.startswith(b"100") or int(size) > limits.LOCK_BYTES:
        raise McplockError(
            f"{name} in {revision} is a link, a folder, or too large.", "Keep it as a plain file."
        )
    return git(folder, "cat-file", "blob", blob.decode())


def commit_of(folder: str, revision: str) -> str:
    try:
        return (
            git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
            .decode()
            .strip()
        )
    except McplockError as error:
        raise McplockError(
            f'"{revision}" is neither a file nor a git revision here.',
            "Check its spelling; in a shallow clone, fetch it first.",
            error.quoted,
        ) from None


def git(folder: str, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", "--literal-pathspecs", "-C", folder, *arguments], capture_output=True)
    except (OSError, ValueError) as error:
        raise McplockError("Cannot run git.", "Install git.", (str(error),)) from None
    if done.returncode:
        said = tuple(done.stderr.decode(errors="replace").splitlines()[-3:])
        raise McplockError(f"git {arguments[0]} failed.", "Check the repository.", said)
    return done.stdout
