"""A client's YAML, with the place of each value. Scalars stay text, so `1.10` and `on` mean what they say."""

from typing import Any

import yaml

from mcplock import limits
from mcplock.configs import syntax
from mcplock.configs.layout import Layout, Member
from mcplock.configs.model import KeyPath
from mcplock.core.strictjson import Json

_NULLS = ("", "~", "null", "Null", "NULL")


def read(text: str, name: str) -> tuple[Json, Layout]:
    try:
        reader = _Reader(text, name)
        return reader.document(), reader.layout
    except yaml.MarkedYAMLError as error:
        position = error.problem_mark.index if error.problem_mark else 0
        syntax.fail(text, position, name, f"this is not valid YAML: {error.problem}")
    except yaml.reader.ReaderError as error:
        position = len(text.encode()[: error.position].decode(errors="ignore"))
        syntax.fail(text, position, name, f"this is not valid YAML: {error.reason}")


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.events: Any = yaml.CBaseLoader(text)
        self.anchors: dict[str, Json] = {}
        self.layout: Layout = {}
        self.end = 0  # of the last value read; a block's own end mark lies at whatever follows it
        self.merged = 0

    def document(self) -> Json:
        self.events.get_event()
        if isinstance(self.events.get_event(), yaml.StreamEndEvent):
            return None
        value = self._value((), None, flow=False)
        self.events.get_event()
        self._require(self.events.check_event(yaml.StreamEndEvent), "it holds more than one YAML document")
        return value

    def _value(self, path: KeyPath, key: tuple[int, int] | None, *, flow: bool) -> Json:
        event = self.events.get_event()
        start, self.end = event.start_mark.index, event.end_mark.index
        self._require(len(path) <= limits.NESTING, f"it is nested deeper than the limit of {limits.NESTING}")
        value: Json
        if isinstance(event, yaml.AliasEvent):
            self._require(event.anchor in self.anchors, "an alias has no anchor")
            value = self.anchors[event.anchor or ""]
        elif isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        else:
            inner = bool(event.flow_style)
            value = (self._mapping if isinstance(event, yaml.MappingStartEvent) else self._list)(path, inner)
            closing = self.events.get_event()
            self.end = closing.end_mark.index if inner else self.end
        if event.anchor:
            self.anchors[event.anchor] = value
        self.layout[path] = Member((key,) if key else (), key[0] if key else start, start, self.end, flow)
        return value

    def _list(self, path: KeyPath, flow: bool) -> list[Json]:
        items: list[Json] = []
        while not self.events.check_event(yaml.SequenceEndEvent):
            items.append(self._value((*path, len(items)), None, flow=flow))
        return items

    def _mapping(self, path: KeyPath, flow: bool) -> dict[str, Json]:
        members: dict[str, Json] = {}
        while not self.events.check_event(yaml.MappingEndEvent):
            key = self.events.get_event()
            self.end = key.start_mark.index
            self._require(isinstance(key, yaml.ScalarEvent), "a key must be text; put quotes around `{`")
            self._require(key.value not in members, f'the key "{key.value[:80]}" is repeated')
            members[key.value] = self._value((*path, key.value), (self.end, key.end_mark.index), flow=flow)
        bases = members.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            self._require(isinstance(base, dict), "`<<` must name keys and values")
            self.merged += len(base)
            self._require(
                self.merged <= limits.ITEMS, f"it merges more than the limit of {limits.ITEMS} keys"
            )
            for name, value in base.items():
                members.setdefault(name, value)
        return members

    def _require(self, condition: bool, cause: str) -> None:
        if not condition:
            syntax.fail(self.text, self.end, self.name, cause)
