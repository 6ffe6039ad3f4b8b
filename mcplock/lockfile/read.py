"""One server's YAML to an `Entry`. docs/lock-format.md is the specification."""

import re

from mcplock.core import canonical, strictjson
from mcplock.core.items import (
    INSTRUCTIONS,
    LAUNCH,
    LISTING_OF,
    Catalog,
    Definition,
    Item,
    Kind,
    identify,
)
from mcplock.core.launch import Launch
from mcplock.core.lock import Approval, Denial, Entry, Origin, Pending, Pin, Signature, Variant
from mcplock.core.strictjson import Json
from mcplock.lockfile.yamltext import Fields

GROUPS: dict[Kind, str] = {"tool": "tools", "prompt": "prompts", "template": "templates"}

_SERVER = {
    "owner",
    "configs",
    "url",
    "command",
    "args",
    "launch",
    "instructions",
    "signatures",
    *GROUPS.values(),
}
_APPROVAL = {"approved_by", "approved_at", "bulk", "note", "expires"}
_VARIANT = {"sha256", "approvals", "frozen", "seen", "definition", *_APPROVAL}
_PIN = {"variants", "pending", "denied", *_VARIANT}
_ORIGINS: dict[str, Origin] = {"fetched": "fetched", "seen": "seen", "removed": "removed", "twice": "twice"}
_is_digest = re.compile("[0-9a-f]{64}").fullmatch


class EntryReader:
    """Reads the structure at once. `check_text` is the slow half, and can wait until the server has started."""

    def __init__(self, name: str, server: Fields, line: int) -> None:
        self.lines: dict[Item | None, int] = {None: line}
        self._unchecked: list[tuple[Item, Definition, Fields]] = []
        server.allow(_SERVER)
        pins = {
            item: self._pin(item, server, item.kind) for item in (LAUNCH, INSTRUCTIONS) if item.kind in server
        }
        self.check_text()  # a launch must be sound before anything is started with it
        if "url" in server or "command" in server or "args" in server:
            pins[LAUNCH] = _with_bare_launch(pins.get(LAUNCH, Pin()), server)
        for kind, key in GROUPS.items():
            group = server.fields(key)
            for item_name in group:
                item = Item(kind, item_name)
                pins[item] = self._pin(item, group, item_name)
        signatures = tuple(map(_signature, server.records("signatures")))
        self.entry = Entry(name, pins, tuple(server.texts("configs")), server.text("owner"), signatures)

    def check_text(self, live: Catalog | None = None) -> None:
        """Every stored definition has the digest, and the name, that it is filed under.

        Text that is byte for byte how we would store a `live` definition has that one's digest.
        """
        for item, definition, place in self._unchecked:
            text, listed = (definition.text or "").encode(), live and live.get(item)
            try:
                if listed and text == strictjson.dumps(listed[0].value, pretty=True) + b"\n":
                    value, digest = listed[0].value, listed[0].digest
                else:
                    value = strictjson.loads(text)
                    digest = canonical.digest(value)
                cause = _misfiled(item, value, twice=place.get("change") == "twice")
            except ValueError as error:
                place.fail("definition", f"the stored text of {item} cannot be read: {error}.")
            if digest != definition.digest or cause:
                place.fail("definition", f"the stored text of {item} {cause or 'does not match its sha256'}.")
        self._unchecked = []

    def _pin(self, item: Item, parent: Fields, key: str) -> Pin:
        fields = parent.fields(key)
        self.lines[item] = parent.lines[key]
        fields.allow(_PIN)
        if "sha256" in fields and fields.keys() <= _VARIANT:  # nearly all of them
            return Pin((self._variant(item, fields),))
        variants = [self._variant(item, place) for place in _one_or_many(fields, "variants", _VARIANT)]
        pending = [self._pending(item, place) for place in fields.records("pending")]
        if len({variant.definition for variant in variants}) < len(variants):
            fields.fail("variants", f"{item} has the same variant twice.")
        if sum(one.origin != "seen" for one in pending) > 1:
            fields.fail("pending", f"{item} has more than one pending change from a fetch.")
        pin = Pin(
            tuple(variants), tuple(pending), _denial(fields.fields("denied")) if "denied" in fields else None
        )
        if pin == Pin():
            parent.fail(key, f'{item} needs "sha256" and "approved_by".')
        return pin

    def _variant(self, item: Item, fields: Fields) -> Variant:
        approvals = tuple([_approval(place) for place in _one_or_many(fields, "approvals", _APPROVAL)])
        if not approvals:
            fields.fail("sha256", f'"approved_by" is missing for {item}.')
        frozen = tuple(fields.texts("frozen"))
        definition = self._definition(item, fields, needs_text=item == LAUNCH or bool(frozen))
        if frozen:
            _check_frozen(item, definition, frozen, fields)
        return Variant(definition, approvals, frozen, "seen" in fields and fields.flag("seen"))

    def _pending(self, item: Item, fields: Fields) -> Pending:
        origin = _ORIGINS.get(fields.text("change", required=True))
        if origin is None or (item == LAUNCH and origin != "fetched"):
            fields.fail(
                "change", f'"change" must be {"fetched" if item == LAUNCH else " or ".join(_ORIGINS)}.'
            )
        fields.allow({"change"} if origin == "removed" else {"change", "sha256", "definition"})
        return Pending(
            origin, None if origin == "removed" else self._definition(item, fields, needs_text=True)
        )

    def _definition(self, item: Item, fields: Fields, *, needs_text: bool) -> Definition:
        digest = fields.text("sha256").lower()
        if not _is_digest(digest):
            fields.fail("sha256", f'"sha256" of {item} must be 64 hex digits.')
        if "definition" not in fields and not needs_text:
            return Definition(digest)
        definition = Definition(digest, fields.text("definition", required=True))
        self._unchecked.append((item, definition, fields))
        return definition


