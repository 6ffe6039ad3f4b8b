"""Appending to one connection's chain. A record is either whole in the file, or not part of the chain."""

import contextlib
import errno
import os
import time
from hashlib import sha256

from mcplock.audit import layout
from mcplock.core import strictjson
from mcplock.core.strictjson import Json
from mcplock.safe import escape_hidden

START = "0" * 64  # the `prev` of a first record
SEAL = b',"hash":"%b"}'  # ends each line; the hash is that of all the bytes before it
SEAL_BYTES = len(SEAL % START.encode())
_LINE = b"%b" + SEAL + b"\n"


def encode(value: Json) -> bytes:
    """One line of JSON with no raw control or hidden character."""
    return escape_hidden(strictjson.dumps(value).decode()).encode()


class Chain:
    """Methods raise OSError, and may be called again after that."""

    def __init__(self, folder: layout.Folder, connection: str, server: str) -> None:
        self.seq = 0
        self.part = 0
        self.size = 0  # of the whole records in the current part
        self._folder = folder
        self._connection = connection
        self._constant = encode({"connection": connection, "server": server})[1:-1]
        self._hash = START.encode()
        self._path = b""
        self._file = self._head = self._inode = -1
        self._torn = False
        self._second = (0, b"")

    def in_place(self) -> bool:
        """Whether the current part is where, and as long as, we left it. Writing to a deleted file works."""
        if self._torn:
            os.ftruncate(self._file, self.size)
            self._torn = False
        try:
            status = os.stat(self._path)
        except OSError:
            return False
        return status.st_ino == self._inode and status.st_size == self.size

    def next_part(self) -> None:
        self._folder.create()
        self._hold_head()
        path = self._folder.part(self._connection, self.part + 1)
        file = layout.private(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND)
        previous, self._file, self._path = self._file, file, os.fsencode(path)
        self.part, self.size, self._inode = self.part + 1, 0, os.fstat(file).st_ino
        _close(previous)

    def append(self, fields: dict[str, Json]) -> None:
        second, nanoseconds = divmod(time.time_ns(), 1_000_000_000)
        if second != self._second[0]:
            self._second = second, time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second)).encode()
        body = b'{"time":"%b.%06dZ",%b,"seq":%d,%b,"prev":"%b"' % (
            self._second[1],
            nanoseconds // 1000,
            self._constant,
            self.seq + 1,
            encode(fields)[1:-1],
            self._hash,
        )
        digest = sha256(body).hexdigest().encode()
        line = _LINE % (body, digest)
        try:
            written = os.write(self._file, line)
            while written < len(line):  # the next attempt tells why
                written += os.write(self._file, line[written:])
        except BaseException:
            self._torn = True
            with contextlib.suppress(OSError):
                self.in_place()
            raise
        self.seq, self.size, self._hash = self.seq + 1, self.size + written, digest
        try:  # noqa: SIM105 (this is the hot path)
            self._note_head()
        except OSError:
            pass  # the record is safe, and a head may lag behind its chain

    def close(self) -> None:
        _close(self._file)
        _close(self._head)
        self._file = self._head = -1

    def _note_head(self) -> None:
        """A chain cannot show that its end was cut off, so its end is noted beside it."""
        os.lseek(self._head, 0, os.SEEK_SET)
        os.write(self._head, b"%016d:%b\n" % (self.seq, self._hash))

    def _hold_head(self) -> None:
        path = self._folder.head(self._connection)
        with contextlib.suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(self._head)):
                return
        head = layout.private(path, os.O_WRONLY | os.O_CREAT)
        try:
            _lock(head)
        except OSError:
            _close(head)
            raise
        _close(self._head)
        self._head = head
        self._note_head()


def _lock(descriptor: int) -> None:
    for _ in range(200):  # a reader takes the lock for a moment, to see whether we are running
        if layout.try_lock(descriptor):
            return
        time.sleep(0.005)
    raise OSError(errno.EAGAIN, "another process has locked its head file")


def _close(descriptor: int) -> None:
    with contextlib.suppress(OSError):
        os.close(descriptor)
