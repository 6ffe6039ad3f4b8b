"""Finding records, and rebuilding the lists that a connection was served."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcplock import files
from mcplock.audit import reader, store
from mcplock.audit.layout import Folder
from mcplock.core.items import Item
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError


class Filter(NamedTuple):
    """A record must pass all that are given."""

    server: str | None = None
    tool: str | None = None
    digest: str | None = None  # or its start
    since: str | None = None  # UTC, as YYYY-MM-DDTHH:MM:SS
    until: str | None = None
    refused: bool = False

    def passes(self, record: Json) -> bool:
        return (
            (self.server is None or record["server"] == self.server)
            and self.in_time(record["time"])
            and (not self.refused or is_refusal(record))
            and ((self.tool is None and self.digest is None) or bool(self.subjects(record)))
        )

    def in_time(self, time: str) -> bool:
        return (self.since is None or time >= self.since) and (self.until is None or time[:19] <= self.until)

    def subjects(self, record: Json) -> list[Json]:
        return [
            subject
            for subject in reader.subjects(record)
            if (self.tool is None or self.tool == label(record, subject))
            and (self.digest is None or str(subject.get("digest", "")).startswith(self.digest))
        ]


class ServedList(NamedTuple):
    time: str
    kind: str
    complete: bool  # false if the client did not ask for every page
    definitions: list[Json]


def is_refusal(record: Json) -> bool:
    return bool(
        record["event"] == "blocked" or (record["event"] == "confirmed" and record.get("answer") != "yes")
    )


def label(record: Json, subject: Json) -> str:
    """An item as users type it, or nothing if the record is about no item."""
    return (
        str(Item(record["kind"], str(subject.get("name", "")))) if isinstance(record.get("kind"), str) else ""
    )


def one_connection(folder: Folder, typed: str) -> dict[str, list[int]]:
    """The connection whose name, or the random end of whose name, starts with `typed`."""
    found = {
        name: parts
        for name, parts in folder.connections().items()
        if name.startswith(typed) or name.partition("-")[2].startswith(typed)
    }
    if len(found) != 1:
        many = f"{len(found)} connections match" if found else "No connection matches"
        raise McplockError(
            f'{many} "{typed}" in {files.shown(folder.path)}.',
            "`mcplock audit show` has each connection's name in its second column.",
        )
    return found


def served_lists(folder: Folder, records: Iterable[Json]) -> Iterator[ServedList]:
    """Each list of one connection, with its pages joined and each text checked against its digest."""
    latest: dict[str, list[str]] = {}
    for pages in _lists(records):
        first, digests = pages[0], [digest for page in pages for digest in reader.texts(page)]
        kind = str(first.get("kind"))
        if not (first.get("repeated") and latest.get(kind) == digests):
            complete = bool(first.get("first_page") and pages[-1].get("last_page"))
            yield ServedList(first["time"], kind, complete, [store.load(folder, each) for each in digests])
        latest[kind] = digests


def _lists(records: Iterable[Json]) -> Iterator[list[Json]]:
    unfinished: dict[str, list[Json]] = {}
    for page in records:
        if page["event"] != "served":
            continue
        kind = str(page.get("kind"))
        if page.get("first_page") and kind in unfinished:
            earlier = unfinished.pop(kind)
            if not page.get("repeated"):  # or else a new part is just saying these pages again
                yield earlier
        unfinished.setdefault(kind, []).append(page)
        if page.get("last_page"):
            yield unfinished.pop(kind)
    yield from unfinished.values()
