"""YAML that can be read one way only, with the line of every key.

Scalars stay strings, so that `on`, `1.10` and a digest made of digits mean what they say. Aliases, tags,
repeated keys and second documents are errors.
"""

import re
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, NoReturn

import yaml
from yaml import MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from mcplock import files
from mcplock.core import times
from mcplock.errors import McplockError

MAX_DEPTH = 32
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_NOT_PLAIN = frozenset(("y", "n", "yes", "no", "on", "off", "true", "false", "null"))


class Source:
    """A file being read, or a part of one, for error messages. Lines count from the start of the part."""

    def __init__(self, name: str, hint: str, lines_above: Callable[[], int] = lambda: 0) -> None:
        self.name = name
        self.hint = hint
        self.lines_above = lines_above  # counted only when someone needs to know

    def fail(self, line: int, cause: str, hint: str = "") -> NoReturn:
        raise McplockError(f"{self.name}:{self.lines_above() + line}: {cause}", hint or self.hint) from None


class Fields(dict[str, Any]):
    """A mapping whose getters check the type, and name the place where it is wrong."""

    __slots__ = ("line", "lines", "source")

    def __init__(self, source: Source, line: int) -> None:
        self.source = source
        self.line = line
        self.lines: dict[str, int] = {}

    def fail(self, key: str, cause: str, hint: str = "") -> NoReturn:
        self.source.fail(self.lines.get(key, self.line), cause, hint)

    def allow(self, known: Collection[str]) -> None:
        for key in self:
            if key not in known:
                self.fail(key, f'unknown key "{key}"; expected one of {", ".join(sorted(known))}.')

    def text(self, key: str, *, required: bool = False) -> str:
        value = self.get(key)
        if value is not None and not isinstance(value, str):
            self.fail(key, f'"{key}" must be text.')
        if required and (not value or value.isspace()):
            self.fail(key, f'"{key}" is missing.')
        return value or ""

    def flag(self, key: str) -> bool:
        value = self.text(key).lower()
        if value not in ("", "true", "false"):
            self.fail(key, f'"{key}" must be true or false.')
        return value == "true"

    def time(self, key: str) -> datetime | None:
        try:
            return times.parse(self.text(key)) if key in self else None
        except ValueError:
            self.fail(key, f'"{key}" must be a time such as 2027-01-31T09:00:00Z.')

    def fields(self, key: str) -> "Fields":
        value = self.get(key)
        if value is None:
            return Fields(self.source, self.lines.get(key, self.line))
        if not isinstance(value, Fields):
            self.fail(key, f'"{key}" must hold keys and values.')
        return value

    def texts(self, key: str) -> list[str]:
        return self._list(key, str, "texts") if key in self else []

    def records(self, key: str) -> list["Fields"]:
        return self._list(key, Fields, "entries with keys") if key in self else []

    def _list(self, key: str, element_type: type, called: str) -> list[Any]:
        value = [] if self[key] is None else self[key]
        if not isinstance(value, list) or not all(isinstance(element, element_type) for element in value):
            self.fail(key, f'"{key}" must be a list of {called}.')
        return value


def load(data: bytes, source: Source) -> Fields:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        files.decode(data, source.name)
    try:
        documents = _documents(data, source)
    except yaml.MarkedYAMLError as error:
        _name_conflict(data, source)
        line = 1 + (error.problem_mark.line if error.problem_mark else 0)
        source.fail(line, f"this is not valid YAML: {error.problem}.")
    except yaml.reader.ReaderError as error:
        line = 1 + data.count(b"\n", 0, error.position)
        source.fail(line, f"this is not plain UTF-8 text: {error.reason}.", "Save the file as UTF-8.")
    if len(documents) != 1 or not isinstance(documents[0], Fields):
        _name_conflict(data, source)
        source.fail(1, "expected one YAML document with keys and values." if documents else "it is empty.")
    return documents[0]


def _documents(data: bytes, source: Source) -> list[Any]:
    documents: list[Any] = []
    parent: Any = documents
    ancestors: list[Any] = []
    key: str | None = None
    event: Any
    for event in iter(yaml.CBaseLoader(data).get_event, None):
        kind = type(event)
        if kind is ScalarEvent:
            value = event.value
        elif kind is MappingStartEvent:
            value = Fields(source, 1 + event.start_mark.line)
        elif kind is SequenceStartEvent:
            value = []
        elif kind is MappingEndEvent or kind is SequenceEndEvent:
            parent = ancestors.pop()
            continue
        elif kind is not yaml.AliasEvent:
            continue
        if event.anchor or event.tag:
            source.fail(1 + event.start_mark.line, "aliases, anchors and tags are not allowed.")
        if key is None and type(parent) is Fields:
            line = 1 + event.start_mark.line
            if kind is not ScalarEvent:
                source.fail(line, "a key must be text.")
            if value in parent:
                _name_conflict(data, source)
                first = source.lines_above() + parent.lines[value]
                source.fail(line, f'the key "{value}" is repeated; it is on line {first} too.')
            key = value
            parent.lines[key] = line
            continue
        if kind is ScalarEvent and not event.style and value in _NULLS:
            value = None
        if key is None:
            parent.append(value)
        else:
            parent[key], key = value, None
        if kind is not ScalarEvent:
            ancestors.append(parent)
            parent = value
            if len(ancestors) > MAX_DEPTH:
                source.fail(1 + event.start_mark.line, f"nested deeper than the limit of {MAX_DEPTH}.")
    return documents


def _name_conflict(data: bytes, source: Source) -> None:
    if marker := re.search(rb"^(<{7}|={7}|>{7})", data, re.MULTILINE):
        source.fail(
            1 + data.count(b"\n", 0, marker.start()),
            "a merge conflict is not resolved.",
            "Take either side. For a lock, then run `mcplock lock` and approve again.",
        )


def scalar(text: str) -> str:
    """`text` as a one-line scalar that every YAML version reads as this string, with nothing hidden."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_./@-]*", text) and text.lower() not in _NOT_PLAIN:
        return text
    from mcplock.safe import escape_hidden

    readable = escape_hidden(text) == text
    return '"' + "".join(_escaped(character, readable) for character in text) + '"'


def _escaped(character: str, readable: bool) -> str:
    if "\ud800" <= character <= "\udfff":
        raise McplockError("A name or a note is not valid Unicode text.", "Type it again in UTF-8.")
    if character in '"\\':
        return "\\" + character
    if " " <= character <= "~" or (readable and character > "\xa0"):
        return character
    return f"\\u{ord(character):04x}" if character <= "\uffff" else f"\\U{ord(character):08x}"
