"""Streaming an audit folder's lines and records, in memory that does not grow with their number."""

import codecs
import contextlib
import heapq
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mcplock import files, limits
from mcplock.audit.layout import Folder
from mcplock.core import strictjson
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError


class Line(NamedTuple):
    path: str
    number: int
    data: bytes
    record: Json  # None unless it is a JSON object with the fields that every record has
    whole: bool  # false for the last bytes of a file that does not end with a line break

    @property
    def place(self) -> str:
        return f"{files.shown(self.path)}:{self.number}"


@contextlib.contextmanager
def reading(path: str | None) -> Iterator[Folder]:
    folder = Folder(path)
    if not os.path.isdir(folder.path):
        raise McplockError(
            f"There is no audit folder at {files.shown(folder.path)}.",
            "`mcplock proxy` writes one. If it was given --audit-dir, give the same here.",
        )
    try:
        yield folder
    except OSError as error:
        raise McplockError(
            f"Cannot read {files.shown(error.filename or folder.path)}: {error.strerror}.",
            "An audit folder is for its owner only. Check who you are running as.",
        ) from None


def lines(folder: Folder, connection: str, parts: list[int]) -> Iterator[Line]:
    """Blank lines, CRLF and a byte order mark, which a copy may have gained, are not part of any record."""
    for part in parts:
        path = folder.part(connection, part)
        if not os.path.isfile(path):
            continue  # retention has just removed it, or else the chain will show the gap
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            number = 0
            while raw := file.readline(limits.MESSAGE_BYTES):
                number += 1
                data = (raw.removeprefix(codecs.BOM_UTF8) if number == 1 else raw).rstrip(b"\r\n")
                whole = raw[-1] == 0x0A or len(raw) == limits.MESSAGE_BYTES
                if data:
                    yield Line(path, number, data, _record(data), whole)
                if not whole:
                    break  # what a writer adds now is the rest of this line


def records(
    folder: Folder, connections: dict[str, list[int]], damaged: Callable[[Line], None]
) -> Iterator[Json]:
    """The records of these connections in order of time. Only those that overlap are open at once."""
    waiting = sorted(connections.keys() - folder.expired_connections(), reverse=True)
    heap: list[tuple[str, str, Json, Iterator[Json]]] = []
    while waiting or heap:
        while waiting and (not heap or _started(waiting[-1]) <= heap[0][0]):
            name = waiting.pop()
            rest = _readable(lines(folder, name, connections[name]), damaged)
            if first := next(rest, None):
                heapq.heappush(heap, (first["time"], name, first, rest))
        if heap:
            _, name, record, rest = heap[0]
            yield record
            if following := next(rest, None):
                heapq.heapreplace(heap, (following["time"], name, following, rest))
            else:
                heapq.heappop(heap)


def texts(record: Json) -> list[str]:
    """The digests of the stored definitions that a record refers to."""
    if record["event"] not in ("served", "call", "blocked"):
        return []
    return [
        text for each in subjects(record) if isinstance(text := each.get("text", each.get("digest")), str)
    ]


def subjects(record: Json) -> list[Json]:
    """What has the name and the digest: each item of a served list, or else the record itself."""
    items = record.get("items")
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else [record]


def _readable(found: Iterator[Line], damaged: Callable[[Line], None]) -> Iterator[Json]:
    for line in found:
        if line.record is not None:
            yield line.record
        elif line.whole:
            damaged(line)


def _record(data: bytes) -> Json:
    try:
        record = strictjson.loads(data)
        shaped = (
            type(record["seq"]) is int
            and type(record["time"]) is type(record["connection"]) is type(record["server"]) is str
            and type(record["event"]) is type(record["prev"]) is type(record["hash"]) is str
        )
    except (ValueError, LookupError, TypeError):
        return None
    return record if shaped else None


def _started(name: str) -> str:
    """The second in a connection's name, in a form that sorts before the times of its records."""
    return f"{name[:4]}-{name[4:6]}-{name[6:11]}:{name[11:13]}:{name[13:15]}"
