"""What the public functions share: their paths, and errors that read well in a traceback."""

import contextlib
import os
from collections.abc import Iterator
from typing import TypeAlias

from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe

StrPath: TypeAlias = str | os.PathLike[str]


def project_for(server: str, lock: StrPath | None, policy: StrPath | None) -> Project:
    """The paths are settled now, so a later `chdir` changes nothing."""
    if not isinstance(server, str):
        raise McplockError(
            f"The server must be a name, not a {type(server).__name__}.", "Give its name in the lock."
        )
    return Project(
        None if lock is None else absolute(lock, "lock"),
        None if policy is None else absolute(policy, "policy"),
    )


def audit_folder(audit: bool | StrPath) -> str | None:
    """None for the user's state folder, and where there is no log."""
    return None if isinstance(audit, bool) else absolute(audit, "audit")


def absolute(path: StrPath, argument: str) -> str:
    # An unset variable must not choose another lock, or switch the policy or the log off.
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise McplockError(f"{argument}={path!r} is not a path.", "Give a path, or leave the argument out.")
    return os.path.abspath(path)


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Python prints an error as it is, so its text must be safe and hold the next step."""
    try:
        yield
    except McplockError as error:
        error.args = (safe(f"{error.message} {error.hint}".strip()),)
        raise
