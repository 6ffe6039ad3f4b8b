"""A whole lock, cut into one section for each server.

A section is parsed only when it is asked for, so a proxy pays for its own server alone, and a write
leaves every other server's bytes as they are. A lock in another layout is parsed in one piece.
"""

import contextlib
import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, pairwise
from typing import NamedTuple

from mcplock.core.items import Catalog, Item
from mcplock.core.lock import FORMAT_VERSION, Entry
from mcplock.errors import McplockError
from mcplock.lockfile import yamltext
from mcplock.lockfile.read import EntryReader
from mcplock.lockfile.yamltext import Fields, Source

_SHALLOW_LINE = re.compile(rb"\n(?!    )(.*)")
_DAMAGED = "Restore the lock from version control, or correct that line."


class _Section(NamedTuple):
    start: int  # of the comments above the server's name
    end: int


class LockDocument:
    def __init__(self, data: bytes, name: str) -> None:
        """Checks the file's structure. An entry is checked when it is read."""
        self._stored = data
        self._source = Source(name, _DAMAGED)
        self._crlf = b"\r" in data
        self._data = (data.replace(b"\r\n", b"\n") if self._crlf else data).removeprefix(BOM_UTF8)
        self._readers: dict[str, EntryReader] = {}
        try:
            self._sections = self._cut()
        except McplockError:
            self._sections = {}  # the parse in one piece finds the fault too, and knows its line
        self._servers = None if self._sections else _servers(yamltext.load(self._data, self._source))
        self.names = list(self._sections or self._servers or ())

    @classmethod
    def empty(cls, name: str) -> "LockDocument":
        from mcplock.lockfile.write import BANNER, HEAD

        return cls(BANNER + HEAD, name)

    def __contains__(self, name: str) -> bool:
        return name in (self._servers or self._sections)

    @cached_property
    def digest(self) -> str:
        return sha256(self._stored).hexdigest()

    def entry(self, name: str, live: Catalog | None = None) -> Entry:
        """The entry with its stored text checked, which is quicker with what the server has just listed."""
        reader = self._reader(name)
        reader.check_text(live)
        return reader.entry

    def entry_to_launch(self, name: str) -> Entry:
        """Only the launch's text is checked. Call `entry` before relying on anything else."""
        return self._reader(name).entry

    def entries(self) -> list[Entry]:
        return [self.entry(name) for name in self.names]

    def configs(self, name: str) -> Sequence[str]:
        """The configs that an entry names. They come first, so its items can wait until servers are starting."""
        start, end = self._sections.get(name, (0, 0))
        if name not in self._readers and (launch := self._data.find(b"\n    launch:", start, end)) > 0:
            with contextlib.suppress(McplockError):
                if configs := self._part(name, start, launch).fields(name).texts("configs"):
                    return configs
        return self.entry_to_launch(name).configs

    def line_of(self, server: str, item: Item | None) -> int:
        if server not in self:
            return 1
        try:
            lines = self._reader(server).lines
        except McplockError:
            return 1
        return self._lines_above.get(server, 0) + lines.get(item, lines[None])

    def with_entries(self, changed: Mapping[str, Entry | None]) -> bytes:
        """The file with these entries replaced, added, or removed where None."""
        from mcplock.lockfile.write import HEAD, entry_text

        first = min((section.start for section in self._sections.values()), default=len(self._data))
        parts = [_comments(self._data[:first]), HEAD]
        for name in sorted({*self.names, *changed}):
            section = self._sections.get(name)
            text = self._data[section.start : section.end] if section else b""
            if section and name not in changed:
                parts += [text, b"" if text.endswith(b"\n") else b"\n"]
            elif entry := changed[name] if name in changed else self.entry(name):
                parts += [_comments(text, b"  "), entry_text(entry)]
        data = b"".join(parts)
        return data.replace(b"\n", b"\r\n") if self._crlf else data

    def _reader(self, name: str) -> EntryReader:
        if name not in self._readers:
            servers = self._servers or self._part(name, *self._sections[name])
            self._readers[name] = EntryReader(name, servers.fields(name), servers.lines[name])
        return self._readers[name]

    def _part(self, name: str, start: int, end: int) -> Fields:
        source = Source(self._source.name, _DAMAGED, lambda: self._lines_above[name])
        servers = yamltext.load(self._data[start:end], source)
        if list(servers) != [name]:  # YAML knows more line breaks than the cut does
            source.fail(1, f'the entry for "{name}" holds another server.')
        return servers

    @cached_property
    def _lines_above(self) -> dict[str, int]:
        starts = [0, *(section.start for section in self._sections.values())]
        counts = (self._data.count(b"\n", start, end) for start, end in pairwise(starts))
        return dict(zip(self._sections, accumulate(counts), strict=True))

    def _cut(self) -> dict[str, _Section]:
        """Empty unless `servers:` comes last, and under it only the names are indented by two."""
        starts: list[int] = []
        headers: list[bytes] = []
        comments_start = comments_end = -1
        for match in _SHALLOW_LINE.finditer(self._data):
            line, start = match[1], match.start(1)
            above = comments_start if comments_end == match.start() else start
            if line.lstrip()[:1] in (b"", b"#"):
                comments_start, comments_end = above, match.end()
            elif line.startswith(b"  ") and line[2] not in b" \t":
                starts.append(above)
                headers.append(line)
            elif starts:
                return {}
        if not starts:
            return {}
        top = yamltext.load(self._data[: starts[0]] + b"\n".join(headers), self._source)
        servers = _servers(top)
        if list(top)[-1] != "servers" or list(servers.values()) != [None] * len(starts):
            return {}
        spans = pairwise([*starts, len(self._data)])
        return {name: _Section(*span) for name, span in zip(servers, spans, strict=True)}


def _servers(top: Fields) -> Fields:
    version = top.text("version") if "version" in top else str(FORMAT_VERSION)
    if version != str(FORMAT_VERSION):
        newer = re.fullmatch("[1-9][0-9]*", version)
        top.fail(
            "version",
            f'the format version is "{version}", and this mcplock reads version {FORMAT_VERSION}.',
            "A newer mcplock wrote this lock; upgrade yours." if newer else "",
        )
    top.allow({"version", "servers"})
    if "servers" not in top:
        top.fail("servers", '"servers" is missing.')
    return top.fields("servers")


def _comments(text: bytes, indent: bytes = b"") -> bytes:
    """People's comment lines survive a rewrite, above the entry that held them."""
    found = re.findall(rb"\n *(#.*)", b"\n" + text) if b"#" in text else []
    return b"".join(indent + comment + b"\n" for comment in found)
