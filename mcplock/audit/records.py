"""What each event leaves in the log. No value of an argument and no private value gets past this module."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from mcplock import __version__, limits
from mcplock.core import strictjson
from mcplock.core.events import Blocked, Call, Confirmed, Finished, Opened, Served
from mcplock.core.items import Definition, Item
from mcplock.core.strictjson import Json

Fields: TypeAlias = dict[str, Json]
Entry: TypeAlias = tuple[Fields, Sequence[Definition]]  # a record, and the texts that it refers to
OpenCall: TypeAlias = tuple[int, Item, int]  # its record's number, and when it began on the monotonic clock


class Describer:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._short_text = lru_cache(maxsize=1024)(self._clean)  # the same few names come in every call

    def text(self, foreign: str) -> str:
        return self._short_text(foreign) if len(foreign) <= limits.AUDIT_TEXT else self._clean(foreign)

    def opened(self, event: Opened) -> Fields:
        return {field: self.text(value) for field, value in event._asdict().items()}

    def call(self, event: Call) -> Entry:
        fields = {"event": "call", "kind": event.item.kind}
        _approved(fields, event.item, event.definition, event.approvers)
        return self._with_arguments(fields, event.arguments), (event.definition,)

    def confirmed(self, event: Confirmed) -> Entry:
        fields = {"event": "confirmed", "kind": event.item.kind, "name": _cut(event.item.name)}
        fields |= {"digest": event.digest, "answer": event.answer}
        return self._with_arguments(fields, event.arguments), ()

    def blocked(self, event: Blocked) -> Entry:
        fields: Fields = {"event": "blocked", "what": event.what, "reason": self.text(event.reason)}
        texts = []
        if event.item is not None:
            fields |= {"kind": event.item.kind, "name": self.text(event.item.name)}
        if event.definition is not None:
            fields["digest"] = event.definition.digest
            if event.definition.known:
                texts.append(Definition.of(self._redacted(event.definition.value)))
            if texts != [event.definition]:
                fields["text"] = texts[0].digest if texts else None
        if event.what == "call" or event.arguments is not None:
            self._with_arguments(fields, event.arguments)
        return fields, texts

    def _with_arguments(self, fields: Fields, arguments: Json) -> Fields:
        if not isinstance(arguments, dict):
            fields["arguments"] = [] if arguments is None else [{"name": None, "size": _size(arguments)}]
            return fields
        listed = fields["arguments"] = []
        for name, value in arguments.items():
            if len(listed) == limits.AUDIT_ARGUMENTS:
                fields["more_arguments"] = len(arguments) - len(listed)
                break
            listed.append({"name": self.text(name), "size": _size(value)})
        return fields

    def _clean(self, foreign: str) -> str:
        return _cut(self._redact(foreign))  # in this order, or half of a private value could remain

    def _redacted(self, value: Json) -> Json:
        """String by string, since a private value with a quote in it looks different in JSON text."""
        if isinstance(value, dict):
            return {self._redact(key): self._redacted(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self._redacted(element) for element in value]
        if value is None or isinstance(value, bool):
            return value
        cleaned = self._redact(str(value))
        return value if cleaned == str(value) else cleaned


def served(event: Served) -> Entry:
    """Approved text is kept exactly, as it is in the lock."""
    items = [_approved({}, *each) for each in event.items]
    fields = {"event": "served", "kind": event.kind, "first_page": event.first_page}
    return fields | {"last_page": event.last_page, "items": items}, [text for _, text, _ in event.items]


def finished(event: Finished, call: OpenCall | None) -> Fields:
    if call is None:  # its record could not be written
        return {"event": "finished", "call": None, "outcome": event.outcome}
    seq, item, began = call
    fields = {
        "event": "finished",
        "call": seq,
        "kind": item.kind,
        "name": _cut(item.name),
        "outcome": event.outcome,
        "duration_ms": (time.monotonic_ns() - began) // 1000 / 1000,
    }
    if isinstance(event.code, int) and abs(event.code) <= 0xFFFF:  # a longer number could be anything
        fields["code"] = event.code
    return fields


def process() -> Fields:
    """Who is running this. The environment could claim any name, so the system is asked where it can be."""
    if sys.platform == "win32":
        user, host = os.environ.get("USERNAME", ""), os.environ.get("COMPUTERNAME", "")
    else:
        import pwd

        host = os.uname().nodename
        try:
            user = pwd.getpwuid(os.getuid()).pw_name
        except KeyError:
            user = str(os.getuid())
    return {"user": user, "host": host, "pid": os.getpid(), "mcplock": __version__}


def _approved(fields: Fields, item: Item, definition: Definition, approvers: tuple[str, ...]) -> Fields:
    fields["name"], fields["digest"], fields["approvers"] = _cut(item.name), definition.digest, approvers
    if not definition.known:
        fields["text"] = None
    return fields


def _cut(text: str) -> str:
    return text if len(text) <= limits.AUDIT_TEXT else text[: limits.AUDIT_TEXT] + "…"


def _size(value: Json) -> int:
    if isinstance(value, str):
        return len(value)
    if isinstance(value, bool):
        return 1  # its length would give it away
    return len(strictjson.dumps(value))
