"""What the proxy blocked, kept in the user's state folder until `lock --seen` records it."""

import contextlib
import os
from collections.abc import Iterable
from hashlib import sha256

from mcplock import files, folders, limits
from mcplock.core import strictjson
from mcplock.core.items import INSTRUCTIONS, LISTINGS, Definition, Item, Listing, identify
from mcplock.errors import McplockError

_SHARDS = 256  # subfolders, so that keeping one text looks at few others
_LISTINGS: dict[str, Listing] = {listing.kind: listing for listing in LISTINGS}


def keep(lock_path: str, server: str, item: Item, definition: Definition) -> None:
    """Each item has a few slots, and each server a quota, so that a restless one fills no disk."""
    folder, name = _folder(lock_path, server), _file_name(item, definition)
    shard, data = os.path.join(folder, os.path.dirname(name)), strictjson.dumps(definition.value)
    if os.path.exists(os.path.join(folder, name)):
        return
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        os.makedirs(shard, exist_ok=True)
        kept = sorted(os.scandir(shard), key=lambda file: file.stat().st_mtime_ns)
        if sum(file.stat().st_size for file in kept) + len(data) > limits.SEEN_BYTES // _SHARDS:
            raise McplockError(
                f"{item} is too much to keep in {folder}.", "Run `mcplock lock --seen` to empty it."
            )
        texts = [
            file.path for file in kept if file.name.startswith(os.path.basename(name).rpartition("-")[0])
        ]
        for oldest in texts[: -limits.SEEN_TEXTS + 1]:
            _remove(folder, oldest)
        with open(os.path.join(folder, name), "wb") as file:  # a torn file fails its digest when it is read
            file.write(data)
    except OSError as error:
        _remove(folder, name)
        raise McplockError(
            f"Cannot write to {folder}: {error.strerror}.", "Check its permissions and space."
        ) from None


def blocked(lock_path: str, server: str) -> list[tuple[Item, Definition]]:
    folder, found = _folder(lock_path, server), []
    for name in sorted(
        os.path.join(os.path.basename(shard), n) for shard, _, names in os.walk(folder) for n in names
    ):
        try:
            value = strictjson.loads(files.read_bytes(os.path.join(folder, name), limits.MESSAGE_BYTES))
            listing = _LISTINGS.get(os.path.basename(name).partition("-")[0])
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
    name = _short_hash(item.name)
    return os.path.join(name[:2], f"{item.kind}-{name}-{definition.digest}.json")


def _short_hash(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:24]
