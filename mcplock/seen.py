"""What the proxy blocked, kept in the user's state folder until `lock --seen` records it."""

import contextlib
import os
from collections.abc import Iterable
from hashlib import sha256

from mcplock import files, folders, limits
from mcplock.core import strictjson
from mcplock.core.items import INSTRUCTIONS, LISTING_OF, Definition, Item, identify
from mcplock.errors import McplockError


class Keeper:
    """Each item has a few slots, and each server a quota, so that a restless one fills no disk."""

    def __init__(self, lock_path: str, server: str) -> None:
        self._folder = _folder(lock_path, server)
        self._sizes: dict[str, dict[str, int]] = {}  # by item and file, oldest first
        self._size = 0
        self._changed_at: int | None = None  # the folder's time when we last knew all of it

    def keep(self, item: Item, definition: Definition) -> None:
        name = _file_name(item, definition)
        if os.path.exists(os.path.join(self._folder, name)):
            return
        data = strictjson.dumps(definition.value)
        size = max(len(data), files.BLOCK_BYTES)
        try:
            if self._changed_at is None or self._size + size > limits.SEEN_BYTES:
                self._survey()
            if self._size + size > limits.SEEN_BYTES:
                hint = "Run `mcplock lock --seen` to empty it."
                raise McplockError(f"{item} is too much to keep in {self._folder}.", hint)
            texts = self._sizes.setdefault(name.rpartition("-")[0], {})
            for oldest in list(texts)[: -limits.SEEN_TEXTS + 1]:
                _remove(self._folder, oldest)
                self._size -= texts.pop(oldest)
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with open(os.path.join(self._folder, name), "wb") as file:  # a torn one fails its digest
                file.write(data)
        except OSError as error:
            _remove(self._folder, name)
            raise McplockError(
                f"Cannot write to {self._folder}: {error.strerror}.", "Check its permissions and space."
            ) from None
        self._size += size - texts.get(name, 0)
        texts[name] = size

    def _survey(self) -> None:
        """Others keep and remove texts too."""
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        before, self._changed_at = self._changed_at, os.stat(self._folder).st_mtime_ns
        if before == self._changed_at:
            return
        self._sizes, self._size = {}, 0
        for file in sorted(os.scandir(self._folder), key=lambda file: file.stat().st_mtime_ns):
            size = max(file.stat().st_size, files.BLOCK_BYTES)
            self._sizes.setdefault(file.name.rpartition("-")[0], {})[file.name] = size
            self._size += size


def blocked(lock_path: str, server: str) -> list[tuple[Item, Definition]]:
    folder, found = _folder(lock_path, server), []
    for name in sorted(os.listdir(folder) if os.path.isdir(folder) else ()):
        try:
            value = strictjson.loads(files.read_bytes(os.path.join(folder, name), limits.MESSAGE_BYTES))
            listing = LISTING_OF.get(name.partition("-")[0])
            item, definition = identify(listing, value) if listing else INSTRUCTIONS, Definition.of(value)
        except (ValueError, McplockError):
            continue  # being written just now
        if name == _file_name(item, definition):
            found.append((item, definition))
    return found


def forget(lock_path: str, server: str, recorded: Iterable[tuple[Item, Definition]]) -> None:
    for item, definition in recorded:
        _remove(_folder(lock_path, server), _file_name(item, definition))


def _remove(folder: str, name: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(os.path.join(folder, name))


def _folder(lock_path: str, server: str) -> str:
    return folders.state_folder("seen", _short_hash(f"{os.path.realpath(lock_path)}\0{server}"))


def _file_name(item: Item, definition: Definition) -> str:
    return f"{item.kind}-{_short_hash(item.name)}-{definition.digest}.json"


def _short_hash(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:24]