def _one_or_many(fields: Fields, key: str, known: set[str]) -> list[Fields]:
    """The records under `key`, or `fields` itself where one record is written flat."""
    flat = not known.isdisjoint(fields)
    if key not in fields:
        return [fields] if flat else []
    if flat:
        fields.fail(key, f'"{key}" cannot stand beside "{min(known.intersection(fields))}".')
    records = fields.records(key)
    for record in records:
        record.allow(known)
    return records


def _approval(fields: Fields) -> Approval:
    by, at = fields.text("approved_by", required=True), fields.time("approved_at")
    return Approval(by, at, fields.flag("bulk"), fields.text("note"), fields.time("expires"))


def _denial(fields: Fields) -> Denial:
    fields.allow({"denied_by", "denied_at", "note"})
    return Denial(fields.text("denied_by", required=True), fields.time("denied_at"), fields.text("note"))


def _signature(fields: Fields) -> Signature:
    from mcplock.core import statements

    fields.allow({"statement", "path", "signature"})
    statement = fields.text("statement", required=True)
    try:
        statements.parse(statement)
    except ValueError as error:
        fields.fail("statement", f"the signed statement cannot be read: {error}.")
    return Signature(statement, fields.text("signature", required=True), tuple(fields.texts("path")))


def _check_frozen(item: Item, definition: Definition, frozen: tuple[str, ...], fields: Fields) -> None:
    from mcplock.core.decide import freezable

    try:
        usable = () if item == LAUNCH else freezable(definition, frozen)
    except ValueError:
        return  # check_text names this one
    for path in set(frozen).difference(usable):
        fields.fail("frozen", f'"{path}" is not a path of {item} that can be frozen.')


def _misfiled(item: Item, value: Json, *, twice: bool) -> str:
    if item == LAUNCH:
        Launch.from_json(value)
    if twice and not (isinstance(value, list) and len(value) > 1):
        return "is not a list of definitions"
    listing = LISTING_OF.get(item.kind)
    if listing and any(identify(listing, one) != item for one in (value if twice else [value])):
        return "has another name"
    return ""


def _with_bare_launch(pin: Pin, server: Fields) -> Pin:
    """A hand-written `url` may count as approved. A hand-written `command` is only ever pending."""
    key = "url" if "url" in server else "command"
    if key == "url" and ("command" in server or "args" in server):
        server.fail("url", 'a server has either "url" or "command", not both.')
    written = {"transport": "http" if key == "url" else "stdio", key: server.text(key, required=True)}
    try:
        definition = Launch.from_json(
            written | ({"args": server.texts("args")} if "args" in server else {})
        ).pinned()
    except ValueError as error:
        server.fail(key, f"this launch cannot be used: {error}.")
    if key == "command":
        if pin != Pin():
            server.fail(key, '"command" cannot stand beside "launch".', "Change a launch with `mcplock add`.")
        return Pin(pending=(Pending("fetched", definition),))
    if not pin.variants:
        return pin._replace(variants=(Variant(definition, (), bare=True),))
    if all(variant.definition.value.get("url") != written["url"] for variant in pin.variants):
        server.fail(
            key, '"url" is not the URL of the approved launch.', "Change a launch with `mcplock add`."
        )
    return pin
