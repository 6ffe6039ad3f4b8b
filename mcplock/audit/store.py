"""The definitions' texts, each stored once under its digest."""

import contextlib
import os
import re
from collections.abc import Iterable

from mcplock import files, limits
from mcplock.audit import layout
from mcplock.audit.chain import encode
from mcplock.core import strictjson
from mcplock.core.items import Definition
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError


class Store:
    """Stores what one part refers to, and lists it so that retention keeps it as long as the part."""

    def __init__(self, folder: layout.Folder, connection: str, part: int) -> None:
        self.size = 0
        self._folder = folder
        self._uses = folder.uses(connection, part)
        self._temporary = os.path.join(folder.definitions, f"{connection}.tmp")
        self._kept: set[str] = set()

    def keep(self, definitions: Iterable[Definition]) -> None:
        """Raises OSError."""
        new = {}
        for definition in definitions:
            if definition.digest not in self._kept and definition.known:
                new[definition.digest] = definition
        if not new:
            return
        self._folder.create()
        # Listed first and touched second: a sweep that has missed the listing will see the new time.
        with open(self._uses, "ab", opener=layout.private) as uses:
            uses.write("".join(f"\n{digest}" for digest in new).encode())
        for digest, definition in new.items():
            path = self._folder.definition(digest)
            self.size += max(
                files.BLOCK_BYTES, _touch(path) or self._write(path, encode(definition.value) + b"\n")
            )
            self._kept.add(digest)

    def _write(self, path: str, data: bytes) -> int:
        try:
            with open(self._temporary, "wb", buffering=files.BLOCK_BYTES, opener=layout.private) as file:
                file.write(data)
            os.replace(self._temporary, path)
        except OSError:
            with contextlib.suppress(OSError):
                os.unlink(self._temporary)
            raise
        return len(data)


def _touch(path: str) -> int:
    """The file's size, or 0 if it is not there. A power cut can leave it empty, too."""
    try:
        os.utime(path)
        return os.stat(path).st_size
    except FileNotFoundError:
        return 0


def load(folder: layout.Folder, digest: str) -> Json:
    """A stored definition, checked against its digest."""
    hint = "Restore it from a copy of the audit folder."
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise McplockError(f'"{digest[:80]}" is not a digest.', "Run `mcplock audit verify`.")
    path = folder.definition(digest)
    if not os.path.lexists(path):
        raise McplockError(f"The stored definition {files.shown(path)} is missing.", hint)
    with contextlib.suppress(ValueError):
        value = strictjson.loads(files.read_bytes(path, limits.LOCK_BYTES))
        if Definition.of(value).digest == digest:
            return value
    raise McplockError(f"The stored definition {files.shown(path)} was edited.", hint)
