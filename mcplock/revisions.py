"""Files as they stand in git revisions."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator

from mcplock import limits
from mcplock.errors import McplockError

# A pull request can commit a folder that looks like a bare repository, with a config of its own.
_GIT = ("git", "-c", "safe.bareRepository=explicit", "--literal-pathspecs", "--no-replace-objects")


class Revision:
    """One commit of the repository around `folder`. Paths are absolute, and need not exist any more."""

    def __init__(self, folder: str, name: str) -> None:
        self.name = name
        self.commit = commit_of(folder, name)
        self.top = os.path.realpath(os.fsdecode(git(folder, "rev-parse", "--show-toplevel").rstrip(b"\n")))

    def read(self, path: str) -> bytes | None:
        """The file's bytes; None if the revision has no such file."""
        listed = git(self.top, "ls-tree", "-z", "--long", self.commit, "--", path).split(maxsplit=4)
        if not listed:
            return None
        mode, _, blob, size, _ = listed
        if not mode.startswith(b"100") or int(size) > limits.LOCK_BYTES:
            raise McplockError(
                f"{os.path.basename(path)} in {self.name} is a link, a folder, or too large.",
                "Keep it as a plain file.",
            )
        return git(self.top, "cat-file", "blob", blob.decode())

    def files_named(self, *names: str) -> list[str]:
        listed = git(self.top, "ls-tree", "-z", "-r", "--name-only", self.commit).split(b"\0")
        paths = (os.path.normpath(os.path.join(self.top, os.fsdecode(path))) for path in listed)
        return [path for path in paths if os.path.basename(path) in names]

    def versions(self, path: str) -> Iterator[bytes]:
        """Every content that the file has had up to this commit, on any line of descent, each once."""
        walk = git(self.top, "rev-list", "--full-history", self.commit, "--", path)
        diff = ("diff-tree", "--stdin", "-r", "-m", "--root", "--raw", "--no-renames")
        changes = git(self.top, *diff, "--", path, given=walk).decode(errors="replace")
        for blob in dict.fromkeys(re.findall(r"^:\d+ 100\d+ \w+ (\w+)", changes, re.MULTILINE)):
            yield git(self.top, "cat-file", "blob", blob)

    @property
    def is_shallow(self) -> bool:
        return git(self.top, "rev-parse", "--is-shallow-repository").strip() == b"true"

    @property
    def is_in_head(self) -> bool:
        return not git(self.top, "rev-list", "--max-count=1", self.commit, "--not", "HEAD", "--")


def read(path: str, revision: str) -> bytes | None:
    """The file's bytes in that revision; None if it has no such file. Raises if the revision is unknown."""
    folder, name = os.path.split(path)
    return Revision(folder, revision).read(os.path.join(os.path.realpath(folder), name))


def ignored(folder: str, paths: Collection[str]) -> set[str]:
    """Those of the paths from `folder` that git leaves out. Empty outside a repository."""
    try:
        listed = git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)
    except McplockError:
        return set()
    return set(map(os.fsdecode, listed.split(b"\0"))) & set(paths)


def commit_of(folder: str, revision: str) -> str:
    try:
        found = git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except McplockError as error:
        raise McplockError(
            f'"{revision}" is neither a file nor a git revision here.',
            "Check its spelling; in a shallow clone, fetch it first.",
            error.quoted,
        ) from None
    return found.decode().strip()


def git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run([*_GIT, "-C", folder, *arguments], input=given, capture_output=True)
    except (OSError, ValueError) as error:
        raise McplockError("Cannot run git.", "Install git.", (str(error),)) from None
    if done.returncode:
        said = tuple(done.stderr.decode(errors="replace").splitlines()[-3:])
        raise McplockError(f"git {arguments[0]} failed.", "Check the repository.", said)
    return done.stdout
