"""A lock on disk, with the policy beside it."""

import contextlib
import os
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property

from mcplock import files, folders, limits
from mcplock.core.lock import Entry
from mcplock.core.policy import Policy
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.files import LOCK_NAME, POLICY_NAME
from mcplock.lockfile.document import LockDocument

_MISNAMED_POLICIES = ("mcplock.policy.yml", "mcplock-policy.yaml", "mcplock-policy.yml")


class Project:
    """Each file is read, and the clock too, once. Make another Project to read them again."""

    def __init__(self, lock: str | None = None, policy: str | None = None, user: bool = False) -> None:
        self.lock_path = os.path.abspath(lock or (folders.config_folder(LOCK_NAME) if user else _find_lock()))
        self.root = os.path.dirname(self.lock_path)
        self.user = user
        self.named_policy = policy and os.path.abspath(policy)
        self.policy_path = self.named_policy or os.path.join(self.root, POLICY_NAME)
        self.now = datetime.now(UTC).replace(microsecond=0)

    def again(self) -> "Project":
        return Project(self.lock_path, self.named_policy, self.user)

    @property
    def has_lock(self) -> bool:
        return os.path.lexists(self.lock_path)

    @cached_property
    def lock(self) -> LockDocument:
        name = files.shown(self.lock_path)
        if not self.has_lock:
            personal = not self.user and os.path.exists(folders.config_folder(LOCK_NAME))
            hint = "For your personal servers, add --user. " * personal
            raise McplockError(
                f"There is no lock at {name}.", f"{hint}Make one with `{self.command('lock')}`."
            )
        return LockDocument(files.read_bytes(self.lock_path, limits.LOCK_BYTES), name)

    def or_empty(self) -> "Project":
        """For the commands that make the first lock."""
        if not self.has_lock:
            self.lock = LockDocument.empty(files.shown(self.lock_path))
        return self

    @cached_property
    def policy(self) -> Policy:
        if not (self.named_policy or os.path.lexists(self.policy_path)):
            for name in _MISNAMED_POLICIES:  # no policy at all is the most lenient one
                if os.path.lexists(path := os.path.join(self.root, name)):
                    raise McplockError(
                        f"{files.shown(path)} would be ignored.", f"Rename it to {POLICY_NAME}."
                    )
            return Policy()
        from mcplock.lockfile import policy

        return policy.parse(
            files.read_bytes(self.policy_path, limits.CONFIG_BYTES), files.shown(self.policy_path)
        )

    def entry(self, server: str) -> Entry:
        if server not in self.lock:
            raise self.unknown(server, self.lock.names)
        return self.lock.entry(server)

    def trust(self, server: str | Entry) -> Trust:
        return Trust(self.entry(server) if isinstance(server, str) else server, self.policy, self.now)

    def unknown(self, server: str, known: list[str]) -> McplockError:
        import difflib

        close = difflib.get_close_matches(server, known, n=1)
        return McplockError(
            f'There is no server "{server}" in {files.shown(self.lock_path)}.',
            f'Did you mean "{close[0]}"?' if close else f"`{self.command('status')}` lists the servers.",
        )

    @contextlib.contextmanager
    def editing(self, *, create: bool = False) -> Iterator[tuple["Project", dict[str, Entry | None]]]:
        """The project as it is now, held against other writers, and a dict for the entries to write."""
        if create and self.user:
            with contextlib.suppress(OSError):  # the write names the cause
                os.makedirs(self.root, mode=0o700, exist_ok=True)
        with files.exclusive(self.lock_path):
            current = self.again().or_empty() if create else self.again()
            if "lock" in self.__dict__ and current.lock.digest == self.lock.digest:
                current.lock = self.lock  # the same bytes, already parsed
            before = {entry.name: entry for entry in current.lock.entries()}
            entries: dict[str, Entry | None] = {}
            yield current, entries
            changed = {name: entry for name, entry in entries.items() if _differs(before.get(name), entry)}
            if changed:
                files.replace(self.lock_path, current.lock.with_entries(changed))

    def command(self, name: str, *arguments: str) -> str:
        """A command line to suggest, which reaches this same lock."""
        import shlex

        options = ["--user"] if self.user else []
        if self.lock_path != Project(user=self.user).lock_path:
            options += ["--lock", files.shown(self.lock_path)]
        if self.named_policy:
            options += ["--policy", files.shown(self.named_policy)]
        return shlex.join(["mcplock", name, *options, *arguments])


def search_path() -> Iterator[str]:
    """The working directory and those above it, as far as the repository's root.

    It stops short of a folder where someone else could have planted a lock, since a lock starts commands.
    """
    folder = os.getcwd()
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.lexists(os.path.join(folder, ".git")) or _shared(parent):
            return
        folder = parent


def _shared(folder: str) -> bool:
    if os.name == "nt":
        return os.path.dirname(folder) == folder  # everyone can write to a drive's root
    return bool(os.stat(folder).st_mode & stat.S_IWOTH)


def _find_lock() -> str:
    candidates = (os.path.join(folder, LOCK_NAME) for folder in search_path())
    return next(filter(os.path.lexists, candidates), LOCK_NAME)


def _differs(before: Entry | None, after: Entry | None) -> bool:
    """Equal definitions have equal digests, but one of them may have gained its text."""

    def texts(entry: Entry | None) -> int:
        return sum(v.definition.known for pin in entry.pins.values() for v in pin.variants) if entry else 0

    return before != after or texts(before) != texts(after)
