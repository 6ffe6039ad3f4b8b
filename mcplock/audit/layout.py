"""Where things are in an audit folder, and who is using them. docs/audit.md describes each file."""

import contextlib
import os
import re
import sys
import time

from mcplock import folders

CONNECTION = r"\d{8}T\d{6}Z-[0-9a-f]{12}"
DAY = 24 * 60 * 60
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


class Folder:
    def __init__(self, path: str | None) -> None:
        # Clients start the proxy without a shell, so nothing else would expand a tilde.
        self.path = os.path.expanduser(path) if path else folders.state_folder("audit")
        with contextlib.suppress(OSError):  # the working directory is gone, which writing will report
            self.path = os.path.abspath(self.path)
        self.definitions = os.path.join(self.path, "definitions")
        self.index = os.path.join(self.path, "index")
        self.swept = os.path.join(self.index, "swept")
        self.expired = os.path.join(self.index, "expired")

    def create(self) -> None:
        for path in (self.path, self.definitions, self.index):
            os.makedirs(path, mode=0o700, exist_ok=True)

    def part(self, connection: str, number: int) -> str:
        return os.path.join(self.path, f"{connection}.{number:06}.jsonl")

    def uses(self, connection: str, number: int) -> str:
        return os.path.join(self.index, f"{connection}.{number:06}.uses")

    def head(self, connection: str) -> str:
        return os.path.join(self.index, f"{connection}.head")

    def definition(self, digest: str) -> str:
        return os.path.join(self.definitions, f"{digest}.json")

    def connections(self) -> dict[str, list[int]]:
        """Every connection that has left a part or a head, oldest first, with the numbers of its parts."""
        found: dict[str, list[int]] = {head[1]: [] for head in named(self.index, rf"({CONNECTION})\.head")}
        for part in named(self.path, rf"({CONNECTION})\.(\d{{6,12}})\.jsonl"):
            found.setdefault(part[1], []).append(int(part[2]))
        return {connection: sorted(found[connection]) for connection in sorted(found)}

    def expired_connections(self) -> list[str]:
        """Those that retention has removed, or is removing."""
        try:
            with open(self.expired, encoding="ascii", errors="replace") as file:
                return file.read().split()
        except FileNotFoundError:
            return []

    def is_running(self, connection: str) -> bool:
        """A writer holds the lock on its head file, and the system lets go of it when the writer dies."""
        try:
            with open(self.head(connection), "rb") as head:
                return not try_lock(head.fileno(), shared=True)
        except FileNotFoundError:
            return False


def new_connection() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(6).hex()}"


def named(folder: str, pattern: str) -> list[re.Match[str]]:
    """The files in a folder that are ours. Users may keep others there."""
    try:
        return list(filter(None, map(re.compile(pattern, re.ASCII).fullmatch, os.listdir(folder))))
    except FileNotFoundError:
        return []


def private(path: str, flags: int) -> int:
    """An opener for files that only their owner can read."""
    return os.open(path, flags | _OPEN_FLAGS, 0o600)


def try_lock(descriptor: int, *, shared: bool = False) -> bool:
    """Lock a file until it is closed. False if someone else has it."""
    if sys.platform == "win32":
        import msvcrt

        try:
            os.lseek(descriptor, 4096, os.SEEK_SET)  # past the content, since a lock here also stops readers
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
    else:
        import fcntl

        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
